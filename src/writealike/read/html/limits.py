"""Keeps the parser's time and memory in proportion to its input. It cannot be stopped, so markup is judged first."""

import re
from collections import Counter
from itertools import accumulate

from writealike.read.post import UnreadableError

MAX_OPEN_ELEMENTS = 5_000

_NESTING_TAG = re.compile("<(/?)(?:div|blockquote|section|article|ul|ol|table|DIV)")
# One of the HTML standard's formatting elements, with its text and end tag if no other tag comes between.
_FORMATTING = re.compile(
    r"""(< (?=[abcefinstu]) (a|b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u) (?=[\s/>])
        (?: [^>=]++ | =\s*+ (?:"[^"]*+"?|'[^']*+'?)? )*+ >? )  ( [^<]*+ </\2> )?""",
    re.VERBOSE | re.IGNORECASE,
)
_VALUE = re.compile("\"[^\"]*\"|'[^']*'")
_HIDING = re.compile(r"hidden|display\s*:\s*none|-only", re.IGNORECASE)
# What the parser spends on an element or an attribute.
_NODE_BYTES = 200
_LARGEST_LINK = 2_000
# What the rebuilt elements may take.
_SPARE_BYTES, _BYTES_A_CHARACTER = 64_000_000, 100


def within_limits(markup: str) -> str:
    """The markup, if need be without the styling that it never closes."""
    tags = markup.count("<")
    if tags > MAX_OPEN_ELEMENTS:  # The parser's time grows with the square of the depth.
        depths = accumulate(-1 if slash else 1 for slash in _NESTING_TAG.findall(markup))
        if max(depths, default=0) > MAX_OPEN_ELEMENTS:
            raise UnreadableError(f"its elements nest more than {MAX_OPEN_ELEMENTS:,} deep; save it as text")
    # Each new paragraph gets a copy of every formatting element that is still open, and any tag may start one.
    allowance = (_SPARE_BYTES + _BYTES_A_CHARACTER * len(markup)) / (tags + 1)
    is_small = tags * _NODE_BYTES + len(markup) * 10 < allowance
    if not is_small and _open_bytes(markup) > allowance:
        markup = _FORMATTING.sub(_unless_open_styling, markup)
        if _open_bytes(markup) > allowance:
            raise UnreadableError("it leaves too many hidden elements open; close them, or save it as text")
    return markup


def _open_bytes(markup: str) -> int:
    """The most that one paragraph can inherit: the parser keeps a single link open, and three of each other tag."""
    unclosed = [(tag, name) for tag, name, end in _FORMATTING.findall(markup) if not end]
    link = max((tag for tag, name in unclosed if name in "aA"), key=len, default="")
    others = Counter(tag for tag, name in unclosed if name not in "aA")
    return _bytes(link) + sum(min(count, 3) * _bytes(tag) for tag, count in others.items())


def _bytes(tag: str) -> int:
    return len(tag) + _NODE_BYTES * len(_VALUE.sub("", tag).split())


def _unless_open_styling(found: re.Match[str]) -> str:
    tag, name, end = found.groups()
    is_link = name in "aA" and _bytes(tag) < _LARGEST_LINK
    return found[0] if end or is_link or _HIDING.search(tag) else ""
