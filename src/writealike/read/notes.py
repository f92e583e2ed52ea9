"""Notes as people jot them: bullets, fragments a line, prose, or an outline with headings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from writealike.article import Article, Block
from writealike.read.front_matter import split_front_matter
from writealike.read.prose import find_prose
from writealike.text.sentences import Ending, ending_of
from writealike.text.spacing import tidy

_MARK = re.compile(
    r"(?P<indent>\s*)(?:(?P<heading>#{1,6})\s+|(?P<quote>>)\s*"
    r"|(?P<bullet>[-*+•◦▪‣–—]|\d{1,2}[.)])\s+(?:\[[ xX]\]\s+)?)?"
)
_UNDERLINE, _RULE = re.compile(r"\s*(?:={3,}|-{3,})\s*"), re.compile(r"[\s\-*_=|:]*")
_FENCE = re.compile(r"\s*(?:```|~~~)")
_COMMENT = re.compile(r"<!--.*?-->|%%.*?%%", re.DOTALL)
_LINK = re.compile(r"(?<!!)\[([^\[\]]+)\]\((\w+://[^\s()]+)\)")
_SHORTHAND = {"w/o": "without", "w/": "with", "b/c": "because"}
_WRAPPED = 60  # characters; a shorter line was ended on purpose


@dataclass
class _Line:
    text: str
    mark: str = ""
    """"heading", "quote", "bullet", "code", or none."""
    depth: int = 0
    follows_a_gap: bool = field(default=False, kw_only=True)


def read_notes(text: str) -> Article:
    """A paragraph holds points that belong together, one a line. Items are a list that a point announces."""
    lines, title = list(_lines(text)), None
    headings = [line for line in lines if line.mark == "heading"]
    if headings and headings[0] is lines[0] and all(other.depth > lines[0].depth for other in headings[1:]):
        title = lines.pop(0).text
    # Where every point stands apart, the gaps say nothing of paragraphs.
    gaps_group = any(not line.follows_a_gap and line.mark == "bullet" for line in lines[1:]) or not any(
        line.mark == "bullet" for line in lines
    )
    blocks: list[Block] = []
    at = 0
    while at < len(lines):
        line, listed = lines[at], _list_under(lines, at)
        joins = blocks and blocks[-1].kind == "paragraph" and not (line.follows_a_gap and gaps_group)
        if line.mark == "heading":
            blocks.append(Block("heading", line.text))
        elif line.mark in ("quote", "code"):
            blocks.append(Block("quote", line.text))
        elif joins:
            blocks[-1] = Block("paragraph", f"{blocks[-1].text}\n{line.text}")
        else:
            blocks.append(Block("paragraph", line.text))
        blocks += [Block("item", item.text) for item in listed]
        at += 1 + len(listed)
    return Article(title=title, blocks=tuple(blocks))


def _list_under(lines: list[_Line], at: int) -> list[_Line]:
    """Two or more bullets under a point that ends in a colon."""
    lead, end = lines[at], at + 1
    if lead.mark in ("", "bullet") and ending_of(lead.text) is Ending.COLON:
        while end < len(lines) and lines[end].mark == "bullet" and (not lead.mark or lines[end].depth > lead.depth):
            end += 1
    # Under a bare label such as "Notes:", the bullets are the points themselves.
    return lines[at + 1 : end] if end - at > 2 and (lead.mark or len(lead.text.split()) > 2) else []


def _lines(text: str) -> Iterator[_Line]:
    """With wrapped lines joined, and inline markup gone. A link keeps its address, in brackets."""
    found: list[_Line] = []
    gap = in_code = False
    for raw in _COMMENT.sub("", split_front_matter(text)[1]).expandtabs(4).splitlines():
        match, last = _MARK.match(raw), found[-1] if found and not gap else None
        assert match
        mark, rest = next((name for name in ("heading", "quote", "bullet") if match[name]), ""), raw[match.end() :]
        if _FENCE.match(raw):
            in_code, gap = not in_code, True
        elif in_code:
            found.append(_Line(raw, "code"))
        elif last and not last.mark and _UNDERLINE.fullmatch(raw):
            last.mark, last.depth = "heading", 1 + ("-" in raw)
        elif _RULE.fullmatch(raw):
            gap = True
        elif last and (last.mark == mark == "quote" or (not mark and _is_wrapped(last, len(match["indent"])))):
            last.text += f" {rest}"
        else:
            found.append(_Line(rest, mark, len(match["heading"] or match["indent"]), follows_a_gap=gap))
            gap = False
    for is_code, run in groupby(found, lambda line: line.mark == "code"):
        if is_code:
            yield _Line(tidy("\n".join(line.text for line in run)), "code")
            continue
        for line in run:
            line.text = _plain(line.text)
            if any(map(str.isalnum, line.text)):
                yield line


def _is_wrapped(line: _Line, next_indent: int) -> bool:
    return line.mark != "heading" and len(line.text) >= _WRAPPED and (not line.mark or next_indent > line.depth)


def _plain(text: str) -> str:
    # The letter in front keeps the parser from taking the line for a block of some other kind.
    source = "a " + _LINK.sub(r"\1 (\2)", text).replace("<", "\\<")
    words = tidy("".join(prose.plain for prose in find_prose(source))[1:]).split(" ")
    return " ".join(_SHORTHAND.get(word, word) for word in words)
