import sys

import click

import writealike
from writealike.cli.options import voice_argument
from writealike.cli.output import note


@click.command()
@voice_argument
@click.option("--port", type=click.IntRange(0, 65535), default=8765, show_default=True, help="0 takes any free port.")
@click.option("--open/--no-open", "opens", default=None, help="Open a browser.  [default: from a terminal]")
def serve(voice_path: str, port: int, opens: bool | None) -> None:
    """Open a studio in the browser, for this computer only."""
    voice = writealike.load(voice_path)
    try:
        from writealike.studio.server import Studio
    except ModuleNotFoundError as error:
        raise click.ClickException(
            f"The studio needs {error.name}. In your writealike checkout, run: pip install '.[studio]'"
        ) from error
    studio = Studio(voice, voice_path, port)
    note(f"The studio is at {studio.address} (Ctrl-C stops it)")
    if sys.stderr.isatty() if opens is None else opens:
        click.launch(studio.address)
    studio.run()
