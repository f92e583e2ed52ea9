from pathlib import Path

import click

import writealike
from writealike.cli.options import force_option, voice_argument
from writealike.cli.output import note


@click.command()
@voice_argument
@click.option("--arpa", required=True, type=Path, metavar="OUT.arpa", help="Where to write the model.")
@force_option
def export(voice_path: str, arpa: Path, force: bool) -> None:
    """Save the ngram engine as an ARPA file, which KenLM and SRILM read."""
    writealike.load(voice_path).export(arpa=arpa, force=force)
    note(f"Wrote {arpa}")
