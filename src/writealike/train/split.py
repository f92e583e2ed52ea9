"""Dividing an archive by age into articles to train on, to validate on and to test on."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from writealike.article import Article, Block
from writealike.engines.archive import Archive
from writealike.errors import TooLittleTextError
from writealike.segmentation import split_words
from writealike.text.corpus import Splitting
from writealike.text.overlap import near_duplicate_groups

FEWEST_WORDS = 200

_SIDES = ("train", "validation", "test")
_TRAIN = 0
_HELD_OUT = 0.1  # of the articles on each side, at most
_FEWEST_HELD_OUT = 3  # articles, where that share allows
TEST_WORDS, _VALIDATION_WORDS = 15_000, 4_000
"""The newest posts are the author's present voice, so no more of them are held out than are read."""
_PARTS = 10
_DOMINANT = 0.6  # an article with more than this share of the words is cut, or one side would be all of it


@dataclass(frozen=True)
class Split:
    train: list[Article]
    validation: list[Article]
    test: list[Article]
    cut: list[str]
    """The ids of long texts whose contiguous parts stand in for them."""

    def ids(self) -> dict[str, list[str]]:
        """What a voice keeps, to find the same split again."""
        return {side: [article.id for article in getattr(self, side)] for side in _SIDES} | {"cut": self.cut}


def check_size(archive: Archive, fewest_words: int) -> None:
    words = archive.summary.words
    if words < fewest_words:
        raise TooLittleTextError(
            f"The archive has {words:,} words, and this needs at least {fewest_words:,} so that some can be "
            f"held out. Add {fewest_words - words:,} more."
        )


def split_archive(archive: Archive, kept: Mapping[str, list[str]] | None = None) -> Split:
    """The newest to test, and the next to validate. With `kept`, that split again, and articles added since train."""
    articles, splitting = archive.articles, archive.settings.splitting
    check_size(archive, FEWEST_WORDS)
    lengths = archive.summary.article_words.tolist()
    words = sum(lengths)
    long_ones = (
        a.id for a, length in zip(articles, lengths, strict=True) if len(articles) < 3 or length > _DOMINANT * words
    )
    cut = kept["cut"] if kept else list(long_ones)
    by_age = sorted(articles, key=lambda article: article.date or "")
    units = [
        part for article in by_age for part in (_parts(article, splitting) if cut and article.id in cut else [article])
    ]

    groups = near_duplicate_groups(archive.part(units).corpus)
    if kept:
        known = {id_: side for side, name in reversed(list(enumerate(_SIDES))) for id_ in kept[name]}
        sides = np.array([known.get(unit.id, len(_SIDES)) for unit in units])
    else:
        oldest = np.unique(groups)
        counted = dict(zip(map(id, articles), lengths, strict=True))
        sizes = np.bincount(oldest.searchsorted(groups), [counted.get(id(unit)) or unit.words for unit in units])
        most, cuts = max(1, round(_HELD_OUT * len(oldest))), [len(oldest)]
        for enough in (TEST_WORDS, _VALIDATION_WORDS):
            needed = 1 + int(np.cumsum(sizes[: max(0, cuts[0])][::-1]).searchsorted(enough))
            cuts.insert(0, cuts[0] - min(most, max(_FEWEST_HELD_OUT, needed)))
        sides = np.digitize(oldest.searchsorted(groups), cuts[:2])
    group_sides = np.full(len(units), len(_SIDES))
    np.minimum.at(group_sides, groups, sides)
    group_sides[group_sides == len(_SIDES)] = _TRAIN

    train, validation, test = ([units[at] for at in np.flatnonzero(group_sides[groups] == side)] for side in range(3))
    if not (train and validation and test):
        remedy = (
            "Learn the voice anew, with --force"
            if kept
            else f"Add {max(1, 3 - len(set(groups)))} more that differ from these"
        )
        raise TooLittleTextError(f"Too few different articles or sentences are left to hold some out. {remedy}.")
    return Split(train, validation, test, cut)


def _parts(article: Article, splitting: Splitting) -> list[Article]:
    """Contiguous parts of about equal length, cut between blocks, or between sentences of a very long block."""
    share = article.words / _PARTS
    parts: list[list[Block]] = [[] for _ in range(_PARTS + 1)]
    written = 0
    for block in article.blocks:
        pieces: dict[int, list[str]] = {}
        for text in (
            splitting.sentences_as_written(block.text) if len(split_words(block.text)) > share else [block.text]
        ):
            pieces.setdefault(int(written / share), []).append(text)
            written += len(split_words(text))
        for at, texts in pieces.items():
            parts[at].append(Block(block.kind, "".join(texts).strip()))
    first, *rest = (tuple(blocks) for blocks in parts if blocks)
    return [replace(article, blocks=first), *(replace(article, title=None, subtitle=None, blocks=b) for b in rest)]
