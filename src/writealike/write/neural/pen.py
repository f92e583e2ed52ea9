"""The pen for neural engines: the outline first, then its sections side by side."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

import numpy as np

from writealike.article import Article
from writealike.engines.neural import Mark, NeuralEngine
from writealike.errors import CannotWriteError
from writealike.text.phrases import Phrase
from writealike.text.sentences import Ending, ending_of, split_label
from writealike.text.words import word_span
from writealike.write.draft import Draft, Passage
from writealike.write.neural.batch import Batch, Job
from writealike.write.neural.body import ATTEMPTS, ATTEMPTS_WHEN_NEEDED, GENTLY, Body
from writealike.write.neural.brief import Brief
from writealike.write.neural.echoes import Echoes
from writealike.write.neural.page import Page
from writealike.write.neural.sampler import NEVER, Sampler
from writealike.write.neural.sentence import SentenceWriter
from writealike.write.neural.steering import spell_in_a_sentence
from writealike.write.neural.stretches import Ledger, cut_section
from writealike.write.rules import Rule, Rules
from writealike.write.sampling import DEFAULTS, Sampling

_LANES_FOR_SECTIONS, _LANES_FOR_SENTENCES = 8, 16
_PATIENCE = 100  # sentences in a row that may fail before `say` gives up
_CHARACTERS_A_WORD = 5.5


class NeuralPen:
    attempts = 3

    def __init__(
        self,
        engine: NeuralEngine,
        rules: Rules,
        sampling: Sampling,
        rng: np.random.Generator,
        articles: Sequence[Article],
    ) -> None:
        self._engine, self._rules, self._rng, self._articles = engine, rules, rng, articles
        self._writer = SentenceWriter(engine, rules, Sampler(sampling.over(DEFAULTS[engine.name]), rng))
        self._repetition = engine.manner.repetition
        self._batch = Batch(engine, _LANES_FOR_SECTIONS)

    def sentences(self, typed: str, wanted: int) -> Iterator[str]:
        if not self._can_write(phrase := self._rules.constraints.missing_phrase):
            raise CannotWriteError(
                f'The {self._engine.name} engine does not know every word of "{phrase}". '
                "Include words that the archive uses more often, or choose another --engine."
            )
        batch = Batch(self._engine, width := min(wanted, _LANES_FOR_SENTENCES))
        refused: list[list[int]] = []
        batch.waiting.extend(self._say(typed, refused) for _ in range(width))
        for line in batch.results():
            if line:
                refused.clear()
                yield line
            elif len(refused) >= _PATIENCE:
                return
            batch.waiting.append(self._say(typed, refused))

    def write_headlines(self, draft: Draft) -> None:
        echoes = self._echoes(draft)
        for passage in draft.headlines():
            self._batch.finish(self._write_headline(draft, passage, echoes))
            draft.finish(passage)

    def write_body(self, draft: Draft) -> None:
        sections = [cut_section(section) for section in draft.sections()]
        body = Body(draft, Ledger(draft, sections), self._echoes(draft), self._writer, self._batch)
        front = self._front_matter(draft, draft.passages)
        # Read once, the front matter is there for every section to copy.
        self._batch.finish(_read(Page.under(self._engine, front)))
        for section in sections:
            settled = [(p.slot.role, p.text) for p in section.passages if p.finished and p.text]
            headings = [part for part in settled if part[0] == "heading"]
            page = Page.under(self._engine, [*front, *headings])
            for part in settled[len(headings) :]:
                page.open(*part)
            self._batch.waiting.append(body.write(section, page))
        self._batch.finish()

    def _say(self, typed: str, refused: list[list[int]]) -> Job[str | None]:
        wanted, typed_words, lines = self._rules.constraints, len(typed.split()), []

        def admit(text: str) -> bool:
            lines.append(self._rules.say(text if typed else split_label(text)[1], typed))
            return bool(lines[-1])

        # With no title, an engine that learned titled posts falls back on its base's voice.
        title = wanted.include or self._articles[int(self._rng.integers(len(self._articles)))].title
        page = Page.under(self._engine, [("title", title)] if title else [])
        page.open("paragraph", typed)
        rooms = {
            Rule.UNFINISHED: math.inf,
            Rule.MAX_WORDS: (wanted.max_words or math.inf) - typed_words,
            Rule.MAX_CHARS: ((wanted.max_chars or math.inf) - len(typed)) / _CHARACTERS_A_WORD,
        }
        brief = Brief(
            admit=admit,
            echoes=Echoes(self._repetition),
            typed=typed,
            include=wanted.missing_phrase,
            fewest_words=(fewest := (wanted.min_words or 0) - typed_words),
            room=min(rooms.values()),
            too_long=min(rooms, key=rooms.__getitem__),
            urge_to_stop=lambda text: -NEVER * (len(text.split()) < fewest),
            refused=refused,
        )
        return lines[-1] if (yield from self._writer.write(page, brief, attempts=1)) else None

    def _write_headline(self, draft: Draft, passage: Passage, echoes: Echoes) -> Job[None]:
        role, usual = passage.slot.role, passage.slot.words
        page = Page.under(self._engine, self._front_matter(draft, draft.passages[: passage.at]))
        page.open("contents" if role == "heading" and self._engine.codec.lists_contents else role)
        # Headings count toward the length of the body, which may be very short.
        longest = usual + (min(usual + 4, draft.target / 20) if role == "heading" else usual + 12)
        subject = (piece[slice(*word_span(piece))] for piece in draft.subject.split() if role == "title")
        key_words = sorted(filter(self._can_write, filter(None, subject)), key=len)[-2:]
        telling = [Phrase(word) for word in key_words if len(word) > 3 or word == key_words[-1]]
        refused: list[list[int]] = []

        def admit(text: str) -> bool:
            strays = telling and not any(word.is_in(text) for word in telling)
            trails_off = (
                role == "subtitle" and passage.slot.ending is Ending.STOP and ending_of(text) is not Ending.STOP
            )
            # These two are matters of taste, not rules, so they give way when they keep failing.
            is_choosy = len(refused) < ATTEMPTS_WHEN_NEEDED // 2
            return not (is_choosy and (strays or trails_off)) and draft.add(passage, text)

        def urge_to_stop(text: str) -> float:
            return min(max(0, passage.words + len(text.split()) - usual) / 2, GENTLY + len(refused) / 2)

        while passage.words < (usual / 2 if role == "subtitle" else 1):
            brief = Brief(
                admit=admit,
                echoes=echoes,
                include=key_words[-1] if key_words else "",
                refused=refused,
                room=longest - passage.words,
                urge_to_stop=urge_to_stop,
            )
            sentence = yield from self._writer.write(page, brief, ATTEMPTS if passage.text else ATTEMPTS_WHEN_NEEDED)
            if not sentence or sentence.ends_block:
                break

    def _front_matter(self, draft: Draft, passages: list[Passage]) -> list[tuple[Mark, str]]:
        """The subject is shown to the engine as the title or the subtitle, where that is missing."""
        written = {passage.slot.role: passage.text for passage in passages if passage.text}
        title, subtitle = written.get("title"), written.get("subtitle")
        parts: list[tuple[Mark, str]] = [("title", title or draft.subject)]
        parts.append(("subtitle", subtitle or (draft.subject if title else "")))
        if self._engine.codec.lists_contents:
            parts += [("contents", passage.text) for passage in passages if passage.slot.role == "heading"]
        return [(role, text) for role, text in parts if text]

    def _echoes(self, draft: Draft) -> Echoes:
        echoes = Echoes(self._repetition)
        for passage in draft.passages:
            echoes.remember(passage.text)
        return echoes

    def _can_write(self, phrase: str) -> bool:
        return set(self._engine.codec.unwritable).isdisjoint(spell_in_a_sentence(self._engine.codec, phrase))


def _read(page: Page) -> Job[None]:
    yield page.context()
