"""Several voices in one table. After any context, the voices that have seen it share the probability."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from writealike.engines.ngrams import ROOT
from writealike.engines.tables import Smoothing, Table
from writealike.shelf import Shelf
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

    @property
    def weights(self) -> NDArray[np.float64]:
        return self._rows[0]

    @cached_property
    def smoothing(self) -> Smoothing | None:
        return None if self.kind is Table else Smoothing.interpolated(self.ngrams, *self._rows)

    @cached_property
    def _rows(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The chance that each state gives to each n-gram directly, and the chance that it leaves to its suffix."""
        ngrams = self.ngrams
        own, present = np.zeros(len(ngrams.token)), np.zeros(ngrams.states)
        for share, table in self._members():
            nodes, parents = self._nodes_of(table), table.ngrams.parents()
            totals = np.bincount(parents, table.ngrams.count, table.ngrams.states)
            own[nodes] += share * (
                table.smoothing.own(table.ngrams) if table.smoothing else table.ngrams.count / totals[parents]
            )
            present[nodes[: len(totals)]] += share * (totals > 0)
        parents = ngrams.parents()
        own[ROOT] = 0
        own /= present.take(parents)
        return own, (1 - np.bincount(parents, own, ngrams.states)).clip(0)

    def _members(self) -> Iterator[tuple[float, Table]]:
        for share, parts in zip(self.shares.shares, self.shares.parts(self.corpus), strict=True):
            if (parts & self.parts).any():
                yield share, self.kind(self.corpus, parts & self.parts, self.order, Shelf(), self.backward)

    def _nodes_of(self, member: Table) -> Ids:
        """Where each of a member's n-grams is in this table. They have one vocabulary, so the unigrams agree."""
        theirs = member.ngrams
        nodes = np.arange(len(theirs.token), dtype=np.int32)
        for length in range(2, self.order + 1):
            level = theirs.of_length(length)
            nodes[level] = self.ngrams.children(nodes.take(theirs.parents(length)), theirs.token[level])
        return nodes
