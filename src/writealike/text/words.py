"""The one definition of "the same word", for the copy rule, bans, `--include` and titles.

A word is a piece that `split_words` gives. Its letters, digits and vowel signs count, and so do the signs in names
such as C++, C# and .NET. Its case, its other punctuation, and marks that a writer may as well leave out do not.
"""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from writealike.segmentation import has_unspaced, split_words

Hashes = NDArray[np.uint64]

NOT_A_WORD = 0
"""The hash of a piece with no letter or digit. No word has it, so it also serves to break a run of words."""

PUNCTUATION = "-"
"""What `mask_punctuation` leaves of each character that is no part of a word."""

_OPTIONAL_MARKS = re.compile(
    "[\u0300-\u036f](?<![a-z\xe0-\u02af\u1e00-\u1eff].)[\u0300-\u036f]*"  # stress, as Russian marks it
    "|(?<=i)\u0307"  # what folding leaves of İ
    "|[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7"  # Hebrew's vowel points
    "\u0610-\u061a\u0640\u064b-\u065f\u0670\u06d6-\u06ed\u0730-\u074a"  # Arabic's and Syriac's, and the tatweel
    "\u0332-\u0338\u20d0-\u20ff\ufe00-\ufe0f\U000e0100-\U000e01ef]"  # strokes, frames and variation selectors
)
_FOREIGN_LETTERS = re.compile(r"[^\W\0-\x7f]+")
_LOOKALIKES = {"’": "'", "‘": "'", "ʼ": "'", "“": '"', "”": '"', "„": '"', "♯": "#"}
_WORTH_FOLDING = re.compile(f"[\u0300-\u036f\u0591-\u074a\u20d0-\u20ff\ufe00-\U000e01ef{''.join(_LOOKALIKES)}]")
_PLAIN_OPENERS, _PLAIN_CLOSERS = '\n("“', '.,:;?!)"”'
_SIGN_IN_A_NAME = re.compile(r"([+#.](?:(?<=[^\W\d_][+#])[+#]*|(?<=\.)(?<![\w.]\.)(?=[A-Za-z]{2})))")


class _Masks(dict[int, str]):
    """A table for `str.translate`, filled as characters turn up, since `re` has no class for vowel signs."""

    def __missing__(self, code: int) -> str:
        char = chr(code)
        self[code] = char if unicodedata.category(char)[0] in "LMN" else " " if char.isspace() else PUNCTUATION
        return self[code]


_MASKS = _Masks()


def fold_spelling(text: str) -> str:
    """Text without the differences that leave a word the same. Its punctuation stays."""
    if text.isascii():
        return text.lower()
    if not unicodedata.is_normalized("NFKC", text):
        # Letters only, or ™ would become part of its word.
        text = _FOREIGN_LETTERS.sub(lambda letters: unicodedata.normalize("NFKC", letters[0]), text)
    text = unicodedata.normalize("NFC", text.casefold())
    if _WORTH_FOLDING.search(text):
        for lookalike, plain in _LOOKALIKES.items():
            text = text.replace(lookalike, plain)
        if not text.isascii():
            text = _OPTIONAL_MARKS.sub("", text)
    return text


def mask_punctuation(text: str) -> str:
    """Text of the same length, with only words, spaces and PUNCTUATION."""
    pieces = _SIGN_IN_A_NAME.split(text)
    if len(pieces) == 1:
        return text.translate(_MASKS)
    return "".join([piece if at % 2 else piece.translate(_MASKS) for at, piece in enumerate(pieces)])


def fold_word(piece: str) -> str:
    """What all spellings of a word share, or "" if the piece is no word."""
    # Nearly every piece is plain letters, with some punctuation that cannot be part of a name.
    folded = piece.lstrip(_PLAIN_OPENERS).rstrip(_PLAIN_CLOSERS)
    folded = folded.lower() if folded.isascii() else fold_spelling(folded)
    return folded if folded.isalnum() else _without_punctuation(folded)


def fold_words(text: str) -> list[str]:
    return list(filter(None, map(fold_word, split_words(text))))


def _without_punctuation(piece: str) -> str:
    word = mask_punctuation(piece).replace(PUNCTUATION, "").strip()
    if word.isalnum():
        return word
    return word[0] + word[1:].replace(".", "") if any(map(str.isalnum, word)) else ""


def word_span(piece: str) -> tuple[int, int]:
    """Where the word lies between the punctuation around it. If there is none, the start is not before the end."""
    masked = mask_punctuation(piece)
    return len(masked) - len(masked.lstrip(PUNCTUATION + " ")), len(masked.rstrip(PUNCTUATION + " "))


def ends_in_word(text: str) -> bool:
    return bool(text) and mask_punctuation(text[-8:])[-1] not in PUNCTUATION + " "


def lengthens_word(text: str, more: str) -> bool:
    """Whether `more` would make another word of the one that `text` ends in."""
    if not more or has_unspaced(text[-1:] + more[0]):
        return False
    return ends_in_word(text) and ends_in_word(text[-8:] + more[0])


def hash_pieces(pieces: Iterable[str]) -> Hashes:
    """A hash for each piece. Hashes need no vocabulary, so any engine's output compares with any archive."""
    words = map(fold_word, pieces)
    return np.array([xxh3_64_intdigest(word.encode()) if word else NOT_A_WORD for word in words], np.uint64)


def hash_words(text: str) -> Hashes:
    hashes = hash_pieces(split_words(text))
    return hashes[hashes != NOT_A_WORD]


def hash_runs(words: Hashes, size: int) -> Hashes:
    """A hash of each run of `size` words, or NOT_A_WORD where it crosses a break."""
    count = max(0, len(words) - size + 1)
    hashes = words[:count].copy()
    for offset in range(1, size):
        hashes *= np.uint64(1_000_003)
        hashes += words[offset : offset + count]
    crossing = np.flatnonzero(words == NOT_A_WORD)[:, None] - np.arange(size)
    hashes[crossing[(crossing >= 0) & (crossing < count)]] = NOT_A_WORD
    return hashes


def count_words(text: str) -> int:
    return sum(1 for piece in split_words(text) if piece.isalnum() or fold_word(piece))


def fold_text(text: str) -> str:
    """Text as `--fold` spells it. Unlike `fold_words` it is for reading, so ß and vowel points stay."""
    return " ".join(filter(None, map(_without_punctuation, split_words(text.lower()))))
