"""`writealike serve`."""

import os
import sys
from pathlib import Path

import click

import writealike
from writealike.cli.flags import flags
from writealike.cli.shared import Given, note
from writealike.errors import needing_extra
from writealike.store.output import say_anew
from writealike.text.corpus import Splitting
from writealike.write.tasks.sentence import BotOptions


@click.command()
@click.argument("voice_path", metavar="[VOICE]", required=False)
@click.option("--port", type=click.IntRange(0, 65535), default=8765, show_default=True, help="0 takes any free port.")
@click.option("--open/--no-open", "opens", default=None, help="Open a browser.  [default: from a terminal]")
@click.option(
    "--voices",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where the page keeps its voices and your writing.  [default: in your data folder]",
)
@click.option("--base", metavar="BASE", help="What the page tunes a new transformer from, as for tune.")
@flags("options", BotOptions)
def serve(
    voice_path: str | None, port: int, opens: bool | None, voices: Path | None, base: str | None, options: Given
) -> None:
    """Open a studio in the browser, for this computer only. Without a VOICE, it opens on making one."""
    voice = None if voice_path is None else writealike.load(voice_path)
    # A file that cannot be used is better found now than by the first request.
    bot = BotOptions(**options)
    bot.bans()
    if bot.history:
        say_anew(Path(bot.history), Splitting(), lambda said: [])
    with needing_extra("studio", "The studio"):
        from writealike.studio.server import Studio
    studio = Studio(voice, voice_path, port, voices, base, **options)
    note(f"The studio is at {studio.address} (Ctrl-C stops it)")
    if sys.stderr.isatty() if opens is None else opens:
        click.launch(studio.address)
    studio.run()
    if studio.is_tuning:
        note("The tuning is stopping too, and saves what it has learned in a moment.")
    os._exit(0)  # an engine that is still at work in some thread would crash if Python were taken down around it
