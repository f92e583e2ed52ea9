"""The one normalisation that all text gets."""

import re
import unicodedata

# Colour codes, controls that are not white space, lone surrogates, soft hyphens, zero-width spaces and
# byte-order marks. Zero-width joiners stay: Persian and emoji are spelled with them.
_INVISIBLE = "\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u2060\ud800-\udfff\ufeff]"
_PLAIN_ASCII = bytes(range(32, 127)) + b"\n"


def tidy(text: str) -> str:
    """NFC text without invisible characters, in which each gap is one space or one line break."""
    text = _tidy_lines(text).strip()
    return "\n".join(filter(None, text.split("\n"))) if "\n\n" in text else text


def tidy_paragraphs(text: str) -> list[str]:
    """What lies between blank lines, each piece tidied. One pass over the whole is faster than one for each."""
    return list(filter(None, map(str.strip, _tidy_lines(text).split("\n\n"))))


def _tidy_lines(text: str) -> str:
    """Tidies within each line, and keeps blank ones. Most text needs nothing, so the tests come first."""
    if text.isascii():
        is_plain = not text.encode().translate(None, _PLAIN_ASCII)
    else:
        is_plain = text.replace("\n", "").isprintable()
    if not is_plain:
        text = "\n".join([" ".join(line.split()) for line in re.sub(_INVISIBLE, "", text).splitlines()])
    if "  " in text:
        text = re.sub("  +", " ", text)
    if "\n" in text:
        text = re.sub("\n ", "\n", text.replace(" \n", "\n"))
    return unicodedata.normalize("NFC", text)


def one_line(text: str | None) -> str | None:
    """A title or a name, tidied, or None if nothing is left."""
    return tidy(text or "").replace("\n", " ") or None


def bare_words(text: str | None) -> str:
    """The words alone, for comparing two spellings of one text."""
    return " ".join(re.findall(r"[^\W_]+", (text or "").casefold()))
