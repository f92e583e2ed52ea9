from itertools import islice
from typing import Any

import click

from writealike.cli.options import engine_option, json_option, learning_options, voice_or_sources_argument
from writealike.cli.output import note, print_json
from writealike.cli.reading_options import reading_options
from writealike.cli.voices import open_voice
from writealike.read import ReadOptions
from writealike.text.phrasing import counted

_BAR = 30


@click.command("next")
@voice_or_sources_argument
@click.argument("words")
@click.option("--at-start", is_flag=True, help="The words open a sentence.")
@click.option("--top", type=click.IntRange(1), default=15, show_default=True, metavar="N", help="Rows of the table.")
@engine_option
@json_option
@learning_options
@reading_options
def next_words(
    sources: tuple[str, ...],
    words: str,
    at_start: bool,
    top: int,
    engine: str | None,
    as_json: bool,
    reading: ReadOptions,
    **options: Any,
) -> None:
    """Show what may come after some words, with probabilities."""
    prediction = open_voice(sources, reading, options).next(words, engine=engine, at_start=at_start)
    note(f"engine {engine or 'markov'}, context of {counted(prediction.context, 'word')}")
    if as_json:
        print_json(prediction)
        return
    rows = {word or "(end of sentence)": chance for word, chance in islice(prediction.items(), top)}
    width, likeliest = max(map(len, rows)), max(rows.values())
    for word, chance in rows.items():
        click.echo(f"{word:<{width}}  {chance:.3f}  {'█' * round(_BAR * chance / likeliest)}".rstrip())
    if rest := list(prediction.values())[top:]:
        click.echo(f"and {len(rest):,} more, {sum(rest):.3f} in all")
