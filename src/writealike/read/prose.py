"""Where the author's running text lies in a Markdown source, so that it alone can be replaced."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from writealike.read.formats.dialects import parser_options
from writealike.read.front_matter import split_front_matter

_EMPHASIS = frozenset({"Emphasis", "Strong"})
_SPANS = _EMPHASIS | {"Link", "Image", "Strikethrough"}
_LEAVES = frozenset({"Text", "Code", "SoftBreak", "HardBreak", "InlineHtml", "FootnoteReference"})
_HOLDS_PROSE = frozenset({"Paragraph", "List", "Item"})


class Inline(NamedTuple):
    """A link, code, a footnote's mark or the like: where its words are in the plain text, and how it was typed."""

    start: int
    end: int
    source: str
    is_emphasis: bool
    """Only emphasis may be lost with its words."""


@dataclass
class Prose:
    """A paragraph or a list item's text, outside any quote, table or footnote."""

    start: int
    end: int
    is_item: bool
    plain: str = ""
    inlines: list[Inline] = field(default_factory=list)


def find_prose(text: str) -> Iterator[Prose]:
    from pyromark import events_with_range

    body = split_front_matter(text)[1]
    data, place = body.encode(), (0, len(text) - len(body))

    def offset(byte: int) -> int:
        """The parser counts bytes. It is asked about rising places, so the time stays linear."""
        nonlocal place
        place = byte, place[1] + len(data[place[0] : byte].decode())
        return place[1]

    blocks: list[str] = []
    events: list[tuple[str, Any, int, int]] = []  # of the run of inline elements that is open
    event: Any
    for event, span in events_with_range(body, options=parser_options(body)):
        kind, value = (event, "") if isinstance(event, str) else next(iter(event.items()))
        tag = (value if isinstance(value, str) else next(iter(value))) if kind in ("Start", "End") else ""
        if kind in _LEAVES or tag in _SPANS:
            events.append((kind, tag or value, span["start"], span["end"]))
            continue
        if events and _HOLDS_PROSE.issuperset(blocks):
            first = events[0][2] - data.endswith(b"\\", 0, events[0][2])  # an escape is no part of the text's range
            yield _with_text(Prose(offset(first), offset(events[-1][3]), "Item" in blocks), events, data)
        events = []
        blocks = [*blocks, tag] if kind == "Start" else blocks[:-1] if kind == "End" else blocks


def _with_text(prose: Prose, events: list[tuple[str, Any, int, int]], data: bytes) -> Prose:
    opened: list[str] = []
    start, is_emphasis = 0, True
    for kind, value, first, last in events:
        if not opened:
            start, is_emphasis = len(prose.plain), True
        if kind in ("Start", "End"):
            opened = [*opened, value] if kind == "Start" else opened[:-1]
            is_emphasis &= value in _EMPHASIS
        else:
            is_emphasis &= kind in ("Text", "SoftBreak")
            if "Image" not in opened:
                prose.plain += {"Text": value, "Code": value, "SoftBreak": " ", "HardBreak": "\n"}.get(kind, "")
        if not opened and kind not in ("Text", "SoftBreak", "HardBreak"):
            prose.inlines.append(Inline(start, len(prose.plain), data[first:last].decode(), is_emphasis))
    return prose
