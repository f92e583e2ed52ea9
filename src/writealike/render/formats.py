"""Every output format, and names for their files. Markdown has no more backslashes than it takes to keep text text."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby

from writealike.article import Article, Kind


def groups(article: Article) -> Iterator[tuple[Kind, list[str]]]:
    """Each run of blocks of one kind: neighbouring items are one list, and neighbouring quotes one quotation."""
    for kind, blocks in groupby(article.blocks, key=lambda block: block.kind):
        yield kind, [block.text for block in blocks]


_MARKUP = re.compile(
    r"""
      [\\*`<>~|]
    | (?<![^\W_])_ | _(?![^\W_])    # an underscore inside a word is already literal
    | \](?=[(\[:]) | \[(?=[\^\[])   # links, definitions and footnotes, but not [sic]
    | &(?=\#?\w+;)                  # entities
    | \{(?=[{%:<\#/]) | (?<=\{)[{%] # template tags, which site generators would run
    | ^[#+=:-] | ^\[(?=.\])         # headings, rules, bullets and check boxes
    | \#$                           # a heading's closing marks
    # What Pandoc and Obsidian take for mathematics, comments, highlights, fields, block ids, citations and attributes.
    | (?<=\S)\$(?!\w) | (?<=%)% | (?<==)=(?=\S) | (?<=:):(?=\ ) | (?<!\S)\^(?=\w)
    | @(?=[^\[\]\n]{0,300}\]|[a-z]{2,3}-) | \{(?=\ ?[.=+>-]|\ ?[\w-]+=)
    """,
    re.VERBOSE | re.MULTILINE,
)
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)", re.MULTILINE)

# For each kind: what opens a block, what opens its later lines, and what parts it from the next of its kind.
_SPELLING: dict[Kind, tuple[str, str, str]] = {
    "heading": ("## ", "", "\n\n"),
    "paragraph": ("", "", "\n\n"),
    "quote": ("> ", "> ", "\n>\n"),
    "item": ("- ", "  ", "\n"),
}


def to_markdown(article: Article, front_matter: bool = False) -> str:
    pieces = _front_matter(article) if front_matter else _headline(article)
    for kind, texts in groups(article):
        opening, indent, gap = _SPELLING[kind]
        line_break = " " if kind == "heading" else "  \n" + indent
        pieces.append(gap.join(opening + _escape(text).replace("\n", line_break) for text in texts))
    return "\n\n".join(pieces) + "\n"


def _escape(text: str) -> str:
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", text))


def _headline(article: Article) -> list[str]:
    lines = (("# {}", article.title), ("*{}*", article.subtitle))
    return [form.format(_escape(text).replace("\n", " ")) for form, text in lines if text]


def _front_matter(article: Article) -> list[str]:
    fields = {"title": article.title, "subtitle": article.subtitle, "date": article.date}
    # A JSON string is also a YAML string.
    lines = [f"{name}: {json.dumps(value, ensure_ascii=False)}" for name, value in fields.items() if value]
    if any(value != _escape(value) for value in (article.title, article.subtitle) if value):
        lines.append("plain_title: true")  # Otherwise what looks like markup in it would be taken off when it is read.
    return ["\n".join(["---", *lines, "---"])] if lines else []


# For each kind: what opens a block, what opens its later lines, and what parts it from the next of its kind.
_PLAIN_SPELLING: dict[Kind, tuple[str, str, str]] = {
    "heading": ("", "", "\n\n"),
    "paragraph": ("", "", "\n\n"),
    "quote": ("    ", "    ", "\n\n"),
    "item": ("• ", "  ", "\n"),
}


def to_text(article: Article) -> str:
    headline = "\n".join(filter(None, (article.title, article.subtitle)))
    pieces = [headline] if headline else []
    for kind, texts in groups(article):
        opening, indent, gap = _PLAIN_SPELLING[kind]
        pieces.append(gap.join(opening + text.replace("\n", "\n" + indent) for text in texts))
    return "\n\n".join(pieces) + "\n"


_LONGEST_STEM = 60
# A site keeps "index" for itself, and Windows keeps the rest.
_RESERVED = {"index", "con", "prn", "aux", "nul"} | {f"{port}{n}" for port in ("com", "lpt") for n in range(10)}


def file_names(
    articles: Iterable[Article], suffix: str, is_free: Callable[[str, int], bool] = lambda name, number: True
) -> list[str]:
    """A different name for each article, made of the words of its title. `suffix` includes its dot.

    `is_free` says whether the article of some number may have a name.
    """
    taken = set(_RESERVED)
    copies: dict[str, int] = {}
    names = []
    for number, article in enumerate(articles):
        words = re.findall(r"[^\W_]+", re.sub("['’]", "", article.title or "").casefold())
        stem = name = "-".join(words)[:_LONGEST_STEM].rstrip("-") or "article"
        while name in taken or not is_free(name + suffix, number):
            copies[stem] = copies.get(stem, 1) + 1
            name = f"{stem}-{copies[stem]}"
        taken.add(name)
        names.append(name + suffix)
    return names
