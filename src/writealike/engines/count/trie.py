"""The n-grams of a text as a trie in flat arrays, counted by sorting its positions one token deeper at a time."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from writealike.text.corpus import Ids
from writealike.text.tokens import END, START

ROOT = 0
END_NODE, START_NODE = 1 + END, 1 + START

IN_CACHE = 1 << 15
"""Entries whose working arrays fit in the processor's cache. Whole-table temporaries cost more than the arithmetic."""


class Band(NamedTuple):
    """Neighbouring rows of a table, few enough to work on in the cache."""

    states: slice
    nodes: slice
    rows: NDArray[np.intp]
    """For each of the nodes, which of the states is its context."""

    @classmethod
    def cover(cls, firsts: Ids, states: slice) -> Iterator[Band]:
        """Row r is `firsts[r]:firsts[r + 1]`. One that is too long for the cache is a band of its own."""
        start = states.start
        while start < states.stop:
            near = firsts[start : min(start + IN_CACHE, states.stop) + 1]
            rows = max(1, int(near.searchsorted(near[0] + IN_CACHE, side="right")) - 1)
            nodes = slice(int(near[0]), int(near[rows]))
            yield cls(slice(start, start + rows), nodes, np.repeat(np.arange(rows), np.diff(near[: rows + 1])))
            start += rows

    def sums(self, values: NDArray[Any]) -> NDArray[Any]:
        """For each state, the sum of its row's values."""
        return np.bincount(self.rows, values, self.states.stop - self.states.start)


@dataclass(frozen=True)
class Ngrams:
    """A trie in flat arrays. Node 0 is the empty n-gram, node 1 + t is token t, and longer n-grams follow.

    A node's children are contiguous and sorted by token, so the trie is also a sparse matrix: each node
    below the top order is a context, or state, and its children are its row.
    """

    token: Ids  # [nodes], the n-gram's last token
    count: Ids  # [nodes]
    suffix: Ids  # [nodes], the n-gram without its oldest token
    first_child: Ids  # [states + 1]
    first_of_length: NDArray[np.int64]  # [order + 2]

    @property
    def order(self) -> int:
        return len(self.first_of_length) - 2

    @property
    def states(self) -> int:
        return len(self.first_child) - 1

    def of_length(self, length: int) -> slice:
        return slice(*self.first_of_length[length : length + 2].tolist())

    def length(self, node: int) -> int:
        return int(np.searchsorted(self.first_of_length, node, side="right")) - 1

    def row(self, state: int) -> slice:
        return slice(*self.first_child[state : state + 2].tolist())

    def bands(self, length: int | None = None) -> Iterator[Band]:
        """The rows that hold the n-grams of one length, or of all. A suffix comes before all that end with it."""
        for each in [length] if length else range(1, self.order + 1):
            yield from Band.cover(self.first_child, self.of_length(each - 1))

    def parents(self) -> Ids:
        """The context of each node. The root is its own."""
        parents = np.zeros(len(self.token), np.int32)
        for band in self.bands():
            parents[band.nodes] = band.rows + band.states.start
        return parents

    def states_after(self) -> Ids:
        """For each node, the state that a walk is in once it has written that n-gram."""
        after = self.suffix.copy()
        after[: self.states] = np.arange(self.states, dtype=np.int32)
        after[self.token == END] = END_NODE
        return after

    def state_of(self, tokens: Ids) -> int:
        """The longest ending of `tokens` that was seen with something after it. Unknown tokens are -1."""
        for first in range(max(0, len(tokens) - self.order + 1), len(tokens)):
            node = ROOT
            for token in tokens[first:].tolist():
                row = self.row(node)
                node = row.start + int(np.searchsorted(self.token[row], np.int32(token)))
                if node == row.stop or self.token[node] != token:
                    break
            else:
                if self.first_child[node] < self.first_child[node + 1]:
                    return node
        return ROOT

    def is_child(self, nodes: Ids, states: Ids) -> NDArray[np.bool_]:
        return (self.first_child.take(states) <= nodes) & (nodes < self.first_child.take(states + 1))

    def children(self, states: NDArray[np.integer[Any]], tokens: NDArray[np.integer[Any]]) -> Ids:
        """The node for each token after its state, or ROOT where that n-gram was never seen."""
        if len(states) > IN_CACHE:
            chunks = (slice(first, first + IN_CACHE) for first in range(0, len(states), IN_CACHE))
            return np.concatenate([self.children(states[chunk], tokens[chunk]) for chunk in chunks])
        # A binary search inside each row, all in lockstep. Most rows are short, and drop out at once.
        low, end = self.first_child.take(states), self.first_child.take(states + 1)
        searching = np.flatnonzero(end - low > 1)
        at, size, wanted = low[searching], (end - low)[searching], tokens[searching]
        while len(searching):
            for _ in range(3):
                half = size >> 1
                at += half * (self.token.take(at + half) <= wanted)
                size -= half
            low[searching] = at
            more = np.flatnonzero(size > 1)
            searching, at, size, wanted = searching[more], at[more], size[more], wanted[more]
        low *= (low < end) & (self.token.take(low, mode="clip") == tokens)
        return low

    @cached_property
    def known(self) -> NDArray[np.bool_]:
        """For each token of the vocabulary, whether it was counted here."""
        known = self.count[self.of_length(1)] > 0
        known[START] = True
        return known


