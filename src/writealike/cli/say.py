from typing import Any

import click

from writealike.cli.options import control_options, engine_option, learning_options, voice_or_sources_argument
from writealike.cli.output import note, settle_engine_and_seed
from writealike.cli.reading_options import reading_options
from writealike.cli.voices import open_voice
from writealike.read import ReadOptions


@click.command()
@voice_or_sources_argument
@click.option("-n", default=1, metavar="N", help="How many, all different.")
@click.option("--start", metavar="WORDS", help="Open with these words.")
@click.option("--include", metavar="PHRASE", help="Work in this word or phrase.")
@click.option("--end", metavar="WORDS", help="Close with these words. Count engines only.")
@click.option("--min-words", type=int, metavar="N", help="At least this many words.")
@click.option("--max-words", type=int, metavar="N", help="At most this many words.")
@click.option("--max-chars", type=int, metavar="N", help="Only whole sentences that fit in N characters.")
@click.option("--history", metavar="FILE", help="Say nothing that is in this file, and add to it what is said.")
@engine_option
@control_options
@learning_options
@reading_options
def say(sources: tuple[str, ...], reading: ReadOptions, **options: Any) -> None:
    """Write new sentences, one a line."""
    voice = open_voice(sources, reading, options)
    run = settle_engine_and_seed(voice, options)
    click.echo("\n".join(voice.say(**options)))
    note(run)
