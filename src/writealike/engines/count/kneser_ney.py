"""Estimating interpolated modified Kneser-Ney (Chen and Goodman, 1998), to the same definition as KenLM."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from writealike.engines.array_cache import ArrayCache
from writealike.engines.count.bands import Band, Indices, gather
from writealike.engines.count.growing import GrowingTrie, Rows
from writealike.engines.count.smoothing import Chances, Smoothing
from writealike.engines.count.sorting import SortedText, sort_text
from writealike.engines.count.tables import Table
from writealike.engines.count.trie import Ngrams, Trie, count_ngrams
from writealike.text.corpus import Ids
from writealike.text.tokens import END, START
from writealike.threads import in_threads

FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)


@dataclass(frozen=True)
class Discounts:
    """What is taken from n-grams of one order that were seen once, twice, and more often."""

    amounts: Sequence[float]
    fallback: bool

    @classmethod
    def estimate(cls, seen: Sequence[int]) -> Discounts:
        """From how many n-grams have each adjusted count."""
        if all(seen[1:4]):
            y = seen[1] / (seen[1] + 2 * seen[2])
            amounts = [k - (k + 1) * y * seen[k + 1] / seen[k] for k in (1, 2, 3)]
            # A discount of exactly zero could leave a context no chance of anything new.
            if all(amount > 0 for amount in amounts):
                return cls(amounts, fallback=False)
        return cls(FALLBACK_DISCOUNTS, fallback=True)


@dataclass(frozen=True)
class Predecessors:
    """Gives adjusted counts: how many different tokens came before an n-gram.

    At the top order and from START on, that is the n-gram's own count.
    """

    shared: NDArray[np.uint8]
    """For each rank, the `shared` of the place before it. Below n + 1, no lower rank has that token and n-gram."""

    @classmethod
    def of(cls, text: SortedText, tokens: int) -> Predecessors:
        by_place = np.zeros(tokens + 1, np.uint8)
        by_place[1:][text.places] = text.shared
        shared = by_place[text.places]
        shared[text.first_ranks[START] : text.first_ranks[START + 1]] = 0
        return cls(shared)

    def counts(self, ranks: Indices, edges: NDArray[np.integer], length: int) -> Ids:
        """For n-grams that lie end to end in `ranks`, each from one of `edges`."""
        return np.add.reduceat(self.shared[ranks] <= length, edges, dtype=np.int32)


@dataclass(frozen=True)
class Tallies:
    """All that a model needs of the text as a whole."""

    unigrams: Ids  # [vocabulary], adjusted counts
    seen: NDArray[np.int64]  # [order, 5], how many n-grams of each length have each adjusted count

    @property
    def discounts(self) -> list[Discounts]:
        """For each order, from unigrams up."""
        return [Discounts.estimate(seen) for seen in self.seen.tolist()]


class KneserNeyTable(Table):
    """A voice keeps the sorted text, at a fifth of the model's size, and rows are made from it as they are needed."""

    @cached_property
    def _tokens(self) -> Ids:
        return self._as_read(self.corpus.tokens)

    @property
    def _text(self) -> SortedText:
        return self.cache.get("sorted", SortedText, self._sort)

    def _sort(self) -> SortedText:
        # Its places are among all the tokens, which the voice keeps anyway.
        chosen = self.parts.repeat(np.diff(self.corpus.part_starts))
        return sort_text(self._tokens, len(self.corpus.hashes), self.order, chosen[:: -1 if self.backward else 1])

    @property
    def _predecessors(self) -> Predecessors:
        return self.cache.get(
            "predecessors", Predecessors, lambda: Predecessors.of(self._text, len(self.corpus.tokens))
        )

    @property
    def tallies(self) -> Tallies:
        return self.cache.get("tallies", Tallies, lambda: self._adjusted.tallies)

    def keep(self) -> None:
        _ = self._text, self._predecessors, self.tallies

    @property
    def ngrams(self) -> Trie:
        if "_trie" not in vars(self):
            trie: Trie = (
                _TextTrie(self._tokens, self._text, self._predecessors, self.tallies) if self._grows else self.whole
            )
            vars(self).setdefault("_trie", trie)  # threads must agree on one, since each numbers its nodes anew
        return vars(self)["_trie"]

    @property
    def _grows(self) -> bool:
        return self.cache.is_stored("sorted", SortedText)

    @cached_property
    def whole(self) -> Ngrams:
        return count_ngrams(self._tokens, self._text, self.order)

    def in_full(self) -> KneserNeyTable:
        """The same model, with `whole` for its trie."""
        return replace(self, cache=ArrayCache()) if self._grows else self

    @cached_property
    def smoothing(self) -> Smoothing:
        ngrams = self.ngrams
        adjusted = ngrams.adjusted if isinstance(ngrams, _TextTrie) else self._adjusted.counts
        amounts = np.array([[0, *each.amounts] for each in self.tallies.discounts])
        return Smoothing(ngrams, partial(_discounted, adjusted, amounts))

    @cached_property
    def _adjusted(self) -> _Adjusted:
        text, predecessors = self._text, self._predecessors

        def count(length: int, chunk: tuple[slice, slice]) -> Ids:
            edges = np.flatnonzero(text.shared[ranks := chunk[1]] < length)
            return predecessors.counts(ranks, edges, length)[text.reach[ranks].take(edges) >= length]

        lengths = [in_threads(partial(count, length), text.chunks()) for length in range(1, self.order + 1)]
        unigrams = np.diff(text.first_ranks)
        unigrams[unigrams > 0] = np.concatenate(lengths[0])
        unigrams[START], lengths[0] = 0, [unigrams]
        seen = [[sum(np.count_nonzero(c == times) for c in counts) for times in range(5)] for counts in lengths]
        counts = np.concatenate([np.zeros(1, np.int32), *chain.from_iterable(lengths)])
        return _Adjusted(counts, Tallies(unigrams, np.array(seen, np.int64)))


