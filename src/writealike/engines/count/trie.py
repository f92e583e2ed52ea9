"""The n-grams of a text as a trie in flat arrays."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from writealike.engines.count.bands import IN_CACHE, Band, Indices, gather, listed, spans
from writealike.engines.count.sorting import SortedText
from writealike.text.corpus import Ids, starts_of
from writealike.text.tokens import END, START
from writealike.threads import in_threads

ROOT = 0
END_NODE, START_NODE = 1 + END, 1 + START


class Trie(ABC):
    """Node 0 is the empty n-gram, node 1 + t is token t, and longer n-grams follow.

    A node's children are contiguous and sorted by token, so the trie is also a sparse matrix: each node below the top
    order is a context, or state, and its children are its row. A state's row lies after that of its suffix.
    """

    token: Ids  # [nodes], the n-gram's last token
    count: Ids  # [nodes]
    suffix: Ids  # [nodes], the n-gram without its oldest token
    first_child: Ids  # [states]

    @property
    @abstractmethod
    def end_child(self) -> Ids: ...

    @property
    @abstractmethod
    def order(self) -> int: ...

    @property
    def states(self) -> int:
        """The size of an array that has an entry for each state."""
        return len(self.end_child)

    @abstractmethod
    def length(self, node: int) -> int: ...

    @abstractmethod
    def is_state(self, nodes: NDArray[np.integer]) -> NDArray[np.bool_]: ...

    @abstractmethod
    def parent(self, node: int) -> int: ...

    @abstractmethod
    def open(self, states: NDArray[np.integer]) -> None:
        """Sees that the rows of these states and of their suffixes are there."""

    @abstractmethod
    def follow(self, work: Callable[[Band], None]) -> None:
        """Calls a method on every row once it is there, and after it was called on the row of its suffix."""

    def row(self, state: int) -> slice:
        self.open(np.array([state]))
        return slice(int(self.first_child[state]), int(self.end_child[state]))

    def rows(self, states: NDArray[np.integer], length: int) -> Band:
        """`length` is that of their children."""
        self.open(states)
        return Band.of(length, states, *gather(self.first_child.take(states), self.end_child.take(states)))

    def as_states(self, nodes: Indices) -> Ids:
        """The longest context that each n-gram ends with."""
        numbers = listed(nodes)
        return np.where(self.is_state(numbers), numbers, self.suffix[nodes])

    def states_after(self, nodes: Indices) -> Ids:
        """The state that a walk is in once it has written each n-gram."""
        return np.where(self.token[nodes] == END, END_NODE, self.as_states(nodes))

    def state_of(self, tokens: Ids) -> int:
        """The longest ending of `tokens` that was seen with something after it. Unknown tokens are -1."""
        for first in range(max(0, len(tokens) - self.order + 1), len(tokens)):
            row = self.row(node := ROOT)
            for token in tokens[first:].tolist():
                node = row.start + int(np.searchsorted(self.token[row], np.int32(token)))
                if node == row.stop or self.token[node] != token:
                    break
                row = self.row(node)
            else:
                if row.start < row.stop:
                    return node
        return ROOT

    def is_child(self, nodes: Ids, states: Ids) -> NDArray[np.bool_]:
        self.open(states)
        return (self.first_child.take(states) <= nodes) & (nodes < self.end_child.take(states))

    def children(self, states: NDArray[np.integer], tokens: NDArray[np.integer]) -> Ids:
        """The node for each token after its state, or ROOT where that n-gram was never seen."""
        self.open(states)
        if len(states) > IN_CACHE:
            chunks = (slice(first, first + IN_CACHE) for first in range(0, len(states), IN_CACHE))
            return np.concatenate([self.children(states[chunk], tokens[chunk]) for chunk in chunks])
        # A binary search inside each row, all in lockstep. Most rows are short, and drop out at once.
        low, end = self.first_child.take(states), self.end_child.take(states)
        searching = (end - low > 1).nonzero()[0]
        at, size, wanted = low[searching], (end - low)[searching], tokens[searching]
        while len(searching):
            for _ in range(3):
                half = size >> 1
                at += half * (self.token.take(at + half) <= wanted)
                size -= half
            low[searching] = at
            more = (size > 1).nonzero()[0]
            searching, at, size, wanted = searching[more], at[more], size[more], wanted[more]
        low *= (low < end) & (self.token.take(low, mode="clip") == tokens)
        return low

    @cached_property
    def known(self) -> NDArray[np.bool_]:
        """For each token of the vocabulary, whether it was counted here."""
        known = self.count[self.row(ROOT)] > 0
        known[START] = True
        return known


@dataclass(frozen=True)
class Ngrams(Trie):
    """A whole trie, with its n-grams in the order of their lengths and then of their tokens."""

    token: Ids
    count: Ids
    suffix: Ids
    first_child: Ids  # [states + 1]
    first_of_length: NDArray[np.int64]  # [order + 2]

    @cached_property
    def end_child(self) -> Ids:
        return self.first_child[1:]

    @property
    def order(self) -> int:
        return len(self.first_of_length) - 2

    def of_length(self, length: int) -> slice:
        return slice(*self.first_of_length[length : length + 2].tolist())

    def length(self, node: int) -> int:
        return int(np.searchsorted(self.first_of_length, node, side="right")) - 1

    def is_state(self, nodes: NDArray[np.integer]) -> NDArray[np.bool_]:
        return nodes < self.states

    def parent(self, node: int) -> int:
        return int(np.searchsorted(self.first_child, np.int32(node), side="right")) - 1

    def open(self, states: NDArray[np.integer]) -> None:
        pass

    def follow(self, work: Callable[[Band], None]) -> None:
        for band in self.bands():
            work(band)

    def bands(self, length: int | None = None) -> Iterator[Band]:
        """The rows that hold the n-grams of one length, or of all."""
        for each in [length] if length else range(1, self.order + 1):
            contexts = self.of_length(each - 1)
            for span in spans(self.first_child[contexts.start : contexts.stop + 1]):
                states = slice(contexts.start + span.start, contexts.start + span.stop)
                firsts = self.first_child[states.start : states.stop + 1]
                yield Band.of(each, states, slice(int(firsts[0]), int(firsts[-1])), firsts - firsts[0])

    def parents(self) -> Ids:
        """The context of each node. The root is its own."""
        parents = np.zeros(len(self.token), np.int32)
        for band in self.bands():
            parents[band.nodes] = listed(band.states).take(band.rows)
        return parents


def count_ngrams(tokens: Ids, text: SortedText, order: int) -> Ngrams:
    """Counts every n-gram of up to `order` tokens that lies within one sentence."""
    chunks, vocabulary = text.chunks(), len(text.first_ranks) - 1
    sizes = [1, *(firsts.stop - firsts.start for firsts, _ in chunks)]
    sizes += [np.count_nonzero(text.opens_ngram(ranks, n)) for n in range(2, order + 1) for _, ranks in chunks]
    # The nodes of each length in each chunk are one stretch, so chunks can be counted side by side.
    bounds = starts_of(np.array(sizes))[1:]
    first_of_length = np.append(ROOT, bounds[:: len(chunks)])
    token, count, suffix = (np.zeros(bounds[-1], np.int32) for _ in range(3))
    first_child = np.full(first_of_length[-2] + 1, bounds[-1], np.int32)
    first_child[ROOT], token[: 1 + vocabulary] = 1, np.append(START, np.arange(vocabulary))
    count[1 : 1 + vocabulary] = text.unigram_counts()
    # For each place, the n-gram of the latest length that starts there.
    node_at, longer_node_at = tokens + 1, np.empty_like(tokens)

    def fill(length: int, number: int) -> None:
        (firsts, ranks), stretch = chunks[number], (length - 1) * len(chunks) + number
        nodes, parents = (slice(*bounds[at : at + 2].tolist()) for at in (stretch, stretch - len(chunks)))
        opens = text.opens_ngram(ranks, length)
        edges = np.flatnonzero(text.shared[ranks] < length)
        kept = opens.take(edges)
        starts = text.places[ranks].take(edges[kept]).astype(np.intp)
        token[nodes], suffix[nodes] = tokens[length - 1 :].take(starts), node_at[1:].take(starts)
        count[nodes] = np.diff(edges, append=len(opens))[kept]
        before = starts_of(opens) + nodes.start
        if length == 2:
            first_child[parents] = before.take(text.first_ranks[firsts] - ranks.start)
        else:
            first_child[parents] = before.take(np.flatnonzero(text.opens_ngram(ranks, length - 1)))
        if length < order:
            longer_node_at[text.places[ranks]] = before[1:] - 1

    for length in range(2, order + 1):
        in_threads(partial(fill, length), range(len(chunks)))
        node_at, longer_node_at = longer_node_at, node_at
    return Ngrams(token, count, suffix, first_child, first_of_length)
