"""Hands each file to the reader of its format, which is imported only then."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from pathlib import PurePath
from typing import TYPE_CHECKING

from writealike.read.dates import date_in_path
from writealike.read.files import File, decode
from writealike.read.formats.plain_text import text_posts
from writealike.read.formats.recognise import MAIN_PARTS, format_of
from writealike.read.front_matter import split_front_matter
from writealike.read.options import ReadOptions
from writealike.read.post import NotWritingError, Post, Status, UnreadableError, strictest

if TYPE_CHECKING:
    from writealike.read.formats.html_exports import Substack
    from writealike.read.html.page import Page

_SUBSTACK_NAME = re.compile(r"posts\.csv|\d+\..*\.html")
_GUTENBERG_MARK = re.compile(r"START OF TH(?:E|IS) PROJECT GUTENBERG")


class Readers:
    """Reads files one by one, and remembers what the files of one export share."""

    def __init__(self, options: ReadOptions) -> None:
        self._options = options
        self._substack: Substack | None = None
        self._tweets_read: set[str] = set()

    def read(self, file: File) -> Iterator[Post | Page]:
        # A file that was named, as by a glob, is in a drafts folder all the same.
        around = PurePath(file.source.lower()).parent.parts
        is_draft = "_drafts" in around or "drafts" in (*map(str.lower, file.folders or ()), *around[-1:])
        try:
            for found in self._read(file):
                if is_draft:
                    found.status = strictest([found.status, Status.DRAFT])
                yield found
        except RecursionError as error:
            raise UnreadableError("it nests too deep to be an export; export it again") from error
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            # The readers of exports take each field to have its usual type, in place of checking every one.
            raise UnreadableError(f"it is not laid out as expected ({error!r}); export it again") from error

    def _read(self, file: File) -> Iterable[Post | Page]:
        if _SUBSTACK_NAME.fullmatch(file.name):
            from writealike.read.formats.html_exports import Substack

            self._substack = self._substack or Substack()
            if (posts := self._substack.read(file)) is not None:
                return posts

        match kind := format_of(file, self._options):
            case "epub":
                from writealike.read.formats.epub import read_epub

                return read_epub(file, _document_of(file, kind))
            case "docx":
                from writealike.read.formats.docx import read_docx

                return [read_docx(file, _document_of(file, kind))]
            case "mail":
                from writealike.read.formats.mail import read_message

                return [read_message(file.read(), file.source)]
            case "mbox":
                from writealike.read.formats.mail import read_mbox

                return read_mbox(file.read(), file.source)
            case "script":
                from writealike.read.formats.twitter import read_script

                return read_script(file, self._tweets_read)
        return _read_text(kind, file, self._options)


def _document_of(main_part: File, kind: str) -> str:
    return main_part.source.removesuffix(MAIN_PARTS[kind]).rstrip("/") or "."


def _read_text(kind: str, file: File, options: ReadOptions) -> Iterable[Post | Page]:
    text = decode(file.read())
    if not text or text.isspace():
        raise NotWritingError("empty file")
    match kind:
        case "html" if 'data-field="body"' in text:
            from writealike.read.formats.html_exports import read_medium

            return [read_medium(text, file)]
        case "html":
            from writealike.read.html.page import read_page

            return [read_page(text, file.source)]
        case "markdown" | "front matter and html":
            from writealike.read.formats.documents import read_markdown

            return [read_markdown(text, file.source, is_html=kind != "markdown")]
        case "xml":
            return _read_xml(text, file)
        case "json" | "table":
            from writealike.read.formats.records import read_json, read_table

            return (read_json if kind == "json" else read_table)(text, file.source, options)
        case _ if not options.pretokenized and not options.lines and _GUTENBERG_MARK.search(text, 0, 20_000):
            from writealike.read.formats.gutenberg import read_gutenberg

            return read_gutenberg(text, file.source)
    status = Status.PUBLISHED
    if options.lines:
        fields, text = split_front_matter(text)
        status = fields.status()
    posts, date = text_posts(text, file.source, options), date_in_path(file.source)
    for post in posts:
        post.date, post.status = date, status
    return posts


def _read_xml(text: str, file: File) -> Iterable[Post]:
    from writealike.read.formats.feed import read_feed
    from writealike.read.formats.wordpress import is_wordpress, read_wordpress
    from writealike.read.formats.xml import local_name, parse_xml

    root = parse_xml(text)
    if local_name(root) not in ("rss", "feed", "RDF"):
        error = UnreadableError if file.is_named else NotWritingError
        raise error("this XML is neither a feed nor a WordPress export; convert it to CSV or JSON")
    return (read_wordpress if is_wordpress(root) else read_feed)(root, file.source)
