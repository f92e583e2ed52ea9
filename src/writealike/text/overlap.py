"""The one definition of "the same post", and finding likely pairs by the runs of words that they share."""

from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from writealike.text.corpus import Corpus
from writealike.text.spacing import bare_words
from writealike.text.words import NOT_A_WORD, Hashes, hash_runs

Numbers = NDArray[np.intp]

_RUN = 5
_SAME = 0.5
_FEWEST_PHRASES = 30  # shorter posts can be alike without being the same post
_LONG_POST = 50


class Headed(Protocol):
    @property
    def title(self) -> str | None: ...
    @property
    def date(self) -> str | None: ...


def are_same_post(one: Headed, other: Headed, texts: tuple[str, str], revised: bool = False) -> bool:
    """The less their titles and dates agree, the more their `texts` must.

    Two copies in one export are nearly alike. A post that is read again later may be much `revised`.
    """
    fewer, more = sorted(map(_phrases, texts), key=len)
    shared = len(fewer & more)
    short, long = sorted((bare_words(one.title), bare_words(other.title)), key=len)
    if short and short == long and one.date and one.date == other.date:
        return shared >= (0.2 if revised else _SAME) * len(fewer)  # one may be an excerpt
    # Two issues of a newsletter can share most of their words, but not their date.
    dates_differ = one.date and other.date and one.date != other.date
    if revised:
        return not dates_differ and shared >= max(_FEWEST_PHRASES, _SAME * len(more))
    if short and f" {short} " in f" {long} " and not dates_differ:
        return shared >= 0.8 * len(fewer)
    return shared >= 0.9 * len(fewer) and len(fewer) >= _LONG_POST and 2 * len(fewer) > len(more)


def _phrases(text: str) -> set[tuple[str, ...]]:
    words = bare_words(text).split()
    return set(zip(words, words[1:], words[2:], strict=False)) or {tuple(words)}


class _Overlaps(NamedTuple):
    """Pairs of articles, with the runs that they share and the runs that each has."""

    older: Numbers
    newer: Numbers
    shared: Numbers
    sizes: Numbers  # [2, pairs]


def near_duplicate_groups(corpus: Corpus) -> Numbers:
    """For each article, the first of its group. Two are alike if half of either is in the other."""
    words = corpus.words()
    pairs = _overlaps(words)
    alike = pairs.shared >= _SAME * pairs.sizes.min(axis=0)

    seen: dict[bytes, int] = {}  # posts too short to have a run are alike if their words are the same
    texts = np.split(words, np.flatnonzero(words == NOT_A_WORD)[:-1] + 1)
    groups = np.array([seen.setdefault(text.tobytes(), at) for at, text in enumerate(texts)])
    older, newer = groups[pairs.older[alike]], groups[pairs.newer[alike]]
    while (groups[older] != groups[newer]).any():
        lower = np.minimum(groups[older], groups[newer])
        np.minimum.at(groups, older, lower)
        np.minimum.at(groups, newer, lower)
    return groups[groups]


def likely_versions(old: Corpus, new: Corpus) -> list[tuple[int, int]]:
    """Pairs of an old and a new article that have much in common, the most alike first."""
    pairs = _overlaps(np.concatenate((old.words(), new.words())))
    count = len(old.article_starts) - 1
    likeness = pairs.shared / pairs.sizes.max(axis=0)
    found = (pairs.older < count) & (pairs.newer >= count)
    best_first = sorted(np.flatnonzero(found & (likeness >= _SAME / 2)), key=lambda at: -likeness[at])
    return [(int(pairs.older[at]), int(pairs.newer[at]) - count) for at in best_first]


def _overlaps(words: Hashes) -> _Overlaps:
    """A run counts toward the pair of its first article and each later one, which keeps the work linear."""
    breaks = np.flatnonzero(words == NOT_A_WORD)
    runs = hash_runs(words, _RUN)
    # The article's number goes in the low bits, so that one sort brings each run's articles together, oldest first.
    bits = np.uint64(len(breaks).bit_length())
    keys = runs << bits | np.repeat(np.arange(len(breaks), dtype=np.uint64), np.diff(breaks, prepend=-1))[: len(runs)]
    keys = np.sort(keys[runs != NOT_A_WORD])
    keys = keys[keys != np.append(keys[1:], np.uint64(0))]
    runs = keys >> bits
    owners = (keys - (runs << bits)).astype(np.intp)
    later = np.flatnonzero(runs[1:] == runs[:-1]) + 1
    links, shared = np.unique(owners[runs.searchsorted(runs[later])] * len(breaks) + owners[later], return_counts=True)
    older, newer = np.divmod(links, len(breaks))
    return _Overlaps(older, newer, shared, np.bincount(owners, minlength=len(breaks))[np.stack((older, newer))])
