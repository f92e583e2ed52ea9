"""Composing an article: an outline from the archive, filled in by a pen."""

from collections.abc import Callable

import numpy as np

from writealike.article import Article
from writealike.text.sentences import Ending, ending_of
from writealike.write.commission import Commission
from writealike.write.draft import TOLERANCE, Draft
from writealike.write.outline import Outliner
from writealike.write.pen import Pen
from writealike.write.rules import Rules


def compose(
    pen: Pen,
    outliner: Outliner,
    rules: Rules,
    rng: np.random.Generator,
    commission: Commission,
    on_progress: Callable[[Article], None] | None = None,
) -> Article:
    for flag, typed in commission.typed().items():
        rules.check_typed(typed, flag)
    rules.quotes = rules.quotes.following(commission.text())
    words = commission.length(outliner.default_words)
    for _ in range(pen.attempts):
        draft = Draft(commission.outline(outliner, words, rng), words, rules, outliner.titles, on_progress)
        draft.subject = commission.about
        pen.write_headlines(draft)
        _title_from_headings(draft, outliner)
        pen.write_body(draft)
        if abs(draft.words - words) <= words * TOLERANCE and _is_whole(draft):
            return draft.article()
    raise rules.failure(f"Could not write an article of {words:,} words")


def _title_from_headings(draft: Draft, outliner: Outliner) -> None:
    """Where no title could be learned: "A, B and C", and below it "Also D and E", in the author's language."""
    headings = [passage.text.rstrip(".:") for passage in draft.body if passage.slot.role == "heading" and passage.text]
    if not draft.title:
        for passage in draft.passages[: draft.body[0].at]:
            is_title = passage.slot.role == "title"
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
    for passage, follower in zip(written, [*(passage.slot.role for passage in written[1:]), None], strict=True):
        if passage.slot.is_drafted:
            continue
        if passage.slot.role == "heading":
            if follower in ("heading", None):
                return False
        elif draft.rules.habits.stops and ending_of(passage.text) is Ending.COLON and follower not in ("item", "quote"):
            return False
    return True
