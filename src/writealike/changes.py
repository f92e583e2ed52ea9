"""Adding articles to a voice and removing them, without reading the others' text again."""

from __future__ import annotations

import os
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath

from writealike.archive import Archive
from writealike.article import Article
from writealike.errors import OptionError, ReadError
from writealike.judge.duplicates import versions
from writealike.learning import Material, check_has_prose, gather, listed
from writealike.read import ReadOptions
from writealike.store import Contents
from writealike.text.corpus import Corpus
from writealike.text.splicing import concatenate, take_articles
from writealike.write.outline import headline_key

_POST_SUFFIXES = (".md", ".markdown", ".mdx", ".html", ".htm", ".txt", ".docx", ".eml")


@dataclass(frozen=True, kw_only=True)
class Change:
    """How many articles each thing happened to."""

    added: int = 0
    replaced: int = 0
    unchanged: int = 0
    removed: int = 0
    dropped: list[str] = field(default_factory=list)
    """The neural engines that had learned from removed articles."""


def add(contents: Contents, articles: Sequence[Article]) -> tuple[Contents, Change]:
    old, new = contents.archive, contents.archive.of(articles)
    same = _same_posts(old, new)
    count = len(old.articles)
    edits = {at: number for at, number in same.items() if _is_edit(old.articles[at], articles[number])}
    fresh = sorted(set(range(len(articles))) - set(same.values()))
    change = Change(added=len(fresh), replaced=len(edits), unchanged=len(same) - len(edits))
    if not (fresh or edits):
        return contents, change

    corpus = concatenate([old.corpus, new.corpus])
    order = [count + edits[at] if at in edits else at for at in range(count)] + [count + number for number in fresh]
    # An edited post stays on its side of the split: an engine that trained on the old version knows the new one.
    new_ids = {old.articles[at].id: articles[number].id for at, number in edits.items()}
    split = contents.split and {side: [new_ids.get(id_, id_) for id_ in ids] for side, ids in contents.split.items()}
    return replace(contents, archive=_picked(old, [*old.articles, *articles], corpus, order), split=split), change


def remove(
    contents: Contents, sources: Material, titles: Sequence[str], options: ReadOptions
) -> tuple[Contents, Change]:
    archive = contents.archive
    going = {at for title in titles for at in _titled(archive, title)}
    items = listed(sources)
    given = [item for item in items if isinstance(item, Article)]
    for source in [*(item for item in items if not isinstance(item, Article)), *([given] if given else [])]:
        going.update(_from_source(archive, source, options))
    if not going:
        raise OptionError("Nothing was named to remove. Give a SOURCE or a --title.")
    staying = [at for at in range(len(archive.articles)) if at not in going]
    if not staying:
        raise OptionError("That would remove every article. Delete the voice's file instead.")

    ids = {archive.articles[at].id for at in going}
    split, tuned = contents.split or {}, contents.tuned
    if any(not ids.isdisjoint(known) for side, known in split.items() if side != "test"):
        split, tuned = {}, {}
    split = {side: [id_ for id_ in known if id_ not in ids] for side, known in split.items()}
    rest = _picked(archive, archive.articles, archive.corpus, staying)
    change = Change(removed=len(going), dropped=[name for name in contents.tuned if name not in tuned])
    return replace(contents, archive=rest, tuned=tuned, split=split or None), change


def _picked(like: Archive, articles: Sequence[Article], corpus: Corpus, numbers: list[int]) -> Archive:
    archive = like.of([articles[number] for number in numbers])
    archive.shelf.get("corpus", Corpus, lambda: take_articles(corpus, numbers))
    check_has_prose(archive)
    return archive


def _titled(archive: Archive, title: str) -> list[int]:
    key = headline_key(title)
    found = [at for at, article in enumerate(archive.articles) if article.title and headline_key(article.title) == key]
    if not found:
        raise OptionError(f'No article in the voice is titled "{title}". Give the whole title, or the article\'s file.')
    return found


def _from_source(archive: Archive, source: Material, options: ReadOptions) -> list[int]:
    """By content, and by the path that they were learned from, since a file may be gone or read otherwise now."""
    path = PurePath(source) if isinstance(source, str | os.PathLike) else None
    named = []
    if path and path.name not in ("", "-"):
        named = [
            at for at, article in enumerate(archive.articles) if PurePath(article.source or "").is_relative_to(path)
        ]
    try:
        articles = gather(source, options)[0]
    except ReadError:
        if named:
            return named
        raise
    ids = {article.id for article in articles}
    copies = [at for at, article in enumerate(archive.articles) if article.id in ids]
    if found := [*copies, *_same_posts(archive, archive.of(articles)), *named]:
        return found
    raise OptionError(f"Nothing in {path or 'these articles'} is in the voice. Read it with the flags that learned it.")


def _same_posts(old: Archive, new: Archive) -> dict[int, int]:
    """For each old article that is among the new ones, edited or not, which one it is."""
    same: dict[int, int] = {}
    waiting = dict(enumerate(new.articles))

    def match(identity: Callable[[Article], Hashable], differ: Callable[[Article, Article], bool]) -> None:
        unmatched: dict[Hashable, deque[int]] = defaultdict(deque)
        for at, article in enumerate(old.articles):
            if at not in same and (key := identity(article)):
                unmatched[key].append(at)
        for number, article in list(waiting.items()):
            if (twins := unmatched.get(identity(article))) and not differ(old.articles[twins[0]], article):
                same[twins.popleft()] = number
                del waiting[number]

    shared = {source for side in (old, new) for source, n in Counter(a.source for a in side.articles).items() if n > 1}
    match(lambda article: article.id, lambda one, other: False)
    match(lambda a: a.title and a.source and a.source not in shared and (a.title, a.source), lambda one, other: False)
    match(lambda a: a.title and a.date and (a.title, a.date), lambda one, other: _are_neighbours(one, other, shared))
    for at, number in versions(old.corpus, new.corpus) if waiting else ():
        if at not in same and number in waiting and not _are_two_issues(old.articles[at], waiting[number]):
            same[at] = number
            del waiting[number]
    return same


def _are_neighbours(one: Article, other: Article, shared: Collection[str | None]) -> bool:
    """Two files in one folder that each hold one post, and that are both still there, are two posts."""
    if not (one.source and other.source) or one.source in shared or other.source in shared:
        return False
    first, second = Path(one.source), Path(other.source)
    return first != second and first.parent == second.parent and first.suffix in _POST_SUFFIXES and first.exists()


def _are_two_issues(one: Article, other: Article) -> bool:
    """Two issues of a newsletter can share most of their words, but not their date."""
    return bool(one.date and other.date and one.date != other.date)


def _is_edit(old: Article, new: Article) -> bool:
    """A feed's excerpt of a post is none."""
    if old.id == new.id:
        return False
    old_text, new_text = (headline_key(" ".join(block.text for block in a.blocks)) for a in (old, new))
    is_excerpt = old.source != new.source and 2 * len(new_text) < len(old_text) and new_text[:80] in old_text[:200]
    return not is_excerpt
