"""Making a voice from sources, from Articles or from text."""

import os
from collections.abc import Sequence
from dataclasses import replace

from writealike.api.options import LearnOptions, Material
from writealike.article import Article, Block
from writealike.engines.archive import Archive, Settings
from writealike.engines.count.engine import PROSE
from writealike.errors import ReadError
from writealike.language_guess import guess_language
from writealike.read import Reading, ReadOptions, Source, read, read_as_drafts
from writealike.text.corpus import Splitting
from writealike.text.languages import sample_of
from writealike.text.spacing import tidy


def gather(material: Material, options: ReadOptions) -> tuple[list[Article], list[str]]:
    """The articles in paths, Articles or a Reading, and notes on what was left out."""
    if isinstance(material, Reading):
        return list(material.articles), material.notes()
    items = listed(material)
    articles = [tidied for item in items if isinstance(item, Article) and (tidied := _tidied(item)).blocks]
    paths = [item for item in items if not isinstance(item, Article)]
    if not paths:
        return articles, []
    reading = read(paths, options)
    return [*reading.articles, *articles], reading.notes()


def listed(material: Material) -> list[Source | Article]:
    if isinstance(material, Reading):
        return list(material.articles)
    return [material] if isinstance(material, str | os.PathLike | Article) else list(material)


def read_draft(draft: Source | Article) -> Article:
    articles = [_tidied(draft)] if isinstance(draft, Article) else read_as_drafts(draft)
    articles = [article for article in articles if any(article.parts())]
    if not articles:
        raise ReadError("The draft has no text to continue. Type a title or a few words in it.")
    if len(articles) > 1:
        raise ReadError(f"--continue takes one draft, and this has {len(articles)}. Give a file with a single one.")
    return articles[0]


def read_pasted(text: str) -> list[Article]:
    """One article, from Markdown, HTML or plain text that is in memory."""
    from writealike.read.formats.bodies import any_body

    return [_tidied(Article(blocks=tuple(any_body(text).blocks)))]


def _tidied(article: Article) -> Article:
    try:
        Article.from_dict(article.to_dict())
    except (ValueError, TypeError, AttributeError) as error:
        reason = error if type(error) is ValueError else "its blocks are not a list of Block objects"
        raise ReadError(f"An Article is malformed: {reason}. Make it as docs/python.md shows.") from error
    return replace(
        article,
        title=tidy(article.title or "") or None,
        subtitle=tidy(article.subtitle or "") or None,
        blocks=tuple(Block(block.kind, text) for block in article.blocks if (text := tidy(block.text))),
    )


def new_archive(articles: Sequence[Article], options: LearnOptions) -> Archive:
    splitting = Splitting(options.language or guess_language(sample_of(articles)), options.fold, options.pretokenized)
    settings = Settings(order=options.order, ngram_order=options.ngram_order, splitting=splitting)
    archive = Archive(lambda: articles, settings)
    check_has_prose(archive)
    return archive


def check_has_prose(archive: Archive) -> None:
    if not archive.corpus.has_role(PROSE - {"subtitle"}).any():
        raise ReadError(
            "There are no paragraphs of the author's own to learn from. See why with: writealike read SOURCE"
        )
