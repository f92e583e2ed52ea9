"""HTML that is known to be the body of a post, as in a feed, an export or rendered Markdown."""

from collections.abc import Iterable

from writealike.article import Block
from writealike.read.html import clutter
from writealike.read.html.layout import Layout, Passage
from writealike.read.html.walk import lay_out, parse
from writealike.read.post import Body
from writealike.read.spacing import one_line


def html_body(markup: str) -> Body:
    return whole_body(lay_out(parse(markup).body))


def html_line(markup: str | None) -> str | None:
    """The text of a title or an excerpt that may hold tags and entities."""
    if markup and ("<" in markup or "&" in markup):
        markup = " ".join(passage.text for passage in lay_out(parse(markup).body).passages)
    return one_line(markup)


def whole_body(layout: Layout) -> Body:
    """All of a layout but its clutter. A subtitle is not set apart here, so it stays."""
    reasons = (None if reason == clutter.SUBTITLE else reason for reason in layout.reasons())
    return sort_passages(zip(layout.passages, reasons, strict=True))


def sort_passages(judged: Iterable[tuple[Passage, str | None]]) -> Body:
    """Passages without a reason against them become blocks, and the others cuts."""
    body = Body()
    for passage, reason in judged:
        if reason:
            body.cuts.append((reason, passage.text))
        elif passage.for_members:
            body.cuts.append(("members-only", passage.text))
        else:
            body.blocks.append(Block(passage.kind, passage.text))
    return body
