"""What the writing layer sees of a count engine: sparse rows, and weights for backing off."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from writealike.engines.counting import count_ngrams
from writealike.engines.ngrams import END_NODE, ROOT, Band, Ngrams
from writealike.shelf import Shelf
from writealike.text.corpus import Corpus, Ids, Parts
from writealike.text.tokens import END, START


@dataclass(frozen=True)
class Tickets:
    """Every transition of the text, once for each time that it happened, so that a draw is one look-up."""

    token: Ids  # [states], the token that led to a state
    first: Ids  # [states + 1], into next_state
    next_state: Ids

    @classmethod
    def of(cls, ngrams: Ngrams) -> Tickets:
        first = np.cumsum(ngrams.count, dtype=np.int32).take(ngrams.first_child - 1)
        # One more ticket, from the end to itself, lets finished sentences idle while the others go on.
        next_state = np.insert(np.repeat(ngrams.states_after(), ngrams.count), first[END_NODE], END_NODE)
        first[END_NODE + 1 :] += 1
        return cls(ngrams.token[: ngrams.states], first, next_state)


@dataclass(frozen=True)
class Smoothing:
    """Probabilities in backoff form: an unseen token gets `backoff` times its chance after the suffix."""

    probability: NDArray[np.float32]  # [nodes]; at the root, an unknown token's
    backoff: NDArray[np.float32]  # [states]

    @classmethod
    def interpolated(cls, ngrams: Ngrams, own: NDArray[np.float32], backoff: NDArray[np.float32]) -> Smoothing:
        """The inverse of `own`, made in its place.

        Below the unigrams lies a uniform choice among the known tokens, less START and plus one unknown.
        """
        own[ROOT] = backoff[ROOT] / ngrams.known.sum()
        own[ngrams.of_length(1)] += own[ROOT] * (ngrams.count[ngrams.of_length(1)] > 0)
        smoothing = cls(own, backoff)
        for length in range(2, ngrams.order + 1):
            for band in ngrams.bands(length):
                own[band.nodes] += smoothing._inherited(ngrams, band)
        return smoothing

    def own(self, ngrams: Ngrams) -> NDArray[np.float32]:
        """The part of each n-gram's probability that does not come from backing off."""
        own = self.probability.copy()
        own[ngrams.of_length(1)] -= own[ROOT]
        for length in range(2, ngrams.order + 1):
            for band in ngrams.bands(length):
                own[band.nodes] -= self._inherited(ngrams, band)
        return own.clip(0, out=own)

    def _inherited(self, ngrams: Ngrams, band: Band) -> NDArray[np.float32]:
        return self.backoff[band.states].take(band.rows) * self.probability.take(ngrams.suffix[band.nodes])


@dataclass(frozen=True, eq=False)
class Table:
    """The n-grams of some parts of a corpus, unsmoothed."""

    corpus: Corpus
    parts: Parts
    order: int
    shelf: Shelf
    backward: bool = False

    @property
    def ngrams(self) -> Ngrams:
        return self.shelf.get("ngrams", Ngrams, self._count)

    def _count(self) -> Ngrams:
        tokens = self.corpus.select(self.parts)
        if self.backward:
            tokens = np.where(tokens > START, tokens, START + END - tokens)[::-1].copy()
        return count_ngrams(tokens, len(self.corpus.hashes), self.order)

    @cached_property
    def reversed(self) -> Self:
        """The same sentences read from the end, which tells what may come before a word."""
        return replace(self, shelf=Shelf(), backward=True)

    @property
    def tickets(self) -> Tickets:
        return self.shelf.get("tickets", Tickets, lambda: Tickets.of(self.ngrams))

    @property
    def smoothing(self) -> Smoothing | None:
        return None

    @property
    def weights(self) -> NDArray[Any] | None:
        """For an unsmoothed table whose rows are not in proportion to the counts, what they are in proportion to."""
        return None

    def probabilities(self, state: int) -> tuple[Ids, NDArray[np.float64]]:
        """The tokens that may follow a state, and their chances. An unknown token's sliver is shared among them."""
        ngrams, dense = self.ngrams, np.zeros(len(self.corpus.hashes))
        states = [state]
        while self.smoothing and states[-1] != ROOT:
            states.append(int(ngrams.suffix[states[-1]]))
        own = self.smoothing.probability if self.smoothing else ngrams.count if self.weights is None else self.weights
        for context in reversed(states):
            dense *= self.smoothing.backoff[context] if self.smoothing else 0
            dense[ngrams.token[ngrams.row(context)]] = own[ngrams.row(context)]
        tokens = np.flatnonzero(dense).astype(np.int32)
        return tokens, dense[tokens] / dense.sum()
