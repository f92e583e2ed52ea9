"""Counting n-grams, for both count engines."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from writealike.text.corpus import Ids
from writealike.text.tokens import END, START

ROOT = 0
END_NODE, START_NODE = 1 + END, 1 + START

_IN_CACHE = 1 << 15  # look-ups whose working arrays fit in the processor's cache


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

    @classmethod
    def of(cls, tokens: Ids, vocabulary_size: int, order: int) -> Ngrams:
        """Counts every n-gram of up to `order` tokens that lies within one sentence."""
        unigrams = np.bincount(tokens, minlength=vocabulary_size).astype(np.int32)
        unigrams[START] = 0  # it is a context, and never predicted
        root = np.zeros(1, np.int32)
        token = [root + START, np.arange(vocabulary_size, dtype=np.int32)]
        count, suffix = [root, unigrams], [root, np.zeros(vocabulary_size, np.int32)]
        children = [np.array([vocabulary_size])]
        firsts = [0, 1, 1 + vocabulary_size]

        token_bits = vocabulary_size.bit_length()
        rank = tokens.copy()  # at each position: which n-gram of the current length ends there
        ends = np.flatnonzero(tokens != END).astype(np.int32)  # the positions from which one can grow
        for length in range(2, order + 1):
            keys = rank.take(ends).astype(np.int64)
            ends += 1
            last = tokens.take(ends)
            keys <<= token_bits
            keys |= last
            keys, places = sort_with(keys, ends)
            is_new = np.ones(len(keys), np.bool_)
            np.not_equal(keys[1:], keys[:-1], out=is_new[1:])
            new = np.flatnonzero(is_new)
            keys = keys.take(new)

            token.append((keys & ((1 << token_bits) - 1)).astype(np.int32))
            count.append(np.diff(new, append=len(places)).astype(np.int32))
            suffix.append(rank.take(places.take(new)) + np.int32(firsts[-2]))
            children.append(np.bincount(keys >> token_bits, minlength=firsts[-1] - firsts[-2]).astype(np.int32))
            firsts.append(firsts[-1] + len(new))
            if length < order:
                rank[places] = np.cumsum(is_new, dtype=np.int32) - 1
                ends = ends[last != END]
        del keys, places, new, rank, ends, last, is_new  # joining the levels is the peak of memory
        first_child = np.cumsum(np.concatenate([[1], *children], dtype=np.int32), dtype=np.int32)
        return cls(np.concatenate(token), np.concatenate(count), np.concatenate(suffix), first_child, np.array(firsts))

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

    def parents(self, length: int | None = None) -> Ids:
        """The context of each n-gram of one length, or of every node. The root is its own."""
        if length is None:
            return np.concatenate([np.zeros(1, np.int32), *(self.parents(n + 1) for n in range(self.order))])
        above = self.of_length(length - 1)
        sizes = np.diff(self.first_child[above.start : above.stop + 1])
        return np.repeat(np.arange(above.start, above.stop, dtype=np.int32), sizes)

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
        if len(states) > _IN_CACHE:
            chunks = (slice(first, first + _IN_CACHE) for first in range(0, len(states), _IN_CACHE))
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


def sort_with(keys: NDArray[np.int64], values: Ids) -> tuple[NDArray[np.int64], Ids]:
    """Sorts non-negative `keys`, and rising `values` with them. It may overwrite `keys`.

    NumPy's vectorised sort is several times faster than its argsort, so each value rides in its key's low bits.
    """
    if not len(keys):
        return keys, values
    bits = int(values[-1]).bit_length()
    piles = [(0, 0, len(keys))]
    if int(keys.max()) >> (64 - bits):
        # Keys too long for that are first dealt into piles by the top bits, which then need not be kept.
        tops = (keys >> (64 - bits)).astype(np.uint16)
        order = np.argsort(tops, kind="stable")
        keys, values = keys.take(order), values.take(order)
        piles = [(top, *span) for top, span in enumerate(pairwise([0, *np.bincount(tops).cumsum().tolist()]))]
    packed = keys.view(np.uint64)
    packed <<= np.uint64(bits)
    keys |= values
    for _, first, end in piles:
        packed[first:end].sort()
    values = packed.astype(np.int32) & np.int32((1 << bits) - 1)
    packed >>= np.uint64(bits)
    for top, first, end in piles[1:]:
        keys[first:end] |= top << (64 - bits)
    return keys, values
