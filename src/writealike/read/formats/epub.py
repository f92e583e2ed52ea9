"""EPUB, zipped or not. Its files need not match its chapters, so the book is split by its headings."""

import posixpath
import re
from collections import Counter
from urllib.parse import unquote

from writealike.article import Block
from writealike.read.dates import date_in_text
from writealike.read.files import File, decode
from writealike.read.formats.chapters import split_chapters
from writealike.read.formats.gutenberg import inside_licence
from writealike.read.formats.xml import Element, parse_xml, text_of
from writealike.read.html import clutter
from writealike.read.html.layout import HEADING_TAGS, Layout, TextBlock
from writealike.read.html.walk import lay_out, parse
from writealike.read.post import Post, Status, UnreadableError

# XHTML may close any element in its opening tag. An HTML parser would take <title/> to be open to the end.
_SELF_CLOSED = re.compile(r"<(?!br\b)(\w++)([^<>]*)/>")
# As `epub:type` and `role` name them. A foreword is by someone else.
_APPARATUS = re.compile(
    r"titlepage|copyright-page|seriespage|colophon|imprint|dedication|bibliography|glossary|acknowledgments|foreword"
    r"|contributors|credits|errata|\b(?:cover|index|toc|loi|lot)\b"
)


def read_epub(container: File, source: str) -> list[Post]:
    """`container` is META-INF/container.xml."""
    rootfile = parse_xml(decode(container.read())).find(".//{*}rootfile")
    package = _part(container, "../" + ("" if rootfile is None else rootfile.get("full-path", "")), source)
    root = parse_xml(decode(package.read()))

    # Each block with what may make it open a chapter: a heading's tag, or being first in its file.
    marked: list[tuple[Block, str]] = []
    cuts = []
    for address in _spine(root):
        layout, mark = _layout(_part(package, address, source)), "file"
        for passage, reason in zip(layout.passages, layout.reasons(), strict=True):
            if reason and not _is_kept(passage, reason):
                cuts.append((reason, passage.text))
                continue
            is_tagged = passage.kind == "heading" and passage.region.tag in HEADING_TAGS
            marked.append((Block(passage.kind, passage.text), passage.region.tag if is_tagged else mark))
            mark = ""

    marked = marked[inside_licence([block for block, _ in marked])]
    authors = tuple(filter(None, map(text_of, root.iter("{*}creator"))))
    posts = split_chapters([block for block, _ in marked], _starts([mark for _, mark in marked]), source, authors)
    for post in posts:
        post.date = date_in_text(text_of(root.find(".//{*}date"))[:10])  # A bare year is common, and no fault.
    if chapter := next((post for post in posts if post.status is Status.PUBLISHED), None):
        chapter.body.cuts += cuts
    return posts


def _spine(package: Element) -> list[str]:
    """The addresses of the book's text files, in reading order."""
    addresses = {
        item.get("id"): item.get("href", "")
        for item in package.iter("{*}item")
        if "html" in item.get("media-type", "html") and "nav" not in item.get("properties", "")
    }
    ids = (ref.get("idref") for ref in package.iter("{*}itemref") if ref.get("linear") != "no")
    return list(dict.fromkeys(addresses[id_] for id_ in ids if id_ in addresses))


def _part(neighbour: File, address: str, book: str) -> File:
    """An address that leads out of the book is not followed."""
    part = neighbour.beside(unquote(address))
    if part is None or posixpath.relpath(part.source, book).startswith("../"):
        raise UnreadableError(f"the book's {address} is missing; download it again")
    return part


def _layout(file: File) -> Layout:
    try:
        markup = decode(file.read())
    except UnreadableError as error:
        raise UnreadableError("the book is damaged or locked with DRM; give a copy that is not") from error
    body = parse(_SELF_CLOSED.sub(r"<\1\2></\1>", markup)).body
    layout = lay_out(body)
    for region in layout.regions:
        attributes = body.attributes if body and region.parent is None else region.attributes
        if _APPARATUS.search(f"{attributes.get('epub:type')} {attributes.get('role')}"):
            region.clutter = "front or back matter"
    return layout


def _is_kept(passage: TextBlock, reason: str) -> bool:
    """A chapter's title often stands in a <header>, and so do the marks around a licence."""
    is_title = passage.kind == "heading" and reason in (clutter.HEADER, clutter.SUBTITLE)
    return is_title or passage.text.startswith("***")


def _starts(marks: list[str]) -> list[int]:
    """Chapters open at the highest level of heading that recurs, and at any above it, or else with files."""
    counts = Counter(mark for mark in marks if mark in HEADING_TAGS)
    deepest = min((tag for tag, count in counts.items() if count > 1), default=None)
    openers = {"file", "h1"} if deepest is None else {tag for tag in HEADING_TAGS if tag <= deepest}
    return [index for index, mark in enumerate(marks) if mark in openers]
