"""Batches of candidate sentences from a count engine, with the checks that are quickest on whole arrays."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from writealike.engines.count_engine import CountEngine
from writealike.text.corpus import Ids
from writealike.text.tokens import END
from writealike.text.words import NOT_A_WORD, Hashes


@dataclass(frozen=True)
class Candidates:
    engine: CountEngine
    tokens: Ids
    """The sentences end to end, each with its END."""
    lengths: NDArray[np.intp]
    """Tokens in each sentence, END included."""
    words: Hashes
    """Their words, with NOT_A_WORD after each sentence."""
    sizes: NDArray[np.intp]
    """Words in each sentence."""

    @classmethod
    def of(cls, engine: CountEngine, tokens: Ids) -> Candidates:
        is_end = tokens == END
        hashes = engine.corpus.hashes.take(tokens)
        words = hashes[(hashes != NOT_A_WORD) | is_end]
        return cls(engine, tokens, _gaps(is_end), words, _gaps(words == NOT_A_WORD) - 1)

    def __len__(self) -> int:
        return len(self.lengths)

    def well_formed(self, after_word: bool) -> NDArray[np.bool_]:
        """Which have something in them, all of it words that fit together. `after_word`: they go on from a word."""
        fine = self.lengths > 1
        if (overlong := self.engine.corpus.overlong) is not None:
            fine &= self.total(overlong.take(self.tokens)) == 0
        if self.engine.joints:
            misplaced = self.engine.joints.misplaced(self.tokens)
            if after_word:
                misplaced[self.lengths.cumsum() - self.lengths] = False
            fine &= self.total(misplaced) == 0
        return fine

    def total(self, values: NDArray[Any]) -> NDArray[Any]:
        """For each sentence, the sum of a value that each token has."""
        return np.bincount(np.repeat(np.arange(len(self)), self.lengths), values, len(self))

    def texts(self, chosen: NDArray[np.bool_]) -> list[str]:
        return self.engine.corpus.decode(self.tokens[np.repeat(chosen, self.lengths)])


def _gaps(marks: NDArray[np.bool_]) -> NDArray[np.intp]:
    gaps = marks.nonzero()[0] + 1
    gaps[1:] -= gaps[:-1].copy()
    return gaps
