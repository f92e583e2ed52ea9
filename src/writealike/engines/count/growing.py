"""A trie that makes each row when it is first asked for. A few sentences need few rows, however large the text."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from threading import RLock
from typing import NamedTuple
from weakref import WeakMethod

import numpy as np
from numpy.typing import NDArray

from writealike.engines.count.bands import Band, spans
from writealike.engines.count.trie import ROOT, Trie
from writealike.text.corpus import Ids, starts_of

OVERHEAD = 600
"""What a band costs however small it is, in the nodes that could be made in that time."""

_USUAL_BANDS = 200  # that a sentence needs


class Rows(NamedTuple):
    starts: NDArray[np.integer]
    tokens: NDArray[np.integer]
    counts: NDArray[np.integer]


class GrowingTrie(Trie):
    """Nodes are numbered as they come, so nothing that is drawn or scored may depend on their numbers."""

    def __init__(self, order: int, most_nodes: int) -> None:
        # Room for all. The part that stays unused is never touched, and takes no memory.
        self.token, self.count, self.suffix, self.first_child, self._end_child, self._parent = (
            np.zeros(most_nodes, np.int32) for _ in range(6)
        )
        self._length, self._is_open = np.zeros(most_nodes, np.uint8), np.zeros(most_nodes, np.bool_)
        self._order, self._size, self._bands = order, 1, _USUAL_BANDS
        self._followers: list[WeakMethod[Callable[[Band], None]]] = []
        self._lock = RLock()

    @abstractmethod
    def _read(self, states: NDArray[np.integer], length: int, first_node: int) -> Rows:
        """The rows of some states, whose children will be the nodes from `first_node` on."""

    @property
    def end_child(self) -> Ids:
        return self._end_child

    @property
    def order(self) -> int:
        return self._order

    def length(self, node: int) -> int:
        return int(self._length[node])

    def is_state(self, nodes: NDArray[np.integer]) -> NDArray[np.bool_]:
        return self._length.take(nodes) < self._order

    def parent(self, node: int) -> int:
        return int(self._parent[node])

    def open(self, states: NDArray[np.integer]) -> None:
        if self._is_open.take(states).all():
            return
        with self._lock:
            self._grow(np.flatnonzero(~self._is_open[:1]), 1)  # the root, which tells what the other states are
            # Once the overheads have cost as much as all the rows would, it is time to make them all.
            if self._bands * OVERHEAD > len(self.token):
                for length in range(self._order):
                    self._grow(self._states(length, are_open=False), length + 1)
            closed = []
            while len(states := states[~self._is_open.take(states)]):
                closed.append(states)
                states = self.suffix.take(states[states != ROOT])
            if closed:
                states = np.sort(np.concatenate(closed))
                states = states[np.append(True, states[1:] != states[:-1])]
                lengths = self._length.take(states)
                for length in range(lengths.min(), lengths.max() + 1):
                    self._grow(states[lengths == length], length + 1)

    def follow(self, work: Callable[[Band], None]) -> None:
        with self._lock:
            for length in range(self._order):
                for states in self._in_bands(self._states(length, are_open=True)):
                    work(self.rows(states, length + 1))
            self._followers = [*(each for each in self._followers if each()), WeakMethod(work)]

    def _states(self, length: int, are_open: bool) -> NDArray[np.intp]:
        return np.flatnonzero((self._length[: self._size] == length) & (self._is_open[: self._size] == are_open))

    def _in_bands(self, states: NDArray[np.integer]) -> Iterator[NDArray[np.integer]]:
        return (states[span] for span in spans(starts_of(self.count.take(states))))

    def _grow(self, all_states: NDArray[np.integer], length: int) -> None:
        for states in self._in_bands(all_states):
            starts, tokens, counts = self._read(states, length, self._size)
            band = Band.of(length, states, nodes := slice(self._size, self._size + len(tokens)), starts)
            self._size, self._bands = nodes.stop, self._bands + 1
            self.first_child[states], self._end_child[states] = starts[:-1] + nodes.start, starts[1:] + nodes.start
            self.token[nodes], self.count[nodes], self._length[nodes] = tokens, counts, length
            self._parent[nodes] = states.take(band.rows)
            if length > 1:
                suffixes = self.suffix.take(self._parent[nodes])
                self.suffix[nodes] = tokens + 1 if length == 2 else self.children(suffixes, tokens)
            for follower in self._followers:
                if work := follower():
                    work(band)
            self._is_open[states] = True  # last, since other threads read open rows without the lock
