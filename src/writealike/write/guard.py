"""The copy guard."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from writealike.text.words import NOT_A_WORD, Hashes, count_words
from writealike.write.copy_index import HEAD, CopyIndex

DEFAULT_MAX_COPY = 10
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
    index: CopyIndex
    limit: int

    def copies(self, before: Hashes, new: Hashes, after: Hashes) -> bool:
        """Whether putting `new` between other words makes a copied run. NOT_A_WORD breaks a run."""
        words = np.concatenate((before[-self.limit :], new, after[: self.limit], _BREAK))
        breaks = np.flatnonzero(words == NOT_A_WORD)
        return bool(self.copying(words, np.diff(breaks, prepend=-1) - 1, np.full(len(breaks), self.limit)).any())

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
