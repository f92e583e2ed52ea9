"""The generator for neural engines: the outline first, then its sections side by side."""

import math
from collections.abc import Callable, Iterator
from functools import cached_property

from writealike.engines.archive import Archive
from writealike.engines.neural import NeuralEngine
from writealike.errors import CannotWriteError, OptionError
from writealike.segmentation import split_words
from writealike.text.phrases import Phrase
from writealike.text.sentences import Ending, ending_of, split_label
from writealike.text.words import word_span
from writealike.write.draft import Draft, Passage
from writealike.write.guards.repetition import RepetitionPenalty
from writealike.write.guards.rules import Rule
from writealike.write.neural.body import ATTEMPTS, ATTEMPTS_WHEN_NEEDED, GENTLY, BodyWriter, WordBudget, cut_section
from writealike.write.neural.context import ContextWindow
from writealike.write.neural.logits import NEVER, SentenceSpec, encode_in_a_sentence
from writealike.write.neural.scheduler import Job, Scheduler
from writealike.write.neural.sentence import SentenceWriter
from writealike.write.neural.titles import TitleCue, examples, key_words_of
from writealike.write.request import Prompt, Request

_SLOTS_FOR_SECTIONS, _SLOTS_FOR_SENTENCES = 8, 16
_PATIENCE = 100  # sentences in a row that may fail before `say` gives up
_CHARACTERS_A_WORD = 5.5
_LONGEST_TITLE = 20  # words


