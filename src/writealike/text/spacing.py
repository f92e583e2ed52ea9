"""The one normalisation that all text gets, and the little more that a title needs."""

import html
import re
import unicodedata

from writealike.segmentation import with_joints
from writealike.text.words import PUNCTUATION, fold_spelling, mask_punctuation

# Colour codes, controls that are not white space, lone surrogates, soft hyphens, zero-width spaces and
# byte-order marks. Zero-width joiners stay: Persian and emoji are spelled with them.
_INVISIBLE = "\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u2060\ud800-\udfff\ufeff]"
# Most no-break spaces are an editor's litter, but these keep punctuation on its word's line.
_FRENCH_SPACE = r"((?<=«)[\xa0\u202f](?=\S)|(?<=\S)[\xa0\u202f](?=[;:!?»]))"
_PLAIN_ASCII = bytes(range(32, 127)) + b"\n"
# Only marks that pair up, so that "Why <div> won", "2 * 3 * 4" and "__init__" stay as they are.
_INLINE_MARKUP = re.compile(
    r"""(?P<ticks>`{1,3})(?P<code>[^`]{1,500})(?P=ticks) | \\(?P<quote>["'])
      | <(?P<tag>[a-z]{1,6})(?:\s[^<>]*)?>(?P<tagged>.{0,500}?)</(?P=tag)> | (?P<gap><br\ ?/?>)
      | (?<![\w*])(?P<mark>\*{1,3}|_|~~?)(?P<marked>[^\s*_~](?:.{0,500}?[^\s*_~])??)(?P=mark)(?![\w*])
      | \[(?P<link>[^\[\]]+)\]\([^()\s]*[/.#][^()\s]*\)""",
    re.VERBOSE | re.IGNORECASE,
)


def tidy(text: str) -> str:
    """NFC text without invisible characters, in which each gap is one space or one line break."""
    text = _tidy_lines(text).strip()
    return "\n".join(filter(None, text.split("\n"))) if "\n\n" in text else text


def without_controls(text: str) -> str:
    """The least that any text needs, since a voice keeps control characters for its own marks."""
    return text if _is_plain(text) else re.sub("[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "", text)


def plain_lines(text: str) -> str:
    """Only what could hide a line's opening is mended: invisible characters, odd spaces and line ends."""
    return re.sub(r"\r\n?", "\n", re.sub(_INVISIBLE, "", text)).replace("\xa0", " ")


def tidy_paragraphs(text: str) -> list[str]:
    """What lies between blank lines, each piece tidied. One pass over the whole is faster than one for each."""
    return list(filter(None, map(str.strip, _tidy_lines(text).split("\n\n"))))


def _tidy_lines(text: str) -> str:
    """Tidies within each line, and keeps blank ones. Most text needs nothing, so the tests come first."""
    if not _is_plain(text):
        text = "\n".join([_single_spaced(line) for line in re.sub(_INVISIBLE, "", text).splitlines()])
    if "  " in text:
        text = re.sub("  +", " ", text)
    if "\n" in text:
        text = re.sub("\n ", "\n", text.replace(" \n", "\n"))
    return unicodedata.normalize("NFC", text)


def _is_plain(text: str) -> bool:
    if text.isascii():
        return not text.encode().translate(None, _PLAIN_ASCII)
    return text.replace("\n", "").isprintable()


def _single_spaced(line: str) -> str:
    pieces = re.split(_FRENCH_SPACE, line) if "\xa0" in line or "\u202f" in line else [line]
    return "".join([piece if at % 2 else " ".join(piece.split()) for at, piece in enumerate(pieces)])


def one_line(text: str | None) -> str | None:
    """A title or a name, tidied, or None if nothing is left."""
    return tidy(text or "").replace("\n", " ") or None


def plain_line(text: str | None) -> str | None:
    """The same for a title whose format is not declared, and that may hold HTML or Markdown."""
    return one_line(unescape(without_inline_markup(text or "")))


def without_inline_markup(text: str) -> str:
    def replace(found: re.Match[str]) -> str:
        inner = found["tagged"] or found["marked"] or found["link"] or ""
        return found["code"] or found["quote"] or (" " if found["gap"] else without_inline_markup(inner))

    return _INLINE_MARKUP.sub(replace, text)


def unescape(text: str) -> str:
    """Only whole entities: `html.unescape` alone would also take the "&para" of "&parallel"."""
    return re.sub(r"&#?\w{1,32};", lambda entity: html.unescape(entity[0]), text)


def bare_words(text: str | None) -> str:
    """The words alone, for comparing two spellings of one text."""
    return " ".join(mask_punctuation(fold_spelling(with_joints(text or ""))).replace(PUNCTUATION, " ").split())
