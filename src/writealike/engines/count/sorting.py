"""A text's places in the order of the tokens that follow, so that each n-gram's occurrences lie side by side."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from writealike.engines.count.bands import rows_of, spans
from writealike.text.corpus import Ids, starts_of
from writealike.text.tokens import END, START
from writealike.threads import in_threads


@dataclass(frozen=True)
class SortedText:
    """A suffix array, sorted as deep as a table's order. A rank is an index into it."""

    places: Ids  # [ranks], into the tokens
    shared: NDArray[np.uint8]  # [ranks], how many tokens from that place on are as at the rank before
    reach: NDArray[np.uint8]  # [ranks], the longest n-gram that starts there
    first_ranks: Ids  # [vocabulary + 1], for each token

    def chunks(self) -> list[tuple[slice, slice]]:
        """Runs of tokens, each with the ranks that start with them. No n-gram has ranks in two."""
        firsts = self.first_ranks
        return [(tokens, slice(int(firsts[tokens.start]), int(firsts[tokens.stop]))) for tokens in spans(firsts)]

    def unigram_counts(self) -> Ids:
        counts = np.diff(self.first_ranks)
        counts[START] = 0  # it is a context, and never predicted
        return counts

    def opens_ngram(self, ranks: slice, length: int) -> NDArray[np.bool_]:
        """Which ranks are the first of an n-gram of that length."""
        return (self.shared[ranks] < length) & (self.reach[ranks] >= length)


def sort_text(tokens: Ids, vocabulary: int, order: int, chosen: NDArray[np.bool_] | None = None) -> SortedText:
    """`chosen` says which places to sort, if not all. They make up whole sentences."""
    keys = tokens.astype(np.int64)
    if chosen is not None:
        keys[~chosen] = vocabulary
    first_ranks = starts_of(np.bincount(keys, minlength=vocabulary)[:vocabulary]).astype(np.int32)
    places = stable_order(keys)[: first_ranks[-1]].astype(np.int32)
    del keys
    text = SortedText(places, np.empty(len(places), np.uint8), np.empty(len(places), np.uint8), first_ranks)

    def sort(chunk: tuple[slice, slice]) -> None:
        firsts, ranks = chunk
        at = places[ranks].astype(np.intp)
        columns, reach = [rows_of(first_ranks[firsts.start : firsts.stop + 1])], np.ones(len(at), np.uint8)
        goes_on = columns[0] != END - firsts.start
        while len(columns) < order and goes_on.any():
            reach += goes_on
            columns.append(tokens.take(at + len(columns), mode="clip") * goes_on)  # END, again and again
            goes_on = columns[-1] != END
        ordered = _order_by(columns, [firsts.stop - firsts.start, *[vocabulary] * (len(columns) - 1)])
        places[ranks], text.reach[ranks], text.shared[ranks] = at.take(ordered), reach.take(ordered), 0
        same = np.ones(len(at[1:]), np.bool_)
        for column in columns:
            column = column.take(ordered)
            same &= column[1:] == column[:-1]
            text.shared[ranks][1:] += same
        text.shared[ranks][1:] += same * np.uint8(order - len(columns))

    in_threads(sort, text.chunks())
    return text


def _order_by(columns: Sequence[NDArray[np.integer]], limits: list[int]) -> NDArray[np.int64]:
    """`np.lexsort`, for columns of numbers below their limits, the first deciding. Each sort takes all that fit."""
    room = 63 - len(columns[0]).bit_length()
    keys, used = list[NDArray[np.int64]](), room
    for column, limit in zip(reversed(columns), reversed(limits), strict=True):
        if used + (bits := (limit - 1).bit_length()) > room or not keys:
            keys.append(column.astype(np.int64))
            used = bits
        else:
            keys[-1] |= column.astype(np.int64) << used
            used += bits
    ordered = stable_order(keys[0])
    for key in keys[1:]:
        ordered = ordered.take(stable_order(key.take(ordered)))
    return ordered


def stable_order(keys: NDArray[np.int64]) -> NDArray[np.int64]:
    """A stable argsort, made in the place of `keys`.

    NumPy's vectorised sort is several times faster than its argsort, so each place rides in its key's low bits.
    """
    bits = len(keys).bit_length()
    keys <<= bits
    keys |= np.arange(len(keys))
    keys.sort()
    keys &= (1 << bits) - 1
    return keys
