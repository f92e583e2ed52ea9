"""Writes the blocks of an article's body. The outline sets their kinds, and the engine finds their ends."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

from writealike.text.sentences import Ending, ending_of
from writealike.write.draft import Draft, Passage
from writealike.write.neural.batch import Batch, Job
from writealike.write.neural.brief import Brief
from writealike.write.neural.echoes import Echoes
from writealike.write.neural.page import Page
from writealike.write.neural.sampler import NEVER
from writealike.write.neural.sentence import SentenceWriter
from writealike.write.neural.stretches import Ledger, Stretch
from writealike.write.rules import Rule

ATTEMPTS = 6
"""At a sentence that the article can do without."""
ATTEMPTS_WHEN_NEEDED = 24
GENTLY = 2.0
"""The most urge to stop where no full stop shows that the thought is whole."""
_RAMBLING = 15  # words without a full stop that add one to that
_SHORTEST_SENTENCE = 6  # words; with less room than this, a stretch ends


@dataclass(frozen=True)
class Body:
    draft: Draft
    ledger: Ledger
    echoes: Echoes
    writer: SentenceWriter
    batch: Batch

    def write(self, stretch: Stretch, page: Page) -> Job[None]:
        unwritten = [passage for passage in stretch.passages if not passage.finished]
        for at, passage in enumerate(unwritten):
            left, slot = self.ledger.left(stretch), passage.slot
            is_owed = not at or ending_of(unwritten[at - 1].text) is Ending.COLON
            if is_owed or left > min(_SHORTEST_SENTENCE, slot.words / 2):
                share = sum(slot.sentences) / sum(sum(later.slot.sentences) for later in unwritten[at:])
                yield from self._write_block(stretch, passage, page, passage.words + left * share, is_owed)
            self.draft.finish(passage)
            if not at:
                self.batch.waiting.extendleft(self.write(branch, page.copy()) for branch in stretch.branches[::-1])
        self.ledger.close(stretch)

    def _write_block(self, stretch: Stretch, passage: Passage, page: Page, words: float, is_owed: bool) -> Job[None]:
        slot, unopened, is_last = passage.slot, page.recent, passage is stretch.passages[-1]
        page.open(slot.role, f"{slot.given}\n" if slot.given and passage.text == slot.given else passage.text)
        while True:
            fewest, most = self.ledger.bounds(stretch)
            fewest *= is_last
            is_needed = passage.typed or fewest > 0 or (is_owed and not passage.is_written)
            if not is_needed and most < _SHORTEST_SENTENCE:
                break
            brief = Brief(
                admit=partial(self._admit, stretch, passage),
                echoes=self.echoes,
                typed=passage.typed,
                room=most,
                urge_to_stop=partial(self._urge_to_stop, passage, words, fewest, is_last),
                leads_in=slot.ending is Ending.COLON and passage.words + slot.sentences[-1] >= 0.7 * words,
            )
            sentence = yield from self.writer.write(page, brief, ATTEMPTS_WHEN_NEEDED if is_needed else ATTEMPTS)
            if not sentence or sentence.ends_block:
                break
        if not passage.is_written:
            page.recent = unopened

    def _admit(self, stretch: Stretch, passage: Passage, sentence: str) -> bool:
        fewest, most = self.ledger.bounds(stretch)
        words = len(sentence.split())
        leaves_too_little = words < fewest and most - words < _SHORTEST_SENTENCE
        if words > most or leaves_too_little:
            self.draft.rules.refusals[Rule.UNFINISHED] += 1
            return False
        return self.draft.add(passage, sentence)

    def _urge_to_stop(self, passage: Passage, words: float, fewest: float, is_last: bool, sentence: str) -> float:
        """The engine ends the block where it sees fit, and more readily as the block nears `words`."""
        new, ending, wanted = len(sentence.split()), ending_of(sentence), passage.slot.ending
        if new < fewest:
            return -NEVER
        if ending is wanted is Ending.COLON:
            return 4.0
        if ending not in (Ending.STOP, wanted) and self.draft.rules.habits.stops:
            return 0.0  # if the engine stops here all the same, the sentence is refused
        # To go on is to write another whole sentence, so the time to stop comes a little ahead of the plan.
        ahead = min(self.draft.rules.habits.sentence_tokens * 0.7, words / 3)
        urge = 10 * (passage.words + new + ahead - words) / (max(words, 0) + 20)
        if ending is not Ending.STOP:
            return min(urge, GENTLY + new / _RAMBLING)
        leaves_a_question_open = is_last and sentence.endswith("?")
        return urge - 4 * leaves_a_question_open - 2 * (wanted is Ending.COLON)
