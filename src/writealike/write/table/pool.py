"""Choosing among candidate sentences: the right length and ending, on the subject, and new."""

from collections.abc import Callable, Collection

import numpy as np
from numpy.typing import NDArray

from writealike.text.sentences import Ending, ending_of
from writealike.write.rules import loops

_ECHO = 4  # a run of this many words should not come twice in an article

# What each shortcoming costs, against one unit for being wholly off the subject.
_WRONG_LENGTH, _WRONG_LAST_LENGTH, _WRONG_ENDING, _BORROWED, _CHANCE = 3.0, 30.0, 1.5, 2.0, 0.3


class Pool:
    def __init__(self, used: set[tuple[str, ...]], rng: np.random.Generator) -> None:
        """`used` holds the runs of words that are in the article already. Its pools share it."""
        self._used, self._rng = used, rng
        self._texts: dict[str, tuple[int, Ending, float]] = {}
        self.original = 0
        self.picks = 0

    def add(self, texts: list[str], relevance: NDArray[np.float64], borrowed: NDArray[np.bool_]) -> None:
        """`relevance` is the sum of each one's topic weights. `borrowed` ones are lawful, but mostly a quotation."""
        for text, weight, is_borrowed in zip(texts, relevance.tolist(), borrowed.tolist(), strict=True):
            if text not in self._texts:
                words = len(text.split())
                cost = _BORROWED * is_borrowed - min(1.0, 3 * weight / (words + 4))
                self._texts[text] = words, ending_of(text), cost
                self.original += not is_borrowed and words >= _ECHO

    def pick(
        self, admit: Callable[[str], bool], words: float, ending: Ending, endings: Collection[Ending], exact: bool
    ) -> bool:
        """Offers candidates to `admit`, best first, until it takes one. Echoes come last."""
        length_cost = (_WRONG_LAST_LENGTH if exact else _WRONG_LENGTH) / (words + 4)
        chances = (_CHANCE * self._rng.random(len(self._texts))).tolist()
        ranked = sorted(
            (cost + length_cost * abs(size - words) + _WRONG_ENDING * (end is not ending) + chance, text)
            for (text, (size, end, cost)), chance in zip(self._texts.items(), chances, strict=True)
            if end in endings
        )
        # Only the better half is searched for something new: a poor fit is worse than an echo.
        fresh = (text for _, text in ranked[: len(ranked) // 2] if self._is_fresh(text))
        for texts in (fresh, (text for _, text in ranked)):
            for text in texts:
                if not loops(text) and admit(text):
                    self._used.update(_runs(text))
                    self.picks += 1
                    return True
        return False

    def _is_fresh(self, text: str) -> bool:
        runs = _runs(text)
        return self._used.isdisjoint(runs) and len(set(runs)) == len(runs)


def _runs(text: str) -> list[tuple[str, ...]]:
    words = text.lower().split()
    return [tuple(words[at : at + _ECHO]) for at in range(max(1, len(words) - _ECHO + 1))]
