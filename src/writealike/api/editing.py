"""Adding articles to a voice and removing them, without reading the others' text again."""

import os
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cache
from pathlib import Path

from writealike.api.learning import check_has_prose, gather, listed
from writealike.api.options import Material
from writealike.article import Article, place_of
from writealike.engines.archive import Archive
from writealike.engines.protocol import pairs_from
from writealike.errors import OptionError, ReadError
from writealike.read import ReadOptions
from writealike.store import Contents
from writealike.text.corpus import Corpus, Joined, take_articles
from writealike.text.overlap import are_same_post, likely_versions
from writealike.text.spacing import bare_words, tidy

_POST_SUFFIXES = (".md", ".markdown", ".mdx", ".html", ".htm", ".txt", ".docx", ".eml")
_TYPEWRITTEN = str.maketrans("‘’“”–—\n", "''\"\"-- ")


@dataclass(frozen=True, kw_only=True)
class Change:
    """How many articles each thing happened to."""

    added: int = 0
    replaced: int = 0
    unchanged: int = 0
    removed: int = 0
    dropped: list[str] = field(default_factory=list)
    """The neural engines that had learned from removed articles."""
    gone: list[Article] = field(default_factory=list)
    """The articles that were removed, or the old versions of those that were replaced."""


def add(contents: Contents, articles: Sequence[Article]) -> tuple[Contents, Change]:
    old, new = contents.archive, contents.archive.of(articles)
    same = _same_posts(old, new)
    count = len(old.articles)
    edits = {at: number for at, number in same.items() if _is_edit(old.articles[at], articles[number])}
    fresh = sorted(set(range(len(articles))) - set(same.values()))
    gone = [old.articles[at] for at in edits]
    change = Change(added=len(fresh), replaced=len(edits), unchanged=len(same) - len(edits), gone=gone)
    if not (fresh or edits):
        return contents, change

    corpus = Joined([old.corpus, new.corpus])
    order = [count + edits[at] if at in edits else at for at in range(count)] + [count + number for number in fresh]
    split = _split_after_edits(contents, {old.articles[at].id: articles[number].id for at, number in edits.items()})
    archive = _picked(old, [*old.articles, *articles], corpus, order)
    pairs = pairs_from(archive.articles, contents.pairs) if edits else contents.pairs
    return replace(contents, archive=archive, split=split, pairs=pairs), change


def carry_over(old: Contents, new: Contents) -> Contents:
    """`new` with the tuned engines of `old`, if it has none itself and still has every post that they learned from."""
    new = replace(new, pairs=new.pairs or pairs_from(new.archive.articles, old.pairs))
    if new.tuned or not old.tuned or not old.split:
        return new
    ids = [article.id for article in old.archive.articles]
    new_ids = {ids[at]: new.archive.articles[n].id for at, n in _same_posts(old.archive, new.archive).items()}
    # A long text is split by its parts, which an edit would shift.
    if (_learned_from(old) & set(ids)) - new_ids.keys() or any(new_ids.get(id_) != id_ for id_ in old.split["cut"]):
        return new
    return replace(new, tuned=old.tuned, split=_split_after_edits(old, new_ids))


def _learned_from(contents: Contents) -> set[str]:
    return {id_ for side, ids in (contents.split or {}).items() if side != "test" for id_ in ids}


def _split_after_edits(contents: Contents, new_ids: Mapping[str, str]) -> Mapping[str, list[str]] | None:
    """An edited post stays on its side: an engine that trained on the old version knows the new one."""
    return contents.split and {side: [new_ids.get(id_, id_) for id_ in ids] for side, ids in contents.split.items()}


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

    gone = [archive.articles[at] for at in sorted(going)]
    ids = {article.id for article in gone}
    split, tuned = contents.split or {}, contents.tuned
    if ids & _learned_from(contents):
        split, tuned = {}, {}
    split = {side: [id_ for id_ in known if id_ not in ids] for side, known in split.items()}
    rest = _picked(archive, archive.articles, archive.corpus, staying)
    change = Change(removed=len(going), dropped=[name for name in contents.tuned if name not in tuned], gone=gone)
    pairs = pairs_from(rest.articles, contents.pairs)
    return replace(contents, archive=rest, tuned=tuned, split=split or None, pairs=pairs), change


