"""Articles as Markdown, text, JSON and HTML. In all of them, text stays text."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any, Protocol


class Document(Protocol):
    """What a format sees of an `Article`, which renders itself through this package."""

    @property
    def title(self) -> str | None: ...
    @property
    def subtitle(self) -> str | None: ...
    @property
    def words(self) -> int: ...
    def parts(self) -> Iterator[tuple[str, str]]: ...
    def to_dict(self) -> dict[str, Any]: ...


def groups(article: Document) -> Iterator[tuple[str, list[str]]]:
    """Each run of blocks of one kind: neighbouring items are one list, and neighbouring quotes one quotation."""
    for kind, parts in groupby(article.parts(), key=lambda part: part[0]):
        if kind not in ("title", "subtitle"):
            yield kind, [text for _, text in parts]
