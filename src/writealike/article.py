"""The one type that flows through everything: what is read and what is written have the same shape."""

import datetime
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, Self, get_args

import xxhash

from writealike.segmentation import split_words

Kind = Literal["heading", "paragraph", "quote", "item"]
Role = Literal["title", "subtitle", "heading", "paragraph", "quote", "item"]
KINDS: tuple[Kind, ...] = get_args(Kind)
ROLES: tuple[Role, ...] = get_args(Role)


@dataclass(frozen=True, slots=True)
class Block:
    """Plain text without markup. A newline in it is a line break that the author meant, as in verse."""

    kind: Kind
    text: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Article:
    """A post, essay or chapter. `date` is spelled YYYY-MM-DD, and `source` says where it was read."""

    title: str | None = None
    subtitle: str | None = None
    date: str | None = None
    source: str | None = None
    blocks: tuple[Block, ...] = ()
    private: bool | None = field(default=None, compare=False, repr=False)
    """Whether it was taken only because of --include-private or --include-paid. None where that is not known."""
    place: str | None = field(default=None, compare=False, repr=False)
    """A digest of the source's absolute path. It tells files apart, and not where their owner keeps them."""

    notes: tuple[str, ...] = field(default=(), compare=False, repr=False)
    """For whoever asked for it to be written: each point of theirs that it could not make, and the like."""

    def parts(self) -> Iterator[tuple[Role, str]]:
        """All of the text in reading order, each piece with its role."""
        if self.title:
            yield "title", self.title
        if self.subtitle:
            yield "subtitle", self.subtitle
        for block in self.blocks:
            yield block.kind, block.text

    @property
    def id(self) -> str:
        """A digest of the text and its structure, which stays the same wherever the article was read."""
        return xxhash.xxh3_128_hexdigest("\0".join(f"{role}:{text}" for role, text in self.parts()).encode())

    @property
    def words(self) -> int:
        """The length of the body, headings included."""
        return sum(len(split_words(block.text)) for block in self.blocks)

    def markdown(self) -> str:
        from writealike.render.formats import to_markdown

        return to_markdown(self)

    def text(self) -> str:
        from writealike.render.formats import to_text

        return to_text(self)

    def html(self, *, fragment: bool = False) -> str:
        """A self-contained page, which says that it is machine-written; or its <article> element alone."""
        from writealike.render.html import to_fragment, to_page

        return to_fragment(self) if fragment else to_page(self)

    def _repr_html_(self) -> str:
        from writealike.render.html import for_notebook

        return for_notebook("article", self)

    def to_dict(self) -> dict[str, Any]:
        blocks = [{"kind": block.kind, "text": block.text} for block in self.blocks]
        return {name: getattr(self, name) for name in _TEXT_FIELDS} | {"blocks": blocks}

    @classmethod
    def from_dict(cls, record: Any) -> Self:
        """The inverse of `to_dict`. Raises ValueError, with the reason, for any other shape."""
        if not isinstance(record, dict) or not isinstance(record.get("blocks"), list):
            raise ValueError('an article is an object with a list of "blocks"')
        for name in _TEXT_FIELDS:
            if not isinstance(record.get(name), str | None):
                raise ValueError(f'"{name}" must be text or null')
        if record.get("date"):
            datetime.date.fromisoformat(record["date"])
        for block in record["blocks"]:
            if not (isinstance(block, dict) and block.get("kind") in KINDS and isinstance(block.get("text"), str)):
                raise ValueError(f'a block has a "text" and a "kind", one of {", ".join(KINDS)}')
        blocks = tuple(Block(block["kind"], block["text"]) for block in record["blocks"])
        texts: dict[str, Any] = {name: record.get(name) for name in _TEXT_FIELDS}
        return cls(**texts, blocks=blocks)


def place_of(source: str | os.PathLike[str]) -> str:
    return xxhash.xxh3_64_hexdigest(os.fsencode(os.path.realpath(source)))


_TEXT_FIELDS = ("title", "subtitle", "date", "source")
