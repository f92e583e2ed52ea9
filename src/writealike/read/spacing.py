"""The one normalisation that all text gets."""

import re
import unicodedata

# Controls that are not white space, lone surrogates, soft hyphens, zero-width spaces and byte-order marks.
# Zero-width joiners stay: Persian and emoji are spelled with them.
_INVISIBLE = "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u2060\ud800-\udfff\ufeff]"


def tidy(text: str) -> str:
    """NFC text without invisible characters, in which each gap is one space or one line break."""
    if text.replace("\n", " ").isprintable() and "  " not in text:
        text = text.strip()
        if "\n" in text:
            text = "\n".join(filter(None, map(str.strip, text.split("\n"))))
    else:
        lines = re.sub(_INVISIBLE, "", text).splitlines()
        text = "\n".join(filter(None, [" ".join(line.split()) for line in lines]))
    return unicodedata.normalize("NFC", text)


def one_line(text: str | None) -> str | None:
    """A title or a name, tidied, or None if nothing is left."""
    return tidy(text or "").replace("\n", " ") or None


def bare_words(text: str | None) -> str:
    """The words alone, for comparing two spellings of one text."""
    return " ".join(re.findall(r"[^\W_]+", (text or "").casefold()))
