"""Writes a body in chunks, side by side. The outline sets the blocks' kinds, and the engine finds their ends."""

from dataclasses import dataclass, field, replace
from functools import partial
from itertools import takewhile

from writealike.segmentation import split_words
from writealike.text.sentences import Ending, ending_of
from writealike.write.draft import TOLERANCE, Draft, Passage
from writealike.write.guards.notices import is_out_of_place
from writealike.write.guards.repetition import RepetitionPenalty
from writealike.write.guards.rules import Rule
from writealike.write.neural.context import ContextWindow
from writealike.write.neural.logits import NEVER, SentenceSpec
from writealike.write.neural.scheduler import Job, Scheduler
from writealike.write.neural.sentence import SentenceWriter
from writealike.write.outline import BlockPlan

_CHUNK_WORDS = 170
"""A section is cut about this often. Shorter chunks are faster, and longer ones hang together better."""
_MOST_BRANCHES = 6


@dataclass(eq=False)
class Chunk:
    passages: list[Passage]
    branches: list[Chunk] = field(default_factory=list)
    """The later chunks of a long section. Each goes on from the section's opening paragraph."""

    @property
    def planned(self) -> int:
        return sum(passage.plan.words for passage in self.passages)

    @property
    def words(self) -> int:
        return sum(passage.words for passage in self.passages)


def cut_section(section: list[Passage]) -> Chunk:
    opening = 1 + sum(passage.finished for passage in section)  # a heading or a draft, and the first new block
    rest = sum(passage.plan.words for passage in section[opening:])
    count = min(_MOST_BRANCHES, max(1, round(rest / _CHUNK_WORDS)))
    chunks, words = [Chunk(section[:opening])], 0
    for previous, passage in zip(section[opening - 1 :], section[opening:], strict=False):
        # A list stays with its lead-in, and a speech with the one that it answers.
        stands_alone = passage.plan.role == "paragraph" and not passage.plan.given
        is_due = words + passage.plan.words / 2 > rest * len(chunks) / count
        if is_due and stands_alone and previous is not section[opening - 1]:
            chunks.append(Chunk([]))
        chunks[-1].passages.append(passage)
        words += passage.plan.words
    chunks[0].branches = chunks[1:]
    return chunks[0]


class WordBudget:
    """Keeps the whole to its length while each chunk ends where its thought does."""

    def __init__(self, draft: Draft, sections: list[Chunk], aim: float = 1) -> None:
        """It aims for so many times the draft's target, within the same bounds."""
        self._target, self._aim = draft.target, aim * draft.target
        self._open = [chunk for section in sections for chunk in (section, *section.branches)]
        self._settled = 0  # the words of the chunks that are done

    def close(self, chunk: Chunk) -> None:
        self._open.remove(chunk)
        self._settled += chunk.words

    def left(self, chunk: Chunk) -> float:
        """The words that it should still write. What finished chunks missed is shared among the rest."""
        share = chunk.planned / max(1, sum(other.planned for other in self._open))
        return (self._aim - self._settled) * share - chunk.words

    def bounds(self, chunk: Chunk) -> tuple[float, float]:
        """The fewest and the most words that it may still write."""
        others = [other for other in self._open if other is not chunk]
        # Others can be cut short, though not to nothing. Only the last chunk open has to make up the length.
        taken = self._settled + chunk.words + sum(max(other.words, 0.7 * other.planned) for other in others)
        fewest = 0 if others else self._target * (1 - TOLERANCE) - taken
        return fewest, self._target * (1 + TOLERANCE) - taken


ATTEMPTS = 6
"""At a sentence that the article can do without."""
ATTEMPTS_WHEN_NEEDED = 24
GENTLY = 2.0
"""The most urge to stop where no full stop shows that the thought is whole."""
_RAMBLING = 15  # words without a full stop that add one to that
_SHORTEST_SENTENCE = 6  # words; with less room than this, a chunk ends
_SHORTEST_SPARE = 25  # words
_ANNOUNCED = ("item", "quote")


