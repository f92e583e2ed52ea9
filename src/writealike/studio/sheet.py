"""A piece as the desk shows it: its blocks, each beside its original with the changes marked."""

import re
from collections.abc import Sequence
from dataclasses import asdict, replace
from difflib import SequenceMatcher
from textwrap import shorten
from typing import Any

from writealike import Article, Block, SourceBlock, split_draft

_LONGEST_TITLE = 80
_ALIKE = 0.2  # of their words, for two blocks to be versions of one another


def typeset(markdown: str, original: str | None = None) -> dict[str, Any]:
    blocks = split_draft(markdown)
    article = article_of(blocks)
    opening = next((text for _, text in article.parts()), "")
    return {
        "markdown": join(blocks),
        "blocks": [
            asdict(block) | (_changes(old.text, block.text) if old and old.text != block.text else {})
            for block, old in zip(blocks, originals(blocks, original), strict=True)
        ],
        "title": article.title or shorten(opening, _LONGEST_TITLE, placeholder="…"),
        "page": article.html() if article.title or article.blocks else "",
    }


def join(blocks: Sequence[SourceBlock]) -> str:
    return "".join(block.source + block.gap for block in blocks)


def with_source(blocks: Sequence[SourceBlock], at: int, source: str) -> str:
    return join([*blocks[:at], replace(blocks[at], source=source), *blocks[at + 1 :]])


def completed(opening: str, draft: str) -> str:
    """A rewrite that is under way, with the rest of the draft as it was."""
    settled = split_draft(opening)
    if not opening.endswith("\n"):  # it stops after the marker of a list item that is still to come
        del settled[-1:]
    return join([*settled, *split_draft(draft)[len(settled) :]])


def originals(blocks: Sequence[SourceBlock], original: str | None) -> Sequence[SourceBlock | None]:
    """A rewrite goes block for block. Once an edit has added or removed some, they are matched by their words."""
    olds = split_draft(original) if original else []
    if len(olds) == len(blocks):
        return olds
    vocabularies = [set(old.text.split()) for old in olds]

    def likest(words: set[str]) -> SourceBlock | None:
        shares = [len(words & other) / max(1, len(words | other)) for other in vocabularies]
        return olds[shares.index(max(shares))] if max(shares, default=0) >= _ALIKE else None

    return [likest(set(block.text.split())) for block in blocks]


def _changes(old: str, new: str) -> dict[str, list[tuple[str, bool]]]:
    """Each text in stretches, and whether the other lacks them."""
    before, after = (re.findall(r"\s*\S+", text) for text in (old, new))
    steps = SequenceMatcher(None, old.split(), new.split(), autojunk=False).get_opcodes()
    return {
        "before": [("".join(before[first:end]), step != "equal") for step, first, end, _, _ in steps if first < end],
        "after": [("".join(after[first:end]), step != "equal") for step, _, _, first, end in steps if first < end],
    }


def article_of(blocks: Sequence[SourceBlock]) -> Article:
    headline: dict[str, str] = {block.kind: block.text for block in blocks}
    body = (Block(b.kind, b.text) for b in blocks if b.kind not in ("title", "subtitle", "markup"))
    return Article(title=headline.get("title"), subtitle=headline.get("subtitle"), blocks=tuple(body))