def _picked(like: Archive, articles: Sequence[Article], corpus: Corpus, numbers: list[int]) -> Archive:
    archive = like.of([articles[number] for number in numbers])
    archive.cache.get("corpus", Corpus, lambda: take_articles(corpus, numbers))
    check_has_prose(archive)
    return archive


def _titled(archive: Archive, title: str) -> list[int]:
    """Those with just this title, or else with this title in another case or typography. Every sign counts."""

    def as_typed(text: str) -> str:
        return tidy(text).translate(_TYPEWRITTEN).casefold()

    titles = [article.title or "" for article in archive.articles]
    found = [at for at, known in enumerate(titles) if known and known == title]
    if found := found or [at for at, known in enumerate(titles) if known and as_typed(known) == as_typed(title)]:
        return found
    near = " or ".join(f'"{known}"' for known in get_close_matches(title, set(titles)))
    remedy = f"Did you mean {near}?" if near else "Give the whole title, or the article's file."
    raise OptionError(f'No article in the voice is titled "{title}". {remedy}')


def _learned_under(archive: Archive, path: Path) -> list[int]:
    """The articles that were read from this file or folder, whichever folder the command was run in then."""
    path = Path(os.path.realpath(path))

    @cache
    def is_under(source: str, place: str | None) -> bool:
        files = (Path(os.path.realpath(folder / source)) for folder in (Path.cwd(), path, *path.parents))
        return any(f.is_relative_to(path) and (Path(source).is_absolute() or place_of(f) == place) for f in files)

    return [at for at, a in enumerate(archive.articles) if a.source and is_under(a.source, a.place)]


def _from_source(archive: Archive, source: Material, options: ReadOptions) -> list[int]:
    """By content, and by the path that they were learned from, since a file may be gone or read otherwise now."""
    path = Path(source) if isinstance(source, str | os.PathLike) else None
    # Flags that choose among a source's posts mean those posts, and not all that came from it.
    is_whole = not (options.author or options.since or options.until or options.exclude)
    named = _learned_under(archive, path) if is_whole and path and path.name not in ("", "-") else []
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
    raise OptionError(
        f"Nothing in {path or 'these articles'} is in the voice. Give the flags that learned it, or a --title."
    )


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

    shared = {place for side in (old, new) for place, n in Counter(a.place for a in side.articles).items() if n > 1}
    match(lambda article: article.id, lambda one, other: False)
    match(lambda a: a.title and a.place and a.place not in shared and (a.title, a.place), lambda one, other: False)
    match(
        lambda a: a.title and a.date and (a.title, a.date),
        lambda one, other: _lie_side_by_side(one, other, shared) or not _is_revision(one, other),
    )
    for at, number in likely_versions(old.corpus, new.corpus) if waiting else ():
        if at not in same and number in waiting and _is_revision(old.articles[at], waiting[number]):
            same[at] = number
            del waiting[number]
    return same


def _lie_side_by_side(old: Article, new: Article, shared: Collection[str | None]) -> bool:
    """Two files in one folder that each hold one post, and that are both still there, are two posts."""
    if not (old.source and new.source) or old.place == new.place or old.place in shared or new.place in shared:
        return False
    beside = Path(new.source).parent / Path(old.source).name
    return beside.suffix in _POST_SUFFIXES and place_of(beside) == old.place and beside.exists()


def _is_revision(old: Article, new: Article) -> bool:
    return are_same_post(old, new, (_body(old), _body(new)), revised=True)


def _body(article: Article) -> str:
    return " ".join(block.text for block in article.blocks)


def _is_edit(old: Article, new: Article) -> bool:
    """A feed's excerpt of a post is none."""
    if old.id == new.id:
        return False
    old_text, new_text = (bare_words(_body(a)) for a in (old, new))
    is_excerpt = (
        (old.source, old.place) != (new.source, new.place)
        and 2 * len(new_text) < len(old_text)
        and new_text[:80] in old_text[:200]
    )
    return not is_excerpt
