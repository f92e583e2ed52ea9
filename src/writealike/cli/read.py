"""`writealike read`: what is understood from an archive, and what is left out and why."""

import dataclasses
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import click

from writealike.article import KINDS, Article, Block
from writealike.cli.flags import flags, force_option, sources_argument
from writealike.cli.shared import Given, read_sources
from writealike.errors import counted
from writealike.read import LeftOut, ReadOptions
from writealike.render.formats import FORMATS, to_markdown
from writealike.store.output import file_names, write_folder
from writealike.text.words import fold_text

_TITLE_WIDTH = 60


@click.command()
@sources_argument
@click.option("--json", "as_json", is_flag=True, help="Print one article a line, as JSON.")
@click.option("--full", is_flag=True, help="Print the text of every article. A single article always is.")
@click.option("--fold", is_flag=True, help="Show the text in lower case and without punctuation.")
@click.option(
    "-o",
    "--output",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="Save each article as Markdown, to edit and learn from.",
)
@force_option
@flags("reading", ReadOptions)
def read(
    sources: tuple[str, ...],
    as_json: bool,
    full: bool,
    fold: bool,
    output: Path | None,
    force: bool,
    reading: Given,
) -> None:
    """Show what is understood from an archive, and what is left out and why."""
    result = read_sources(sources, ReadOptions(**reading))
    articles = [_folded(article) for article in result.articles] if fold else result.articles
    if output:
        _save(articles, output, force, private=any(article.private for article in articles))
        click.echo(f"Saved {counted(len(articles), 'article')} in {output}", err=True)
    if as_json:
        click.echo(FORMATS["json"].render(articles), nl=False)
        return
    if full or (not output and (fold or len(articles) == 1)):
        for article in articles:
            click.echo(article.markdown())
    click.echo("\n".join([*_taken(articles), *_left_out(result.left_out)]))


def _folded(article: Article) -> Article:
    title, subtitle = (fold_text(text or "") or None for text in (article.title, article.subtitle))
    blocks = tuple(Block(block.kind, text) for block in article.blocks if (text := fold_text(block.text)))
    return dataclasses.replace(article, title=title, subtitle=subtitle, blocks=blocks)


def _save(articles: list[Article], folder: Path, force: bool, private: bool) -> None:
    texts = (to_markdown(article, front_matter=True) for article in articles)
    files = dict(zip(file_names(articles, ".md"), texts, strict=True))
    write_folder(folder, files, force=force, private=private, is_users=True)


def _taken(articles: list[Article]) -> Iterator[str]:
    for article in articles:
        label = article.title or " ".join(block.text for block in article.blocks[:1]).replace("\n", " ")
        label = label if len(label) <= _TITLE_WIDTH else label[: _TITLE_WIDTH - 1] + "…"
        yield f"{article.date or '':10}  {article.words:7,} words  {label:{_TITLE_WIDTH}}  {article.source}"
    kinds = Counter(block.kind for article in articles for block in article.blocks)
    words = counted(sum(article.words for article in articles), "word")
    yield f"\n{counted(len(articles), 'article')}, {words}: " + ", ".join(counted(kinds[kind], kind) for kind in KINDS)


def _left_out(left_out: list[LeftOut]) -> Iterator[str]:
    """Each post and unreadable file by name, and the rest summed up by reason."""
    groups: defaultdict[tuple[str, str], list[LeftOut]] = defaultdict(list)
    named: Counter[str] = Counter()  # A chat or a timeline has thousands of posts without a title.
    if left_out:
        yield "\nLeft out"
    for each in left_out:
        if each.kind in ("part", "file"):
            groups[each.kind, each.reason].append(each)
        else:
            named[f"  {each.source}{f' ({each.sample})' if each.sample else ''}: {each.reason}"] += 1
    yield from (line + f" ({count:,} posts)" * (count > 1) for line, count in named.items())
    for (kind, reason), group in sorted(groups.items()):
        if kind == "file":
            yield f"  {reason}: {counted(len(group), 'file')}, such as {group[0].source}"
        else:
            words = counted(sum(each.words for each in group), "word")
            yield f'  {reason}: {words} in {counted(len(group), "article")}, such as "{group[0].sample}"'
