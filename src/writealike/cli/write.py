import os
import random
import sys
from pathlib import Path
from typing import Any

import click

from writealike.cli.article_output import FORMATS, Destination, Stream
from writealike.cli.options import (
    control_options,
    engine_option,
    force_option,
    learning_options,
    voice_or_sources_argument,
)
from writealike.cli.output import note, settle_engine_and_seed
from writealike.cli.reading_options import reading_options
from writealike.cli.voices import open_voice
from writealike.engines.protocol import NEURAL_ENGINES
from writealike.read import ReadOptions


@click.command()
@voice_or_sources_argument
@click.option("--title", help="Write under this title.")
@click.option("--start", metavar="WORDS", help="Open the body with these words.")
@click.option("--about", metavar="WORDS", help="Keep to this subject.")
@click.option("--heading", multiple=True, metavar="TEXT", help="Give the outline, one section a flag.")
@click.option("--continue", "draft", type=Path, metavar="DRAFT.md", help="Keep this draft as it is, and finish it.")
@click.option("--words", type=int, metavar="N", help="The body's length.  [default: the author's median, to 1,000]")
@click.option("--format", "form", type=click.Choice(list(FORMATS)), help="[default: by -o's suffix, or markdown]")
@click.option("-n", type=click.IntRange(1, 10_000), default=1, metavar="N", help="How many articles.")
@click.option("-o", "--output", metavar="PATH", help="A file, or a folder for several. In HTML, a folder is a site.")
@force_option
@engine_option
@control_options
@learning_options
@reading_options
def write(
    sources: tuple[str, ...],
    form: str | None,
    n: int,
    output: str | None,
    draft: Path | None,
    force: bool,
    reading: ReadOptions,
    **options: Any,
) -> None:
    """Write a whole article."""
    if output and os.path.realpath(output) in map(os.path.realpath, sources):
        raise click.UsageError(f"-o {output} is what the voice comes from. Choose another path.")
    destination = Destination(form, output, n, draft, force)
    voice = open_voice(sources, reading, options)
    run = settle_engine_and_seed(voice, options)
    options["continue_"] = destination.manuscript and destination.manuscript.article
    is_watched = n == 1 and not output and destination.form in ("markdown", "text") and sys.stdout.isatty()
    if is_watched and options["engine"] in NEURAL_ENGINES:
        stream = Stream(destination)
        stream.show(voice.write(on_progress=stream.show, **options))
        click.echo()
    else:
        seeds = [options.pop("seed")]
        more_seeds = random.Random(seeds[0])
        seeds += [more_seeds.getrandbits(63) for _ in range(n - 1)]
        destination.put([voice.write(seed=seed, **options) for seed in seeds])
    note(run)
