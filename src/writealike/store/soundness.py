"""Checks on derived arrays, for a voice whose checksums are right because a stranger made them so.

Each array is checked against its own rule when it is first used, so that no index points outside a table, no chain
of suffixes runs in a circle, and no size asks for more memory than the file could justify.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from writealike.engines.count.engine import PROSE
from writealike.segmentation import JOINT
from writealike.text.corpus import PART_ROLES
from writealike.text.quotes import PAIRS
from writealike.text.sentences import FULL_STOPS
from writealike.text.tokens import END, START

Array = NDArray[Any]
Size = Callable[[str], int]
"""The length of another array, from the header."""


def _below(array: Array, limit: int) -> bool:
    """From 0 up to `limit`, in one pass: seen as unsigned, a negative number is huge."""
    return not len(array) or int(array.view(f"u{array.itemsize}").max()) < limit


def _rises(array: Array, first: int, last: int) -> bool:
    return len(array) > 1 and array[0] == first and array[-1] == last and bool((array[1:] >= array[:-1]).all())


def _is_vocabulary(array: Array, size: Size) -> bool:
    """The two marks and then tokens, none empty and none with a control character but white space."""
    spaces = array == ord(" ")
    has_empty = spaces[-1:].any() or (spaces[1:] & spaces[:-1]).any()
    fits = np.count_nonzero(spaces) + 1 == size("corpus.hashes") and not has_empty
    low, latin = array[array < ord(" ")], array.take(np.flatnonzero(array == 0xC2) + 1, mode="clip")
    has_controls = not np.isin(low[2:], list(f"\t\n{JOINT}".encode())).all() or 0x7F in array or (latin < 0xA0).any()
    return bool(fits and array[:4].tobytes() == b"\x00 \x01 " and not has_controls)


def _is_sentences(array: Array, size: Size) -> bool:
    return len(array) > 1 and array[0] == START and array[-1] == END and _below(array, size("corpus.hashes"))


def _is_tokens(array: Array, size: Size) -> bool:
    vocabulary = size("corpus.hashes")
    return _below(array, vocabulary) and np.array_equal(array[1 : 1 + vocabulary], np.arange(vocabulary))


def _is_counts(array: Array, size: Size) -> bool:
    unigrams, longer = np.split(array, [1 + size("corpus.hashes")])
    adds_up = int(array.view("u4").sum()) == size("transitions.next_state") - 1
    return len(array) == size("ngrams.token") and adds_up and bool(unigrams[1 + END] and longer.all())


def _is_roles(array: Array, size: Size) -> bool:
    has_prose = any(PART_ROLES.index(role) in array for role in PROSE)
    return len(array) == size("corpus.part_starts") - 1 and _below(array, len(PART_ROLES)) and has_prose


def _is_suffixes(array: Array, size: Size) -> bool:
    shorter = np.minimum(np.arange(len(array), dtype=np.uint32), size("ngrams.first_child") - 1).clip(1)
    return len(array) == size("ngrams.token") and bool((array.view("u4") < shorter).all())


# For each array: its type, its dimensions, and what must hold of it.
_RULES: dict[str, tuple[str, int, Callable[[Array, Size], bool]]] = {
    "corpus.spellings": ("u1", 1, _is_vocabulary),
    "corpus.hashes": ("u8", 1, lambda array, size: len(array) > 2 and not array[:2].any()),
    "corpus.tokens": ("i4", 1, _is_sentences),
    "corpus.part_starts": ("i8", 1, lambda array, size: _rises(array, 0, size("corpus.tokens"))),
    "corpus.part_roles": ("u1", 1, _is_roles),
    "corpus.article_starts": ("i8", 1, lambda array, size: _rises(array, 0, size("corpus.part_roles"))),
    "habits.stops": ("?", 0, lambda array, size: True),
    "habits.smileys": ("?", 0, lambda array, size: True),
    "habits.full_stop": ("i8", 0, lambda array, size: bool(0 <= array < len(FULL_STOPS))),
    "habits.curly_apostrophes": ("?", 0, lambda array, size: True),
    "habits.quote_pair": ("i8", 0, lambda array, size: bool(0 <= array < len(PAIRS))),
    "habits.spelled_names": ("u1", 1, lambda array, size: True),
    "habits.capitals": ("?", 0, lambda array, size: True),
    "habits.sentence_tokens": ("f8", 0, lambda array, size: bool(0 < array <= size("corpus.tokens"))),
    "habits.post_sentences": (
        "i8",
        1,
        lambda array, size: not len(array) or (len(array) < 100 and _below(array, 2**31) and bool(array.any())),
    ),
    "ngrams.token": ("i4", 1, _is_tokens),
    "ngrams.count": ("i4", 1, _is_counts),
    "ngrams.suffix": ("i4", 1, _is_suffixes),
    "ngrams.first_child": (
        "i4",
        1,
        lambda array, size: _rises(array, 1, size("ngrams.token")) and bool((array > np.arange(len(array)))[:-1].all()),
    ),
    "ngrams.first_of_length": (
        "i8",
        1,
        lambda array, size: (
            _rises(array, 0, size("ngrams.token"))
            and (*array[1:3], array[-2]) == (1, 1 + size("corpus.hashes"), size("ngrams.first_child") - 1)
        ),
    ),
    "transitions.token": ("i4", 1, _is_tokens),
    "transitions.first": (
        "i4",
        1,
        lambda array, size: (
            len(array) == size("transitions.token") + 1 and _rises(array, 0, size("transitions.next_state"))
        ),
    ),
    "transitions.next_state": ("i4", 1, lambda array, size: _below(array, size("transitions.token"))),
    "copies.keys": ("u8", 1, lambda array, size: len(array) > 0),
    "wholes.keys": ("u8", 1, lambda array, size: len(array) > 0),
    "copies.head": ("i8", 0, lambda array, size: bool(1 < array <= 4)),
}


def is_sound(name: str, array: Array, size: Size) -> bool:
    kind, dimensions, holds = _RULES[re.sub(r"\d", "", name)]
    return array.dtype == np.dtype(kind) and array.ndim == dimensions and holds(array, size)
