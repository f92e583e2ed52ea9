"""Sentences: where they part, and how they end."""

import re
from enum import Enum

import sentencex

# sentencex takes time quadratic in the number of quotations, so a huge paragraph is fed in windows.
_WINDOW = 20_000

STOPS = frozenset(".!?…‽؟۔।॥։።။។。！？")
_CLOSERS = "\"'”’“‘»«›‹)]} \xa0\u202f"
_LABEL = re.compile(r"(?:\S+ ){0,3}\S+(?=\n)")


class Ending(Enum):
    STOP = "stop"
    COLON = "colon"
    BARE = "bare"
    """As titles and many list items end."""
    DANGLING = "dangling"


_ENDINGS = dict.fromkeys(STOPS, Ending.STOP) | dict.fromkeys(",;-–—/&", Ending.DANGLING) | {":": Ending.COLON}


def ending_of(text: str) -> Ending:
    return _ENDINGS.get(text.rstrip(_CLOSERS)[-1:], Ending.BARE)


def split_sentences(text: str, language: str = "en") -> list[str]:
    """Sentences that join back to `text`: each after the first keeps the white space before it."""
    sentences: list[str] = []
    start = end = 0
    for segment in sentencex.segment(language, text) if len(text) <= _WINDOW else _segment_long(text, language):
        end += len(segment)
        words_end = end - len(segment) + len(segment.rstrip())
        # sentencex also cuts inside words, as in "i.e.,", where we do not.
        if start < words_end < len(text) and text[words_end].isspace() and end < len(text):
            sentences.append(text[start:words_end])
            start = words_end
    sentences.append(text[start:])
    return sentences


def _segment_long(text: str, language: str) -> list[str]:
    segments: list[str] = []
    start = 0
    while start < len(text):
        window = text[start : start + _WINDOW]
        *whole, cut_short = sentencex.segment(language, window) or [window]
        if not whole:
            # A window with no boundary: hand back a piece that ends inside a word, so that none is made up.
            whole = [cut_short.rstrip()[:-1] or window]
        segments += whole
        start += sum(map(len, whole))
    return segments


def split_label(text: str) -> tuple[str, str]:
    """A speech's opening line that names the speaker, or "", and the rest with its line break."""
    label = match[0] if "\n" in text and (match := _LABEL.match(text)) else ""
    if label.endswith(":") or (label.isupper() and label.endswith(".")):
        return label, text[len(label) :]
    return "", text
