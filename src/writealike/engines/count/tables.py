"""A count engine's tables, as sparse rows with weights for backing off, and looking a text up in them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from writealike.engines.array_cache import ArrayCache
from writealike.engines.count.bands import spans
from writealike.engines.count.smoothing import Smoothing
from writealike.engines.count.sorting import sort_text
from writealike.engines.count.trie import END_NODE, ROOT, Ngrams, Trie, count_ngrams
from writealike.text.corpus import Corpus, Ids, Parts
from writealike.text.tokens import END, START
from writealike.threads import in_threads


@dataclass(frozen=True)
class Transitions:
    """Every transition of the text, once for each time that it happened, so that a draw is one look-up."""

    token: Ids  # [states], the token that led to a state
    first: Ids  # [states + 1], into next_state
    next_state: Ids

    @classmethod
    def of(cls, ngrams: Ngrams) -> Transitions:
        first = np.cumsum(ngrams.count, dtype=np.int32).take(ngrams.first_child - 1)
        after = ngrams.states_after(slice(0, len(ngrams.token)))
        # One more transition, from the end to itself, lets finished sentences idle while the others go on.
        next_state = np.insert(np.repeat(after, ngrams.count), first[END_NODE], END_NODE)
        first[END_NODE + 1 :] += 1
        return cls(ngrams.token[: ngrams.states], first, next_state)


@dataclass(frozen=True, eq=False)
class Table:
    """The n-grams of some parts of a corpus, unsmoothed."""

    corpus: Corpus
    parts: Parts
    order: int
    cache: ArrayCache
    backward: bool = False

    @property
    def ngrams(self) -> Trie:
        return self.whole

    @property
    def whole(self) -> Ngrams:
        return self.cache.get("ngrams", Ngrams, self._count)

    def keep(self) -> None:
        """Puts in the cache what a new process needs to start from."""
        _ = self.whole, self.transitions

    def _count(self) -> Ngrams:
        tokens = self._as_read(self.corpus.select(self.parts))
        return count_ngrams(tokens, sort_text(tokens, len(self.corpus.hashes), self.order), self.order)

    def _as_read(self, tokens: Ids) -> Ids:
        return np.where(tokens > START, tokens, START + END - tokens)[::-1].copy() if self.backward else tokens

    @cached_property
    def reversed(self) -> Self:
        """The same sentences read from the end, which tells what may come before a word."""
        return replace(self, cache=ArrayCache(), backward=True)

    @property
    def transitions(self) -> Transitions:
        return self.cache.get("transitions", Transitions, lambda: Transitions.of(self.whole))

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
        ngrams.open(np.array(states))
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

    def probabilities(self, ngrams: Trie, smoothing: Smoothing) -> NDArray[np.float64]:
        """Each n-gram's own probability, times the backoff of every longer context that lacked the token."""
        probabilities = smoothing.probability.take(self.nodes).astype(np.float64)
        at, states, nodes = np.arange(len(self.nodes)), self.states, self.nodes
        while len(at):
            # A node's context is on the state's chain of suffixes, whose rows come before the state's own.
            longer = np.flatnonzero((nodes < ngrams.first_child.take(states)) & (states != ROOT))
            at, states, nodes = at.take(longer), states.take(longer), nodes.take(longer)
            probabilities[at] *= smoothing.backoff.take(states)
            states = ngrams.suffix.take(states)
        return probabilities


def look_up(table: Table, text: Corpus) -> Found:
    ngrams = table.ngrams
    ids = table.corpus.lexicon.find(text.spellings)
    ids[~ngrams.known[ids]] = -1
    chunks = [
        text.tokens[text.part_starts[parts.start] : text.part_starts[parts.stop]] for parts in spans(text.part_starts)
    ]
    found = in_threads(lambda chunk: _look_up(ngrams, ids.take(chunk)), chunks)
    return Found(np.concatenate([each.states for each in found]), np.concatenate([each.nodes for each in found]))


def _look_up(ngrams: Trie, tokens: Ids) -> Found:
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
    ngrams.open(states := ngrams.as_states(longest.take(predicted - 1)))
    return Found(states, longest.take(predicted))
