"""Pages read together: what recurs across them is the site's template, and some only list the others."""

from collections import Counter
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from writealike.read.html.headline import SiteTemplate
from writealike.read.html.page import Page, page_post
from writealike.read.html.shelves import Shelves
from writealike.read.post import Post, Status, WebPage, strictest

_TEMPLATE_SHARE = 0.3
_FEW_PAGES = 10
# A list of posts opens with no more prose of its own than a tagline.
_LONGEST_TAGLINE = 250


class Site:
    def __init__(self, expected_bytes: int) -> None:
        self._shelves = Shelves(expected_bytes)
        self._stand_ins: dict[int, Post] = {}

    def add(self, page: WebPage) -> Post:
        """Returns a post without text, which keeps the page's place until `settle`."""
        self._stand_ins[self._shelves.add(page)] = post = Post(source=page.source, status=page.status, is_page=True)
        return post

    def settle(self, posts: list[Post]) -> tuple[list[Post], list[tuple[str, str]]]:
        """The posts with the pages' own in their places, and the source and fault of each page that has none."""
        failures = [(self._stand_ins[number].source, fault) for number, fault in self._shelves.finish().items()]
        made = {
            id(self._stand_ins[number]): replace(
                post, status=strictest([post.status, self._stand_ins[number].status]), is_page=True
            )
            for number, post in _posts(self._shelves).items()
        }
        return [made.get(id(post), post) for post in posts if id(post) in made or not post.is_page], failures

    def close(self) -> None:
        self._shelves.close()


def _posts(pages: Shelves) -> dict[int, Post]:
    titles = pages.map(_titles).values()
    uses = Counter(title for own in titles for title in own)
    post_titles = {title for title, count in uses.items() if count <= max(2, len(titles) * _TEMPLATE_SHARE)}
    template = _template([texts for texts in pages.map(_texts_of_post, post_titles).values() if texts])
    return pages.map(_post, post_titles, template)


class _Texts(NamedTuple):
    passages: tuple[str, ...]
    names: set[str]


def _texts_of_post(page: Page, post_titles: set[str]) -> _Texts | None:
    if _lists_others(page, post_titles):
        return None
    return _Texts(tuple([each.text for each in page.layout.passages]), set(page.metadata.names()))


def _post(page: Page, post_titles: set[str], template: SiteTemplate) -> Post:
    is_listing = _lists_others(page, post_titles)
    return Post(source=page.source, status=Status.LISTING) if is_listing else page_post(page, template)


def _titles(page: Page) -> set[str]:
    """What a page may be called where another links to it."""
    headlines = (each.text for each in page.layout.passages if each.region.tag == "h1" and each.linked < 0.5)
    return {*page.metadata.names(), *filter(None, (page.metadata.tab, next(headlines, None)))}


def _lists_others(page: Page, post_titles: set[str]) -> bool:
    """Whether a page's prose stands under links to other pages, as on a home page or a tag's."""
    passages = page.layout.passages
    entries = {
        index
        for index, each in enumerate(passages)
        if each.kind == "heading" and each.linked > 0.5 and each.text in post_titles
    }
    if own_titles := entries and _titles(page):
        entries = {index for index in entries if passages[index].text not in own_titles}
    if not entries:
        return False
    reasons = page.layout.reasons()
    lengths = [0 if reason else each.prose for each, reason in zip(passages, reasons, strict=True)]
    own = sum(lengths[: min(entries)])
    return own < _LONGEST_TAGLINE and (own < 60 or len(entries) > 1) and _is_main(page, entries)


def _is_main(page: Page, entries: set[int]) -> bool:
    """Links to other posts may also follow a very short post, which the page then marks as its own."""
    marked = (region for region in page.layout.regions if region.tag in ("article", "main"))
    return not any(region.start < region.end <= min(entries) for region in marked)


def _template(pages: list[_Texts]) -> SiteTemplate:
    """What many posts share. Copies of one post count once."""
    posts = list({page.passages: page for page in pages}.values())
    texts = [set(page.passages) for page in posts]
    fewest = max(min(len(posts), 3), len(posts) * _TEMPLATE_SHARE, 2)
    shared = _recurring(texts, fewest)
    # Among so few, pages that share nearly everything are more likely a post and its printer copy.
    if len(posts) <= _FEW_PAGES and any(_length(shared) > 0.85 * _length(own) for own in texts):
        return SiteTemplate()
    return SiteTemplate(shared, _recurring([page.names for page in posts], fewest))


def _length(texts: set[str]) -> int:
    return sum(map(len, texts))


def _recurring(groups: list[set[str]], fewest: float) -> set[str]:
    counts = Counter(chain.from_iterable(groups))
    return {text for text, count in counts.items() if count >= fewest}