class _Adjusted(NamedTuple):
    counts: Ids
    """For each node of the whole trie."""
    tallies: Tallies


def _discounted(adjusted: Ids, amounts: NDArray[np.float64], band: Band) -> tuple[Chances, Chances]:
    counts = adjusted[band.nodes]
    taken, totals = amounts[band.length - 1].take(counts, mode="clip"), band.sums(counts)
    backoff = np.divide(band.sums(taken), totals, out=np.ones(len(totals)), where=totals > 0)
    return (counts - taken) / totals.take(band.rows), backoff


class _TextTrie(GrowingTrie):
    def __init__(self, tokens: Ids, text: SortedText, predecessors: Predecessors, tallies: Tallies) -> None:
        order = len(tallies.seen)
        most_nodes = len(text.first_ranks) + (order - 1) * len(text.places)
        super().__init__(order, most_nodes)
        self._tokens, self._text, self._predecessors, self._unigrams = tokens, text, predecessors, tallies.unigrams
        self.adjusted, self._first_rank, self._end_rank = (np.zeros(most_nodes, np.int32) for _ in range(3))

    def _read(self, states: NDArray[np.integer], length: int, first_node: int) -> Rows:
        text = self._text
        tokens: NDArray[np.integer]
        firsts: NDArray[np.integer]
        if length == 1:
            tokens, firsts, ends = np.arange(len(self._unigrams)), text.first_ranks[:-1], text.first_ranks[1:]
            rows, adjusted = Rows(np.array([0, len(tokens)]), tokens, text.unigram_counts()), self._unigrams
        else:
            ranks, starts = gather(self._first_rank.take(states), self._end_rank.take(states))
            edges = (text.shared[ranks] < length).nonzero()[0]
            firsts = edges + ranks.start if isinstance(ranks, slice) else ranks.take(edges)
            counts = np.append(edges[1:], starts[-1])[: len(edges)] - edges
            tokens = self._tokens.take(text.places.take(firsts) + (length - 1), mode="clip")
            rows, ends = Rows(edges.searchsorted(starts), tokens, counts), firsts + counts
            adjusted = np.maximum(self._predecessors.counts(ranks, edges, length), 1)  # less only in a forged file
        nodes = slice(first_node, first_node + len(tokens))
        self.adjusted[nodes], self._first_rank[nodes] = adjusted, firsts
        self._end_rank[nodes] = np.where(tokens == END, firsts, ends)
        return rows
