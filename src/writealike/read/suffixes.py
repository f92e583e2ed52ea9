"""What a file's extension tells, before the file is opened."""

import re


def _by_suffix(groups: dict[str, str]) -> dict[str, str]:
    return {f".{suffix}": value for value, suffixes in groups.items() for suffix in suffixes.split()}


FORMATS = _by_suffix(
    {
        "html": "html htm xhtml shtml",
        "markdown": "md markdown mdx mdown mkd mkdn qmd rmd",
        "text": "txt text",
        "table": "csv tsv",
        "json": "json jsonl ndjson",
        "xml": "xml rss atom rdf wxr",
        "mail": "eml mhtml mht",
        "mbox": "mbox",
    }
)

# Writing that has to be converted first, and how.
UNSUPPORTED = _by_suffix(
    {
        "PDF is not read; save it as text, as with pdftotext": "pdf",
        "this word processor's format is not read; save it as DOCX or text": "doc odt rtf pages wpd",
        "spreadsheets are not read; save it as CSV": "xls xlsx ods numbers",
        "this e-book format is not read; convert it to EPUB, as with Calibre": "mobi azw azw3 fb2 djvu",
        "of packed files only zip is read; unpack it and give the folder": "gz tgz bz2 xz zst tar 7z rar",
        "this saved-page format is not read; save the page as HTML or MHTML": "webarchive",
        "Outlook's formats are not read; export the messages as .eml or mbox": "msg pst ost",
        "this markup is not read; convert it to Markdown, as with pandoc": "rst org adoc asciidoc tex ipynb",
        "slides are not read; save their text as a text file": "ppt pptx odp",
        "it is a voice, not an archive; give the author's posts": "voice",
    }
)

_MEDIA = re.compile(
    r"\.(?:jpe?g|png|gif|webp|avif|heic|bmp|tiff?|ico|svg|psd|mp[34]|m4[av]|mov|avi|mkv|webm|og[gv]|opus|wav"
    r"|flac|aac|woff2?|ttf|otf|eot|s?css|map)"
)


def is_media(suffix: str) -> bool:
    return bool(_MEDIA.fullmatch(suffix))


def is_opened(suffix: str) -> bool:
    """Whether a file with this extension may be worth looking into."""
    return suffix not in UNSUPPORTED and not is_media(suffix)
