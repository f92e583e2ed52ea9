"""A post of a static site, or a note: front matter over Markdown, MDX, reStructuredText or HTML."""

import re
from functools import partial

from writealike.read.dates import date_in_path, date_in_text
from writealike.read.fields import Fields, status_of_tags
from writealike.read.formats.dialects import dialect_of, inline_tags, restricted_parts, to_html
from writealike.read.front_matter import split_front_matter
from writealike.read.html import clutter
from writealike.read.html.fragment import html_body
from writealike.read.parts import public_body
from writealike.read.post import Body, Post, Status, strictest
from writealike.read.sites.survey import Placing

_HEADLINE = re.compile(r"\s*<h1\b")
_ITALIC_LINE = re.compile(r"</h1>\s*<p><em>([^<]{1,300})</em></p>")
_READWISE_COVER = "\n![rw-book-cover]("
# A home page or a section's has a greeting at most. One that is longer is an essay.
_LONGEST_GREETING = 600


def read_document(kind: str, text: str, source: str, placing: Placing) -> Post:
    """`kind` is "markdown", "rst" or "front matter and html"."""
    if kind == "rst":
        from writealike.read.formats.rst import split_rst

        own, markup = split_rst(text)
        post = placing.post(own, source)
        post.body = _body(post, False, markup)
    else:
        own, text = split_front_matter(text)
        post = placing.post(own, source)
        dialect = dialect_of(source, own) if kind == "markdown" else "html"
        render = partial(_body, post, bool(post.title))
        post.body = public_body(text, restricted_parts(text), lambda text: render(to_html(text, dialect)))
        if placing.is_note:
            post.status = strictest([post.status, status_of_tags(inline_tags(text))])
        if _READWISE_COVER in text:
            post.status = strictest([post.status, Status.CLIPPED])
    post.title, post.date = post.title or placing.title, post.date or date_in_path(source)
    if (placing.is_index or _lists_posts(own)) and post.body.length() < _LONGEST_GREETING:
        post.status = strictest([post.status, Status.LISTING])
    return post


def _lists_posts(fields: Fields) -> bool:
    return any(isinstance(fields.find(name), dict) for name in ("listing", "pagination"))


def _body(post: Post, has_title: bool, markup: str) -> Body:
    body = html_body(markup)
    return body if has_title or not _HEADLINE.match(markup) else body.trimmed(partial(_take_headline, post, markup))


def _take_headline(post: Post, markup: str, body: Body) -> None:
    """An opening "# Title" is the post's title, and a line in italics under it the subtitle or the date."""
    blocks = body.blocks
    if blocks and blocks[0].kind == "heading" and post.title in (None, blocks[0].text):
        post.title = blocks.pop(0).text
    if len(blocks) > 1 and _ITALIC_LINE.match(markup, markup.find("</h1>")):
        if date := date_in_text(blocks[0].text):
            post.date = post.date or date
            body.cuts.append((clutter.BYLINE, blocks.pop(0).text))
        elif post.subtitle in (None, blocks[0].text):
            post.subtitle = blocks.pop(0).text
