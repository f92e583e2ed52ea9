"""Exact temperature and truncation for a smoothed table, without ever forming a row as long as the vocabulary.

Raise each probability and backoff weight to the power 1/T, and the model keeps its form: a state's row is its
suffix's row, scaled down, plus a little extra on the tokens that it has seen. So a draw goes down the chain of
suffixes, picks one state, and picks from that state's extras. A token that truncation would cut is drawn again.
"""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from writealike.engines.count.tables import Found, Smoothing
from writealike.engines.count.trie import END_NODE, ROOT, Band, Ngrams
from writealike.text.corpus import Ids
from writealike.write.sampling import Sampling, SparseRows

Weights = NDArray[np.float64]

_TIE = 1e-4  # probabilities are stored in 32 bits, so one reached by two routes differs by about this much
_MOST_DRAWS = 1 << 16


class BackoffSampler:
    def __init__(self, ngrams: Ngrams, smoothing: Smoothing, sampling: Sampling) -> None:
        self.token = ngrams.token
        self._ngrams, self._sampling = ngrams, sampling
        self._after = ngrams.states_after()
        self._smoothing = (
            smoothing if sampling.backoff in (None, 1) else _with_scaled_backoff(ngrams, smoothing, sampling.backoff)
        )

        extras = np.zeros(len(ngrams.token))
        self._total, self._best = np.zeros(ngrams.states), np.zeros(ngrams.states)
        self._stay = np.empty(ngrams.states, np.float32)
        for band in ngrams.bands():
            weights, inherited = self._weights(band)
            extra = np.maximum(weights - inherited, 0)
            own, backoff, suffixes = band.sums(extra), self._backoff(band.states), ngrams.suffix[band.states]
            extras[band.nodes] = extra / np.where(own > 0, own, 1).take(band.rows)
            self._total[band.states] = own + backoff * self._total.take(suffixes)
            self._stay[band.states] = own / self._total[band.states]
            if sampling.min_p:
                self._best[band.states] = backoff * self._best.take(suffixes)
                np.maximum.at(self._best[band.states], band.rows, weights)
        self._rows = SparseRows(extras, ngrams.first_child)

    def step(self, states: Ids, rng: np.random.Generator) -> Ids:
        after = states.copy()
        waiting = np.flatnonzero(states != END_NODE)
        if not (self._sampling.min_p or self._sampling.cuts_by_rank):
            after[waiting] = self._after.take(self._draw(states.take(waiting), rng))
            return after
        draws = 1
        while len(waiting):
            # The few walks that keep failing get more and more draws at a time.
            walks = np.repeat(waiting, draws)
            contexts = states.take(walks)
            nodes = self._draw(contexts, rng)
            kept = np.flatnonzero(self._survives(contexts, nodes))
            after[waiting] = ROOT
            after[walks.take(kept)] = self._after.take(nodes.take(kept))
            waiting = waiting[after.take(waiting) == ROOT]
            draws = max(1, min(4 * draws, _MOST_DRAWS // (len(waiting) + 1)))
        return after

    def _tempered(self, chances: NDArray[np.floating]) -> Weights:
        return np.power(chances, self._sampling.exponent, dtype=np.float64)

    def _backoff(self, states: slice | Ids) -> Weights:
        return self._tempered(self._smoothing.backoff[states])

    def _weights(self, band: Band) -> tuple[Weights, Weights]:
        """Each node's weight, and the part that comes from its suffix. The root inherits nothing."""
        probability = self._smoothing.probability
        inherited = self._backoff(band.states).take(band.rows) * (band.states.start != ROOT)
        inherited *= self._tempered(probability.take(self._ngrams.suffix[band.nodes]))
        return self._tempered(probability[band.nodes]), inherited

    def _draw(self, states: Ids, rng: np.random.Generator) -> Ids:
        """For each state a token, as the longest n-gram that ends with it there."""
        passed = []
        source, going = states.copy(), np.arange(len(states))
        while len(going := going[rng.random(len(going)) >= self._stay.take(source.take(going))]):
            passed.append((going, source.take(going)))
            source[going] = self._ngrams.suffix.take(passed[-1][1])
        nodes = self._rows.draw(source, rng).astype(np.int32)
        for going, contexts in reversed(passed):
            seen = self._ngrams.children(contexts, self.token.take(nodes.take(going)))
            nodes[going] = np.where(seen, seen, nodes.take(going))
        return nodes

    def _survives(self, states: Ids, nodes: Ids) -> NDArray[np.bool_]:
        weights = self._tempered(Found(states, nodes).probabilities(self._ngrams, self._smoothing) * (1 + _TIE))
        keep = weights >= (self._sampling.min_p or 0) * self._best.take(states)
        if self._sampling.cuts_by_rank:
            keep &= self._sampling.keeps_rank(*self._above(states, weights))
        return keep

    @cached_property
    def _ranked(self) -> list[tuple[NDArray[np.complex128], Weights]]:
        """By weight, and by inherited weight: every row from its heaviest entry down, with running shares."""
        size = len(self.token)
        ranked = [(np.zeros(size, np.complex128), np.zeros(size)) for _ in range(2)]
        for band in self._ngrams.bands():
            for (keys, shares), weights in zip(ranked, self._weights(band), strict=True):
                keys[band.nodes] = np.sort(band.states.start + band.rows - 1j * weights)  # they sort as pairs do
                shares[band.nodes] = -keys[band.nodes].imag / self._total[band.states].take(band.rows)
        return [(keys[1:], np.cumsum(shares, out=shares)) for keys, shares in ranked]

    def _above(self, states: Ids, weights: Weights) -> tuple[NDArray[np.intp], Weights]:
        """How many tokens outweigh each of `weights` after its state, and their total chance.

        They are those that do after the suffix, with each seen token counted at its own weight instead.
        """
        count, mass = np.zeros(len(states), np.intp), np.zeros(len(states))
        total, scale, at = self._total.take(states), np.ones(len(states)), np.arange(len(states))
        while len(at):
            first = self._ngrams.first_child.take(states) - 1
            for sign, (keys, running) in zip((1, -1), self._ranked, strict=True):
                end = keys.searchsorted(states - 1j * (weights[at] / scale))
                count[at] += sign * (end - first)
                mass[at] += sign * (running.take(end) - running.take(first)) * scale * self._total.take(states)
            more = states != ROOT
            at, scale, states = (
                at[more],
                (scale * self._backoff(states))[more],
                self._ngrams.suffix.take(states[more]),
            )
        return count, mass / total


def _with_scaled_backoff(ngrams: Ngrams, smoothing: Smoothing, readiness: float) -> Smoothing:
    """The same model, slower to drop to one word of context and far slower to drop to none.

    Backing off is right for predicting, but in writing each such step is a break in the grammar.
    """
    own, backoff = smoothing.own(ngrams), smoothing.backoff.copy()
    for length, share in zip(range(2, ngrams.order + 1), (readiness**4, readiness), strict=False):
        for band in ngrams.bands(length):
            totals = 1 - backoff[band.states] + share * backoff[band.states]
            own[band.nodes] /= totals.take(band.rows)
            backoff[band.states] *= share / totals
    return Smoothing.interpolated(ngrams, own, backoff)
