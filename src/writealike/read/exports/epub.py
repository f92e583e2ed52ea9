"""EPUB, zipped or not. Its files need not match its chapters, so the book is split by its headings."""

import re
from collections import Counter
from urllib.parse import unquote

from writealike.article import Block
from writealike.read.exports.chapters import split_chapters
from writealike.read.exports.gutenberg import without_licence
from writealike.read.files import File, decode
from writealike.read.html import clutter
from writealike.read.html.layout import HEADING_TAGS, Layout, lay_out, parse
from writealike.read.post import Post, UnreadableError
from writealike.read.xml import parse_xml, text_of

# XHTML may close any element in its opening tag. An HTML parser would take <title/> to be open to the end.
_SELF_CLOSED = re.compile(r"<(?!br\b)(\w+)([^<>]*)/>")
_APPARATUS = re.compile(r"titlepage|copyright-page|colophon|imprint|dedication|\b(?:cover|index|toc)\b")


def read_epub(container: File, source: str) -> list[Post]:
    """`container` is META-INF/container.xml."""
    rootfile = parse_xml(decode(container.read())).find(".//{*}rootfile")
    package = _part(container, "../" + (rootfile.get("full-path", "") if rootfile is not None else ""))
    root = parse_xml(decode(package.read()))
    items = {item.get("id"): item for item in root.iter("{*}item") if "nav" not in item.get("properties", "")}
    spine = dict.fromkeys(ref.get("idref") for ref in root.iter("{*}itemref") if ref.get("linear") != "no")
    names = [
        items[id_].get("href", "") for id_ in spine if id_ in items and "svg" not in items[id_].get("media-type", "")
    ]

    blocks: list[Block] = []
    levels: dict[int, str] = {}
    cuts = []
    for name in dict.fromkeys(names):
        layout = _layout(_part(package, name))
        opens_file = True
        for passage, reason in zip(layout.passages, layout.reasons(), strict=True):
            if reason and not _is_kept(passage.kind, passage.text, reason):
                cuts.append((reason, passage.text))
                continue
            blocks.append(Block(passage.kind, passage.text))
            if passage.region.tag in HEADING_TAGS and passage.kind == "heading":
                levels[id(blocks[-1])] = passage.region.tag
            elif opens_file:
                levels[id(blocks[-1])] = "file"
            opens_file = False

    blocks = without_licence(blocks)
    authors = tuple(filter(None, map(text_of, root.iter("{*}creator"))))
    posts = split_chapters(blocks, _starts([levels.get(id(block)) for block in blocks]), source, authors)
    for post in posts:
        post.date = (
            text_of(root.find(".//{*}date")) if re.match(r"\d{4}-\d\d-", text_of(root.find(".//{*}date"))) else None
        )
    if posts:
        posts[-1].body.cuts += cuts
    return posts


def _part(neighbour: File, address: str) -> File:
    part = neighbour.beside(unquote(address)) if not address.startswith("/") and "../../" not in address else None
    if part is None:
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
        if _APPARATUS.search(region.attributes.get("epub:type") or ""):
            region.clutter = "front or back matter"
    return layout


def _is_kept(kind: str, text: str, reason: str) -> bool:
    """A chapter's title often stands in a <header>, and so do the marks around a licence."""
    return text.startswith("***") or (kind == "heading" and reason in (clutter.HEADER, clutter.SUBTITLE))


def _starts(levels: list[str | None]) -> list[int]:
    """Chapters open at the highest level of heading that recurs, and at any above it, or else with files."""
    counts = Counter(level for level in levels if level in HEADING_TAGS)
    deepest = min((level for level, count in counts.items() if level and count > 1), default=None)
    if deepest is None:
        return [index for index, level in enumerate(levels) if level in ("file", "h1")]
    return [index for index, level in enumerate(levels) if level in HEADING_TAGS and level <= deepest]
