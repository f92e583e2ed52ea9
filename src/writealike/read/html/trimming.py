"""Clutter that no markup gives away, and that is known by its wording and its place."""

import re

from writealike.read.dates import date_in_text
from writealike.read.html import clutter
from writealike.read.html.layout import Passage
from writealike.text.sentences import ends_sentence

_BYLINE = re.compile(
    r"(?:[Bb]y|[Vv]on|[Pp]ar|[Pp]or) [A-Z]|(?i:(?:posted|published|written|(?:last )?updated|filed|tagged)\b"
    r"|(?:tags?|categor(?:y|ies)|author|date):|.*\b\d+ min(?:ute)?s? read|(?:©|copyright \W*\d))"
)
_COMMENTS_HEADING = re.compile(
    r"(?:(?:\d+|no|one|readers?'?) )?comments?(?: \(\d+\))?:?|(?:\d+|no|one) (?:responses?|replies|thoughts?)"
    r"(?: (?:to|on) [“\"].*)?|\d+ comments? on .*|(?:leave|post|add) a (?:reply|comment)"
    r"|\d+ (?:kommentare?|antworten|commentaires?|comentarios?|commenti|reacties)\b.*",
    re.IGNORECASE,
)
_LONGEST_BYLINE = 120
# What is cut for these reasons is still the author's, so the heading above it is too.
_AUTHORS_OWN = {clutter.CODE, clutter.TABLE, clutter.CAPTION, *clutter.CERTAIN}


def trim(passages: list[Passage], reasons: list[str | None], is_marked: bool) -> None:
    """Gives a reason to more passages. If the page marks its body, the links in that are the author's."""
    _cut_comments(passages, reasons)
    kept = [index for index, reason in enumerate(reasons) if not reason]
    for edge in (kept, kept[::-1]):
        for index in edge:
            passage = passages[index]
            if _is_byline(passage):
                reasons[index] = clutter.BYLINE
            elif passage.linked > 0.8 and not is_marked and passage.kind != "heading":
                reasons[index] = clutter.NAVIGATION
            elif passage.kind != "heading":
                break
    _cut_orphan_headings(passages, reasons)


def _is_byline(passage: Passage) -> bool:
    text = passage.text
    if len(text) > _LONGEST_BYLINE or passage.kind == "quote":
        return False
    date = date_in_text(text)
    if date and len(date) * 2 > len(text):
        return True
    is_label = not ends_sentence(text) and not text.endswith(":")
    if passage.kind == "heading":
        return bool(date and _BYLINE.match(text))
    return bool(_BYLINE.match(text) and (is_label or (date and len(text) < 60))) or bool(date and is_label)


def _cut_comments(passages: list[Passage], reasons: list[str | None]) -> None:
    """All that follows a heading such as "3 comments". A bare "Comments" must be the last heading."""
    kept = [index for index, reason in enumerate(reasons) if not reason]
    headings = [index for index in kept[1:] if passages[index].kind == "heading"]
    for index in headings:
        text = passages[index].text
        if _COMMENTS_HEADING.fullmatch(text) and (" " in text or index == headings[-1]):
            reasons[index:] = [reason or clutter.COMMENTS for reason in reasons[index:]]
            return


def _cut_orphan_headings(passages: list[Passage], reasons: list[str | None]) -> None:
    """A heading goes the way of its section, if all of that was the site's."""
    below: str | None = clutter.NAVIGATION
    has_own_text = False
    for index in reversed(range(len(passages))):
        reason = reasons[index]
        if passages[index].kind == "heading" and not reason:
            if below and not has_own_text:
                reasons[index] = below
            else:
                below, has_own_text = None, False
        elif not reason or reason in _AUTHORS_OWN:
            has_own_text = True
        else:
            below = reason
