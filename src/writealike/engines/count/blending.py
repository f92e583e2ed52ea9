"""Several voices in one table. After any context, the voices that have seen it share the probability."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from writealike.engines.array_cache import ArrayCache
from writealike.engines.count.tables import Smoothing, Table
from writealike.text.corpus import Corpus, Ids, Parts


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


@dataclass(frozen=True, eq=False, kw_only=True)
class BlendedTable(Table):
    kind: type[Table]
    shares: Shares

    @cached_property
    def weights(self) -> NDArray[np.float64]:
        """The chance that each state gives to each n-gram directly. It leaves the rest to its suffix."""
        own, present = np.zeros(len(self.ngrams.token)), np.zeros(self.ngrams.states)
        for share, table in self._members():
            nodes = self._nodes_of(table)
            smoothed = table.smoothing.own(table.ngrams) if table.smoothing else None
            for band in table.ngrams.bands():
                counts = table.ngrams.count[band.nodes]
                totals = band.sums(counts)
                chances = counts / totals.take(band.rows) if smoothed is None else smoothed[band.nodes]
                own[nodes[band.nodes]] += share * chances
                present[nodes[band.states]] += share * (totals > 0)
        for band in self.ngrams.bands():
            own[band.nodes] /= present[band.states].take(band.rows)
        return own

    @cached_property
    def smoothing(self) -> Smoothing | None:
        if self.kind is Table:
            return None
        left = np.concatenate([1 - band.sums(self.weights[band.nodes]) for band in self.ngrams.bands()])
        return Smoothing.interpolated(self.ngrams, self.weights.astype(np.float32), left.clip(0).astype(np.float32))

    def _members(self) -> Iterator[tuple[float, Table]]:
        for share, parts in zip(self.shares.shares, self.shares.parts(self.corpus), strict=True):
            if (parts & self.parts).any():
                yield share, self.kind(self.corpus, parts & self.parts, self.order, ArrayCache(), self.backward)

    def _nodes_of(self, member: Table) -> Ids:
        """Where each of a member's n-grams is in this table. They have one vocabulary, so the unigrams agree."""
        theirs = member.ngrams
        nodes = np.arange(len(theirs.token), dtype=np.int32)
        for length in range(2, self.order + 1):
            for band in theirs.bands(length):
                nodes[band.nodes] = self.ngrams.children(nodes[band.states].take(band.rows), theirs.token[band.nodes])
        return nodes
