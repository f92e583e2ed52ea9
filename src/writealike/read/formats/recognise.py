"""Tells a file's format by its name, and by its opening where the name does not tell or is wrong."""

import re

from writealike.read.fields import MARKS, TEXT, plain_name
from writealike.read.files import File
from writealike.read.formats.bodies import looks_like_markdown
from writealike.read.front_matter import split_front_matter
from writealike.read.options import ReadOptions
from writealike.read.post import NotWritingError, UnreadableError
from writealike.text.spacing import plain_lines


def _by_suffix(groups: dict[str, str]) -> dict[str, str]:
    return {f".{suffix}": value for value, suffixes in groups.items() for suffix in suffixes.split()}


FORMATS = _by_suffix(
    {
        "html": "html htm xhtml shtml",
        "markdown": "md markdown mdx mdown mkd mkdn qmd rmd rmarkdown mdoc",
        "rst": "rst rest",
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
        "this markup is not read; convert it to Markdown, as with pandoc": "org adoc asciidoc tex ipynb",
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


# The file that stands for a whole document, whether that is zipped or unpacked. Word Online numbers its own.
MAIN_PART = re.compile(
    r"(?<![^/])(?:(?P<epub>META-INF/container\.xml)|(?P<docx>word/document\d*\.xml))$", re.IGNORECASE
)

# A chat's date and time in any locale: "[04.05.24, 08:10:02]", "5/4/24, 8:10 p. m. -", "2024. 5. 4. 오전 8:10 -".
_DAY = (
    r"(?:\d{1,4}\u200f?[-/.年년] ?\d\d?\u200f?[-/.月월] ?\d{1,4}|\d\d?\.?[ -][^\W\d]{3,9}\.?[ -]\d{2,4}"
    r"|[^\W\d]{3,9} \d\d?, \d{4})"
)
_TIME, _WORDS = r"\d\d?(?:[:.]| h )\d\d(?:(?:[:.]| min )\d\d)?", r"[^\d\n:\[\]]{0,16}?"
CHAT_STAMP = re.compile(
    r'^[\u200e\u200f\u202a-\u202e \t"]*+(?P<bracket>\[[\u200e\u200f]?)?'
    rf"(?:{_DAY}{_WORDS}{_TIME}|{_TIME}{_WORDS}{_DAY})"
    rf"{_WORDS}(?(bracket)\]|(?:\s[-–]|:)(?= ))",
    re.MULTILINE,
)
_SENDER = re.compile(r" ?[^:\n]{1,60}:(?: |$)", re.MULTILINE)
_OPENING_BYTES = 4096
_PROLOG = r"\s*(?:<[?!](?!doctype html)(?:--.*?-->|[^\[>]*+(?:\[[^\]]*\]\s*)?>)\s*)*+"
_HEADER = r"[\w-]+:[^\n]*\n(?:[ \t][^\n]*\n)*+"
# Openings that prose does not have, so they overrule an extension.
_OPENINGS = {
    name: re.compile(pattern, re.IGNORECASE | re.DOTALL)
    for name, pattern in {
        "html": _PROLOG + r"<(?:!doctype html|html|head|body)[\s>]",
        "xml": _PROLOG + r"<(?:rss|(?:\w+:)?feed|rdf:RDF)[\s>]",
        "script": r"\s*window\.YTD\.",
        "mbox": r"From \S+ +(?:mon|tue|wed|thu|fri|sat|sun) [^\n]*\d\d:\d\d",
        "mail": rf"(?=(?:{_HEADER}){{2}})(?:{_HEADER})*?(?:MIME-Version:|Received:|From:[^\n]*@)",
        "json": r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:',
    }.items()
}
_FRONT_MATTER = re.compile(r"\s*(?:---|\+\+\+)[ \t]*[\r\n]\s*[\w-]+ ?[:=]")
_FRAGMENT = re.compile(r"\s*<(?:p|h[1-6]|div|article|section)[\s>]", re.IGNORECASE)
_PRIVATE_KEY = re.compile(r"^-----BEGIN [A-Z ]*PRIVATE KEY", re.MULTILINE)


def format_of(file: File, options: ReadOptions) -> str:
    """Raises UnreadableError for a file that no reader takes."""
    if file.suffix in UNSUPPORTED:
        raise UnreadableError(UNSUPPORTED[file.suffix])
    if is_media(file.suffix):
        raise NotWritingError("image, media or style sheet")
    if part := MAIN_PART.search(file.source):
        return "epub" if part["epub"] else "docx"
    if re.fullmatch(r"your_posts.*\.html", file.name):
        raise UnreadableError("Meta's exports are read only as JSON; download yours again and choose that format")
    # In a folder, a file with an unknown extension is more likely a program or a setting than prose.
    named = FORMATS.get(file.suffix, "text" if file.is_named or not file.suffix else None)
    if named in ("text", "markdown") and (options.lines or options.pretokenized):
        return "text"
    if named in ("mail", "mbox", "markdown", "rst", "table"):
        return named
    return _by_opening(file, named, options)


def document_of(main_part: File) -> str:
    return MAIN_PART.sub("", main_part.source).rstrip("/") or "."


def is_chat_log(text: str) -> bool:
    """Whether a text opens with messages, or is mostly that. An essay may quote a few."""
    opening = plain_lines(text[:_OPENING_BYTES])
    stamps = list(CHAT_STAMP.finditer(opening))
    if not stamps or re.search(r"^Guild: .*\nChannel: ", opening[: stamps[0].start()], re.MULTILINE):
        return bool(stamps)
    messages = sum(bool(_SENDER.match(opening, stamp.end())) for stamp in stamps)
    above = opening[: stamps[0].start()].strip()
    opens = len(above) < 200 and messages * 2 >= len(stamps) - 4 and messages > 1
    return opens or messages * 2 > len(re.findall(r"(?m)^.", opening))


def _by_opening(file: File, named: str | None, options: ReadOptions) -> str:
    # Every mark looked for is ASCII, so dropping the other bytes reads UTF-16 too.
    opening = file.read(_OPENING_BYTES).replace(b"\0", b"").decode("ascii", "ignore")
    if opening.startswith("%PDF-"):
        raise UnreadableError(UNSUPPORTED[".pdf"])
    if found := next((name for name, pattern in _OPENINGS.items() if pattern.match(opening)), None):
        return found
    if named is None:
        raise NotWritingError("not a format for writing")
    if _FRONT_MATTER.match(opening) or (named == "html" and split_front_matter(opening)[0].values):
        return "front matter and html" if named == "html" else "markdown"
    if named != "text":
        return named
    if not MARKS.isdisjoint(split_front_matter(opening)[0].values) or opening.startswith(".. title:"):
        return "rst" if opening.startswith(".. ") else "markdown"
    if _PRIVATE_KEY.search(opening):
        raise NotWritingError("credentials")
    if _FRAGMENT.match(opening):
        return "html"
    if _is_table_header(opening.partition("\n")[0], options):
        return "table"
    return "markdown" if looks_like_markdown(opening) and file.suffix != ".txt" else "text"


def _is_table_header(line: str, options: ReadOptions) -> bool:
    """Prose has a space after its commas."""
    names = [plain_name(cell) for cell in re.split(r"[,;\t](?! )", line)]
    wanted = (plain_name(options.column),) if options.column else TEXT
    return len(names) > 1 and any(name in wanted for name in names)
