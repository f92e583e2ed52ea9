"""Composing an article: an outline from the archive, filled in by a pen."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from writealike.article import Article
from writealike.errors import CannotWriteError
from writealike.text.sentences import Ending, ending_of
from writealike.write.brackets import is_closed
from writealike.write.draft import TOLERANCE, Draft
from writealike.write.outline import Outliner, Slot
from writealike.write.pen import Pen
from writealike.write.rules import Rules


def compose(
    pen: Pen,
    outliner: Outliner,
    rules: Rules,
    rng: np.random.Generator,
    *,
    words: int,
    title: str = "",
    start: str = "",
    on_progress: Callable[[Article], None] | None = None,
) -> Article:
    rules.check_typed(title, "--title")
    rules.check_typed(start, "--start")
    if len(start.split()) > words * (1 + TOLERANCE):
        raise CannotWriteError(f"--start alone is longer than the {words} words of the article. Raise --words.")
    for _ in range(pen.attempts):
        slots = _with_headline(outliner.draw(words, rng), outliner, title)
        draft = Draft(_opening_with_prose(slots) if start else slots, words, rules, outliner.titles, on_progress)
        if title:
            draft.type(draft.passages[0], title)
            draft.finish(draft.passages[0])
        if start:
            draft.type(draft.body[0], start, open_ended=ending_of(start) is not Ending.STOP or not is_closed(start))
        pen.write_headlines(draft)
        _title_from_headings(draft)
        pen.write_body(draft)
        if abs(draft.words - words) <= words * TOLERANCE and _is_whole(draft):
            return draft.article()
    raise rules.failure(f"Could not write an article of {words:,} words")


def _with_headline(slots: list[Slot], outliner: Outliner, title: str) -> list[Slot]:
    """Makes room for a title that is typed, or that is to be made of the headings."""
    if not outliner.learns_titles and not title:
        return [Slot("title", ()), Slot("subtitle", ()), *slots]
    return [Slot("title", ()), *slots] if title and slots[0].role != "title" else slots


def _opening_with_prose(slots: list[Slot]) -> list[Slot]:
    """The same outline, with a plain paragraph first in its body, for the user's opening words."""
    first = next(at for at, slot in enumerate(slots) if slot.role not in ("title", "subtitle"))
    prose = next(at for at in range(first, len(slots)) if slots[at].role != "heading")
    ending = slots[prose].ending if slots[prose].role == "paragraph" else Ending.STOP
    return [*slots[:first], replace(slots[prose], role="paragraph", given="", ending=ending), *slots[prose + 1 :]]


def _title_from_headings(draft: Draft) -> None:
    """Where no title could be learned: "A, B and C", and below it "Also D and E"."""
    headings = [passage.text.rstrip(".:") for passage in draft.body if passage.slot.role == "heading" and passage.text]
    if not draft.title:
        for passage in draft.passages[: draft.body[0].at]:
            is_title = passage.slot.role == "title"
            if passage.text or not (is_title or draft.title):
                continue
            for count in range(min(3, len(headings)), 0, -1):
                listed = " and ".join(filter(None, (", ".join(headings[: count - 1]), headings[count - 1])))
                if draft.add(passage, listed if is_title else f"Also {listed}"):
                    del headings[:count]
                    break
    for passage in draft.passages[: draft.body[0].at]:
        draft.finish(passage)


def _is_whole(draft: Draft) -> bool:
    """No sentence was left unfinished, and no heading or colon leads to nothing."""
    blocks = draft.article().blocks
    if not blocks or any(passage.typed for passage in draft.body):
        return False
    for block, follower in zip(blocks, [*(block.kind for block in blocks[1:]), None], strict=True):
        if block.kind == "heading":
            if follower in ("heading", None):
                return False
        elif draft.rules.habits.stops and ending_of(block.text) is Ending.COLON and follower not in ("item", "quote"):
            return False
    return True
