"""RSS and Atom, which is also what Blogger exports."""

import re
from collections.abc import Iterator

from writealike.read.fields import Fields
from writealike.read.files import File, decode
from writealike.read.formats.bodies import any_body
from writealike.read.formats.table import table_records
from writealike.read.formats.xml import Element, children, markup_of, text_of
from writealike.read.html.fragment import html_body, html_line
from writealike.read.post import Body, Post, Status, strictest
from writealike.text.spacing import one_line, unescape

# What blog engines add below a post or an excerpt.
_TRAILER = re.compile(
    r"<p>The post <a [^\n]{1,600}? appeared first on [^\n]{1,400}?</p>"
    r"|<a [^<>]*>(?:Continue reading|Read more)\b[^\n]{0,400}?</a>| ?\[(?:…|&#8230;|&hellip;)\](?=\s*(?:</p>|$))"
)
_DATES = ("pubDate", "published", "dc:date", "issued", "updated", "atom:updated", "modified")


def read_feed(root: Element, file: File) -> Iterator[Post]:
    feed_authors, audience = _authors(root), _audience(root, file)
    for entry in root.iter("{*}item", "{*}entry"):
        parts = children(entry)
        names = ("content:encoded", "content", "description", "summary")
        texts = [parts[name] for name in names if text_of(parts.get(name))]
        yield Post(
            source=file.source,
            title=_line(parts.get("title")),
            subtitle=_line(texts[1]) if len(texts) > 1 else None,
            date=next(filter(None, (text_of(parts.get(name)) for name in _DATES)), None),
            authors=_authors(entry) or feed_authors,
            status=strictest([audience, _status(entry, parts)]),
            body=_body(texts[0]) if texts else Body(),
        )


def _audience(root: Element, file: File) -> Status:
    """A whole Blogger blog may be for invited readers, as its settings say: beside the feed, or in older ones in it."""
    modes = [
        text_of(entry.find("{*}content"))
        for entry in root.iter("{*}entry")
        if text_of(entry.find("{*}id")).endswith("BLOG_READ_ACCESS_MODE")
    ]
    if "blogger" in root.nsmap and (settings := file.beside("settings.csv")):
        rows = table_records(decode(settings.read()), lambda names: "blogreadaccessmode" in names)
        modes += (row.get("blog_read_access_mode", "") for row in rows)
    return Status.PRIVATE if set(modes) - {"", "PUBLIC"} else Status.PUBLISHED


def _body(content: Element) -> Body:
    markup = _TRAILER.sub("", markup_of(content))
    return html_body(markup) if "html" in content.get("type", "") and "<p" in markup else any_body(markup)


def _line(element: Element | None) -> str | None:
    """RSS does not say whether a title is HTML, so "Why <div> won" is only taken for it if a tag closes."""
    if element is None:
        return None
    markup = markup_of(element)
    return html_line(markup) if "html" in element.get("type", "") or "</" in markup else unescape(markup)


def _authors(element: Element) -> tuple[str, ...]:
    names = []
    for author in element.iterchildren("{*}author", "{*}creator"):
        name = text_of(children(author).get("name", author))
        # RSS spells an author as "dana@example.com (Dana)".
        names.append(one_line(name.partition("(")[2].rstrip(")") if "@" in name and "(" in name else name))
    return tuple(dict.fromkeys(filter(None, names)))


def _status(entry: Element, parts: dict[str, Element]) -> Status:
    """Blogger keeps comments, settings and drafts among the entries."""
    terms = (category.get("term", "") for category in entry.iterchildren("{*}category"))
    kind = next((term.partition("kind#")[2] for term in terms if "kind#" in term), None)
    kind = kind or text_of(parts.get("blogger:type")).lower() or "post"
    if kind == "comment" or "thr:in-reply-to" in parts or "#comment-" in text_of(parts.get("link")):
        return Status.REPLY
    if kind != "post":
        return Status.NOT_A_POST
    if text_of(parts.get("blogger:trashed")):
        return Status.DELETED
    draft = text_of(entry.find("{*}control/{*}draft"))
    return Fields({"draft": draft, "status": text_of(parts.get("blogger:status"))}).status()
