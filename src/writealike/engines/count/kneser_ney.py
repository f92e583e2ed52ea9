"""Estimating interpolated modified Kneser-Ney (Chen and Goodman, 1998), to the same definition as KenLM."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from writealike.engines.count.tables import Smoothing, Table
from writealike.engines.count.trie import ROOT, Ngrams
from writealike.text.corpus import Ids

FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)


@dataclass(frozen=True)
class Discounts:
    """What is taken from n-grams of one order that were seen once, twice, and more often."""

    amounts: Sequence[float]
    fallback: bool

    @classmethod
    def estimate(cls, counts: Ids) -> "Discounts":
        seen = [int(np.count_nonzero(counts == times)) for times in range(5)]
        if all(seen[1:4]):
            y = seen[1] / (seen[1] + 2 * seen[2])
            amounts = [k - (k + 1) * y * seen[k + 1] / seen[k] for k in (1, 2, 3)]
            # A discount of exactly zero could leave a context no chance of anything new.
            if all(amount > 0 for amount in amounts):
                return cls(amounts, fallback=False)
        return cls(FALLBACK_DISCOUNTS, fallback=True)


def adjusted_counts(ngrams: Ngrams, length: int) -> Ids:
    """How many different tokens came before each n-gram; its own count at the top order or after START."""
    nodes = ngrams.of_length(length)
    counts = ngrams.count[nodes]
    if length == ngrams.order:
        return counts
    predecessors = np.zeros(nodes.stop, np.int32)
    np.add.at(predecessors, ngrams.suffix[ngrams.of_length(length + 1)], np.int32(1))
    np.copyto(predecessors[nodes], counts, where=predecessors[nodes] == 0)
    return predecessors[nodes]


class KneserNeyTable(Table):
    @cached_property
    def discounts(self) -> list[Discounts]:
        """For each order, from unigrams up."""
        return [Discounts.estimate(adjusted_counts(self.ngrams, length + 1)) for length in range(self.order)]

    @cached_property
    def smoothing(self) -> Smoothing:
        ngrams = self.ngrams
        own, backoff = np.empty(len(ngrams.token), np.float32), np.ones(ngrams.states, np.float32)
        for length in range(1, ngrams.order + 1):
            first, adjusted = ngrams.of_length(length).start, adjusted_counts(ngrams, length)
            amounts = np.array([0, *Discounts.estimate(adjusted).amounts])
            for band in ngrams.bands(length):
                counts = adjusted[band.nodes.start - first : band.nodes.stop - first]
                taken, totals = amounts.take(counts, mode="clip"), band.sums(counts)
                own[band.nodes] = (counts - taken) / totals.take(band.rows)
                np.divide(band.sums(taken), totals, out=backoff[band.states], where=totals > 0, casting="same_kind")
        return Smoothing.interpolated(ngrams, own, backoff)

    @cached_property
    def unknown_probabilities(self) -> NDArray[np.float32]:
        """For each state, the chance of the unknown token."""
        ngrams, chances = self.ngrams, self.smoothing.backoff.copy()
        chances[ROOT] = self.smoothing.probability[ROOT]
        for length in range(1, ngrams.order):
            states = ngrams.of_length(length)
            chances[states] *= chances.take(ngrams.suffix[states])
        return chances
