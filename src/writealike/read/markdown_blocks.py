"""A Markdown source cut into its blocks with no letter lost, so that an editor can show and change each alone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal

from writealike.article import Role

BlockKind = Role | Literal["markup"]

_KINDS: dict[str, BlockKind] = {"Heading": "heading", "Paragraph": "paragraph", "BlockQuote": "quote", "Item": "item"}
_BREAKS = {"SoftBreak": " ", "HardBreak": "\n", "Paragraph": "\n", "List": "\n", "Item": "\n"}


@dataclass(frozen=True)
class SourceBlock:
    kind: BlockKind
    """Markup is all that is no prose: front matter, code, a table and the like."""
    source: str
    gap: str
    """The white space after it."""
    text: str
    """Its words without their markup."""
    paragraph: int | None = None
    """Its number for `rewrite`'s `only`, if it has one."""


def cut_markdown(text: str) -> list[SourceBlock]:
    """Their sources and gaps join back to `text`, which has no carriage return and opens with no blank line."""
    from writealike.read.front_matter import split_front_matter

    body = split_front_matter(text)[1]
    data, at = body.encode(), 0
    blocks: list[SourceBlock] = []

    def add(kind: BlockKind, piece: str, words: str = "") -> None:
        blank = piece[: piece.rfind("\n", 0, len(piece) - len(piece.lstrip())) + 1] if piece.strip() else piece
        if blocks:
            blocks[-1], piece = replace(blocks[-1], gap=blocks[-1].gap + blank), piece[len(blank) :]
        if source := piece.rstrip():
            kind = _role(kind, source, blocks) if words else "markup"
            blocks.append(SourceBlock(kind, source, piece[len(source) :], words))

    add("markup", text[: len(text) - len(body)])
    for kind, start, end, words in _prose(body):
        start = max(at, data.rfind(b"\n", 0, start) + 1)  # with its indent, and a backslash that the parser skips
        add("markup", data[at:start].decode())
        add(kind, data[start:end].decode(), words)
        at = end
    add("markup", data[at:].decode())
    return blocks


def _role(kind: BlockKind, source: str, before: list[SourceBlock]) -> BlockKind:
    """Title and subtitle are known as `Article.markdown` spells them."""
    if kind == "heading" and source.startswith("# ") and all(block.kind == "markup" for block in before):
        return "title"
    if kind == "paragraph" and before and before[-1].kind == "title" and re.fullmatch(r"\*[^*].*\*", source):
        return "subtitle"
    return kind


def _prose(body: str) -> Iterator[tuple[BlockKind, int, int, str]]:
    """The outermost blocks that hold prose, with their places in bytes. Each item of a list is one."""
    from pyromark import events_with_range

    from writealike.read.formats.dialects import parser_options

    opened: list[str] = []
    words = ""
    event: Any
    for event, span in events_with_range(body, options=parser_options(body)):
        kind, value = (event, "") if isinstance(event, str) else next(iter(event.items()))
        if kind not in ("Start", "End"):
            words += value if kind in ("Text", "Code") and "Image" not in opened else _BREAKS.get(kind, "")
        elif kind == "Start":
            tag = value if isinstance(value, str) else next(iter(value))
            words = "" if opened in ([], ["List"]) else words + _BREAKS.get(tag, "")
            opened.append(tag)
        elif (tag := opened.pop()) in _KINDS and opened in ([], ["List"]):
            yield _KINDS[tag], span["start"], span["end"], re.sub(r"\n+", "\n", words).strip()
