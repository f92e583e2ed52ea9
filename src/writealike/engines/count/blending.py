"""Several voices in one table. After any context, the voices that have seen it share the probability."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from writealike.engines.count.bands import Band, listed
from writealike.engines.count.growing import GrowingTrie, Rows
from writealike.engines.count.smoothing import Chances, Smoothing
from writealike.engines.count.sorting import stable_order
from writealike.engines.count.tables import Table
from writealike.engines.count.trie import Trie
from writealike.text.corpus import Corpus, Ids, Parts
from writealike.threads import in_threads


@dataclass(frozen=True)
class Shares:
    """For each voice, in the order of their articles: its share, and how many articles it has."""

    shares: Sequence[float]
    articles: Sequence[int]

    def of_articles(self) -> list[float]:
        return np.repeat(np.divide(self.shares, self.articles), self.articles).tolist()

    def parts(self, corpus: Corpus) -> list[Parts]:
        ends = corpus.article_starts[np.cumsum(self.articles)]
        voices = ends.searchsorted(np.arange(len(corpus.part_roles)), side="right")
        return [voices == voice for voice in range(len(self.shares))]


class Member(NamedTuple):
    share: float
    table: Table
    ids: Ids
    """For each token of its vocabulary, the blend's."""


@dataclass(frozen=True, eq=False, kw_only=True)
class BlendedTable(Table):
    members: Sequence[Member]

    def __post_init__(self) -> None:
        vars(self)["_trie"] = _BlendedTrie(self.members, len(self.corpus.hashes), self.order)

    @property
    def ngrams(self) -> _BlendedTrie:
        return vars(self)["_trie"]

    @cached_property
    def reversed(self) -> Self:
        return replace(self, backward=True, members=[m._replace(table=m.table.reversed) for m in self.members])

    @property
    def weights(self) -> NDArray[np.float32]:
        return self.ngrams.weights

    @cached_property
    def smoothing(self) -> Smoothing | None:
        return self.members[0].table.smoothing and Smoothing(self.ngrams, self.ngrams.estimate)


class _BlendedTrie(GrowingTrie):
    """Each row is merged from the members' own."""

    def __init__(self, members: Sequence[Member], vocabulary: int, order: int) -> None:
        most_nodes = 1 + vocabulary + sum(in_threads(lambda member: len(member.table.ngrams.token), members))
        super().__init__(order, most_nodes)
        self._members, self._vocabulary = members, vocabulary
        self._their_nodes = [np.zeros(most_nodes, np.int32) for _ in members]  # 0 where a member lacks the n-gram
        self.weights = np.zeros(most_nodes, np.float32)
        """The chance that each state gives to each n-gram directly. It leaves the rest to its suffix."""

    def estimate(self, band: Band) -> tuple[Chances, Chances]:
        return self.weights[band.nodes], np.maximum(1 - band.sums(self.weights[band.nodes]), 0)

    def _read(self, states: NDArray[np.integer], length: int, first_node: int) -> Rows:
        keys, found, present = list[NDArray[np.integer]](), [], np.zeros(len(states))
        for member, their_nodes in zip(self._members, self._their_nodes, strict=True):
            ngrams: Trie = member.table.ngrams
            smoothing, theirs = member.table.smoothing, their_nodes.take(states)
            rows = ((theirs > 0) | (length == 1)).nonzero()[0]
            band = ngrams.rows(theirs.take(rows), length)
            totals = band.sums(counts := ngrams.count[band.nodes])
            chances = smoothing.own(band) if smoothing else counts / totals.take(band.rows)
            present[rows] += member.share * (totals > 0)
            tokens = member.ids.take(ngrams.token[band.nodes])
            keys.append(tokens if len(states) == 1 else (rows * self._vocabulary).take(band.rows) + tokens)
            found.append((their_nodes, listed(band.nodes), counts, member.share * chances))

        merged, places = (np.arange(self._vocabulary), keys) if length == 1 else _merge(keys)
        weights, merged_counts = np.zeros(len(merged)), np.zeros(len(merged), np.int32)
        for at, (their_nodes, nodes, counts, chances) in zip(places, found, strict=True):
            their_nodes[first_node:][at] = nodes
            np.add.at(weights, at, chances.astype(np.float64, copy=False))
            np.add.at(merged_counts, at, counts)
        firsts = np.arange(len(states) + 1) * self._vocabulary
        sizes = np.diff(starts := merged.searchsorted(firsts))
        self.weights[first_node : first_node + len(merged)] = weights / present.repeat(sizes)
        return Rows(starts, merged - firsts[:-1].repeat(sizes), merged_counts)


def _merge(keys: list[NDArray[np.integer]]) -> tuple[NDArray[np.int64], list[NDArray[np.integer]]]:
    """The different keys in order, and where each list's are among them."""
    joined = np.concatenate(keys, dtype=np.int64)
    joined = joined.take(order := stable_order(joined.copy()))
    is_new = np.ones(len(joined), np.bool_)
    is_new[1:] = joined[1:] != joined[:-1]
    places = np.empty_like(order)
    places[order] = is_new.cumsum() - 1
    return joined[is_new], [places[start:end] for start, end in pairwise(accumulate(map(len, keys), initial=0))]
