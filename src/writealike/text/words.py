"""Words as the promises count them: pieces between white space, case-folded, keeping letters and digits."""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

Hashes = NDArray[np.uint64]

NOT_A_WORD = 0
"""The hash of a piece with no letter or digit. No word has it, so it also serves to break a run of words."""

_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


def fold_word(piece: str) -> str:
    folded = piece.casefold()
    return folded if folded.isalnum() else _NOT_ALPHANUMERIC.sub("", folded)


def hash_pieces(pieces: Iterable[str]) -> Hashes:
    """A hash for each piece. Hashes need no vocabulary, so any engine's output compares with any archive."""
    words = map(fold_word, pieces)
    return np.array([xxh3_64_intdigest(word.encode()) if word else NOT_A_WORD for word in words], np.uint64)


def hash_words(text: str) -> Hashes:
    hashes = hash_pieces(text.split())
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
    return sum(1 for piece in text.split() if fold_word(piece))


def strip_to_lower(piece: str) -> str:
    """A piece as `--fold` spells it. Unlike `fold_word` it is for reading, so ß and vowel signs stay."""
    return "".join(char for char in piece.lower() if unicodedata.category(char)[0] in "LMN")


def fold_text(text: str) -> str:
    return " ".join(filter(None, map(strip_to_lower, text.split())))
