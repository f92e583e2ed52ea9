"""Every output format. Markdown has no more backslashes than it takes to keep text text."""

import json
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from writealike.render import Document, groups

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
_SPELLING: dict[str, tuple[str, str, str]] = {
    "heading": ("## ", "", "\n\n"),
    "paragraph": ("", "", "\n\n"),
    "quote": ("> ", "> ", "\n>\n"),
    "item": ("- ", "  ", "\n"),
}


def to_markdown(article: Document, front_matter: bool = False) -> str:
    pieces = _front_matter(article) if front_matter else _headline(article)
    for kind, texts in groups(article):
        opening, indent, gap = _SPELLING[kind]
        line_break = " " if kind == "heading" else "  \n" + indent
        pieces.append(gap.join(opening + escape(text).replace("\n", line_break) for text in texts))
    return "\n\n".join(pieces) + "\n"


def escape(text: str) -> str:
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", text))


def _headline(article: Document) -> list[str]:
    lines = (("# {}", article.title), ("*{}*", article.subtitle))
    return [form.format(escape(text).replace("\n", " ")) for form, text in lines if text]


def _front_matter(article: Document) -> list[str]:
    fields = {"title": article.title, "subtitle": article.subtitle, "date": article.to_dict()["date"]}
    # A JSON string is also a YAML string.
    lines = [f"{name}: {json.dumps(value, ensure_ascii=False)}" for name, value in fields.items() if value]
    if any(value != escape(value) for value in (article.title, article.subtitle) if value):
        lines.append("plain_title: true")  # Otherwise what looks like markup in it would be taken off when it is read.
    return ["\n".join(["---", *lines, "---"])] if lines else []


# For each kind: what opens a block, what opens its later lines, and what parts it from the next of its kind.
_PLAIN_SPELLING: dict[str, tuple[str, str, str]] = {
    "heading": ("", "", "\n\n"),
    "paragraph": ("", "", "\n\n"),
    "quote": ("    ", "    ", "\n\n"),
    "item": ("• ", "  ", "\n"),
}


def to_text(article: Document) -> str:
    headline = "\n".join(filter(None, (article.title, article.subtitle)))
    pieces = [headline] if headline else []
    for kind, texts in groups(article):
        opening, indent, gap = _PLAIN_SPELLING[kind]
        pieces.append(gap.join(opening + text.replace("\n", "\n" + indent) for text in texts))
    return "\n\n".join(pieces) + "\n"


def _to_html(articles: Sequence[Document]) -> str:
    from writealike.render.html import to_page

    return to_page(*articles)


class Format(NamedTuple):
    suffixes: tuple[str, ...]
    """The usual one first."""
    render: Callable[[Sequence[Document]], str]


FORMATS = {
    "markdown": Format((".md",), lambda articles: MARKDOWN_BREAK.join(map(to_markdown, articles))),
    "html": Format((".html", ".htm"), _to_html),
    "text": Format((".txt",), lambda articles: "\n\n\n".join(map(to_text, articles))),
    "json": Format(
        (".json", ".jsonl"),
        lambda articles: "".join(json.dumps(a.to_dict(), ensure_ascii=False) + "\n" for a in articles),
    ),
}
MARKDOWN_BREAK = "\n---\n\n"