class NeuralGenerator:
    attempts = 3

    def __init__(self, engine: NeuralEngine, request: Request, archive: Archive) -> None:
        self._engine, self._request, self._guards = engine, request, request.guards
        self._archive = archive
        self._writer = SentenceWriter(engine, request, engine.calibration)
        self._repetition_rate = engine.calibration.repetition
        self._scheduler = Scheduler(engine.slots(_SLOTS_FOR_SECTIONS), _SLOTS_FOR_SECTIONS)

    def sentences(self, typed: str, wanted: int, prompt: Callable[[], Prompt]) -> Iterator[str]:
        if self._guards.constraints.end:
            raise OptionError(
                f"The {self._engine.name} engine only writes forward. Drop --end, or add --engine markov."
            )
        if not self._can_write(phrase := self._guards.constraints.missing_phrase):
            raise CannotWriteError(
                f'The {self._engine.name} engine does not know every word of "{phrase}". '
                "Include words that the archive uses more often, or choose another --engine."
            )
        width = min(wanted, _SLOTS_FOR_SENTENCES)
        scheduler = Scheduler(self._engine.slots(width), width)
        refused: list[list[int]] = []
        cue = self._title_cue(prompt()) if self._guards.titles else None
        scheduler.waiting.extend(self._say(typed, prompt, refused, cue) for _ in range(width))
        for line in scheduler.results():
            if line:
                refused.clear()
                yield line
            elif len(refused) >= _PATIENCE:
                return
            scheduler.waiting.append(self._say(typed, prompt, refused, cue))

    def write_headlines(self, draft: Draft) -> None:
        repetition = self._repetition(draft)
        for passage in draft.headlines():
            self._scheduler.finish(self._write_headline(draft, passage, repetition))
            draft.finish(passage)

    def write_body(self, draft: Draft) -> None:
        sections = [cut_section(section) for section in draft.sections()]
        body = BodyWriter(draft, WordBudget(draft, sections), self._repetition(draft), self._writer, self._scheduler)
        front = draft.prompt(draft.passages)
        # Read once, the front matter is there for every section to copy.
        self._scheduler.finish(_read(ContextWindow.under(self._engine, front)))
        for section in sections:
            settled = [(p.plan.role, p.text) for p in section.passages if p.finished and p.text]
            headings = [part for part in settled if part[0] == "heading"]
            window = ContextWindow.under(self._engine, [*front, *headings])
            for part in settled[len(headings) :]:
                window.open(*part)
            self._scheduler.waiting.append(body.write(section, window))
        self._scheduler.finish()

    def _title_cue(self, message: Prompt) -> TitleCue:
        """One for all of the titles, so that it is read only once. An lstm has never seen a title after a title."""
        words = [word for _, text in message for word in key_words_of(text, self._archive) if self._can_write(word)]
        is_shown = self._engine.name == "transformer"
        return TitleCue(examples(self._archive, words, self._request.rng) if is_shown else [], words)

    def _say(
        self, typed: str, prompt: Callable[[], Prompt], refused: list[list[int]], title: TitleCue | None
    ) -> Job[str | None]:
        wanted, typed_words, lines = self._guards.constraints, len(split_words(typed)), []

        def admit(text: str) -> bool:
            if title:
                # Keeping to the subject is no rule, so it gives way when it keeps failing.
                if len(refused) < _PATIENCE // 2 and not title.is_met_by(typed + text):
                    return False
            elif not typed:
                text = split_label(text)[1]
                if ":" in text and text.lstrip().startswith(self._speakers):
                    return False
            lines.append(self._request.admit_line(text, typed))
            return bool(lines[-1])

        window = ContextWindow.under(self._engine, title.prompt if title else prompt())
        window.open("title" if title else "paragraph", typed)
        rooms = {
            Rule.UNFINISHED: _LONGEST_TITLE + (wanted.min_words or 0) if title else math.inf,
            Rule.MAX_WORDS: (wanted.max_words or math.inf) - typed_words,
            Rule.MAX_CHARS: ((wanted.max_chars or math.inf) - len(typed)) / _CHARACTERS_A_WORD,
        }
        spec = SentenceSpec(
            admit=admit,
            repetition=RepetitionPenalty(self._repetition_rate),
            typed=typed,
            include=wanted.missing_phrase or (title.key_words[0] if title and not title.is_met_by(typed) else ""),
            fewest_words=(fewest := (wanted.min_words or 0) - typed_words),
            room=min(rooms.values()),
            too_long=min(rooms, key=rooms.__getitem__),
            urge_to_stop=lambda text: -NEVER * (len(split_words(text)) < fewest),
            refused=refused,
        )
        return lines[-1] if (yield from self._writer.write(window, spec, attempts=1)) else None

    @cached_property
    def _speakers(self) -> tuple[str, ...]:
        """Their labels, which an engine may run into a speech with no break between."""
        blocks = (block for article in self._archive.articles for block in article.blocks if "\n" in block.text)
        return tuple({label for block in blocks if (label := split_label(block.text)[0])})

    def _write_headline(self, draft: Draft, passage: Passage, repetition: RepetitionPenalty) -> Job[None]:
        role, usual = passage.plan.role, passage.plan.words
        window = self._window_for_headline(draft, passage)
        window.open("contents" if role == "heading" and self._engine.template.lists_contents else role)
        # Headings count toward the length of the body, which may be very short.
        longest = usual + (min(usual + 4, draft.target / 20) if role == "heading" else usual + 12)
        subject = (piece[slice(*word_span(piece))] for piece in draft.subject.split() if role == "title")
        key_words = sorted(filter(self._can_write, filter(None, subject)), key=len)[-2:]
        telling = [Phrase(word) for word in key_words if len(word) > 3 or word == key_words[-1]]
        refused: list[list[int]] = []

        def admit(text: str) -> bool:
            strays = telling and not any(word.is_in(text) for word in telling)
            trails_off = (
                role == "subtitle" and passage.plan.ending is Ending.STOP and ending_of(text) is not Ending.STOP
            )
            # These two are matters of taste, not rules, so they give way when they keep failing.
            is_choosy = len(refused) < ATTEMPTS_WHEN_NEEDED // 2
            return not (is_choosy and (strays or trails_off)) and self._may_head(text) and draft.add(passage, text)

        def urge_to_stop(text: str) -> float:
            return min(max(0, passage.words + len(split_words(text)) - usual) / 2, GENTLY + len(refused) / 2)

        while passage.words < (usual / 2 if role == "subtitle" else 1):
            spec = SentenceSpec(
                admit=admit,
                repetition=repetition,
                include=key_words[-1] if key_words else "",
                refused=refused,
                room=longest - passage.words,
                urge_to_stop=urge_to_stop,
            )
            sentence = yield from self._writer.write(window, spec, ATTEMPTS if passage.text else ATTEMPTS_WHEN_NEEDED)
            if not sentence or sentence.ends_block:
                break

    def _window_for_headline(self, draft: Draft, passage: Passage) -> ContextWindow:
        return ContextWindow.under(self._engine, draft.prompt(draft.passages[: passage.at]))

    def _may_head(self, text: str) -> bool:
        return True

    def _repetition(self, draft: Draft) -> RepetitionPenalty:
        repetition = RepetitionPenalty(self._repetition_rate)
        for passage in draft.passages:
            repetition.remember(passage.text)
        return repetition

    def _can_write(self, phrase: str) -> bool:
        return set(self._engine.template.unwritable).isdisjoint(encode_in_a_sentence(self._engine.template, phrase))


def _read(window: ContextWindow) -> Job[None]:
    yield window.context()
