"""Tells a file's format, by its extension and its opening, and hands it to that format's reader."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from writealike.read.files import File, decode
from writealike.read.options import ReadOptions
from writealike.read.plain import read_lines, read_plain, read_pretokenized
from writealike.read.post import NotWritingError, Post, UnreadableError
from writealike.read.suffixes import FORMATS, UNSUPPORTED, is_media

if TYPE_CHECKING:
    from writealike.read.html.page import Page


def read_file(file: File, options: ReadOptions) -> Sequence[Post | Page]:
    if file.suffix in UNSUPPORTED:
        raise UnreadableError(UNSUPPORTED[file.suffix])
    if is_media(file.suffix):
        raise NotWritingError("image, media or style sheet")
    text = decode(file.read())
    match FORMATS.get(file.suffix):
        case "html" if not text.startswith("---"):
            from writealike.read.html.page import read_page

            return [read_page(text, file.source)]
        case "markdown" | "html" as kind:
            from writealike.read.markdown import read_markdown

            return [read_markdown(text, file.source, is_html=kind == "html")]
        case "json":
            import json

            from writealike.article import Article
            from writealike.read.post import Body

            articles = [Article.from_dict(json.loads(line)) for line in re.findall(".+", text)]
            return [
                Post(
                    source=a.source or file.source,
                    title=a.title,
                    subtitle=a.subtitle,
                    date=a.date,
                    body=Body(blocks=list(a.blocks)),
                    verbatim=True,
                )
                for a in articles
            ]
    return text_posts(text, file.source, options)


def text_posts(text: str, source: str, options: ReadOptions) -> list[Post]:
    if options.pretokenized:
        return [read_pretokenized(text, source)]
    if options.lines:
        return read_lines(text, source)
    return [read_plain(text, source)]
