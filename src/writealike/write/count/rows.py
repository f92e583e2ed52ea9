"""Drawing one n-gram from each of many rows of a table."""

import numpy as np
from numpy.typing import NDArray

from writealike.engines.count.bands import Band
from writealike.engines.count.trie import Trie
from writealike.text.corpus import Ids

_ONE = 2.0**32


class WeightedRows:
    """Rows lie end to end in the order that they were added. Their weights are summed as integers, so that this
    order changes no draw."""

    def __init__(self, ngrams: Trie) -> None:
        self._ngrams, self._size = ngrams, 1
        self._running = np.zeros(len(ngrams.token) + 1, np.int64)
        self._first = np.zeros(ngrams.states, np.int32)
        self.after = np.zeros(len(ngrams.token), np.int32)
        """For each n-gram, the state that a walk is in once it has written it."""

    def add(self, band: Band, weights: NDArray[np.floating]) -> slice:
        """Takes weights of about 1 a row, and returns where the band now lies."""
        span = slice(self._size, self._size + len(weights))
        self._running[span] = weights * _ONE + 0.5
        running = self._running[span.start - 1 : span.stop]
        running[1:] = running.cumsum()[1:]
        self._first[band.states] = band.starts[:-1] + span.start
        self.after[band.nodes] = self._ngrams.states_after(band.nodes)
        self._size = span.stop
        return span

    def bounds(self, states: Ids) -> tuple[Ids, Ids]:
        """Where each state's row starts and ends here."""
        first = self._first.take(states)
        return first, first + (self._ngrams.end_child.take(states) - self._ngrams.first_child.take(states))

    def draw(self, states: Ids, rng: np.random.Generator) -> Ids:
        """What an empty row gives is of no use."""
        first, end = self.bounds(states)
        low, high = self._running.take(first - 1), self._running.take(end - 1)
        targets = low + (rng.random(len(states)) * (high - low)).astype(np.int64)
        drawn = np.minimum(self._running[: self._size].searchsorted(targets, side="right"), end - 1)
        return self._ngrams.first_child.take(states) + (drawn - first).astype(np.int32)