@dataclass(frozen=True)
class BodyWriter:
    draft: Draft
    budget: WordBudget
    repetition: RepetitionPenalty
    writer: SentenceWriter
    scheduler: Scheduler

    def write(self, chunk: Chunk, window: ContextWindow) -> Job[None]:
        unwritten = [passage for passage in chunk.passages if not passage.finished]
        for at, passage in enumerate(unwritten):
            self._follow_content(unwritten, at)
            left, plan = self.budget.left(chunk), passage.plan
            is_owed = not at or ending_of(unwritten[at - 1].text) is Ending.COLON or _is_second_item(unwritten, at)
            fewest = _SHORTEST_SPARE if passage.is_spare else min(_SHORTEST_SENTENCE, plan.words / 2)
            if plan.sentences and (is_owed or left > fewest):
                share = sum(plan.sentences) / sum(sum(later.plan.sentences) for later in unwritten[at:])
                yield from self._write_block(chunk, passage, window, passage.words + left * share, is_owed)
            self.draft.finish(passage)
            if not at:
                self.scheduler.waiting.extendleft(self.write(branch, window.copy()) for branch in chunk.branches[::-1])
        self.budget.close(chunk)

    def _follow_content(self, passages: list[Passage], at: int) -> None:
        """A list or a quote is written only where the text has announced it. Otherwise its words go to a paragraph."""
        passage, (plan, *later) = passages[at], (passage.plan for passage in passages[at:])
        if not self.draft.guards.habits.stops or plan.typed:
            return
        if plan.role == "paragraph" and later and later[0].role in _ANNOUNCED and plan.sentences:
            passage.plan = replace(plan, ending=Ending.COLON)
        before = next((p for p in reversed(self.draft.passages[: passage.at]) if p.is_written), None)
        if plan.role in _ANNOUNCED and not (
            before and (before.plan.role == plan.role == "item" or ending_of(before.text) is Ending.COLON)
        ):
            run = list(takewhile(lambda other: other.plan.role == plan.role, passages[at:]))
            sentences = tuple(length for other in run for length in other.plan.sentences)
            for other in run:
                other.plan = BlockPlan("paragraph", sentences if other is passage else ())

    def _write_block(
        self, chunk: Chunk, passage: Passage, window: ContextWindow, words: float, is_owed: bool
    ) -> Job[None]:
        plan, unopened, is_last = passage.plan, window.recent, passage is chunk.passages[-1]
        window.open(plan.role, f"{plan.given}\n" if plan.given and passage.text == plan.given else passage.text)
        while True:
            fewest, most = self.budget.bounds(chunk)
            fewest *= is_last
            is_needed = passage.typed or fewest > 0 or (is_owed and not passage.is_written)
            if not is_needed and most < _SHORTEST_SENTENCE:
                break
            spec = SentenceSpec(
                admit=partial(self._admit, chunk, passage),
                repetition=self.repetition,
                typed=passage.typed,
                room=most,
                urge_to_stop=partial(self._urge_to_stop, passage, words, fewest, is_last),
                leads_in=plan.ending is Ending.COLON and passage.words + plan.sentences[-1] >= 0.7 * words,
            )
            sentence = yield from self.writer.write(window, spec, ATTEMPTS_WHEN_NEEDED if is_needed else ATTEMPTS)
            if not sentence or sentence.ends_block:
                break
        if not passage.is_written:
            window.recent = unopened

    def _admit(self, chunk: Chunk, passage: Passage, sentence: str) -> bool:
        fewest, most = self.budget.bounds(chunk)
        words = len(split_words(sentence))
        leaves_too_little = words < fewest and most - words < _SHORTEST_SENTENCE
        if words > most or leaves_too_little:
            self.draft.request.refusals[Rule.UNFINISHED] += 1
            return False
        if is_out_of_place(sentence, at_the_end=passage is self.draft.passages[-1]):
            self.draft.request.refusals[Rule.UNFINISHED] += 1
            return False
        return self.draft.add(passage, sentence)

    def _urge_to_stop(self, passage: Passage, words: float, fewest: float, is_last: bool, sentence: str) -> float:
        """The engine ends the block where it sees fit, and more readily as the block nears `words`."""
        new, ending, wanted = len(split_words(sentence)), ending_of(sentence), passage.plan.ending
        if new < fewest:
            return -NEVER
        if ending is wanted is Ending.COLON:
            return 4.0
        if ending not in (Ending.STOP, wanted) and self.draft.guards.habits.stops:
            return 0.0  # if the engine stops here all the same, the sentence is refused
        # To go on is to write another whole sentence, so the time to stop comes a little ahead of the plan.
        ahead = min(self.draft.guards.habits.sentence_tokens * 0.7, words / 3)
        urge = 10 * (passage.words + new + ahead - words) / (max(words, 0) + 20)
        if ending is not Ending.STOP:
            return min(urge, GENTLY + new / _RAMBLING)
        leaves_a_question_open = is_last and sentence.endswith("?")
        return urge - 4 * leaves_a_question_open - 2 * (wanted is Ending.COLON)


def _is_second_item(passages: list[Passage], at: int) -> bool:
    roles = [passage.plan.role for passage in passages[: at + 1] if passage.is_written or passage is passages[at]]
    return roles[-2:] == ["item", "item"] and roles[-3:-2] != ["item"]
