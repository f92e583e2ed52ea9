import shlex
from pathlib import Path
from typing import Any

import click

from writealike.cli.options import force_option, learning_options, sources_argument
from writealike.cli.output import note
from writealike.cli.reading_options import reading_options
from writealike.cli.voices import learn_sources, take_learning_options
from writealike.engines.protocol import COUNT_ENGINES
from writealike.read import ReadOptions
from writealike.store import check_voice_output
from writealike.text.phrasing import counted


@click.command()
@sources_argument
@click.option("-o", "--output", required=True, type=Path, metavar="ME.voice", help="Where to save the voice.")
@force_option
@learning_options
@reading_options
def learn(sources: tuple[str, ...], output: Path, force: bool, reading: ReadOptions, **options: Any) -> None:
    """Learn a voice, in seconds: the markov and ngram engines."""
    check_voice_output(output, force)
    voice = learn_sources(sources, reading, take_learning_options(options))
    voice.save(output, force=force)
    if tuned := " and ".join(voice.engines[len(COUNT_ENGINES) :]):
        note(f"Kept the tuned {tuned}, since all that it learned from is still here.")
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
