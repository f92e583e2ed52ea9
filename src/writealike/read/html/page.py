"""A whole web page to a post: its headline, date and body, without the site around them."""

from dataclasses import dataclass

from writealike.read.dates import date_in_path, date_in_text
from writealike.read.html import clutter
from writealike.read.html.fragment import sort_passages
from writealike.read.html.headline import Headlines, SiteTemplate
from writealike.read.html.layout import FULL_PARAGRAPH, Layout, Region, TextBlock
from writealike.read.html.main_text import is_marked, main_region
from writealike.read.html.metadata import Metadata, read_metadata
from writealike.read.html.trimming import clutter_within, trim
from writealike.read.html.walk import lay_out, parse
from writealike.read.post import Post, Status
from writealike.text.sentences import ends_sentence

_TEMPLATE = "site template"
_OUTSIDE = "outside the main text"
_LONGEST_BYLINE = 150
# How many passages from the headline a byline may stand, and how many may part it from the body.
_BYLINE_REACH, _LEAD_REACH = 4, 25
_REDIRECT_PASSAGES = 5


@dataclass(slots=True)
class Page:
    """A page that is parsed, but waits for the rest of its site, which shows what is template."""

    source: str
    layout: Layout
    metadata: Metadata
    status: Status


def read_page(markup: str, source: str) -> Page:
    tree = parse(markup)
    layout, metadata = lay_out(tree.body), read_metadata(tree)
    is_redirect = metadata.redirects and len(layout.passages) < _REDIRECT_PASSAGES
    return Page(source, layout, metadata, Status.NOT_A_POST if is_redirect else Status.PUBLISHED)


def page_post(page: Page, template: SiteTemplate) -> Post:
    layout, passages = page.layout, page.layout.passages
    headlines = Headlines(passages, page.metadata, template)
    sure = headlines.sure()
    main = main_region(layout, template.texts, sure)

    # Whatever the regions around the post are called, they are not clutter.
    wrappers = (each for each in main.lineage() if each.clutter not in clutter.CERTAIN or each.holds(sure))
    reasons = layout.reasons(clutter_within(main, layout) | dict.fromkeys(wrappers))
    for index, passage in enumerate(passages):
        if passage.kind != "heading" and passage.text in template.texts:
            reasons[index] = reasons[index] or _TEMPLATE

    headline = headlines.above(_opening(passages, reasons, main), main)
    start = main.start if headline is None else headline + 1
    subtitle = headlines.subtitle(start, main, reasons)
    _cut_outside(passages, reasons, start, main)
    if subtitle is not None:
        reasons[subtitle] = clutter.SUBTITLE
    trim(passages, reasons, is_marked(main))

    judged = {
        index: pair
        for index, pair in enumerate(zip(passages, reasons, strict=True))
        if index not in (headline, subtitle)
    }
    near = filter(None, map(judged.get, range(start - _BYLINE_REACH, start + _BYLINE_REACH)))
    bylines = " | ".join(passage.text for passage, reason in near if reason and len(passage.text) < _LONGEST_BYLINE)
    return Post(
        source=page.source,
        title=headlines.declared() if headline is None else passages[headline].text,
        subtitle=None if subtitle is None else passages[subtitle].text,
        date=page.metadata.date or date_in_text(bylines) or date_in_path(page.source),
        authors=page.metadata.authors,
        status=page.status,
        body=sort_passages(judged.values()),
    )


def _opening(passages: list[TextBlock], reasons: list[str | None], main: Region) -> int:
    """Where the first real paragraph of the body stands."""
    prose = [index for index in range(main.start, main.end) if not reasons[index] and passages[index].prose]
    full = (index for index in prose if len(passages[index].text) > FULL_PARAGRAPH)
    return next(full, prose[-1] if prose else main.end)


def _cut_outside(passages: list[TextBlock], reasons: list[str | None], start: int, main: Region) -> None:
    """The body runs from `start` to the end of the main region."""
    for index, reason in enumerate(reasons):
        if index < start:
            reasons[index] = reason or (clutter.HEADER if main.holds(index) else _OUTSIDE)
        elif main.holds(index) or (index < main.start < start + _LEAD_REACH and _is_lead(passages[index])):
            reasons[index] = None if reason == clutter.SUBTITLE else reason
        else:
            reasons[index] = reason or _OUTSIDE


def _is_lead(passage: TextBlock) -> bool:
    """An opening paragraph often has a container of its own, between the headline and the rest."""
    return passage.prose > FULL_PARAGRAPH and ends_sentence(passage.text)