def count_ngrams(tokens: Ids, vocabulary: int, order: int) -> Ngrams:
    """Counts every n-gram of up to `order` tokens that lies within one sentence."""
    # Room for every n-gram to be different. The part that stays unused is never touched, and takes no memory.
    token, count, suffix, first_child = (
        np.zeros(2 + vocabulary + (order - 1) * len(tokens), np.int32) for _ in range(4)
    )
    firsts = [0, 1, 1 + vocabulary]
    token[: firsts[-1]] = np.append(START, np.arange(vocabulary))
    count[1 : firsts[-1]] = np.bincount(tokens, minlength=vocabulary)
    first_child[:2] = firsts[1:]

    # The positions at which the latest n-grams end, in the order of their nodes, less those that end a sentence.
    places = _sort(tokens.astype(np.int64))[count[1 + END] :].astype(np.int32)
    node_at, longer_node_at = tokens + 1, np.empty_like(tokens)
    token_bits = vocabulary.bit_length()
    for length in range(2, order + 1):
        contexts = slice(*firsts[-2:])
        first_places = np.zeros(contexts.stop - contexts.start + 1, np.int32)
        np.cumsum(count[contexts] * (token[contexts] != END), out=first_places[1:])
        nodes, kept = slice(contexts.stop, contexts.stop), 0
        for band in Band.cover(first_places, slice(0, len(first_places) - 1)):
            ends = places[band.nodes].astype(np.intp) + 1
            keys = band.rows << token_bits | tokens.take(ends)
            ends = ends.take(_sort(keys))
            new = np.flatnonzero(np.diff(keys, prepend=-1))
            nodes = slice(nodes.stop, nodes.stop + len(new))
            token[nodes] = keys.take(new) & ((1 << token_bits) - 1)
            count[nodes] = np.diff(new, append=len(ends))
            suffix[nodes] = node_at.take(ends.take(new))
            children = np.bincount(keys.take(new) >> token_bits, minlength=band.states.stop - band.states.start)
            first_child[contexts.start + 1 :][band.states] = nodes.start + children.cumsum()
            if length < order:
                longer_node_at[ends] = np.repeat(np.arange(nodes.start, nodes.stop), count[nodes])
                ends = ends[keys & ((1 << token_bits) - 1) != END]
                places[kept : kept + len(ends)] = ends  # over bands that are done
                kept += len(ends)
        node_at, longer_node_at = longer_node_at, node_at
        firsts.append(nodes.stop)

    count[1 + START] = 0  # it is a context, and never predicted
    size, states = firsts[-1], firsts[-2]
    return Ngrams(token[:size], count[:size], suffix[:size], first_child[: states + 1], np.array(firsts))


def _sort(keys: NDArray[np.int64]) -> NDArray[np.int64]:
    """Sorts `keys` in place, and returns where each came from.

    NumPy's vectorised sort is several times faster than its argsort, so each place rides in its key's low bits. There
    is room: a token and a place have 31 bits at most, and in a band of several rows a place and a row have 16.
    """
    bits = len(keys).bit_length()
    keys <<= bits
    origins = np.arange(len(keys))
    keys |= origins
    keys.sort()
    np.bitwise_and(keys, (1 << bits) - 1, out=origins)
    keys >>= bits
    return origins
