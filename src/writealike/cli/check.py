from dataclasses import asdict, replace

import click

import writealike
from writealike.cli.options import json_option, voice_argument
from writealike.cli.output import print_json
from writealike.cli.reading_options import read_sources, reading_options
from writealike.read import ReadOptions
from writealike.text.phrasing import counted
from writealike.text.tokens import UNTIDY


@click.command()
@voice_argument
@click.argument("file")
@json_option
@reading_options
def check(voice_path: str, file: str, as_json: bool, reading: ReadOptions) -> None:
    """List the runs of FILE that are copied from the archive, with their sources."""
    voice = writealike.load(voice_path)
    # A draft is just what one wants to check, and nothing here is learned.
    copies = voice.check(read_sources([file], replace(reading, include_private=True)).articles)
    if as_json:
        print_json(asdict(copies))
        return
    click.echo(f"The longest run shared with the archive is {counted(copies.longest, 'word')}.")
    for run in copies.runs:
        click.echo(f"\n{run.words:>4}  {run.text}\n      {UNTIDY.sub('?', run.source)}")
