"""A book's blocks to one post for each chapter or essay."""

import re
from collections.abc import Iterable
from itertools import pairwise

from writealike.article import Block
from writealike.read.post import Body, Post, Status
from writealike.text.sentences import ends_sentence

_APPARATUS = re.compile(
    r"(?:table of )?contents|(?:list of )?(?:illustrations|plates)|index|footnotes|(?:end)?notes|copyright"
    r"|colophon|imprint|cover|title ?page|about the author|also by.*|transcriber.s notes?"
    r"|(?:selected )?bibliography|works cited|references|further reading|glossary|acknowledge?ments|praise for .*",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"(?:(?i:chapter|part|book|essay|letter) \w+|[IVXLC]+|\d+)\.?")
# A title page has less prose than this, and a book that has no front matter opens with more.
_SHORTEST_OPENING_WORDS = 60


def split_chapters(blocks: list[Block], starts: Iterable[int], source: str, authors: tuple[str, ...]) -> list[Post]:
    """`starts` are the indexes of the blocks that open chapters."""
    bounds = sorted({0, *starts, len(blocks)})
    posts = []
    for start, end in pairwise(bounds):
        post = Post(source=source, authors=authors, body=Body(blocks=blocks[start:end]))
        _take_title(post)
        if _APPARATUS.fullmatch((post.title or "").rstrip(".:")):
            post.status = Status.BOOK_MATTER
        if post.body.blocks:
            posts.append(post)
    for post in posts[:-1]:
        if post.status is Status.PUBLISHED and not _is_front_matter(post):
            break
        post.status = Status.BOOK_MATTER
    return posts


def _take_title(post: Post) -> None:
    """In "CHAPTER I" over "THE SUN-SEEKER", the second is the title."""
    blocks = post.body.blocks
    while blocks and blocks[0].kind == "heading" and (not post.title or _NUMBER.fullmatch(post.title)):
        post.title = blocks.pop(0).text


def _is_front_matter(post: Post) -> bool:
    """Title pages and dedications are mostly lines that are not sentences, or are the printer's."""
    blocks = post.body.blocks
    if _NUMBER.match(post.title or "") and any(ends_sentence(block.text) for block in blocks):
        return False
    sentences = [block.text for block in blocks if block.kind != "heading" and ends_sentence(block.text)]
    is_short = sum(len(text.split()) for text in sentences) < _SHORTEST_OPENING_WORDS
    return is_short and (not post.title or len(sentences) * 2 <= len(blocks))
