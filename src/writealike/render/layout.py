"""The grouping of blocks that every format shares."""

from collections.abc import Iterator
from itertools import groupby

from writealike.article import Article, Kind


def groups(article: Article) -> Iterator[tuple[Kind, list[str]]]:
    """Each run of blocks of one kind: neighbouring items are one list, and neighbouring quotes one quotation."""
    for kind, blocks in groupby(article.blocks, key=lambda block: block.kind):
        yield kind, [block.text for block in blocks]
