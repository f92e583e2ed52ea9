"""Sentences that stand alone, from a count engine."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

from writealike.segmentation import space_between
from writealike.text.corpus import Ids
from writealike.text.words import count_words, ends_in_word
from writealike.write.count.search import Search
from writealike.write.count.walker import Candidates, Walker
from writealike.write.guards.copying import SHORT_SENTENCE, is_exempt
from writealike.write.guards.repetition import loops
from writealike.write.guards.rules import Rule

_FEWEST_WALKS, _MOST_WALKS = 6, 4096
# Walks in a row that may fail before the next, looser way is tried; and before the last way is given up.
_PATIENCE, _LAST_PATIENCE = 1_500, 20_000

Way = tuple[Callable[[int], Ids], int]
"""A function from a number of walks to their tokens, and its patience."""


class Sentences:
    def __init__(self, walker: Walker, typed: str) -> None:
        self._walker, self._guards, self._typed = walker, walker.guards, typed
        constraints = self._constraints = walker.guards.constraints
        self._ending = f" {constraints.end}".rstrip()
        self._typed_words = count_words(typed + self._ending)
        self._long_tried = self._long_original = 1

    def find(self, wanted: int) -> Iterator[str]:
        request, typed, may_loop = self._walker.request, self._typed, self._walker.may_loop
        # Batches hold only the words between the typed ones, and know nothing of a phrase that is exempt.
        checks_batches = not is_exempt(self._constraints.include)
        copy_checked = checks_batches and not self._typed_words
        tried = found = 0
        for draw, patience in self._ways():
            failures = 0
            while failures < patience:
                needed = (wanted - found) * (tried + 2) // (found + 1)
                walks = min(_MOST_WALKS, max(_FEWEST_WALKS, needed + needed // 8, failures))
                tried, failures = tried + walks, failures + walks
                batch = Candidates.of(self._walker.engine, draw(walks))
                for text in batch.texts(self._sift(batch, checks_batches)):
                    if may_loop and loops(text):
                        request.refusals[Rule.LOOP] += 1
                    elif line := request.admit_line(self._ended(text), typed, copy_checked):
                        found, failures = found + 1, 0
                        yield line

    def _ended(self, text: str) -> str:
        end = self._constraints.end
        return text + space_between(text or self._typed, end) + end if end else text

    def _ways(self) -> list[Way]:
        walker = self._walker
        shortest = max(0, (self._constraints.min_words or 0) - self._typed_words)
        if self._constraints.missing_phrase or self._ending:
            search = Search(walker, self._typed, self._constraints.missing_phrase, self._ending.strip(), shortest)
            return [(partial(search.draw, dropout), patience) for dropout, patience in Search.STAGES]

        def from_state(state: int, walks: int) -> Ids:
            return walker.walk(walker.sampler(walker.engine.prose), np.full(walks, state, np.int32), shortest).tokens

        *first, last = (partial(from_state, state) for state in walker.openings(self._typed))
        return [*((draw, _PATIENCE) for draw in first), (last, _LAST_PATIENCE // (1 + shortest // 20))]

    def _sift(self, batch: Candidates, check_copies: bool) -> NDArray[np.bool_]:
        fine = batch.well_formed(after_word=ends_in_word(self._typed))
        if self._guards.copy_guard and check_copies:
            original = self._walker.original(
                batch, self._guards.copy_guard.limits_alone(batch.sizes, self._typed_words)
            )
            # The rule spares short sentences, which would crowd in unless as many are dropped as of the rest.
            is_long = batch.sizes + self._typed_words >= SHORT_SENTENCE
            self._long_tried += int(np.count_nonzero(is_long))
            self._long_original += int(np.count_nonzero(is_long & original))
            spared = self._walker.rng.random(len(batch)) < max(0.05, self._long_original / self._long_tried)
            fine &= original & (is_long | spared)
        return fine
