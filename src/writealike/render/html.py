"""Self-contained pages: one article, or a small site with an index."""

from collections.abc import Iterable, Mapping
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import jinja2

from writealike.language_guess import language_tag
from writealike.render import Document, groups

INDEX = "index.html"
_PARTS_TO_TELL_A_LANGUAGE = 50


@cache
def templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("writealike.render"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals |= {"groups": groups, "language_of": _language_of}
    return environment


def _language_of(articles: Iterable[Document]) -> str:
    texts = (text for article in articles for _, text in article.parts())
    return language_tag(" ".join(islice(texts, _PARTS_TO_TELL_A_LANGUAGE)))


def _macro(file: str, name: str) -> Any:
    return getattr(templates().get_template(file).module, name)


def to_page(*articles: Document, index: str | None = None) -> str:
    """One page that holds the articles, and links back to `index` if there is one."""
    return templates().get_template("article.html").render(articles=articles, index=index)


def to_fragment(article: Document) -> str:
    """The <article> element alone."""
    return str(_macro("typeset.html", "typeset")(article))


def for_notebook(kind: str, shown: object) -> str:
    """The classes keep MathJax from taking what lies between two prices for a formula."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{_macro("notebook.html", kind)(shown)}</div>'


def to_index(pages: Mapping[str, Document], folder: Path) -> str:
    """A site's index: the pages that the one in `folder` lists and that are still there, and then these."""
    name = _macro("typeset.html", "name")
    entries = _entries(folder) | {file: (name(a), a.subtitle, f"{a.words:,} words") for file, a in pages.items()}
    return templates().get_template(INDEX).render(entries=entries, articles=pages.values())


def _entries(folder: Path) -> dict[str, tuple[str | None, ...]]:
    from selectolax.lexbor import LexborHTMLParser

    entries = {}
    index = (folder / INDEX).read_bytes() if (folder / INDEX).is_file() else b""
    for item in LexborHTMLParser(index).css("ul.contents > li:has(h2 > a[href])"):
        link, *rest = (item.css_first(selector) for selector in ("h2 > a[href]", "p", "small"))
        if link and (folder / (file := unquote(link.attributes["href"] or ""))).is_file():
            entries[file] = tuple(node.text() if node else None for node in (link, *rest))
    return entries
