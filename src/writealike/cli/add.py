import shlex

import click

import writealike
from writealike.cli.options import sources_argument, voice_argument
from writealike.cli.output import list_articles, note
from writealike.cli.reading_options import read_sources, reading_options
from writealike.cli.voices import for_voice
from writealike.read import ReadOptions
from writealike.text.phrasing import counted


@click.command()
@voice_argument
@sources_argument
@reading_options
def add(voice_path: str, sources: tuple[str, ...], reading: ReadOptions) -> None:
    """Learn more articles. Edited ones replace their old versions."""
    voice = writealike.load(voice_path)
    found = read_sources(sources, for_voice(reading, voice))
    change = voice.add(found)
    if change.added or change.replaced:
        voice.save(voice_path)
    list_articles("Replaced", change.gone)
    note(
        f"Added {counted(change.added, 'article')}, replaced {change.replaced:,} that were edited, and had "
        f"{change.unchanged:,} already. The voice has {len(voice.articles):,}."
    )
    # They may have been learned on purpose, and removing one can cost a tuned engine, so the user decides.
    unpublished = {(each.source, each.sample) for each in found.left_out if each.kind == "post" and each.flag}
    for article in voice.articles:
        if article.title and (article.source, article.title) in unpublished:
            command = shlex.join(["writealike", "remove", voice_path, "--title", article.title])
            note(f"The voice still holds a post that is not public now. To forget it: {command}")
    if (change.added or change.replaced) and (tuned := voice.default_engine("")):
        note(f"The {tuned} engine learns the new text when you run `writealike tune` again.")
