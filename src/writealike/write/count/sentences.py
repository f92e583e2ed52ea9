"""Sentences that stand alone, from a count engine."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from writealike.segmentation import space_between
from writealike.text.corpus import Ids
from writealike.text.words import count_words, ends_in_word
from writealike.write.count.search import Anchors, Search
from writealike.write.count.walker import Candidates, Walker
from writealike.write.guards.copying import SHORT_SENTENCE, is_exempt
from writealike.write.guards.repetition import loops
from writealike.write.guards.rules import Rule

_FEWEST_WALKS, _MOST_WALKS = 6, 4096
_WORTH_SCREENING = 500  # walks
# Walks in a row that may fail before the next, looser way is tried; and before the last way is given up.
_PATIENCE, _LAST_PATIENCE = 1_500, 20_000

# How many candidates to choose the nearest to a subject from: when each has one of its words, and when few do.
_GROWN_CHOICES, _DRAWN_CHOICES = 32, 200


class Way(NamedTuple):
    draw: Callable[[int], Ids]
    """From a number of walks to their tokens."""
    patience: int
    fewest_walks: int = _FEWEST_WALKS
    needs_subject: bool = False


class Sentences:
    def __init__(self, walker: Walker, typed: str) -> None:
        self._walker, self._guards, self._typed = walker, walker.guards, typed
        constraints = self._constraints = walker.guards.constraints
        self._typed_words = count_words(f"{typed} {constraints.end}")
        self._long_tried = self._long_original = 1

    def find(self, wanted: int) -> Iterator[str]:
        request, typed, may_loop = self._walker.request, self._typed, self._walker.may_loop
        # Batches hold only the words between the typed ones, and know nothing of a phrase that is exempt.
        checks_batches = not is_exempt(self._constraints.include)
        copy_checked = checks_batches and not self._typed_words
        tried = found = 0
        end = self._constraints.end
        for draw, patience, fewest_walks, needs_subject in self._ways():
            failures = 0
            while failures < patience:
                needed = (wanted - found) * (tried + 2) // (found + 1)
                walks = min(_MOST_WALKS, max(fewest_walks, needed + needed // 8, failures))
                tried, failures = tried + walks, failures + walks
                batch = Candidates.of(self._walker.engine, draw(walks))
                fine = self._sift(batch, checks_batches)
                texts = self._best_first(batch, fine, needs_subject)
                for text, screened in zip(texts, self._screened(batch, fine), strict=False):
                    if may_loop and loops(text):
                        request.refusals[Rule.LOOP] += 1
                    elif line := request.admit_line(self._ended(text) if end else text, typed, copy_checked, screened):
                        found, failures = found + 1, 0
                        yield line

    def _screened(self, batch: Candidates, fine: NDArray[np.bool_]) -> Iterable[bool]:
        if len(batch) < _WORTH_SCREENING or self._typed or self._constraints.end or self._walker.request.subject:
            return repeat(False)
        from writealike.write.count.screening import harmless

        return harmless(batch, self._guards.banned)[fine].tolist()

    def _ended(self, text: str) -> str:
        end = self._constraints.end
        return text + space_between(text or self._typed, end) + end

    def _ways(self) -> Iterator[Way]:
        walker, typed, wanted, subject = self._walker, self._typed, self._constraints, self._walker.request.subject
        shortest = max(0, (wanted.min_words or 0) - self._typed_words)
        fewest = _GROWN_CHOICES if subject else _FEWEST_WALKS

        def searches(anchors: Anchors | None) -> list[Way]:
            search = Search(walker, typed, anchors, wanted.end, shortest)
            return [Way(partial(search.draw, dropout), patience, fewest) for dropout, patience in Search.STAGES]

        def from_state(state: int, walks: int) -> Ids:
            return walker.walk(walker.sampler(walker.engine.prose), np.full(walks, state, np.int32), shortest).tokens

        if wanted.missing_phrase:
            yield from searches(Anchors.of_phrase(walker.engine, wanted.missing_phrase))
            return
        if subject and subject.is_required and (anchors := Anchors.of_subject(walker.engine, subject)):
            yield from searches(anchors)
        if wanted.end:
            yield from searches(None)
            return
        *first, last = draws = [partial(from_state, state) for state in walker.openings(typed)]
        if subject:
            yield Way(draws[0], _PATIENCE, _DRAWN_CHOICES, needs_subject=True)
        yield from (Way(draw, _PATIENCE) for draw in first)
        yield Way(last, _LAST_PATIENCE // (1 + shortest // 20))

    def _best_first(self, batch: Candidates, fine: NDArray[np.bool_], needs_subject: bool) -> list[str]:
        """By how much of the subject each holds, for its length."""
        if not (subject := self._walker.request.subject):
            return batch.texts(fine)
        places, words = np.nonzero(batch.words[:, None] == subject.words)
        holds = np.zeros((len(batch), len(subject.words)))
        holds[(batch.sizes + 1).cumsum().searchsorted(places, side="right"), words] = 1
        scores = holds @ subject.weights / np.sqrt(batch.sizes + self._guards.habits.sentence_tokens)
        if needs_subject:
            fine = fine & (scores > 0)
        texts = batch.texts(fine)
        return [texts[at] for at in np.argsort(-scores[fine], kind="stable")]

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
            # A longer sentence that is the author's own has been refused by now.
            if (short := fine & ~is_long).any() and (wholes := self._guards.copy_guard.wholes):
                are_whole = wholes.holds(batch.words[np.repeat(short, batch.sizes + 1)])
                self._walker.request.refusals[Rule.COPY] += int(np.count_nonzero(are_whole))
                fine[short] = ~are_whole
        return fine
