"""Tells a file's format, by its name and its opening, and hands it to that format's reader."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from writealike.read.bodies import looks_like_markdown
from writealike.read.files import File, decode
from writealike.read.options import ReadOptions
from writealike.read.plain import text_posts
from writealike.read.post import NotWritingError, Post, Status, UnreadableError
from writealike.read.suffixes import FORMATS, UNSUPPORTED, is_media

if TYPE_CHECKING:
    from writealike.read.fields import Fields
    from writealike.read.html.page import Page

_OPENING_BYTES = 4096
_PROLOG = r"\s*(?:<[?!](?!doctype html)(?:--.*?-->|[^\[>]*+(?:\[[^\]]*\]\s*)?>)\s*)*+"
# Openings that prose does not have, so they overrule an extension.
_OPENINGS = {
    "credentials": r".*?-----BEGIN [A-Z ]*PRIVATE KEY",
    "script": r"\s*window\.YTD\.",
    "xml": _PROLOG + r"<(?:rss|(?:\w+:)?feed|rdf:RDF)[\s>]",
    "html": _PROLOG + r"<(?:!doctype html|html|head|body)[\s>]",
    "mbox": r"From \S+ [^\n]*\d\d:\d\d",
    "mail": r"(?=(?:[\w-]+:[^\n]*\n(?:[ \t][^\n]*\n)*)*?(?:MIME-Version|Received|Message-ID|From:[^\n]*@))[\w-]+:"
    r"[^\n]*\n(?:[ \t][^\n]*\n)*[\w-]+:",
    "json": r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:',
}
_FRONT_MATTER = re.compile(r"\s*(?:---|\+\+\+)[ \t]*\r?\n\s*[\w-]+ ?[:=]")
_TABLE_HEADER = re.compile(r'(?:"?[\w-]{1,30}(?: \w+)?"?[,;\t])+"?[\w-]{1,30}(?: \w+)?"?\r?\n')
_SUBSTACK_POST = re.compile(r"\d+\..*\.html")
_DRAFT_FOLDERS = {"_drafts", "drafts"}


class Formats:
    """Reads files one by one, and remembers what several files of an export share."""

    def __init__(self, options: ReadOptions) -> None:
        self._options = options
        self._substack_indexes: dict[str, dict[str, Fields]] = {}
        self._done: set[str] = set()

    def read(self, file: File) -> Iterator[Post | Page]:
        try:
            for found in self._read(file):
                if _DRAFT_FOLDERS.intersection(map(str.lower, file.folders or ())):
                    found.status = Status.DRAFT if found.status in (Status.PUBLISHED, Status.PAID) else found.status
                yield found
        except RecursionError as error:
            raise UnreadableError("it nests too deep to be an export; export it again") from error
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            # The export readers take each field to have its usual type, in place of checking every one.
            raise UnreadableError(f"it is not laid out as expected ({error!r}); export it again") from error

    def _read(self, file: File) -> Iterable[Post | Page]:
        if file.suffix in UNSUPPORTED:
            raise UnreadableError(UNSUPPORTED[file.suffix])
        if is_media(file.suffix):
            raise NotWritingError("image, media or style sheet")
        if file.source in self._done:
            return ()
        root, _, part = file.source.rpartition("/word/" if file.name == "document.xml" else "/META-INF/")
        if root and part == "container.xml":
            from writealike.read.exports.epub import read_epub

            return read_epub(file, root)
        if root and part == "document.xml":
            from writealike.read.exports.docx import read_docx

            return [read_docx(file, root)]
        if _SUBSTACK_POST.fullmatch(file.name) and (index := self._substack_index(file.beside("../posts.csv"))):
            return self._substack_posts([file], index)
        if file.name == "posts.csv" and (index := self._substack_index(file)):
            names = (row.text(["postid"]) or "" for row in index.values())
            posts = [file.beside(f"posts/{name.strip()}.html") for name in names if "/" not in name]
            if not any(posts):
                raise UnreadableError("it lists Substack posts, but posts/ is not beside it; give the whole export")
            return self._substack_posts([post for post in posts if post] if file.is_named else [], index)
        return self._read_as(self._format(file), file)

    def _format(self, file: File) -> str:
        named = FORMATS.get(file.suffix)
        is_text = named == "text" or (named is None and (file.is_named or not file.suffix))
        if is_text and (self._options.lines or self._options.pretokenized):
            return "text"
        if named in ("mail", "mbox", "markdown", "table"):
            return named
        data = file.read(_OPENING_BYTES)
        if data.startswith(b"%PDF-"):
            raise UnreadableError(UNSUPPORTED[".pdf"])
        # Every mark looked for is ASCII, so dropping the other bytes reads UTF-16 too.
        opening = data.replace(b"\0", b"").decode("ascii", "ignore")
        for name, pattern in _OPENINGS.items():
            if re.match(pattern, opening, re.IGNORECASE | re.DOTALL) and (name != "credentials" or is_text):
                return name
        if _FRONT_MATTER.match(opening):
            return "front matter and html" if named == "html" else "markdown"
        if named or not is_text:
            return named or "other"
        if re.match(r"\s*<(?:p|h[1-6]|div|article|section)[\s>]", opening):
            return "html"
        if self._options.column or (
            _TABLE_HEADER.match(opening) and re.search(r"(?i)^.*\b(?:text|body|content)\b", opening)
        ):
            return "table"
        return "markdown" if looks_like_markdown(opening) else "text"

    def _read_as(self, kind: str, file: File) -> Iterable[Post | Page]:
        match kind:
            case "credentials":
                raise NotWritingError("credentials")
            case "other":
                raise NotWritingError("not a format for writing")
            case "script":
                return self._tweets(file)
            case "mail" | "mbox":
                from writealike.read.exports.mail import read_mbox, read_message

                return (
                    read_mbox(file.read(), file.source) if kind == "mbox" else [read_message(file.read(), file.source)]
                )

        text = decode(file.read())
        if not text.strip():
            raise NotWritingError("empty file")
        match kind:
            case "html" if 'data-field="body"' in text:
                from writealike.read.exports.medium import read_medium

                return [read_medium(text, file)]
            case "html":
                from writealike.read.html.page import read_page

                return [read_page(text, file.source)]
            case "markdown" | "front matter and html":
                from writealike.read.markdown import read_markdown

                return [read_markdown(text, file.source, is_html=kind != "markdown")]
            case "xml":
                return _read_xml(text, file)
            case "json" | "table":
                from writealike.read.records import read_json, read_table

                return (read_json if kind == "json" else read_table)(text, file.source, self._options)
        return _read_text(text, file, self._options)

    def _substack_index(self, index: File | None) -> dict[str, Fields]:
        if index is None:
            return {}
        if index.source not in self._substack_indexes:
            from writealike.read.exports.substack import read_index

            self._substack_indexes[index.source] = read_index(index)
        return self._substack_indexes[index.source]

    def _substack_posts(self, files: list[File], index: dict[str, Fields]) -> Iterator[Post]:
        from writealike.read.exports.substack import read_substack

        return (read_substack(file, index) for file in files)

    def _tweets(self, file: File) -> list[Post]:
        from itertools import count, takewhile

        from writealike.read.exports.twitter import read_tweets, script_records

        if not re.search(rb"YTD\.tweets?\.", file.read(100).replace(b"\0", b"")):
            raise NotWritingError("subscriber, message or account data")
        stem = posixpath.basename(file.source).removesuffix(".js")
        later = takewhile(bool, (file.beside(f"{stem}-part{number}.js") for number in count(1)))
        parts = [file, *filter(None, later)]
        self._done.update(part.source for part in parts)
        records = [record for part in parts for record in script_records(decode(part.read()))]
        notes = file.beside("note-tweet.js")
        return read_tweets(records, file.source, script_records(decode(notes.read())) if notes else ())


def _read_xml(text: str, file: File) -> Iterable[Post]:
    from writealike.read.xml import local_name, parse_xml

    root = parse_xml(text)
    if local_name(root) not in ("rss", "feed", "RDF"):
        error = UnreadableError if file.is_named else NotWritingError
        raise error("this XML is neither a feed nor a WordPress export; convert it to CSV or JSON")
    if root.find("channel/{*}wxr_version") is not None or root.find("channel/item/{*}post_type") is not None:
        from writealike.read.exports.wordpress import read_wordpress

        return read_wordpress(root, file.source)
    from writealike.read.exports.feed import read_feed

    return read_feed(root, file.source)


def _read_text(text: str, file: File, options: ReadOptions) -> list[Post]:
    from writealike.read.dates import date_in_path

    if not (options.lines or options.pretokenized) and re.search(
        r"(?i)START OF TH\w+ PROJECT GUTENBERG", text[:20_000]
    ):
        from writealike.read.exports.gutenberg import read_gutenberg

        return read_gutenberg(text, file.source)
    posts = text_posts(text, file.source, options)
    date = date_in_path(file.source)
    for post in posts:
        post.date = date
    return posts
