"""Exact temperature and truncation for a smoothed table, without ever forming a row as long as the vocabulary.

Raise each probability and backoff weight to the power 1/T, and the model keeps its form: a state's row is its
suffix's row, scaled down, plus a little extra on the tokens that it has seen. So a draw goes down the chain of
suffixes, picks one state, and picks from that state's extras. A token that truncation would cut is drawn again.
"""

import numpy as np
from numpy.typing import NDArray

from writealike.engines.ngrams import END_NODE, ROOT, Ngrams
from writealike.engines.tables import Smoothing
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
        if sampling.backoff not in (None, 1):
            smoothing = _reluctant(ngrams, smoothing, sampling.backoff)
        self._weight = smoothing.probability.astype(np.float64) ** sampling.exponent
        self._backoff = smoothing.backoff.astype(np.float64) ** sampling.exponent
        self._weight[ROOT] = self._backoff[ROOT] = 0  # the unknown token is never written

        parents = ngrams.parents()
        inherited = self._backoff.take(parents) * self._weight.take(ngrams.suffix)
        extra = np.maximum(self._weight - inherited, 0)
        own = np.bincount(parents, extra, ngrams.states)
        self._rows = SparseRows(extra / np.where(own > 0, own, 1).take(parents), ngrams.first_child)
        self._total, self._best = own.astype(np.float64), np.zeros(ngrams.states)
        if sampling.min_p:
            np.maximum.at(self._best, parents, self._weight)
        for length in range(1, ngrams.order):
            states = ngrams.of_length(length)
            suffixes, backoff = ngrams.suffix[states], self._backoff[states]
            self._total[states] += backoff * self._total.take(suffixes)
            np.maximum(self._best[states], backoff * self._best.take(suffixes), out=self._best[states])
        self._stay = own / self._total

        if sampling.cuts_by_rank:
            self._ranked = [self._rank(weights, parents) for weights in (self._weight, inherited)]

    def step(self, states: Ids, rng: np.random.Generator) -> Ids:
        after = states.copy()
        waiting = np.flatnonzero(states != END_NODE)
        draws = 1
        while len(waiting):
            # The few walks that keep failing get more and more draws at a time.
            walks = np.repeat(waiting, draws)
            contexts = states.take(walks)
            nodes, weights = self._draw(contexts, rng)
            kept = np.flatnonzero(self._survives(contexts, weights))
            after[waiting] = ROOT
            after[walks.take(kept)] = self._after.take(nodes.take(kept))
            waiting = waiting[after.take(waiting) == ROOT]
            draws = max(1, min(4 * draws, _MOST_DRAWS // (len(waiting) + 1)))
        return after

    def _draw(self, states: Ids, rng: np.random.Generator) -> tuple[Ids, Weights]:
        """For each state a token, as the longest n-gram that ends with it there, and the token's weight."""
        ngrams = self._ngrams
        passed = []
        source, going = states.copy(), np.arange(len(states))
        while len(going := going[rng.random(len(going)) >= self._stay.take(source.take(going))]):
            passed.append((going, source.take(going)))
            source[going] = ngrams.suffix.take(passed[-1][1])
        nodes = self._rows.draw(source, rng).astype(np.int32)
        weights = self._weight.take(nodes)
        for going, contexts in reversed(passed):
            seen = ngrams.children(contexts, self.token.take(nodes.take(going)))
            weights[going] = np.where(seen, self._weight.take(seen), weights.take(going) * self._backoff.take(contexts))
            nodes[going] = np.where(seen, seen, nodes.take(going))
        return nodes, weights

    def _survives(self, states: Ids, weights: Weights) -> NDArray[np.bool_]:
        weights = weights * (1 + _TIE * self._sampling.exponent)
        keep = weights >= (self._sampling.min_p or 0) * self._best.take(states)
        if self._sampling.cuts_by_rank:
            keep &= self._sampling.keeps_rank(*self._above(states, weights))
        return keep

    def _rank(self, weights: Weights, parents: Ids) -> tuple[NDArray[np.complex128], Weights]:
        """Every row from its heaviest entry down, with running shares. Complex numbers sort as pairs do."""
        keys = np.sort(parents[1:] - 1j * weights[1:])
        return keys, np.append(0, np.cumsum(-keys.imag / self._total.take(parents[1:])))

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
                (scale * self._backoff.take(states))[more],
                self._ngrams.suffix.take(states[more]),
            )
        return count, mass / total


def _reluctant(ngrams: Ngrams, smoothing: Smoothing, readiness: float) -> Smoothing:
    """The same model, slower to drop to one word of context and far slower to drop to none.

    Backing off is right for predicting, but in writing each such step is a break in the grammar.
    """
    readiness_by_length = np.ones(ngrams.order)
    readiness_by_length[1:3] = [readiness**4, readiness][: ngrams.order - 1]
    lowered = smoothing.backoff * np.repeat(readiness_by_length, np.diff(ngrams.first_of_length)[:-1])
    totals = 1 - smoothing.backoff + lowered
    return Smoothing.interpolated(ngrams, smoothing.own(ngrams) / totals.take(ngrams.parents()), lowered / totals)
