from dataclasses import asdict, replace

import click

import writealike
from writealike.cli.options import engine_option, json_option, sources_argument, voice_argument
from writealike.cli.output import note, print_json
from writealike.cli.reading_options import read_sources, reading_options
from writealike.cli.voices import for_voice
from writealike.read import ReadOptions


@click.command()
@voice_argument
@sources_argument
@engine_option
@json_option
@reading_options
def score(voice_path: str, sources: tuple[str, ...], engine: str | None, as_json: bool, reading: ReadOptions) -> None:
    """Measure how well an engine predicts a text."""
    voice = writealike.load(voice_path)
    result = voice.score(read_sources(sources, replace(for_voice(reading, voice), include_private=True)), engine=engine)
    note(f"engine {result.engine}, {result.tokens:,} tokens")
    if as_json:
        print_json(asdict(result))
        return
    if result.coverage is None:
        click.echo(f"bits per byte  {result.bits_per_byte:.4f}\nperplexity     {result.perplexity:,.2f}")
    else:
        click.echo(f"coverage       {result.coverage:.2%} (an unsmoothed chain has no finite perplexity)")
    click.echo(f"unknown words  {result.unknown_rate:.2%}")
