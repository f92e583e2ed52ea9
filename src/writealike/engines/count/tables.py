"""A count engine's tables, as sparse rows with weights for backing off, and looking a text up in them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from writealike.engines.array_cache import ArrayCache
from writealike.engines.count.trie import END_NODE, ROOT, Band, Ngrams, count_ngrams
from writealike.text.corpus import Corpus, Ids, Parts
from writealike.text.tokens import END, START


@dataclass(frozen=True)
class Transitions:
    """Every transition of the text, once for each time that it happened, so that a draw is one look-up."""

    token: Ids  # [states], the token that led to a state
    first: Ids  # [states + 1], into next_state
    next_state: Ids

    @classmethod
    def of(cls, ngrams: Ngrams) -> Transitions:
        first = np.cumsum(ngrams.count, dtype=np.int32).take(ngrams.first_child - 1)
        # One more transition, from the end to itself, lets finished sentences idle while the others go on.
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
    cache: ArrayCache
    backward: bool = False

    @property
    def ngrams(self) -> Ngrams:
        return self.cache.get("ngrams", Ngrams, self._count)

    def _count(self) -> Ngrams:
        tokens = self.corpus.select(self.parts)
        if self.backward:
            tokens = np.where(tokens > START, tokens, START + END - tokens)[::-1].copy()
        return count_ngrams(tokens, len(self.corpus.hashes), self.order)

    @cached_property
    def reversed(self) -> Self:
        """The same sentences read from the end, which tells what may come before a word."""
        return replace(self, cache=ArrayCache(), backward=True)

    @property
    def transitions(self) -> Transitions:
        return self.cache.get("transitions", Transitions, lambda: Transitions.of(self.ngrams))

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
        for context in reversed(states):
            dense *= self.smoothing.backoff[context] if self.smoothing else 0
            dense[ngrams.token[ngrams.row(context)]] = self._entries[ngrams.row(context)]
        tokens = np.flatnonzero(dense).astype(np.int32)
        return tokens, dense[tokens] / dense.sum()

    def own_probabilities(self, state: int) -> tuple[NDArray[np.float64], float]:
        """What a state gives to each n-gram of its row itself, and the weight that it leaves to its suffix."""
        ngrams, smoothing, row = self.ngrams, self.smoothing, self.ngrams.row(state)
        if smoothing and state != ROOT:
            backoff, chances = float(smoothing.backoff[state]), smoothing.probability
            return (chances[row] - backoff * chances.take(ngrams.suffix[row])).clip(0).astype(np.float64), backoff
        own = self._entries[row].astype(np.float64)
        return own / own.sum(), 0.0

    @property
    def _entries(self) -> NDArray[Any]:
        """For each n-gram, a number in proportion to its chance after its context."""
        if self.smoothing:
            return self.smoothing.probability
        return self.ngrams.count if self.weights is None else self.weights


@dataclass(frozen=True)
class Found:
    """One entry for each token that is predicted, which is all but START."""

    states: Ids
    """The longest known context before the token."""
    nodes: Ids
    """The longest known n-gram that ends with it: ROOT for an unknown token."""

    @property
    def unknown(self) -> NDArray[np.bool_]:
        return np.equal(self.nodes, ROOT)

    def probabilities(self, ngrams: Ngrams, smoothing: Smoothing) -> NDArray[np.float64]:
        """Each n-gram's own probability, times the backoff of every longer context that lacked the token."""
        probabilities = smoothing.probability.take(self.nodes).astype(np.float64)
        at, states, nodes = np.arange(len(self.nodes)), self.states, self.nodes
        while len(at):
            # Shorter n-grams come first in the trie, and a node's context is on the state's chain of suffixes.
            longer = np.flatnonzero((nodes < ngrams.first_child.take(states)) & (states != ROOT))
            at, states, nodes = at.take(longer), states.take(longer), nodes.take(longer)
            probabilities[at] *= smoothing.backoff.take(states)
            states = ngrams.suffix.take(states)
        return probabilities


def look_up(table: Table, text: Corpus) -> Found:
    ngrams = table.ngrams
    ids = table.corpus.ids_of(text.vocabulary.tolist())
    ids[~ngrams.known[ids]] = -1
    tokens = ids.take(text.tokens)
    longest = tokens + 1
    # One length at a time: only an n-gram that was found can be the start of a longer one.
    ends = np.flatnonzero(tokens > END)
    for _ in range(1, ngrams.order):
        nodes = ngrams.children(longest.take(ends), tokens.take(ends + 1))
        found = np.flatnonzero(nodes)
        ends = ends.take(found) + 1
        longest[ends] = nodes.take(found)
        ends = ends[tokens.take(ends) != END]
    predicted = np.flatnonzero(tokens != START)
    before = longest.take(predicted - 1)
    return Found(np.where(before < ngrams.states, before, ngrams.suffix.take(before)), longest.take(predicted))
