"""Exact temperature and truncation for a smoothed table, without ever forming a row as long as the vocabulary.

Raise each probability and backoff weight to the power 1/T, and the model keeps its form: a state's row is its
suffix's row, scaled down, plus a little extra on the tokens that it has seen. So a draw goes down the chain of
suffixes, picks one state, and picks from that state's extras. A token that truncation would cut is drawn again.
"""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from writealike.engines.count.bands import Band, Indices
from writealike.engines.count.smoothing import Chances, Smoothing
from writealike.engines.count.tables import Found
from writealike.engines.count.trie import END_NODE, ROOT, Trie
from writealike.text.corpus import Ids
from writealike.write.count.rows import WeightedRows
from writealike.write.sampling import Sampling

Weights = NDArray[np.float64]

_TIE = 1e-4  # probabilities are stored in 32 bits, so one reached by two routes differs by about this much
_MOST_DRAWS = 1 << 16


class BackoffSampler:
    def __init__(self, ngrams: Trie, smoothing: Smoothing, sampling: Sampling) -> None:
        self.token = ngrams.token
        self._ngrams, self._sampling, self._smoothing = ngrams, sampling, smoothing
        if sampling.backoff is not None and sampling.backoff != 1:
            self._smoothing = Smoothing(ngrams, partial(_with_scaled_backoff, smoothing, sampling.backoff))
        self._extras = WeightedRows(ngrams)
        self._after = self._extras.after
        self._total, self._best = np.zeros(ngrams.states), np.zeros(ngrams.states)
        self._stay = np.zeros(ngrams.states, np.float32)
        # By weight, and by inherited weight: every row from its heaviest entry down, with running shares.
        size = len(ngrams.token) + 1
        self._ranked = [(np.zeros(size, np.complex128), np.zeros(size)) for _ in range(2 * sampling.cuts_by_rank)]
        ngrams.follow(self._prepare)

    def _prepare(self, band: Band) -> None:
        probability, backoff = self._smoothing.probability, self._backoff(band.states)
        weights, suffixes = self._tempered(probability[band.nodes]), self._ngrams.suffix[band.states]
        inherited = np.zeros(len(weights))
        if band.length > 1:
            inherited = backoff.take(band.rows) * self._tempered(probability.take(self._ngrams.suffix[band.nodes]))
        extra = np.maximum(weights - inherited, 0)
        own = band.sums(extra)
        self._total[band.states] = total = own + backoff * self._total.take(suffixes)
        self._stay[band.states] = own / total
        span = self._extras.add(band, extra / np.where(own > 0, own, 1).take(band.rows))
        if self._sampling.min_p:
            best = backoff * self._best.take(suffixes)
            np.maximum.at(best, band.rows, weights)
            self._best[band.states] = best
        for (keys, running), each in zip(self._ranked, (weights, inherited), strict=False):
            keys[span] = np.sort(span.start + band.starts.take(band.rows) - 1j * each)  # they sort as pairs do
            running[span] = running[span.start - 1] + np.cumsum(-keys[span].imag / total.take(band.rows))
        self._ranked_size = span.stop

    def step(self, states: Ids, rng: np.random.Generator) -> Ids:
        self._ngrams.open(states)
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

    def _backoff(self, states: Indices) -> Weights:
        return self._tempered(self._smoothing.backoff[states])

    def _draw(self, states: Ids, rng: np.random.Generator) -> Ids:
        """For each state a token, as the longest n-gram that ends with it there."""
        passed = []
        source, going = states.copy(), np.arange(len(states))
        while len(going := going[rng.random(len(going)) >= self._stay.take(source.take(going))]):
            passed.append((going, source.take(going)))
            source[going] = self._ngrams.suffix.take(passed[-1][1])
        nodes = self._extras.draw(source, rng)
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

    def _above(self, states: Ids, weights: Weights) -> tuple[NDArray[np.intp], Weights]:
        """How many tokens outweigh each of `weights` after its state, and their total chance.

        They are those that do after the suffix, with each seen token counted at its own weight instead.
        """
        count, mass = np.zeros(len(states), np.intp), np.zeros(len(states))
        total, scale, at = self._total.take(states), np.ones(len(states)), np.arange(len(states))
        while len(at):
            first, row_end = self._extras.bounds(states)
            for sign, (keys, running) in zip((1, -1), self._ranked, strict=True):
                end = keys[: self._ranked_size].searchsorted(first - 1j * (weights[at] / scale)).clip(first, row_end)
                count[at] += sign * (end - first)
                mass[at] += sign * (running.take(end - 1) - running.take(first - 1)) * scale * self._total.take(states)
            more = states != ROOT
            at, scale, states = (
                at[more],
                (scale * self._backoff(states))[more],
                self._ngrams.suffix.take(states[more]),
            )
        return count, mass / total


def _with_scaled_backoff(smoothing: Smoothing, readiness: float, band: Band) -> tuple[Chances, Chances]:
    """The same model, slower to drop to one word of context and far slower to drop to none.

    Backing off is right for predicting, but in writing each such step is a break in the grammar.
    """
    own, backoff = smoothing.own(band), smoothing.backoff[band.states]
    if band.length not in (2, 3):
        return own, backoff
    share = readiness**4 if band.length == 2 else readiness
    totals = 1 - backoff + share * backoff
    return own / totals.take(band.rows), backoff * share / totals
