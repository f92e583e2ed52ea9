"""What the user asks of an article, and how that changes the author's outline."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

import numpy as np

from writealike.article import Article
from writealike.errors import CannotWriteError, OptionError
from writealike.text.sentences import Ending, ending_of
from writealike.write.draft import TOLERANCE, Draft
from writealike.write.guards.rules import Guards
from writealike.write.outline import BlockPlan, Outliner
from writealike.write.request import TextGenerator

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

    def outline(self, outliner: Outliner, words: int, rng: np.random.Generator) -> list[BlockPlan]:
        if self.like:
            return [replace(outliner.plan("paragraph", self.like), ending=Ending.STOP)]
        new_words = words - self._typed_words
        plans = outliner.draw(new_words, rng)
        body = [plan for plan in plans if plan.role not in ("title", "subtitle")]
        headline = plans[: len(plans) - len(body)]
        if self.headings:
            body = self._under_headings(outliner, new_words, rng)
        if self.draft:
            title = [BlockPlan("title", (), typed=self.title)] if self.title else []
            return title + _continuing(self.draft, body, outliner)
        if self.start:
            body = _opening_with(BlockPlan("paragraph", (), typed=self.start), body)
        if self.title:
            headline = [
                BlockPlan("title", (), typed=self.title),
                *(plan for plan in headline if plan.role == "subtitle"),
            ]
        elif not outliner.learns_titles:
            headline = [BlockPlan("title", ()), BlockPlan("subtitle", ())]  # to be made of the headings
        return headline + body

    def _under_headings(self, outliner: Outliner, words: int, rng: np.random.Generator) -> list[BlockPlan]:
        """An equal section for each heading, after an introduction where something has to come first."""
        has_introduction = self.start or self.draft or words > _ROOM_FOR_A_SECTION * 2 * len(self.headings)
        headings = [""] * bool(has_introduction) + list(self.headings)
        body = []
        for at, heading in enumerate(headings):
            size = words * (at + 1) // len(headings) - words * at // len(headings)
            body += [BlockPlan("heading", (), typed=heading)] * bool(heading) + outliner.draw_section(size, rng)
        return body


def _opening_with(opening: BlockPlan, body: list[BlockPlan]) -> list[BlockPlan]:
    """The body, with its first block given over to the user's unfinished one."""
    at = next(at for at, plan in enumerate(body) if plan.role != "heading")
    ending = body[at].ending if body[at].role == opening.role == "paragraph" else Ending.STOP
    extra = sum(plan.words for plan in body[: at + 1]) - sum(body[at].sentences)
    sentences = (body[at].sentences[0] + extra, *body[at].sentences[1:])
    return [replace(opening, sentences=sentences, ending=ending), *body[at + 1 :]]


def _continuing(draft: Article, body: list[BlockPlan], outliner: Outliner) -> list[BlockPlan]:
    *kept, last = (BlockPlan(role, (), typed=text, is_drafted=True) for role, text in draft.parts())
    ending = ending_of(last.typed)
    # A list item, a quote or a bold line is often whole without a full stop, so it takes some other sign.
    others = {ending_of(plan.typed) for plan in takewhile(lambda plan: plan.role == last.role, reversed(kept))}
    lacks_stop = last.role == "paragraph" or others == {Ending.STOP} or outliner.breaks_off(last.typed)
    if draft.blocks and (ending is Ending.DANGLING or (ending is Ending.BARE and lacks_stop)):
        role = "paragraph" if last.role == "heading" else last.role
        return kept + _opening_with(replace(last, role=role, is_drafted=False), body)
    if last.role == "heading":
        return [*kept, last, *_opening_with(BlockPlan("paragraph", ()), body)]
    return [*kept, last, *body]


def compose(
    generator: TextGenerator,
    outliner: Outliner,
    guards: Guards,
    rng: np.random.Generator,
    commission: Commission,
    on_progress: Callable[[Article], None] | None = None,
) -> Article:
    for flag, typed in commission.typed().items():
        guards.check_typed(typed, flag)
    guards.quotes = guards.quotes.following(commission.text())
    words = commission.length(outliner.default_words)
    for _ in range(generator.attempts):
        draft = Draft(commission.outline(outliner, words, rng), words, guards, outliner.titles, on_progress)
        draft.subject = commission.about
        generator.write_headlines(draft)
        _title_from_headings(draft, outliner)
        generator.write_body(draft)
        if abs(draft.words - words) <= words * TOLERANCE and _is_whole(draft):
            return draft.article()
    raise guards.failure(f"Could not write an article of {words:,} words")


def _title_from_headings(draft: Draft, outliner: Outliner) -> None:
    """Where no title could be learned: "A, B and C", and below it "Also D and E", in the author's language."""
    headings = [passage.text.rstrip(".:") for passage in draft.body if passage.plan.role == "heading" and passage.text]
    if not draft.title:
        for passage in draft.passages[: draft.body[0].at]:
            is_title = passage.plan.role == "title"
            if passage.text or not (is_title or draft.title):
                continue
            for count in range(min(3, len(headings)), 0, -1):
                conjunction, further = outliner.list_words
                listed = conjunction.join(filter(None, (", ".join(headings[: count - 1]), headings[count - 1])))
                if draft.add(passage, listed if is_title else further + listed):
                    del headings[:count]
                    break
    for passage in draft.passages[: draft.body[0].at]:
        draft.finish(passage)


def _is_whole(draft: Draft) -> bool:
    """No sentence was left unfinished, and no heading or colon leads to nothing."""
    written = [passage for passage in draft.body if passage.is_written]
    if not written or any(passage.typed for passage in written):
        return False
    for passage, follower in zip(written, [*(passage.plan.role for passage in written[1:]), None], strict=True):
        if passage.plan.is_drafted:
            continue
        if passage.plan.role == "heading":
            if follower in ("heading", None):
                return False
        elif (
            draft.guards.habits.stops and ending_of(passage.text) is Ending.COLON and follower not in ("item", "quote")
        ):
            return False
    return True
