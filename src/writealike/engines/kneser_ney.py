"""Estimating interpolated modified Kneser-Ney (Chen and Goodman, 1998), to the same definition as KenLM."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from writealike.engines.ngrams import ROOT, Ngrams
from writealike.engines.tables import Smoothing, Table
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
    predecessors = np.bincount(ngrams.suffix[ngrams.of_length(length + 1)] - nodes.start, minlength=len(counts))
    return np.where(predecessors > 0, predecessors.astype(np.int32), counts)


class KneserNeyTable(Table):
    @property
    def smoothing(self) -> Smoothing:
        return self._estimate[0]

    @property
    def discounts(self) -> list[Discounts]:
        """For each order, from unigrams up."""
        return self._estimate[1]

    @cached_property
    def _estimate(self) -> tuple[Smoothing, list[Discounts]]:
        ngrams = self.ngrams
        probability = np.empty(len(ngrams.token), np.float32)
        backoff = np.ones(ngrams.states, np.float32)
        # Below the unigrams lies a uniform choice among the known tokens, less START and plus one unknown.
        probability[ROOT] = 1 / ngrams.known.sum()
        discounts = []
        for length in range(1, ngrams.order + 1):
            nodes, contexts = ngrams.of_length(length), ngrams.of_length(length - 1)
            counts = adjusted_counts(ngrams, length)
            discounts.append(Discounts.estimate(counts))
            taken = np.array([0, *discounts[-1].amounts], np.float32).take(counts, mode="clip")
            firsts = ngrams.first_child[contexts.start : contexts.stop + 1] - nodes.start
            sizes = np.diff(firsts)
            seen = sizes > 0
            totals = np.add.reduceat(counts, firsts[:-1][seen], dtype=np.int32).astype(np.float32)
            freed = np.add.reduceat(taken, firsts[:-1][seen]) / totals
            backoff[contexts][seen] = freed

            np.subtract(counts, taken, out=probability[nodes], casting="same_kind")
            probability[nodes] /= np.repeat(totals, sizes[seen])
            probability[nodes] += np.repeat(freed, sizes[seen]) * probability[ngrams.suffix[nodes]]
        probability[ngrams.of_length(1)] *= ngrams.count[ngrams.of_length(1)] > 0
        probability[ROOT] *= backoff[ROOT]
        return Smoothing(probability, backoff), discounts

    @cached_property
    def unknown_probabilities(self) -> NDArray[np.float32]:
        """For each state, the chance of the unknown token."""
        ngrams, chances = self.ngrams, self.smoothing.backoff.copy()
        chances[ROOT] = self.smoothing.probability[ROOT]
        for length in range(1, ngrams.order):
            states = ngrams.of_length(length)
            chances[states] *= chances.take(ngrams.suffix[states])
        return chances
