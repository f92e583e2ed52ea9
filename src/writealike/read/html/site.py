"""Pages read together: what recurs across them is the site's template, and some only list the others."""

from collections import Counter

from writealike.read.html.headline import SiteTemplate
from writealike.read.html.page import Page, page_post
from writealike.read.post import Post, Status

_TEMPLATE_SHARE = 0.3
_FEW_PAGES = 10
# A list of posts opens with no more prose of its own than a tagline.
_LONGEST_TAGLINE = 250


def site_posts(pages: list[Page]) -> list[Post]:
    """A post for each page, in the same order."""
    titles = [_titles(page) for page in pages]
    uses = Counter(title for own in titles for title in own)
    post_titles = {title for title, count in uses.items() if count <= max(2, len(pages) * _TEMPLATE_SHARE)}
    is_listing = [_lists_others(page, post_titles, own) for page, own in zip(pages, titles, strict=True)]
    template = _template([page for page, listing in zip(pages, is_listing, strict=True) if not listing])
    return [
        Post(source=page.source, status=Status.LISTING) if listing else page_post(page, template)
        for page, listing in zip(pages, is_listing, strict=True)
    ]


def _titles(page: Page) -> set[str]:
    """What a page may be called where another links to it."""
    headlines = (each.text for each in page.layout.passages if each.region.tag == "h1" and each.linked < 0.5)
    return {*page.metadata.names(), *filter(None, (page.metadata.tab, next(headlines, None)))}


def _lists_others(page: Page, post_titles: set[str], own_titles: set[str]) -> bool:
    """Whether a page's prose stands under links to other pages, as on a home page or a tag's."""
    passages = page.layout.passages
    entries = {
        index
        for index, each in enumerate(passages)
        if each.kind == "heading" and each.linked > 0.5 and each.text in post_titles and each.text not in own_titles
    }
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


def _template(pages: list[Page]) -> SiteTemplate:
    """What many posts share. Copies of one post count once."""
    posts = list({tuple(each.text for each in page.layout.passages): page for page in pages}.values())
    texts = [{each.text for each in page.layout.passages} for page in posts]
    fewest = max(min(len(posts), 3), len(posts) * _TEMPLATE_SHARE, 2)
    shared = _recurring(texts, fewest)
    # Among so few, pages that share nearly everything are more likely a post and its printer copy.
    if len(posts) <= _FEW_PAGES and any(_length(shared) > 0.85 * _length(own) for own in texts):
        return SiteTemplate()
    return SiteTemplate(shared, _recurring([set(page.metadata.names()) for page in posts], fewest))


def _length(texts: set[str]) -> int:
    return sum(map(len, texts))


def _recurring(groups: list[set[str]], fewest: float) -> set[str]:
    counts = Counter(text for group in groups for text in group)
    return {text for text, count in counts.items() if count >= fewest}
