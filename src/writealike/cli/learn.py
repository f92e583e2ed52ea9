import shlex
from pathlib import Path
from typing import Any

import click

from writealike.cli.options import learning_options, sources_argument
from writealike.cli.output import note
from writealike.cli.reading_options import reading_options
from writealike.cli.voices import learn_sources, take_learning_options
from writealike.read import ReadOptions
from writealike.text.phrasing import counted


@click.command()
@sources_argument
@click.option("-o", "--output", required=True, type=Path, metavar="ME.voice", help="Where to save the voice.")
@learning_options
@reading_options
def learn(sources: tuple[str, ...], output: Path, reading: ReadOptions, **options: Any) -> None:
    """Learn a voice, in seconds: the markov and ngram engines."""
    voice = learn_sources(sources, reading, take_learning_options(options))
    voice.save(output)
    name = shlex.quote(str(output))
    words = sum(article.words for article in voice.articles)
    note(
        f"""Learned {counted(len(voice.articles), "article")}, {counted(words, "word")}: the markov and ngram engines.
{name} holds the archive's full text, so share it only as you would the archive.

Try next:
  writealike write {name}
  writealike say {name} -n 5
  writealike compare {name}
For articles that make sense, tune a transformer. Install it from your writealike checkout:
  pip install '.[neural]'
  writealike tune {name} --minutes 10"""
    )
