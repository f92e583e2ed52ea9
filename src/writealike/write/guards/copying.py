"""The copy guard, and the index that tells it whether runs of words occur in the archive."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from writealike.text.corpus import Corpus
from writealike.text.tokens import END
from writealike.text.words import NOT_A_WORD, Hashes, count_words, hash_runs

HEAD = 4
"""The shortest run that the default rules ask about: 70% of a five-word sentence, and one more."""

_TAIL, _BITS = 7, 5
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_CHUNK = 1 << 16  # keeps the passes over a large archive in the processor's cache


@dataclass(frozen=True)
class CopyIndex:
    """Each position's key is a hash of the `head` words there, then five bits for each of the next seven.

    A run is in the archive only if some key starts with the run's bits. So a copy is never missed, while a
    run that stops one word short of being a copy is taken for one about once in 32 times.
    """

    keys: Hashes
    head: int

    @classmethod
    def of(cls, words: Hashes, head: int = HEAD) -> CopyIndex:
        keys = np.empty_like(words)
        for first in range(0, len(words), _CHUNK):
            keys[first : first + _CHUNK] = _keys(words[first : first + _CHUNK + head + _TAIL], head)[:_CHUNK]
        keys.sort()
        return cls(keys, head)

    def holds(self, words: Hashes, starts: NDArray[Any], lengths: NDArray[Any]) -> NDArray[np.bool_]:
        """Whether the archive has words[start:start + length], for lengths of `head` or more."""
        keys = _keys(words, self.head)
        span = self.head + _TAIL
        spare_bits = ((span - np.minimum(lengths, span)) * _BITS).astype(np.uint64)
        found = self._has_prefix(keys.take(starts), spare_bits)
        # A run longer than a key is held if all of its stretches are.
        for offset in range(1, int(lengths.max(initial=0)) - span + 1):
            open_ = np.flatnonzero(found & (lengths >= span + offset))
            if not len(open_):
                break
            found[open_] = self._has_prefix(keys.take(starts[open_] + offset), spare_bits[open_])
        return found

    def _has_prefix(self, keys: Hashes, spare_bits: Hashes) -> NDArray[np.bool_]:
        prefixes = keys >> spare_bits
        lowest = prefixes << spare_bits
        order = lowest.argsort()  # a search for sorted keys stays in the cache
        places = np.empty_like(order)
        places[order] = self.keys.searchsorted(lowest.take(order))
        return np.equal(self.keys.take(places, mode="clip") >> spare_bits, prefixes)


def _keys(words: Hashes, head: int) -> Hashes:
    size = len(words)
    padded = np.concatenate((words, np.zeros(head + _TAIL, np.uint64)))
    keys = words * _MULTIPLIER
    for offset in range(1, head):
        keys ^= padded[offset : offset + size]
        keys *= _MULTIPLIER
    keys >>= np.uint64(_TAIL * _BITS)
    padded >>= np.uint64(64 - _BITS)
    bits = np.uint64(_BITS)
    for offset in range(head, head + _TAIL):
        keys <<= bits
        keys |= padded[offset : offset + size]
    return keys


@dataclass(frozen=True)
class WholeIndex:
    """A sorted key for each sentence and each article of the archive, however short."""

    keys: Hashes

    @classmethod
    def of(cls, corpus: Corpus) -> WholeIndex:
        keys = []
        is_kept = corpus.hashes != NOT_A_WORD
        is_kept[END] = True
        # Article by article, some at a time, so that a large archive takes little memory.
        bounds = corpus.part_starts[corpus.article_starts]
        for articles in np.split(np.arange(len(bounds) - 1), np.flatnonzero(np.diff(bounds[:-1] // _CHUNK)) + 1):
            ends = bounds[articles + 1] - bounds[articles[0]]
            tokens = corpus.tokens[bounds[articles[0]] :][: ends[-1]]
            keys.append(_whole_keys(corpus.hashes.take(tokens[is_kept.take(tokens)])))
            in_articles = corpus.hashes.take(tokens) != NOT_A_WORD
            in_articles[ends - 1] = True
            keys.append(_whole_keys(corpus.hashes.take(tokens[in_articles])))
        return cls(np.sort(np.concatenate(keys)))

    def holds(self, words: Hashes) -> NDArray[np.bool_]:
        """For stretches that lie end to end, each with one break after it."""
        keys = _whole_keys(words)
        return self.keys.take(self.keys.searchsorted(keys), mode="clip") == keys


def _whole_keys(words: Hashes) -> Hashes:
    """The sum of a hash of each word with the next, which tells stretches apart by their order too."""
    pairs = words * _MULTIPLIER
    pairs[:-1] ^= words[1:]
    pairs[breaks := np.flatnonzero(words == NOT_A_WORD)] = 0
    keys = pairs.cumsum(dtype=np.uint64).take(breaks)
    keys[1:] -= keys[:-1].copy()
    return keys


@dataclass(frozen=True)
class AnyIndex:
    """Holds what any of several archives' indexes does."""

    indexes: Sequence[CopyIndex | WholeIndex | AnyIndex]

    def holds(self, *runs: NDArray[Any]) -> NDArray[np.bool_]:
        return np.logical_or.reduce([index.holds(*runs) for index in self.indexes])


