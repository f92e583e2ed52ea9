import sys
from dataclasses import asdict

import click

import writealike
from writealike.cli.options import voice_argument
from writealike.cli.output import list_articles, note
from writealike.cli.reading_options import reading_options
from writealike.cli.voices import for_voice
from writealike.read import ReadOptions
from writealike.text.phrasing import counted


@click.command()
@voice_argument
@click.argument("sources", metavar="[SOURCE...]", nargs=-1)
@click.option("--title", multiple=True, help="Remove the articles with this title. Repeatable.")
@click.option(
    "--yes", "--force", "yes", is_flag=True, help="Do not ask before dropping a neural engine that learned from them."
)
@reading_options
def remove(voice_path: str, sources: tuple[str, ...], title: tuple[str, ...], yes: bool, reading: ReadOptions) -> None:
    """Forget articles, leaving no trace of them in the voice."""
    voice = writealike.load(voice_path)
    change = voice.remove(sources, title=title, drop_engines=True, **asdict(for_voice(reading, voice)))
    engines = " and ".join(change.dropped)
    if engines and not yes:
        if not sys.stdin.isatty():
            raise writealike.WouldDropEnginesError(change.dropped)
        list_articles("To remove:", change.gone)
        click.confirm(
            f"What {engines} learned includes these articles, and goes with them. Go on?", abort=True, err=True
        )
    voice.save(voice_path)
    list_articles("Removed", change.gone)
    note(f"Removed {counted(change.removed, 'article')}. The voice has {len(voice.articles):,}.")
    if engines:
        note(f"Dropped {engines}. Run `writealike tune` to learn again from what is left.")
