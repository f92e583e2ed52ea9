"""The commands that make, change and show a voice."""

import shlex
import sys
from collections.abc import Sequence
from pathlib import Path
from textwrap import shorten

import click

import writealike
from writealike import Article
from writealike.api.options import ExportOptions, LearnOptions, RemoveOptions
from writealike.cli.flags import flags, force_option, json_option, sources_argument, voice_argument
from writealike.cli.shared import Given, learn_sources, note, print_json, read_sources
from writealike.errors import counted
from writealike.read import ReadOptions
from writealike.store import check_voice_output
from writealike.text.tokens import UNTIDY

_MOST_NAMED = 50


@click.command()
@sources_argument
@click.option("-o", "--output", required=True, type=Path, metavar="ME.voice", help="Where to save the voice.")
@force_option
@flags("learning", LearnOptions)
def learn(sources: tuple[str, ...], output: Path, force: bool, learning: Given) -> None:
    """Learn a voice, in seconds: the markov and ngram engines."""
    check_voice_output(output, force)
    voice = learn_sources(sources, learning)
    voice.save(output, force=force)
    if tuned := " and ".join(voice.tuned_engines):
        note(f"Kept the tuned {tuned}, since all that it learned from is still here.")
    name = shlex.quote(str(output))
    words = voice.info()["words"]
    note(
        f"""Learned {counted(len(voice.articles), "article")}, {counted(words, "word")}: the markov and ngram engines.
{name} holds the archive's full text, so share it only as you would the archive.

Try next:
  writealike write {name}
  writealike say {name} -n 5
  writealike compare {name}"""
    )
    if "transformer" not in voice.tuned_engines:
        note(
            f"""To rewrite drafts, and for articles that make sense, tune a transformer. From your writealike checkout:
  pip install '.[neural]'
  writealike tune {name} --minutes 15"""
        )


@click.command()
@voice_argument
@json_option
def info(voice_path: str, as_json: bool) -> None:
    """Show what a voice holds, and check that its file is whole."""
    facts = writealike.load(voice_path).info()
    if as_json:
        print_json(facts)
        return
    fallbacks = [str(entry["order"]) for entry in facts["discounts"] if entry["fallback"]]
    rows = {
        "articles": f"{facts['articles']:,}" + " (short posts)" * facts["short_posts"],
        "words": f"{facts['words']:,}",
        "private": facts["private_posts"] and f"{counted(facts['private_posts'], 'post')}, not published to all",
        "dates": facts["first_date"] and f"{facts['first_date']} to {facts['last_date']}",
        "text": ", ".join(
            [f"language {facts['language']}", *(flag for flag in ("fold", "pretokenized") if facts[flag])]
        ),
        "engines": ", ".join(facts["engines"]),
        "markov": f"order {facts['order']}",
        "ngram": f"order {facts['ngram_order']}, "
        + (f"fallback discounts at order {', '.join(fallbacks)}" if fallbacks else "estimated discounts"),
        "format": f"version {facts['format_version']}",
    }
    for name, value in rows.items():
        if value:
            click.echo(f"{name:<9} {value}")


@click.command()
@voice_argument
@sources_argument
@flags("reading", ReadOptions)
def add(voice_path: str, sources: tuple[str, ...], reading: Given) -> None:
    """Learn more articles. Edited ones replace their old versions."""
    voice = writealike.load(voice_path)
    found = read_sources(sources, voice.reading_options(ReadOptions(**reading)))
    change = voice.add(found)
    if change.added or change.replaced:
        voice.save(voice_path)
    _list_articles("Replaced", change.gone)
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


@click.command()
@voice_argument
@click.argument("sources", metavar="[SOURCE...]", nargs=-1)
@click.option(
    "--yes", "--force", "yes", is_flag=True, help="Do not ask before dropping a neural engine that learned from them."
)
@flags("options", RemoveOptions)
def remove(voice_path: str, sources: tuple[str, ...], yes: bool, options: Given) -> None:
    """Forget articles, leaving no trace of them in the voice."""
    voice = writealike.load(voice_path)
    change = voice.remove(sources, drop_engines=True, **options)
    engines = " and ".join(change.dropped)
    if engines and not yes:
        if not sys.stdin.isatty():
            raise writealike.WouldDropEnginesError(change.dropped)
        _list_articles("To remove:", change.gone)
        click.confirm(
            f"What {engines} learned includes these articles, and goes with them. Go on?", abort=True, err=True
        )
    voice.save(voice_path)
    _list_articles("Removed", change.gone)
    note(f"Removed {counted(change.removed, 'article')}. The voice has {len(voice.articles):,}.")
    if engines:
        note(f"Dropped {engines}. Run `writealike tune` to learn again from what is left.")


@click.command()
@voice_argument
@flags("options", ExportOptions)
def export(voice_path: str, options: Given) -> None:
    """Save the ngram engine as an ARPA file, which KenLM and SRILM read."""
    writealike.load(voice_path).export(**options)
    note(f"Wrote {options['arpa']}")


def _list_articles(heading: str, articles: Sequence[Article]) -> None:
    for article in articles[:_MOST_NAMED]:
        name = article.title or shorten(article.blocks[0].text, 60, placeholder="…")
        note(UNTIDY.sub("?", f'{heading} "{name}"' + (f" ({article.source})" if article.source else "")))
    if len(articles) > _MOST_NAMED:
        note(f"{heading} {len(articles) - _MOST_NAMED:,} more")