SHORT_SENTENCE = 5
"""Below this many words, a sentence that stands alone is not held to a share of its length."""

_BREAK = np.array([NOT_A_WORD], np.uint64)


def is_exempt(typed: str) -> bool:
    """Whether the copy rule passes over words that the user typed.

    A few words are no copy in themselves, so they need no exemption, which would let the rest of their sentence by.
    """
    return count_words(typed) >= HEAD


@dataclass(frozen=True)
class CopyGuard:
    index: CopyIndex | AnyIndex
    limit: int
    wholes: WholeIndex | AnyIndex | None = None

    def is_whole(self, words: Hashes) -> bool:
        """Whether they are all of one of the archive's sentences or articles."""
        return bool(self.wholes and self.wholes.holds(np.concatenate((words, _BREAK)))[0])

    def copies(self, before: Hashes, new: Hashes, after: Hashes) -> bool:
        """Whether putting `new` between other words makes a copied run. NOT_A_WORD breaks a run."""
        words = np.concatenate((before[-self.limit :], new, after[: self.limit], _BREAK))
        breaks = np.flatnonzero(words == NOT_A_WORD)
        return bool(self.copying(words, np.diff(breaks, prepend=-1) - 1, np.full(len(breaks), self.limit)).any())

    def copies_beyond(self, words: Hashes, typed: Hashes) -> bool:
        """Whether `words` have a copied run that the user's own `typed` words lack."""
        size = self.limit + 1
        starts = np.flatnonzero(~np.isin(hash_runs(words, size), hash_runs(typed, size)))
        return bool(len(starts) and self.index.holds(words, starts, np.full(len(starts), size)).any())

    def copies_alone(self, words: Hashes, typed: int = 0) -> bool:
        """Whether a sentence that stands alone copies. `typed` more of its words were the user's."""
        sizes = np.array([len(words)])
        return bool(self.copying(np.concatenate((words, _BREAK)), sizes, self.limits_alone(sizes, typed))[0])

    def limits_alone(self, sizes: NDArray[Any], typed: int) -> NDArray[np.int64]:
        """The longest run that sentences of these sizes may share: 70% of them, and no more than the limit."""
        if typed:
            sizes = np.maximum(sizes, np.minimum(sizes + typed, SHORT_SENTENCE))
        return np.minimum(np.where(sizes < SHORT_SENTENCE, sizes, sizes * 7 // 10), self.limit)

    def copying(self, words: Hashes, sizes: NDArray[Any], limits: NDArray[Any]) -> NDArray[np.bool_]:
        """Which stretches share a run longer than their limit. They lie end to end, each with one break after it."""
        windows = np.maximum(sizes - limits, 0)
        stretch = np.repeat(np.arange(len(sizes)), windows)
        skipped = sizes + 1 - windows
        starts = np.arange(len(stretch)) + (skipped.cumsum() - skipped).take(stretch)
        lengths = limits.take(stretch) + 1
        copying = np.zeros(len(sizes), np.bool_)
        copying[stretch[self.index.holds(words, starts, lengths)]] = True
        return copying
