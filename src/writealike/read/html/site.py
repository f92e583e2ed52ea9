"""Pages read together: what recurs across them is the site's template, and some only list the others."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from writealike.read.html.main_text import prose_length
from writealike.read.html.page import Page, page_post
from writealike.read.post import Post, Status

_TEMPLATE_SHARE = 0.3
# A list of posts opens with no more prose of its own than a tagline.
_LONGEST_TAGLINE = 250


def site_posts(pages: list[Page]) -> list[Post]:
    """A post for each page, in the same order."""
    titles = [_titles(page) for page in pages]
    uses = Counter(title for own in titles for title in own)
    post_titles = {title for title, count in uses.items() if count <= max(2, len(pages) * _TEMPLATE_SHARE)}
    is_listing = [_lists_others(page, post_titles, own) for page, own in zip(pages, titles, strict=True)]
    template = _template(page for page, listing in zip(pages, is_listing, strict=True) if not listing)
    return [
        Post(source=page.source, status=Status.LISTING) if listing else _post(page, template)
        for page, listing in zip(pages, is_listing, strict=True)
    ]


def _post(page: Page, template: set[str]) -> Post:
    post = page_post(page, template)
    # Nothing is left if the pages that seemed to share a template are copies of one post.
    return post if post.body.blocks or not template else page_post(page)


def _titles(page: Page) -> set[str]:
    """What a page may be called where another links to it."""
    headlines = (each.text for each in page.layout.passages if each.region.tag == "h1" and each.linked < 0.5)
    return {*page.names(), *filter(None, (page.metadata.tab, next(headlines, None)))}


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
    lengths = [0 if reason else prose_length(each) for each, reason in zip(passages, reasons, strict=True)]
    own = sum(lengths[: min(entries)])
    return own < _LONGEST_TAGLINE and (own < 60 or len(entries) > 1) and _is_main(page, entries)


def _is_main(page: Page, entries: set[int]) -> bool:
    """Links to other posts may also follow a very short post, which the page then marks as its own."""
    marked = (region for region in page.layout.regions if region.tag in ("article", "main"))
    return not any(region.start < region.end <= min(entries) for region in marked)


def _template(pages: Iterable[Page]) -> set[str]:
    """The texts that many posts share. Copies of one post count once."""
    texts_by_post: defaultdict[object, set[str]] = defaultdict(set)
    for page in pages:
        passages = page.layout.passages
        headings = tuple(each.text for each in passages if each.kind == "heading")
        texts = (
            texts_by_post[page.metadata.tab, headings] if page.metadata.tab or headings else texts_by_post[page.source]
        )
        texts.update(page.names(), (each.text for each in passages))
    posts = list(texts_by_post.values())
    if len(posts) == 2:
        shared = posts[0] & posts[1]
        are_copies = sum(map(len, shared)) > 0.8 * min(sum(map(len, texts)) for texts in posts)
        return set() if are_copies else shared
    counts = Counter(text for texts in posts for text in texts)
    return {text for text, count in counts.items() if count >= max(3, len(posts) * _TEMPLATE_SHARE)}
