"""Sentences: where they part, and how they end."""

import re
from enum import Enum
from itertools import pairwise

import sentencex

from writealike.segmentation import has_unspaced

# sentencex takes time quadratic in the number of quotations, so a huge paragraph is fed in windows.
_WINDOW = 20_000

FULL_STOPS = ".۔।॥։።။។。"
STOPS = frozenset(FULL_STOPS + "!?…‽؟！？")
_CLOSERS = "\"'”’“‘»«›‹)]}」』）］】》〉〕 \xa0\u202f"
_DANGLING = ",;-–—/&،؛，、；"
_DOTTED_ORDINALS = frozenset({"da", "de", "fi", "pl", "sk"})
_ORDINAL = re.compile(r"(?<!\S)\d\d?\.$")
ELIDED_START = (
    r"(?i:\d\d|(?:[tsn]|em|tis|tw(?:as|ere|ill|ould|ixt|een)|till?|cause|bout|gainst|mongst|ll|re|ve|[md])\b)"
)
_ELISION = re.compile(rf"'(?<!\S')(?={ELIDED_START})")
_GOES_ON = re.compile(r"\s[a-hj-zа-я]\. [a-zа-я]")  # as after "p. m."
_QUOTED_BY = ("と", "っ")  # Japanese goes on with these after a quotation
# Thai and Lao have no full stop. A space parts sentences, but also clauses, names and the items of a list.
_THAI_SPACE = r"(?<=[\u0e01-\u0e2e\u0e30-\u0e45\u0e47-\u0ece]) (?=[\u0e01-\u0e44\u0e81-\u0ec4])"
_SHORTEST_THAI = 30  # characters
_WIDE_CLOSERS = "”」』）》】"
_UNSPACED_MARKS = (
    rf"(?P<opener>[“「『（《【])|(?P<stop>[。！？][。！？!?…]*)(?P<closers>[{_WIDE_CLOSERS}’)]*)"
    rf"|[{_WIDE_CLOSERS}]|(?P<space>{_THAI_SPACE})"
)
_LABEL = re.compile(r"(?:\S+ ){0,3}\S+(?=\n)")
_LABEL_IN_LINE = re.compile(r"[A-Z][A-Z.'’-]+(?: [A-Z.'’-]+){0,3}:(?= )")


class Ending(Enum):
    STOP = "stop"
    COLON = "colon"
    BARE = "bare"
    """As titles and many list items end."""
    DANGLING = "dangling"

    __hash__ = object.__hash__  # Enum's own is written in Python, and every sentence asks


_ENDINGS = (
    dict.fromkeys(STOPS, Ending.STOP) | dict.fromkeys(_DANGLING, Ending.DANGLING) | dict.fromkeys(":：", Ending.COLON)
)


def ending_of(text: str) -> Ending:
    return _ENDINGS.get(text.rstrip(_CLOSERS)[-1:], Ending.BARE)


def with_stop(text: str, full_stop: str) -> str:
    """Text that ends a sentence. The stop takes the place of a comma or the like."""
    if ending_of(text) in (Ending.DANGLING, Ending.COLON):
        inside = text.rstrip(_CLOSERS)
        text = inside.rstrip(_DANGLING + ":： \xa0\u202f") + text[len(inside) :]
    return text if ending_of(text) is Ending.STOP else text + full_stop


def ends_sentence(text: str) -> bool:
    """For text as it is found, where the marks of emphasis may follow the stop."""
    return text.rstrip(_CLOSERS + "*_")[-1:] in STOPS


def split_sentences(text: str, language: str = "en") -> list[str]:
    """Sentences that join back to `text`: each after the first keeps any white space before it."""
    # sentencex would take the apostrophe of '90s or 'tis for a quotation that swallows the sentences after it.
    masked = _ELISION.sub("a", text) if "'" in text else text
    sentences = []
    start = read = 0
    while read < len(text):
        window_end = read + _WINDOW
        for segment in sentencex.segment(language, masked[read:window_end])[:-1]:
            end = read + len(segment.rstrip())
            read += len(segment)
            # sentencex also cuts inside words, as in "i.e.,", where we do not.
            is_ordinal = language in _DOTTED_ORDINALS and _ORDINAL.search(text, max(0, end - 4), end)
            if start < end and text[end].isspace() and not is_ordinal and not _GOES_ON.match(text, max(0, end - 3)):
                sentences.append(text[start:end])
                start = end
        # The last segment may have been cut short by the window, so it is read again unless it is huge itself.
        if window_end >= len(text) or window_end - read > _WINDOW // 2:
            read = window_end
    sentences.append(text[start:])
    return [part for sentence in sentences for part in _split_unspaced(sentence)] if has_unspaced(text) else sentences


def _split_unspaced(text: str) -> list[str]:
    """At stops that need no space after them, outside brackets; and at the spaces of Thai."""
    cuts, depth = [0], 0
    for found in re.finditer(_UNSPACED_MARKS, text):
        depth = max(0, depth + bool(found["opener"]) - sum(map(found[0].count, _WIDE_CLOSERS)))
        rest = len(text) - found.end()
        if found["stop"] and rest and not depth and not (found["closers"] and text.startswith(_QUOTED_BY, found.end())):
            cuts.append(found.end())
        elif found["space"] and not depth and min(found.start() - cuts[-1], 2 * rest) >= _SHORTEST_THAI:
            cuts.append(found.start())
    return [text[start:end] for start, end in pairwise([*cuts, len(text)])]


def split_label(text: str) -> tuple[str, str]:
    """The speaker's name that opens a speech, or "", and the rest with the white space before it."""
    label = match[0] if (match := _LABEL_IN_LINE.match(text) or ("\n" in text and _LABEL.match(text))) else ""
    if label.endswith(":") or (label.isupper() and (label[-1] == "." or label[-1].isalpha()) and len(label) > 1):
        return label, text[len(label) :]
    return "", text
