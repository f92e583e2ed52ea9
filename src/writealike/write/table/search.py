"""Searching toward a phrase or an ending, where drawing until lucky would take for ever.

A sentence grows outward from the phrase: forward on the engine's table, and backward on the same text counted in
reverse. Two requirements are joined where a sentence that meets one shares its context with one that meets the other.
"""

from __future__ import annotations

from collections import defaultdict
from functools import cache, reduce
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from writealike.engines.tables import Table
from writealike.text.corpus import Ids
from writealike.text.tokens import END, START
from writealike.write.table.anchors import Anchors
from writealike.write.table.samplers import Forgetful, Looseness
from writealike.write.table.walker import Walker

_FEWEST_TO_JOIN = 40
_OTHER_SIDE = 10  # about how many words the other side of the phrase will bring


class Piece(NamedTuple):
    """A sentence from its START, without its END. The tokens from `first` up to `end` must be kept."""

    tokens: list[int]
    first: int
    end: int


class Search:
    STAGES = (
        (Looseness(0), 60),
        (Looseness(0.4), 60),
        (Looseness(1), 500),
        (Looseness(1, all=0.3), 2_000),
    )
    """Ever less context next to the phrase, where all of it only allows the original, and each stage's patience."""

    def __init__(self, walker: Walker, start: str, phrase: str, end: str, shortest: int) -> None:
        self._walker, self._table = walker, walker.engine.prose
        self._shortest = max(0, shortest - _OTHER_SIDE * bool(phrase))
        self._context = walker.context(start).tolist()
        self._phrase = Anchors.of_phrase(walker.engine, phrase) if phrase else None
        self._ending = Anchors.of_ending(walker.engine, end) if end else None

    def draw(self, looseness: Looseness, walks: int) -> Ids:
        """The tokens between the typed opening and the typed ending, for up to `walks` sentences."""
        ways = [self._from_opening] * (len(self._context) > 1)
        ways += [self._around_phrase] * bool(self._phrase) + [self._to_ending] * bool(self._ending)
        walks = max(walks, _FEWEST_TO_JOIN * (len(ways) > 1))
        shared = 2 if looseness.oldest < 1 else 1
        pieces = reduce(lambda heads, tails: self._join(heads, tails, shared), (way(looseness, walks) for way in ways))
        stop = -len(self._ending.spellings[0]) if self._ending else None
        return np.fromiter(chain.from_iterable((*p.tokens[len(self._context) : stop], END) for p in pieces), np.int32)

    def _from_opening(self, looseness: Looseness, walks: int) -> list[Piece]:
        grown = self._grow(self._table, [self._context] * walks, looseness)
        return [Piece(self._context + more, 0, len(self._context)) for _, more in grown]

    def _around_phrase(self, looseness: Looseness, walks: int) -> list[Piece]:
        assert self._phrase
        phrases = self._phrase.draw(walks, self._walker.rng)
        grown = self._grow(self._table, phrases, looseness, self._shortest)
        return self._grow_back([Piece(phrases[at] + more, 0, len(phrases[at])) for at, more in grown], looseness, 0)

    def _to_ending(self, looseness: Looseness, walks: int) -> list[Piece]:
        assert self._ending
        endings = [Piece(tokens, 0, len(tokens)) for tokens in self._ending.draw(walks, self._walker.rng)]
        return self._grow_back(endings, looseness, self._shortest)

    def _grow_back(self, tails: list[Piece], looseness: Looseness, shortest: int) -> list[Piece]:
        # In reverse, a sentence opens where it ended.
        contexts = [[START, *reversed(tail.tokens)] for tail in tails]
        return [
            Piece([START, *reversed(more), *tails[at].tokens], 1 + len(more), 1 + len(more) + tails[at].end)
            for at, more in self._grow(self._table.reversed, contexts, looseness, shortest)
        ]

    def _grow(
        self, table: Table, contexts: list[list[int]], looseness: Looseness, shortest: int = 0
    ) -> list[tuple[int, list[int]]]:
        """For each walk that ended: which context it went on from, and its tokens."""
        if not contexts:
            return []
        state_of = cache(lambda context: table.ngrams.state_of(np.array(context)))
        states = np.array([state_of(tuple(context[1 - table.order :])) for context in contexts], np.int32)
        walks = self._walker.walk(Forgetful(self._walker.sampler(table), table.ngrams, looseness), states, shortest)
        tokens, ends = walks.tokens.tolist(), np.flatnonzero(walks.tokens == END).tolist()
        sentences = (tokens[before + 1 : end] for before, end in pairwise([-1, *ends]))
        return list(zip(walks.origins.tolist(), sentences, strict=True))

    def _join(self, heads: list[Piece], tails: list[Piece], shared: int) -> list[Piece]:
        """Each tail on the start of some head, at a place where both have just had the same `shared` tokens."""
        cuts = defaultdict(list)
        for head in heads:
            for at in range(max(head.end, shared), len(head.tokens) + 1):
                cuts[tuple(head.tokens[at - shared : at])].append((head, at))
        joined = []
        for tail, chance in zip(tails, self._walker.rng.random(len(tails)).tolist(), strict=True):
            meetings = [
                (at, found[int(chance * 2**20) % len(found)])
                for at in range(shared, tail.first + 1)
                if (found := cuts.get(tuple(tail.tokens[at - shared : at])))
            ]
            if meetings:
                at, (head, cut) = meetings[int(chance * len(meetings))]
                joined.append(Piece(head.tokens[:cut] + tail.tokens[at:], head.first, cut + tail.end - at))
        return joined
