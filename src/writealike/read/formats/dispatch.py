"""Hands each file to the reader of its format, which is imported only then."""

import re
from collections.abc import Iterable, Iterator
from pathlib import PurePath
from typing import TYPE_CHECKING

from writealike.read.dates import date_in_path
from writealike.read.fields import Fields
from writealike.read.files import File, decode
from writealike.read.formats.plain_text import text_posts
from writealike.read.formats.recognise import FORMATS, document_of, format_of, is_chat_log
from writealike.read.front_matter import split_front_matter
from writealike.read.options import ReadOptions
from writealike.read.post import NotWritingError, Post, Status, UnreadableError, WebPage, strictest
from writealike.read.sites.survey import Placing, Survey

if TYPE_CHECKING:
    from writealike.read.formats.html_exports import Substack

_SUBSTACK_NAME = re.compile(r"posts\.csv|\d+\..*\.html")
_GUTENBERG_MARK = re.compile(r"START OF TH(?:E|IS) PROJECT GUTENBERG")
_PAGE_STATUS = re.compile(r"""<meta name=["'](?:quarto:)?status["'] content=["'](draft|hidden|published)""")
_CHAT_PAGE = re.compile(r"""class=["']?(?:message default|chatlog__message)""")


class Readers:
    """Reads files one by one, and remembers what the files of one export share."""

    def __init__(self, options: ReadOptions, survey: Survey) -> None:
        self._options, self._survey = options, survey
        self._substack: Substack | None = None
        self._tweets_read: set[str] = set()

    def read(self, file: File) -> Iterator[Post | WebPage]:
        placing = self._survey.placing(file)
        # A file that was named, as by a glob, is in a drafts folder all the same.
        around = PurePath(file.source.lower()).parent.parts
        is_draft = "_drafts" in around or "drafts" in (*map(str.lower, file.folders or ()), *around[-1:])
        try:
            for found in self._read(file, placing):
                found.status = strictest([found.status, placing.status, *[Status.DRAFT] * is_draft])
                yield found
        except RecursionError as error:
            raise UnreadableError("it nests too deep to be an export; export it again") from error

    def _read(self, file: File, placing: Placing) -> Iterable[Post | WebPage]:
        if _SUBSTACK_NAME.fullmatch(file.name):
            from writealike.read.formats.html_exports import Substack

            self._substack = self._substack or Substack()
            if (posts := self._substack.read(file)) is not None:
                return posts

        match kind := format_of(file, self._options):
            case "epub":
                from writealike.read.formats.epub import read_epub

                return read_epub(file, document_of(file))
            case "docx":
                from writealike.read.formats.docx import read_docx

                return [read_docx(file, document_of(file))]
            case "mail" | "mbox":
                from writealike.read.formats.mail import read_mail

                return read_mail(file, is_mbox=kind == "mbox")
            case "script":
                from writealike.read.formats.twitter import read_script

                return read_script(file, self._tweets_read)
        return _read_text(kind, file, placing, self._options)


def _read_text(kind: str, file: File, placing: Placing, options: ReadOptions) -> Iterable[Post | WebPage]:
    text = decode(file.read())
    if not text or text.isspace():
        raise NotWritingError("empty file")
    match kind:
        case "text" | "markdown" if is_chat_log(text):
            from writealike.read.formats.chats import read_chat_log

            return read_chat_log(text, file.source)
        case "html" if ("from_name" in text or "chatlog__" in text) and _CHAT_PAGE.search(text):
            from writealike.read.formats.chats import read_chat_page

            return read_chat_page(text, file.source)
        case "html" if 'data-field="body"' in text:
            from writealike.read.formats.html_exports import read_medium

            return [read_medium(text, file)]
        case "html":
            return [WebPage(file.source, text, placing.post(_page_fields(text), file.source).status)]
        case "markdown" | "rst" | "front matter and html":
            from writealike.read.formats.documents import read_document

            return [read_document(kind, text, file.source, placing)]
        case "xml":
            return _read_xml(text, file)
        case "json" | "table":
            from writealike.read.formats.records import read_json, read_table

            return (read_json if kind == "json" else read_table)(text, file, options)
        case _ if not options.pretokenized and not options.lines and _GUTENBERG_MARK.search(text, 0, 20_000):
            from writealike.read.formats.gutenberg import read_gutenberg

            return read_gutenberg(text, file.source)
    return _read_plain(text, file, placing, options)


def _page_fields(markup: str) -> Fields:
    """Pelican's posts in HTML, the drafts that Quarto builds and LinkedIn's articles say whether they are published."""
    if '<p class="created">Created on' in markup and not re.search(r'class="published">Published on \d', markup):
        return Fields({"status": "draft"})
    return Fields({"status": said[1]} if (said := _PAGE_STATUS.search(markup, 0, 50_000)) else {})


def _read_plain(text: str, file: File, placing: Placing, options: ReadOptions) -> list[Post]:
    """However its lines are taken, a file's front matter and Markdown's hidden parts are heeded."""
    fields, below = split_front_matter(text)
    text = below if options.lines else text
    is_markdown = FORMATS.get(file.suffix) == "markdown"
    if is_markdown:
        from writealike.read.formats.dialects import restricted_parts
        from writealike.read.post import without

        text = without(text, restricted_parts(text))
    whole = placing.post(fields, file.source)
    posts, date = text_posts(text, file.source, options), whole.date or date_in_path(file.source)
    for post in posts:
        post.date, post.status, post.expires, post.not_before = date, whole.status, whole.expires, whole.not_before
        post.opt_in = whole.opt_in if is_markdown else None
    return posts


def _read_xml(text: str, file: File) -> Iterable[Post]:
    from writealike.read.formats.feed import read_feed
    from writealike.read.formats.wordpress import is_wordpress, read_wordpress
    from writealike.read.formats.xml import local_name, parse_xml

    root = parse_xml(text)
    if local_name(root) not in ("rss", "feed", "RDF"):
        error = UnreadableError if file.is_named else NotWritingError
        raise error("this XML is neither a feed nor a WordPress export; convert it to CSV or JSON")
    return read_wordpress(root, file.source) if is_wordpress(root) else read_feed(root, file)
