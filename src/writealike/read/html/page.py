"""A whole web page to a post: its headline, date and body, without the site around them."""

import re
from collections.abc import Container
from dataclasses import dataclass, replace

from writealike.read.dates import date_in_path, date_in_text
from writealike.read.html import clutter
from writealike.read.html.fragment import sort_passages
from writealike.read.html.layout import Layout, Passage, lay_out, parse
from writealike.read.html.main_text import main_region, prose_length
from writealike.read.html.metadata import Metadata, read_metadata
from writealike.read.html.trimming import TEMPLATE, trim
from writealike.read.post import Post, Status
from writealike.read.spacing import bare_words

_TITLE_SEPARATOR = re.compile(r" (?:[|·•»«—–-]|::) ")
_OUTSIDE = "outside the main text"
_LONGEST_TITLE = 250
_FIRST_PARAGRAPH = 80


@dataclass(slots=True)
class Page:
    """A page that is parsed, but waits for the rest of its site, which shows what is template."""

    source: str
    layout: Layout
    metadata: Metadata
    stamp: str | None
    status: Status = Status.PUBLISHED

    def titled(self, title: str) -> "Page":
        """The same page under a title that is known from elsewhere, as a message's is from its subject."""
        return replace(self, metadata=replace(self.metadata, title=title or self.metadata.title))

    def names(self) -> list[str]:
        """The pieces of the page's titles, among which are the post's name and the site's."""
        titles = filter(None, (self.metadata.title, self.metadata.tab))
        return [piece for title in titles for piece in _TITLE_SEPARATOR.split(title)]


def read_page(markup: str, source: str) -> Page:
    tree = parse(markup)
    stamp = tree.css_first("time[datetime]:is([class*=publish], [itemprop=datePublished], [pubdate])")
    stamp = stamp or tree.css_first(":is(article, main, header) time[datetime]:not([class*=comment] *, aside *)")
    return Page(source, lay_out(tree.body), read_metadata(tree), stamp.attributes["datetime"] if stamp else None)


def page_post(page: Page, template: Container[str] = ()) -> Post:
    """`template` holds the texts that recur across the site."""
    passages = page.layout.passages
    main = main_region(page.layout, template)
    reasons = page.layout.reasons(main)
    for index, passage in enumerate(passages):
        if not main.start <= index < main.end:
            reasons[index] = passage.clutter or _nearest_clutter(passage) or _OUTSIDE
        elif passage.kind != "heading" and passage.text in template:
            reasons[index] = reasons[index] or TEMPLATE

    opening = _opening(passages, reasons)
    headline = _find_headline(page, template, opening, main.end)
    start = main.start if headline is None else headline + 1
    subtitle = _find_subtitle(page, template, reasons, range(start, min(start + 4, len(passages))))
    for index, reason in enumerate(reasons):
        if index < start:
            reasons[index] = reason or clutter.HEADER
        elif reason == clutter.SUBTITLE and main.start <= index < main.end:
            reasons[index] = None
    trim(passages, reasons, is_marked=main.tag == "article" or clutter.is_marked_body(main.attributes))

    judged = enumerate(zip(passages, reasons, strict=True))
    near_headline = range(max(start - 4, 0), min(start + 4, len(passages)))
    bylines = (passages[index].text for index in near_headline if reasons[index] and index != headline)
    shown_date = next(filter(None, (date_in_text(text) for text in bylines if len(text) < 150)), None)
    return Post(
        source=page.source,
        title=_declared_title(page, template) if headline is None else passages[headline].text,
        subtitle=None if subtitle is None else passages[subtitle].text,
        date=page.metadata.date or page.stamp or shown_date or date_in_path(page.source),
        authors=page.metadata.authors,
        status=page.status,
        body=sort_passages(pair for index, pair in judged if index not in (headline, subtitle)),
    )


def _nearest_clutter(passage: Passage) -> str | None:
    region = passage.region
    while region.parent and not region.clutter:
        region = region.parent
    return region.clutter


def _opening(passages: list[Passage], reasons: list[str | None]) -> int:
    """Where the first real paragraph of the body stands."""
    prose = [index for index, reason in enumerate(reasons) if not reason and prose_length(passages[index])]
    full = (index for index in prose if len(passages[index].text) > _FIRST_PARAGRAPH)
    return next(full, prose[0] if prose else len(passages))


def _find_headline(page: Page, template: Container[str], opening: int, end: int) -> int | None:
    """The passage above the body that agrees best with the page's declared titles, or else an <h1> there."""
    metadata = page.metadata
    declared = [bare_words(title) for title in (metadata.title, metadata.tab) if title]
    names = {bare_words(name) for name in page.names()}
    site = bare_words(metadata.site)

    def rank(index: int) -> tuple[int, bool, int]:
        passage = page.layout.passages[index]
        is_heading, is_top = passage.kind == "heading", passage.region.tag == "h1"
        if len(passage.text) > _LONGEST_TITLE or passage.text in template or passage.clutter:
            return 0, False, index
        if (words := bare_words(passage.text)) == site:
            return 0, False, index
        is_part = is_heading and any(words in title and len(words) * 2 > len(title) for title in declared)
        agrees = words in declared or words in names or is_part
        return 2 * (agrees and is_heading) + (agrees or is_top), passage.linked < 0.5 and is_top, index

    score, _, index = max(map(rank, range(min(opening, end))), default=(0, False, 0))
    return index if score else None


def _find_subtitle(page: Page, template: Container[str], reasons: list[str | None], near: range) -> int | None:
    """What the page calls a subtitle, or its own description where that is shown apart from the body."""
    for index in near:
        passage = page.layout.passages[index]
        in_group = passage.region.parent is not None and passage.region.parent.tag == "hgroup"
        is_description = reasons[index] in (clutter.HEADER, _OUTSIDE) and passage.text == page.metadata.description
        if (reasons[index] == clutter.SUBTITLE or in_group or is_description) and passage.text not in template:
            return index
        if not reasons[index] and prose_length(passage) > _FIRST_PARAGRAPH:
            break
    return None


def _declared_title(page: Page, template: Container[str]) -> str | None:
    """The title without the site's name, which is known by name, by recurring, or by following a bar."""
    title = page.metadata.title or page.metadata.tab or ""
    pieces = _TITLE_SEPARATOR.split(title)
    own = [piece for piece in pieces if piece not in template and piece != page.metadata.site]
    if len(own) == len(pieces):
        return title.partition(" | ")[0] or None
    return max(own, key=len, default=None)
