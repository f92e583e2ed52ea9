"""Plain text: tells wrapped prose from verse, and finds headings, lists and quotes by their looks."""

import re
from collections.abc import Iterator
from itertools import pairwise

from writealike.article import Block, Kind
from writealike.read.options import ReadOptions
from writealike.read.post import Body, Post
from writealike.text.sentences import ends_sentence
from writealike.text.spacing import tidy, tidy_paragraphs, without_controls

# Text that was prepared for tuning GPT-2 has these between its posts.
TEXT_MARKERS = re.compile(r"<\|(?:start|end|begin)_?of_?text\|>")
_BULLET = re.compile(r"(?:[-*+•◦▪]|\d{1,2}[.)]) +(?=\S)")
_SPEAKER = re.compile(r"(?:[^\W\d][\w.'’-]*(?: [\w.'’-]+){0,3}:|[A-Z][A-Z '’-]{1,30}\.) *\n(?! *[-*•>\d])")
_BLANK_LINES = re.compile(r"\n[^\S\n]*\n")
_RULE = re.compile(r"[-=_*~#.·• ]+")
# Editors and mail programs wrap between these widths.
_NARROWEST_WRAP, _WIDEST_WRAP = 35, 135
_LONGEST_HEADING = 80
_SAMPLE_LENGTH, _SAMPLE_CHUNKS = 20_000, 200


def text_posts(text: str, source: str, options: ReadOptions) -> list[Post]:
    if options.pretokenized:
        return [_read_pretokenized(text, source)]
    texts = [each for each in TEXT_MARKERS.split(text) if not each.isspace() and each] or [""]
    return _read_lines("\n".join(texts), source) if options.lines else [_read_whole(each, source) for each in texts]


def _read_whole(text: str, source: str) -> Post:
    """A text as one post. Its first line is the title if it looks like a heading."""
    blocks = plain_blocks(text)
    title = blocks.pop(0).text if len(blocks) > 1 and blocks[0].kind == "heading" else None
    return Post(source=source, title=title, body=Body(blocks=blocks))


def _read_lines(text: str, source: str) -> list[Post]:
    """Each line as a short post."""
    bodies = (Body(blocks=[Block("paragraph", line)]) for line in tidy(text).splitlines())
    return [Post(source=source, body=body, verbatim=True) for body in bodies]


def _read_pretokenized(text: str, source: str) -> Post:
    """Each line as a paragraph of tokens. Only ASCII white space parts them, as in KenLM."""
    for space in "\t\r\v\f":
        text = text.replace(space, " ")
    text = without_controls(text)
    while "  " in text:
        text = text.replace("  ", " ")
    blocks = [Block("paragraph", line.strip(" ")) for line in text.split("\n") if line.strip()]
    return Post(source=source, body=Body(blocks=blocks), verbatim=True)


