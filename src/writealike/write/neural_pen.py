"""The pen for neural engines: the outline first, then its sections side by side."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from writealike.engines.neural import Mark, NeuralEngine
from writealike.text.sentences import Ending, ending_of
from writealike.write.draft import Draft, Passage
from writealike.write.neural_batch import Batch, Job
from writealike.write.neural_echoes import Echoes
from writealike.write.neural_page import Page
from writealike.write.neural_sampler import NEVER, Sampler
from writealike.write.neural_sentence import Brief, SentenceWriter
from writealike.write.neural_stretches import Ledger, Stretch, cut_section
from writealike.write.rules import Rule, Rules
from writealike.write.sampling import Sampling

DEFAULT_SAMPLING = Sampling(temperature=0.9, min_p=0.03)

_LANES_FOR_SECTIONS, _LANES_FOR_SENTENCES = 8, 16
_ATTEMPTS = 6  # at a sentence that the article can do without
_ATTEMPTS_WHEN_NEEDED = 24
_PATIENCE = 100  # sentences in a row that may fail before `say` gives up
_SHORTEST_SENTENCE = 6  # words; with less room than this, a stretch ends
_USUAL_REPETITION = 0.01
_CHARACTERS_A_WORD = 5.5


class NeuralPen:
    attempts = 3

    def __init__(self, engine: NeuralEngine, rules: Rules, sampling: Sampling, rng: np.random.Generator) -> None:
        self._engine, self._rules = engine, rules
        self._writer = SentenceWriter(engine, rules, Sampler(sampling.over(DEFAULT_SAMPLING), rng))
        self._repetition = engine.manner.repetition if engine.manner else _USUAL_REPETITION
        self._batch = Batch(engine, _LANES_FOR_SECTIONS)

    def sentences(self, typed: str, wanted: int) -> Iterator[str]:
        batch = Batch(self._engine, width := min(wanted, _LANES_FOR_SENTENCES))
        refused: list[list[int]] = []
        batch.waiting.extend(self._say(typed, refused) for _ in range(width))
        failures = 0
        for line in batch.results():
            failures = 0 if line else failures + 1
            if line:
                refused.clear()
                yield line
            elif failures == _PATIENCE:
                return
            batch.waiting.append(self._say(typed, refused))

    def write_headlines(self, draft: Draft) -> None:
        self._batch.finish(self._write_headlines(draft))

    def write_body(self, draft: Draft) -> None:
        sections = [cut_section(section) for section in draft.sections()]
        body = _Body(draft, Ledger(draft, sections), self._echoes(draft), self._writer, self._batch)
        front = self._front_matter(draft.passages)
        # Read once, the front matter is there for every section to copy.
        self._batch.finish(_read(Page.under(self._engine, front)))
        for section in sections:
            first = section.passages[0]
            heading = [(first.slot.role, first.text)] if first.slot.role == "heading" and first.text else []
            self._batch.waiting.append(body.write(section, Page.under(self._engine, [*front, *heading])))
        self._batch.finish()

    def _say(self, typed: str, refused: list[list[int]]) -> Job[str | None]:
        page, lines = Page.under(self._engine, []), []
        page.open("paragraph", typed)

        def admit(text: str) -> bool:
            lines.append(self._rules.say(text, typed))
            return bool(lines[-1])

        room = ((self._rules.max_chars or math.inf) - len(typed)) / _CHARACTERS_A_WORD
        brief = Brief(admit=admit, echoes=Echoes(self._repetition), typed=typed, room=room, refused=refused)
        return lines[-1] if (yield from self._writer.write(page, brief, attempts=1)) else None

    def _write_headlines(self, draft: Draft) -> Job[None]:
        # Headings echo the title and one another on purpose, so only the article's allowance limits them.
        echoes = self._echoes(draft)
        for passage in draft.headlines():
            role: Mark = passage.slot.role
            if role == "heading" and self._engine.codec.lists_contents:
                role = "contents"
            page = Page.under(self._engine, self._front_matter(draft.passages[: passage.at]))
            page.open(role)
            usual = passage.slot.words
            # Headings count toward the length of the body, which may be very short.
            longest = 2 * usual + 8 if passage not in draft.body else min(2 * usual + 4, usual + draft.target / 20)
            while passage.words < longest:
                brief = Brief(
                    admit=partial(draft.add, passage),
                    echoes=echoes,
                    room=longest - passage.words,
                    urge_to_stop=partial(_urge_to_end_headline, passage.words, usual),
                )
                attempts = _ATTEMPTS if passage.text else _ATTEMPTS_WHEN_NEEDED
                sentence = yield from self._writer.write(page, brief, attempts)
                is_a_number = sentence and not any(map(str.isalpha, passage.text))
                if not sentence or sentence.ends_block or (passage.words >= usual and not is_a_number):
                    break
            draft.finish(passage)

    def _front_matter(self, passages: list[Passage]) -> list[tuple[Mark, str]]:
        marks: dict[str, Mark] = {"title": "title", "subtitle": "subtitle"}
        if self._engine.codec.lists_contents:
            marks["heading"] = "contents"
        return [(marks[p.slot.role], p.text) for p in passages if p.text and p.slot.role in marks]

    def _echoes(self, draft: Draft) -> Echoes:
        echoes = Echoes(self._repetition)
        for passage in draft.passages:
            if passage.text:
                echoes.add(passage.text)
        return echoes


def _read(page: Page) -> Job[None]:
    yield page.context()


def _urge_to_end_headline(written: int, usual: int, sentence: str) -> float:
    return max(0.0, written + len(sentence.split()) - usual) / 2


class _Body:
    """The writing of one article's body."""

    def __init__(self, draft: Draft, ledger: Ledger, echoes: Echoes, writer: SentenceWriter, batch: Batch) -> None:
        self._draft, self._ledger, self._echoes, self._writer, self._batch = draft, ledger, echoes, writer, batch

    def write(self, stretch: Stretch, page: Page) -> Job[None]:
        prose = [passage for passage in stretch.passages if passage.slot.role != "heading"]
        for at, passage in enumerate(prose):
            planned = [later.slot.words for later in prose[at:]]
            left = self._ledger.left(stretch)
            is_owed = not at or ending_of(prose[at - 1].text) is Ending.COLON
            if is_owed or left > min(_SHORTEST_SENTENCE, passage.slot.words / 2):
                words = passage.words + left * planned[0] / sum(planned)
                yield from self._write_passage(stretch, passage, page, words, is_owed, passage is prose[-1])
            self._draft.finish(passage)
            if not at:
                self._batch.waiting.extendleft(self.write(b, page.copy()) for b in reversed(stretch.branches))
        self._ledger.close(stretch)

    def _write_passage(
        self, stretch: Stretch, passage: Passage, page: Page, words: float, is_owed: bool, is_last: bool
    ) -> Job[None]:
        slot, unopened = passage.slot, page.copy()
        page.open(slot.role, f"{slot.given}\n" if slot.given and passage.text == slot.given else passage.text)
        while True:
            fewest, most = self._ledger.bounds(stretch)
            is_needed = bool(passage.typed) or (is_last and fewest > 0) or (is_owed and passage.text == slot.given)
            if not is_needed and most < _SHORTEST_SENTENCE:
                break
            brief = Brief(
                admit=partial(self._admit, stretch, passage, is_last),
                echoes=self._echoes,
                typed=passage.text if passage.typed else "",
                room=most,
                urge_to_stop=partial(self._urge_to_stop, passage, words, fewest if is_last else 0, is_last),
                leads_in=slot.ending is Ending.COLON and passage.words + slot.sentences[-1] >= 0.7 * words,
            )
            sentence = yield from self._writer.write(page, brief, _ATTEMPTS_WHEN_NEEDED if is_needed else _ATTEMPTS)
            if not sentence or sentence.ends_block:
                break
        if passage.text == slot.given:
            page.recent = unopened.recent

    def _admit(self, stretch: Stretch, passage: Passage, is_last: bool, sentence: str) -> bool:
        fewest, most = self._ledger.bounds(stretch)
        words = len(sentence.split())
        leaves_a_stub = is_last and words < fewest and most - words < _SHORTEST_SENTENCE
        if words > most or leaves_a_stub:
            self._draft.rules.refusals[Rule.UNFINISHED] += 1
            return False
        return self._draft.add(passage, sentence)

    def _urge_to_stop(self, passage: Passage, words: float, fewest: float, is_last: bool, sentence: str) -> float:
        """The engine ends the block where it sees fit, more readily as the block nears its planned length."""
        new = len(sentence.split())
        if new < fewest:
            return -NEVER
        ending = ending_of(sentence)
        if ending is Ending.COLON and passage.slot.ending is Ending.COLON:
            return 4.0
        if ending is not Ending.STOP and ending is not passage.slot.ending and self._draft.rules.habits.stops:
            return 0.0  # if the engine stops here all the same, the sentence is refused
        urge = 8 * (passage.words + new + _SHORTEST_SENTENCE - words) / (max(words, 0) + 20)
        asks = is_last and sentence.endswith("?")
        return urge - 4 * asks - 2 * (passage.slot.ending is Ending.COLON)
