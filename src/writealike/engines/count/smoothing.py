"""Probabilities in backoff form: an unseen token gets a state's `backoff` times its chance after the state's suffix."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from writealike.engines.count.bands import Band
from writealike.engines.count.trie import ROOT, Trie

Chances = NDArray[np.floating]


class Smoothing:
    """Below the unigrams lies a uniform choice among the known tokens, less START and plus one unknown."""

    def __init__(self, ngrams: Trie, estimate: Callable[[Band], tuple[Chances, Chances]]) -> None:
        """`estimate` gives what some rows' n-grams get without backing off, and each row's backoff."""
        self._ngrams, self._estimate = ngrams, estimate
        self.probability = np.zeros(len(ngrams.token), np.float32)
        """At the root, that of an unknown token."""
        self.backoff = np.zeros(ngrams.states, np.float32)
        self.unknown = np.zeros(ngrams.states, np.float32)
        """For each state, the chance of an unknown token."""
        self._known = np.count_nonzero(ngrams.known)
        ngrams.follow(self._interpolate)

    def own(self, band: Band) -> Chances:
        """The part of each n-gram's probability that does not come from backing off."""
        return np.maximum(self.probability[band.nodes] - self._inherited(band), 0)

    def _interpolate(self, band: Band) -> None:
        own, self.backoff[band.states] = self._estimate(band)
        if band.length == 1:
            self.probability[ROOT] = self.unknown[ROOT] = self.backoff[ROOT] / self._known
        else:
            self.unknown[band.states] = self.backoff[band.states] * self.unknown.take(self._ngrams.suffix[band.states])
        self.probability[band.nodes] = own.astype(np.float32) + self._inherited(band)

    def _inherited(self, band: Band) -> Chances:
        if band.length == 1:
            return self.probability[ROOT] * (self._ngrams.count[band.nodes] > 0)
        return self.backoff[band.states].take(band.rows) * self.probability.take(self._ngrams.suffix[band.nodes])
