"""A whole web page to a post: its headline, date and body, without the site around them."""

import re
from collections.abc import Container
from dataclasses import dataclass, replace
from typing import NamedTuple

from writealike.read.dates import date_in_path, date_in_text
from writealike.read.html import clutter
from writealike.read.html.fragment import sort_passages
from writealike.read.html.layout import Layout, Passage, Region, lay_out, parse
from writealike.read.html.main_text import clutter_within, is_marked, main_region, prose_length
from writealike.read.html.metadata import Metadata, read_metadata
from writealike.read.html.trimming import TEMPLATE, trim
from writealike.read.plain import ends_sentence
from writealike.read.post import Post, Status
from writealike.read.spacing import bare_words

_TITLE_SEPARATOR = re.compile(r" (?:[|·•»«—–-]|::) ")
_OUTSIDE = "outside the main text"
_LONGEST_TITLE = 250
_FULL_PARAGRAPH = 80
_LEAD_PASSAGES = 25
_REDIRECT_PASSAGES = 5
# The rank of a heading that agrees with a declared title, and is no link.
_SURE = 5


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


class Template(NamedTuple):
    """The passages, and the pieces of titles, that recur across a site."""

    texts: Container[str] = ()
    names: Container[str] = ()


def page_post(page: Page, template: Template = Template()) -> Post:  # noqa: B008 (it is immutable)
    layout, passages = page.layout, page.layout.passages
    ranks = _headline_ranks(page, template)
    surest = max(ranks, key=lambda index: ranks[index], default=None)
    main = main_region(layout, template.texts, surest if surest is not None and ranks[surest] >= _SURE else None)

    # Whatever the regions around the post are called, they are not clutter.
    reasons = layout.reasons(clutter_within(main, layout) | dict.fromkeys(main.lineage()))
    for index, passage in enumerate(passages):
        if passage.kind != "heading" and passage.text in template.texts:
            reasons[index] = reasons[index] or TEMPLATE
    opening = _opening(passages, reasons, main)
    headline = max((i for i in ranks if i <= opening), key=lambda index: (ranks[index], index), default=None)
    declared = _declared_title(page, template)
    if headline is None and page.metadata.tab and not declared:  # The site gives every page its own name.
        headline = next((i for i in range(main.start, opening + 1) if passages[i].kind == "heading"), None)
    start = main.start if headline is None else headline + 1
    subtitle = _find_subtitle(page, template, reasons, start, main)
    for index, reason in enumerate(reasons):
        if index < start:
            reasons[index] = reason or (clutter.HEADER if main.holds(index) else _OUTSIDE)
        elif main.holds(index) or (index < main.start < start + _LEAD_PASSAGES and _is_lead(passages[index])):
            reasons[index] = None if reason == clutter.SUBTITLE else reason
        else:
            reasons[index] = reason or _OUTSIDE
    if subtitle is not None:
        reasons[subtitle] = clutter.SUBTITLE
    trim(passages, reasons, is_marked(main))

    judged = enumerate(zip(passages, reasons, strict=True))
    near_headline = range(max(start - 4, 0), min(start + 4, len(passages)))
    bylines = (passages[index].text for index in near_headline if reasons[index] and index != headline)
    shown_date = next(filter(None, (date_in_text(text) for text in bylines if len(text) < 150)), None)
    return Post(
        source=page.source,
        title=declared if headline is None else passages[headline].text,
        subtitle=None if subtitle is None else passages[subtitle].text,
        date=page.metadata.date or page.stamp or shown_date or date_in_path(page.source),
        authors=page.metadata.authors,
        status=Status.NOT_A_POST if page.metadata.redirects and len(passages) < _REDIRECT_PASSAGES else page.status,
        body=sort_passages(pair for index, pair in judged if index not in (headline, subtitle)),
    )


def _headline_ranks(page: Page, template: Template) -> dict[int, int]:
    """The passages that may be the headline: an <h1>, or better, one that agrees with a declared title."""
    metadata = page.metadata
    declared = [bare_words(title) for title in (metadata.title, metadata.tab) if title]
    names = {*declared, *map(bare_words, page.names())}
    longest = max(map(len, declared), default=0) * 1.5
    site = bare_words(metadata.site)
    ranks = {}
    for index, passage in enumerate(page.layout.passages):
        is_heading, is_top = passage.kind == "heading", passage.region.tag == "h1"
        if len(passage.text) > (_LONGEST_TITLE if is_heading else longest) or passage.text in template.names:
            continue
        words = bare_words(passage.text)
        is_part = is_heading and any(words in title and len(words) * 2 > len(title) for title in declared)
        agrees = words in names or is_part
        if (agrees or (is_top and passage.text not in template.texts)) and words != site and not passage.clutter:
            # The site's name and a list of recent posts agree with the title too, but they are links.
            ranks[index] = 3 * agrees + 2 * is_heading + is_top - 2 * (agrees and passage.linked > 0.5)
    return ranks


def _opening(passages: list[Passage], reasons: list[str | None], main: Region) -> int:
    """Where the first real paragraph of the body stands."""
    prose = [index for index in range(main.start, main.end) if not reasons[index] and prose_length(passages[index])]
    full = (index for index in prose if len(passages[index].text) > _FULL_PARAGRAPH)
    return next(full, prose[-1] if prose else main.end) - 1


def _is_lead(passage: Passage) -> bool:
    """An opening paragraph often has a container of its own, between the headline and the rest."""
    return prose_length(passage) > _FULL_PARAGRAPH and ends_sentence(passage.text)


def _find_subtitle(page: Page, template: Template, reasons: list[str | None], start: int, main: Region) -> int | None:
    """What the page calls a subtitle, or its own description where that is shown apart from the body."""
    for index, passage in enumerate(page.layout.passages[start : start + 4], start):
        in_group = passage.region.parent is not None and passage.region.parent.tag == "hgroup"
        is_named = in_group or clutter.SUBTITLE in (passage.region.clutter, passage.clutter, reasons[index])
        is_apart = reasons[index] == clutter.HEADER or not main.holds(index)
        if passage.text not in template.texts and (
            is_named or (is_apart and passage.text == page.metadata.description)
        ):
            return index
        if not is_apart and not reasons[index] and prose_length(passage):
            break
    return None


def _declared_title(page: Page, template: Template) -> str | None:
    """The title without the site's name, which is known by name, by recurring, or by following a bar."""
    title = page.metadata.title or page.metadata.tab or ""
    pieces = _TITLE_SEPARATOR.split(title)
    own = [piece for piece in pieces if piece not in template.names and piece != page.metadata.site]
    if len(own) == len(pieces):
        return title.partition(" | ")[0] or None
    return max(own, key=len, default=None)
