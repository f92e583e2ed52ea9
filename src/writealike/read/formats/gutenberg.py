"""A Project Gutenberg text, without the licence and the transcribers' additions."""

import re

from writealike.article import Block
from writealike.read.formats.chapters import split_chapters
from writealike.read.formats.plain_text import plain_blocks
from writealike.read.post import Post
from writealike.text.spacing import bare_words

_START = re.compile(r"\*\*\* ?START OF TH(?:E|IS) PROJECT GUTENBERG[^*]*\*\*\*", re.IGNORECASE)
_END = re.compile(r"^[* ]*End of (?:th(?:e|is) )?Project Gutenberg", re.IGNORECASE | re.MULTILINE)
_AUTHOR = re.compile(r"^Author: *(.+)", re.MULTILINE)
_CREDIT = re.compile(r"(?:produced|prepared|transcribed|e-?text prepared) (?:by|from)|transcriber.s note", re.I)
_INSERTION = re.compile(
    r"\[(?:Illustration|Footnote|Sidenote|Pg|Transcriber)(?:[^\[\]]|\[[^\[\]]*\])*+\]|\[(?:\d+|[A-Z])\]"
)
_ITALICS = re.compile(r"(?<!\w)_(?=\S)|(?<=\S)_(?!\w)")
_CHAPTER = re.compile(r"(?:chapter|part|book|essay|letter) (?:[IVXLC]+|\d+)\b", re.IGNORECASE)
# The house style puts four blank lines above a chapter, and two above a section.
_CHAPTER_GAP = re.compile(r"\n(?:[ \t]*\n){3,}")
_LONGEST_TITLE = 100


def read_gutenberg(text: str, source: str) -> list[Post]:
    header, *rest = _START.split(text.replace("\r\n", "\n"), maxsplit=1)
    book = _END.split(rest[0] if rest else header, maxsplit=1)[0]
    blocks: list[Block] = []
    starts = []
    for part in _CHAPTER_GAP.split(_ITALICS.sub("", _INSERTION.sub("", book))):
        found = [_as_heading(block) for block in plain_blocks(part)]
        if found and found[0].kind == "heading":
            starts.append(len(blocks))
        blocks += found if blocks else _without_credits(found)
    headings = [index for index, block in enumerate(blocks) if block.kind == "heading"]
    if len(starts) < 2:
        starts = [index for index in headings if blocks[index - 1].kind != "heading"]
    starts += _listed_in_contents(blocks, headings)
    return split_chapters(blocks, starts, source, tuple(name.strip() for name in _AUTHOR.findall(header)[:1]))


def inside_licence(blocks: list[Block]) -> slice:
    """The same cut for a book that is already in blocks, as an EPUB is. Other books stay whole."""
    start = next((index + 1 for index, block in enumerate(blocks) if _START.search(block.text)), 0)
    end = next((index for index, block in enumerate(blocks) if _END.match(block.text)), len(blocks))
    return slice(start, end)


def _without_credits(blocks: list[Block]) -> list[Block]:
    return [block for index, block in enumerate(blocks) if index > 2 or not _CREDIT.match(block.text)]


def _is_prose(block: Block) -> bool:
    return len(block.text) > 2 * _LONGEST_TITLE and "\n" not in block.text


def _as_heading(block: Block) -> Block:
    is_title = len(block.text) <= _LONGEST_TITLE and _CHAPTER.match(block.text)
    return Block("heading", block.text.replace("\n", " ")) if is_title else block


def _listed_in_contents(blocks: list[Block], headings: list[int]) -> list[int]:
    """Not every transcriber keeps to the gaps, but a heading that the contents name opens a chapter."""
    first = next((index for index, block in enumerate(blocks) if _is_prose(block)), 0)
    listed = {bare_words(line) for block in blocks[:first] for line in block.text.splitlines()}
    return [index for index in headings if index >= first - 1 and bare_words(blocks[index].text) in listed]