def plain_blocks(text: str) -> list[Block]:
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    opening = tidy_paragraphs(text[:_SAMPLE_LENGTH])
    if sum(bool(_SPEAKER.match(chunk)) for chunk in opening) * 2 > len(opening):
        return [Block("paragraph", speech) for speech in tidy_paragraphs(text)]

    chunks = _BLANK_LINES.split(text.strip("\n"))
    sample = chunks[:: len(chunks) // _SAMPLE_CHUNKS + 1]
    margin = min((_indent(chunk) for chunk in sample if chunk.strip()), default=0)
    blocks: list[Block] = []
    for chunk in chunks:
        # One long line that opens with a letter is by far the commonest chunk, and is always a paragraph.
        if len(chunk) > _LONGEST_HEADING and chunk[0].isalpha() and "\n" not in chunk:
            blocks.append(Block("paragraph", tidy(chunk)))
        else:
            blocks += _chunk_blocks(chunk, margin, alone=len(chunks) == 1)
    _mark_headings(blocks, alone=len(chunks) == 1)
    return blocks


def _indent(chunk: str) -> int:
    """How far in the least indented line stands."""
    lines = chunk.expandtabs(4).split("\n")
    return min((len(line) - len(line.lstrip(" ")) for line in lines if line.strip()), default=0)


def _chunk_blocks(chunk: str, margin: int, alone: bool) -> Iterator[Block]:
    """The blocks of the lines between two blank ones."""
    lines = tidy(chunk).splitlines()
    if len(lines) > 1 and len(lines[0]) <= _LONGEST_HEADING and re.fullmatch(r"={3,}|-{3,}", lines[1]):
        yield Block("heading", lines[0])
        lines = lines[2:]
    lines = [line for line in lines if not _RULE.fullmatch(line)]
    for kind, group in _marked_groups(lines):
        # A single indented line is only a paragraph that opens with an indent, unless it opens a quotation.
        if kind == "paragraph" and (len(lines) > 1 or lines[0][0] in '"“') and _indent(chunk) >= margin + 2:
            kind = "quote"
        if kind == "item":
            yield Block(kind, " ".join(group))
        else:
            yield from (Block(kind, text) for text in _paragraphs(group, alone))


def _marked_groups(lines: list[str]) -> list[tuple[Kind, list[str]]]:
    """Parts lines at bullets and at quote marks, and takes those marks off."""
    groups: list[tuple[Kind, list[str]]] = []
    for line in lines:
        kind, above = groups[-1] if groups else (None, [])
        if line.startswith(">"):
            quoted = line.lstrip("> ")
            if kind != "quote" or not quoted:
                groups.append(("quote", []))
            groups[-1][1].extend(filter(None, [quoted]))
        # Wrapping can bring a dash or a number to the start of a line in the middle of a sentence.
        elif (bullet := _BULLET.match(line)) and (kind != "paragraph" or not _runs_on(above[-1])):
            groups.append(("item", [line[bullet.end() :]]))
        elif kind == "paragraph" or (kind == "item" and (_runs_on(above[-1]) or line[0].islower())):
            above.append(line)
        else:
            groups.append(("paragraph", [line]))
    return [group for group in groups if group[1]]


def _runs_on(line: str) -> bool:
    return len(line) >= _NARROWEST_WRAP and not line.endswith(":") and not ends_sentence(line)


def _paragraphs(lines: list[str], alone: bool) -> list[str]:
    """Lines as wrapped prose, as verse, or as a paragraph each. `alone`: the text has no blank line."""
    if len(lines) == 1:
        return lines
    width = max(map(len, lines))
    if _SPEAKER.match(lines[0] + "\n") and not alone:
        return ["\n".join(lines)]
    if _is_wrapped(lines):
        return _unwrap(lines, width)
    is_verse = sum(line[-1] in ",;" for line in lines) * 6 >= len(lines)
    if width > _WIDEST_WRAP or (alone and not is_verse):
        return lines
    return ["\n".join(lines)]


def _is_wrapped(lines: list[str]) -> bool:
    """Whether breaks fall in mid-sentence at the end of long lines, and not before a verse's capitals."""
    breaks = list(pairwise(lines))
    long = [(line, below) for line, below in breaks if len(line) >= _NARROWEST_WRAP]
    if len(long) * 2 < len(breaks):
        return False
    lower = sum(not below.lstrip("\"'“‘(")[:1].isupper() and not ends_sentence(line) for line, below in long)
    # Few verses are as long as a typewriter's line.
    full = sum(60 <= len(line) <= _WIDEST_WRAP and not ends_sentence(line) for line, _ in long)
    if lower * 4 >= len(breaks) or full * 2 >= len(breaks):
        return True
    return len(breaks) == 1 and 62 <= len(lines[0]) <= 80


def _unwrap(lines: list[str], width: int) -> list[str]:
    """Joins lines. One that ends a sentence with much room to spare also ends its paragraph."""
    paragraphs = [[lines[0]]]
    for line, below in pairwise(lines):
        has_room = len(line) + len(below.partition(" ")[0]) < min(width, _WIDEST_WRAP) * 0.6
        if has_room and not below[0].islower() and (ends_sentence(line) or len(paragraphs[-1]) == 1):
            paragraphs.append([])
        paragraphs[-1].append(below)
    return [" ".join(paragraph) for paragraph in paragraphs]


def _mark_headings(blocks: list[Block], alone: bool) -> None:
    """A short line in capitals, or one without a stop, is a heading if prose comes next."""
    for index in range(len(blocks) - 2, -1, -1):
        block = blocks[index]
        if len(block.text) > _LONGEST_HEADING or block.kind != "paragraph" or "\n" in block.text:
            continue
        text, below = block.text, blocks[index + 1]
        # With no blank line to set it off, a short line among short lines is just one more.
        if alone and below.kind == "paragraph" and len(below.text) <= _LONGEST_HEADING:
            continue
        if text.isupper() and text[-1] not in ",;:!" and len(text) > 1:
            is_heading = below.kind == "heading" or not below.text.isupper()
        else:
            is_title = text[0].isalnum() and not text[0].islower() and text.count(" ") < 12
            has_stop = text[-1] in ",;:-—–" or ends_sentence(text)
            if below.kind == "paragraph":
                opens_text = ends_sentence(below.text) or below.text[-1] == ":"
            else:
                opens_text = below.kind != "heading" or index == 0
            is_heading = is_title and not has_stop and opens_text
        if is_heading:
            blocks[index] = Block("heading", text)
