"""What the user asks of an article, and how that changes the author's outline."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

import numpy as np

from writealike.article import Article
from writealike.errors import CannotWriteError, OptionError
from writealike.text.sentences import Ending, ending_of
from writealike.write.outline import Outliner, Slot

MOST_WORDS = 100_000

_FEWEST_NEW_WORDS = 3  # for each place that is to be filled
_ROOM_AFTER_OPENING, _ROOM_FOR_A_SECTION = 20, 60


@dataclass(frozen=True, kw_only=True)
class Commission:
    title: str = ""
    start: str = ""
    about: str = ""
    headings: Sequence[str] = ()
    draft: Article | None = None
    like: str = ""
    """A paragraph whose shape is the whole outline."""
    words: int | None = None

    def __post_init__(self) -> None:
        if self.words is not None and not 1 <= self.words <= MOST_WORDS:
            raise OptionError(f"--words must be from 1 to {MOST_WORDS:,}.")
        if not all(self.headings):
            raise OptionError("--heading is empty. Give it some words.")
        if self.draft and self.start:
            raise OptionError("--start and --continue both open the article. Choose one.")
        if self.draft and self.draft.title and self.title:
            raise OptionError("The draft has a title, which is kept. Drop --title.")

    def typed(self) -> dict[str, str]:
        return {"--title": self.title, "--start": self.start, "--heading": " | ".join(self.headings)}

    def text(self) -> str:
        """All of the user's words that the article will hold, or stand beside."""
        drafted = [text for _, text in self.draft.parts()] if self.draft else []
        return " ".join([*self.typed().values(), *drafted, self.like])

    @property
    def _typed_words(self) -> int:
        return len(" ".join([self.start, *self.headings]).split()) + (self.draft.words if self.draft else 0)

    def length(self, usual: int) -> int:
        """The words in the whole body, the user's own included."""
        if self.words is None:
            room = _ROOM_AFTER_OPENING * bool(self.start) + _ROOM_FOR_A_SECTION * len(self.headings)
            return max(usual, self._typed_words + room + (max(_ROOM_AFTER_OPENING, usual // 3) if self.draft else 0))
        needed = self._typed_words + _FEWEST_NEW_WORDS * (len(self.headings) + bool(self.start or self.draft))
        if self.words < needed:
            raise CannotWriteError(f"--words counts the words that you gave too. Raise it to {needed:,} or more.")
        return self.words

    def outline(self, outliner: Outliner, words: int, rng: np.random.Generator) -> list[Slot]:
        if self.like:
            return [replace(outliner.slot("paragraph", self.like), ending=Ending.STOP)]
        new_words = words - self._typed_words
        slots = outliner.draw(new_words, rng)
        body = [slot for slot in slots if slot.role not in ("title", "subtitle")]
        headline = slots[: len(slots) - len(body)]
        if self.headings:
            body = self._under_headings(outliner, new_words, rng)
        if self.draft:
            title = [Slot("title", (), typed=self.title)] if self.title else []
            return title + _continuing(self.draft, body, outliner)
        if self.start:
            body = _opening_with(Slot("paragraph", (), typed=self.start), body)
        if self.title:
            headline = [Slot("title", (), typed=self.title), *(slot for slot in headline if slot.role == "subtitle")]
        elif not outliner.learns_titles:
            headline = [Slot("title", ()), Slot("subtitle", ())]  # to be made of the headings
        return headline + body

    def _under_headings(self, outliner: Outliner, words: int, rng: np.random.Generator) -> list[Slot]:
        """An equal section for each heading, after an introduction where something has to come first."""
        has_introduction = self.start or self.draft or words > _ROOM_FOR_A_SECTION * 2 * len(self.headings)
        headings = [""] * bool(has_introduction) + list(self.headings)
        body = []
        for at, heading in enumerate(headings):
            size = words * (at + 1) // len(headings) - words * at // len(headings)
            body += [Slot("heading", (), typed=heading)] * bool(heading) + outliner.draw_section(size, rng)
        return body


def _opening_with(opening: Slot, body: list[Slot]) -> list[Slot]:
    """The body, with its first block given over to the user's unfinished one."""
    at = next(at for at, slot in enumerate(body) if slot.role != "heading")
    ending = body[at].ending if body[at].role == opening.role == "paragraph" else Ending.STOP
    extra = sum(slot.words for slot in body[: at + 1]) - sum(body[at].sentences)
    sentences = (body[at].sentences[0] + extra, *body[at].sentences[1:])
    return [replace(opening, sentences=sentences, ending=ending), *body[at + 1 :]]


def _continuing(draft: Article, body: list[Slot], outliner: Outliner) -> list[Slot]:
    *kept, last = (Slot(role, (), typed=text, is_drafted=True) for role, text in draft.parts())
    ending = ending_of(last.typed)
    # A list item, a quote or a bold line is often whole without a full stop, so it takes some other sign.
    others = {ending_of(slot.typed) for slot in takewhile(lambda slot: slot.role == last.role, reversed(kept))}
    lacks_stop = last.role == "paragraph" or others == {Ending.STOP} or outliner.breaks_off(last.typed)
    if draft.blocks and (ending is Ending.DANGLING or (ending is Ending.BARE and lacks_stop)):
        role = "paragraph" if last.role == "heading" else last.role
        return kept + _opening_with(replace(last, role=role, is_drafted=False), body)
    if last.role == "heading":
        return [*kept, last, *_opening_with(Slot("paragraph", ()), body)]
    return [*kept, last, *body]
