"""What a page says about itself for machines: <title>, <meta>, <time> and JSON-LD."""

import html
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from selectolax.lexbor import LexborHTMLParser

from writealike.text.spacing import one_line

TITLE_SEPARATOR = re.compile(r" (?:[|·•»«—–-]|::) ")

_STAMPS = (
    "time[datetime]:is([class*=publish], [itemprop=datePublished], [pubdate])",
    ":is(article, main, header) time[datetime]:not([class*=comment] *, aside *)",
)
_DATE_NAMES = (
    *("article:published_time", "datepublished", "date", "dc.date", "dcterms.date", "dc.date.issued"),
    *("pubdate", "publish-date", "citation_publication_date"),
)


@dataclass(slots=True)
class Metadata:
    """`tab` is the text of <title>, which often has the site's name in it, and `title` a shared link's."""

    tab: str | None
    title: str | None
    site: str | None
    description: str | None
    date: str | None
    authors: tuple[str, ...]
    redirects: bool

    def names(self) -> list[str]:
        """The pieces of the page's titles, among which are the post's name and the site's."""
        return [piece for title in (self.title, self.tab) if title for piece in TITLE_SEPARATOR.split(title)]


def read_metadata(tree: LexborHTMLParser) -> Metadata:
    meta: dict[str, str | None] = {}
    linked_data: dict[str, Any] = {}
    for node in tree.css("meta[content], head > title, script[type='application/ld+json']"):
        if node.tag == "meta":
            attributes = node.attributes
            name = attributes.get("property") or attributes.get("name") or attributes.get("itemprop")
            name = name or attributes.get("http-equiv") or ""
            meta.setdefault(name.lower(), attributes["content"])
        elif node.tag == "title":
            meta["<title>"] = node.text()
        elif not linked_data:
            linked_data = next(_articles(node.text()), {})

    declared = next(filter(None, [_text(linked_data.get("datePublished")), *map(meta.get, _DATE_NAMES)]), None)
    stamps = (node.attributes["datetime"] for node in map(tree.css_first, _STAMPS) if node)
    authors = linked_data.get("author") or meta.get("author")
    names = (_text(each.get("name") if isinstance(each, dict) else each) for each in _listed(authors))
    return Metadata(
        tab=one_line(meta.get("<title>")),
        title=_text(linked_data.get("headline")) or one_line(meta.get("og:title")),
        site=one_line(meta.get("og:site_name")),
        description=one_line(meta.get("og:description") or meta.get("description")),
        date=declared or next(stamps, None),
        authors=tuple(filter(None, names)),
        redirects=bool(re.match(r"(?i)\s*0\s*;\s*url", meta.get("refresh") or "")),
    )


def _articles(script: str) -> Iterator[dict[str, Any]]:
    try:
        items = _listed(json.loads(script, strict=False))
    except ValueError, RecursionError:  # Browsers never parse it, so sites ship it broken.
        return
    for item in items:
        for entry in _listed(item.get("@graph", item)) if isinstance(item, dict) else ():
            if isinstance(entry, dict) and "headline" in entry:
                yield entry


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _text(value: object) -> str | None:
    return one_line(html.unescape(value)) if isinstance(value, str) else None
