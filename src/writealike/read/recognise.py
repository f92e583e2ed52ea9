"""Tells a file's format by its name, and by its opening where the name does not tell or is wrong."""

import re

from writealike.read.bodies import looks_like_markdown
from writealike.read.fields import TEXT, plain_name
from writealike.read.files import File
from writealike.read.options import ReadOptions
from writealike.read.post import NotWritingError, UnreadableError
from writealike.read.suffixes import FORMATS, UNSUPPORTED, is_media

# The file that stands for a whole document, whether that is zipped or unpacked.
MAIN_PARTS = {"epub": "META-INF/container.xml", "docx": "word/document.xml"}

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
_BARE_STATUS = re.compile(r"(?i)title:.*\n(?:[\w-]+:.*\n)*(?:status|draft|published):")
_FRAGMENT = re.compile(r"\s*<(?:p|h[1-6]|div|article|section)[\s>]", re.IGNORECASE)
_PRIVATE_KEY = re.compile(r"^-----BEGIN [A-Z ]*PRIVATE KEY", re.MULTILINE)


def format_of(file: File, options: ReadOptions) -> str:
    """Raises UnreadableError for a file that no reader takes."""
    if file.suffix in UNSUPPORTED:
        raise UnreadableError(UNSUPPORTED[file.suffix])
    if is_media(file.suffix):
        raise NotWritingError("image, media or style sheet")
    for name, part in MAIN_PARTS.items():
        if f"/{file.source}".endswith(f"/{part}"):
            return name
    # In a folder, a file with an unknown extension is more likely a program or a setting than prose.
    named = FORMATS.get(file.suffix, "text" if file.is_named or not file.suffix else None)
    if named in ("text", "markdown") and (options.lines or options.pretokenized):
        return "text"
    if named in ("mail", "mbox", "markdown", "table"):
        return named
    return _by_opening(file, named, options)


def _by_opening(file: File, named: str | None, options: ReadOptions) -> str:
    # Every mark looked for is ASCII, so dropping the other bytes reads UTF-16 too.
    opening = file.read(_OPENING_BYTES).replace(b"\0", b"").decode("ascii", "ignore")
    if opening.startswith("%PDF-"):
        raise UnreadableError(UNSUPPORTED[".pdf"])
    if found := next((name for name, pattern in _OPENINGS.items() if pattern.match(opening)), None):
        return found
    if named is None:
        raise NotWritingError("not a format for writing")
    if _FRONT_MATTER.match(opening):
        return "front matter and html" if named == "html" else "markdown"
    if named != "text":
        return named
    if _BARE_STATUS.match(opening):
        return "markdown"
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
