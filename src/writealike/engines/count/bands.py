"""Working on a table a few rows at a time, since whole-table temporaries cost more than the arithmetic."""

from collections.abc import Iterator
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from writealike.text.corpus import starts_of

IN_CACHE = 1 << 16
"""Entries whose working arrays fit in the processor's cache."""

Indices = slice | NDArray[np.integer]


class Band(NamedTuple):
    """Some rows of a table, whose n-grams all have one length."""

    length: int
    states: Indices
    nodes: Indices
    starts: NDArray[np.integer]
    """[states + 1], where each row starts among the nodes."""
    rows: NDArray[np.intp]
    """For each of the nodes, which of the states is its context."""

    @classmethod
    def of(cls, length: int, states: Indices, nodes: Indices, starts: NDArray[np.integer]) -> Self:
        return cls(length, states, nodes, starts, rows_of(starts))

    def sums(self, values: NDArray[Any]) -> NDArray[Any]:
        """For each state, the sum of its row's values."""
        return np.bincount(self.rows, values, len(self.starts) - 1)


def spans(starts: NDArray[np.integer]) -> Iterator[slice]:
    """Runs of rows that fit in the cache. Row r is `starts[r]:starts[r + 1]`, and a longer one is a run of its own."""
    row = 0
    while row < len(starts) - 1:
        near = starts[row : row + IN_CACHE + 1]
        rows = max(1, int(near.searchsorted(near[0] + IN_CACHE, side="right")) - 1)
        yield slice(row, row := row + rows)


def rows_of(starts: NDArray[np.integer]) -> NDArray[np.intp]:
    return np.arange(len(starts) - 1).repeat(starts[1:] - starts[:-1])


def gather(firsts: NDArray[np.integer], ends: NDArray[np.integer]) -> tuple[Indices, NDArray[np.intp]]:
    """The indices from each of `firsts` up to its end, and where each such row starts among them."""
    starts = starts_of(sizes := ends - firsts)
    if len(firsts) == 1:
        return slice(int(firsts[0]), int(ends[0])), starts
    return (firsts - starts[:-1]).repeat(sizes) + np.arange(starts[-1]), starts


def listed(indices: Indices) -> NDArray[np.integer]:
    return np.arange(indices.start, indices.stop, dtype=np.int32) if isinstance(indices, slice) else indices
