"""Self-contained pages: one article, or a small site with an index."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from urllib.parse import unquote

import jinja2

from writealike.render import Document, groups

INDEX = "index.html"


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
    environment.globals["groups"] = groups
    return environment


def to_page(*articles: Document, index: str | None = None) -> str:
    """One page that holds the articles, and links back to `index` if there is one."""
    return templates().get_template("article.html").render(articles=articles, index=index)


def to_fragment(article: Document) -> str:
    """The <article> element alone."""
    return str(vars(templates().get_template("typeset.html").module)["typeset"](article))


def to_index(pages: Mapping[str, Document], folder: Path) -> str:
    """A site's index: the pages that the one in `folder` lists and that are still there, and then these."""
    name = vars(templates().get_template("typeset.html").module)["name"]
    entries = _entries(folder) | {file: (name(a), a.subtitle, f"{a.words:,} words") for file, a in pages.items()}
    return templates().get_template(INDEX).render(entries=entries)


def _entries(folder: Path) -> dict[str, tuple[str | None, ...]]:
    from selectolax.lexbor import LexborHTMLParser

    entries = {}
    index = (folder / INDEX).read_bytes() if (folder / INDEX).is_file() else b""
    for item in LexborHTMLParser(index).css("ul.contents > li:has(h2 > a[href])"):
        link, *rest = (item.css_first(selector) for selector in ("h2 > a[href]", "p", "small"))
        if link and (folder / (file := unquote(link.attributes["href"] or ""))).is_file():
            entries[file] = tuple(node.text() if node else None for node in (link, *rest))
    return entries
