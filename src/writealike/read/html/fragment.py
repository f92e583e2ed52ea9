"""HTML that is known to be the body of a post, as in a feed, an export or rendered Markdown."""

import html
import re
from collections.abc import Iterable
from functools import partial
from itertools import accumulate, pairwise

from writealike.article import Block
from writealike.read.html import clutter
from writealike.read.html.layout import Layout, TextBlock
from writealike.read.html.walk import lay_out, parse
from writealike.read.parts import public_body
from writealike.read.post import Body, Span
from writealike.text.spacing import one_line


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


def sort_passages(judged: Iterable[tuple[TextBlock, str | None]]) -> Body:
    """Passages without a reason against them become blocks, and the others cuts."""
    kept, cuts = [], []
    for passage, reason in judged:
        if reason:
            cuts.append((reason, passage.text))
        else:
            kept.append(passage)
    if any(passage.restriction for passage in kept):
        return _restricted_body(kept, cuts)
    return Body(blocks=[Block(passage.kind, passage.text) for passage in kept], cuts=cuts)


def _restricted_body(passages: list[TextBlock], cuts: list[tuple[str, str]]) -> Body:
    """Parts are spans of markup, and a parsed element has no place in its source, so each passage is written anew."""
    pieces = [f"<{passage.kind}>{html.escape(passage.text)}" for passage in passages]
    bounds = pairwise(accumulate(map(len, pieces), initial=0))
    spans = [Span(*bound, each.restriction) for bound, each in zip(bounds, passages, strict=True) if each.restriction]
    return public_body("".join(pieces), spans, partial(_rendered, cuts))


def _rendered(cuts: list[tuple[str, str]], markup: str) -> Body:
    blocks = [Block(kind, html.unescape(text)) for kind, text in re.findall(r"<(\w+)>([^<]*)", markup)]
    return Body(blocks=blocks, cuts=list(cuts))
