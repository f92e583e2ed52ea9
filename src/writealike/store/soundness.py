"""Checks on derived arrays, for a voice whose checksums are right because a stranger made them so.

Each array is checked against its own rule when it is first used, so that no index points outside a table, no chain
of suffixes runs in a circle, and no size asks for more memory than the file could justify.
"""

import operator
import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from writealike.engines.count.engine import PROSE
from writealike.segmentation import JOINT
from writealike.text.corpus import PART_ROLES
from writealike.text.quotes import PAIRS
from writealike.text.sentences import FULL_STOPS
from writealike.text.tokens import END, GLUE, START

Array = NDArray[Any]
Size = Callable[[str], int]
"""The length of another array, from the header."""

_BLOCK = 1 << 16


def _below(array: Array, limit: int) -> bool:
    """From 0 up to `limit`, in one pass: seen as unsigned, a negative number is huge."""
    return not len(array) or int(array.view(f"u{array.itemsize}").max()) < limit


def _rises(array: Array, first: int, last: int) -> bool:
    return len(array) > 1 and array[0] == first and array[-1] == last and bool((array[1:] >= array[:-1]).all())


def _is_vocabulary(array: Array, size: Size, inner_marks: str = JOINT) -> bool:
    """The two marks and then tokens, none empty and none with a control character but white space."""
    spaces = array == ord(" ")
    has_empty = spaces[-1:].any() or (spaces[1:] & spaces[:-1]).any()
    fits = np.count_nonzero(spaces) + 1 == size("corpus.hashes") and not has_empty
    low, latin = array[array < ord(" ")], array.take(np.flatnonzero(array == 0xC2) + 1, mode="clip")
    has_controls = (
        not np.isin(low[2:], list(f"\t\n{inner_marks}".encode())).all() or 0x7F in array or (latin < 0xA0).any()
    )
    return bool(fits and array[:4].tobytes() == b"\x00 \x01 " and not has_controls)


def _is_sentences(array: Array, size: Size) -> bool:
    return len(array) > 1 and array[0] == START and array[-1] == END and _below(array, size("corpus.hashes"))


def _is_tokens(array: Array, size: Size) -> bool:
    vocabulary = size("corpus.hashes")
    return _below(array, vocabulary) and np.array_equal(array[1 : 1 + vocabulary], np.arange(vocabulary))


def _is_counts(array: Array, size: Size) -> bool:
    unigrams, longer = np.split(array, [1 + size("corpus.hashes")])
    adds_up = int(array.view("u4").sum()) == size("transitions.next_state") - 1
    return len(array) == size("ngrams.token") and adds_up and bool(unigrams[1 + END] and longer.min(initial=1) > 0)


def _is_roles(array: Array, size: Size) -> bool:
    has_prose = any(PART_ROLES.index(role) in array for role in PROSE)
    return len(array) == size("corpus.part_starts") - 1 and _below(array, len(PART_ROLES)) and has_prose


def _is_suffixes(array: Array, size: Size) -> bool:
    is_shorter = _below(array, size("ngrams.first_child") - 1) and _lies(operator.lt, array[1:], np.max, first=1)
    return len(array) == size("ngrams.token") and is_shorter and not array[0]


def _lies(side: Callable[[Any, Any], Any], array: Array, extreme: Callable[[Array], Any], first: int = 0) -> bool:
    """Whether each entry is on that side of its own index. A block's extreme nearly always settles the block."""
    for start in range(0, len(array), _BLOCK):
        block, places = array[start : start + _BLOCK], range(first + start, first + min(start + _BLOCK, len(array)))
        value = extreme(block)
        if (
            not (side(value, places[0]) and side(value, places[-1]))
            and not side(block, np.arange(places.start, places.stop)).all()
        ):
            return False
    return True


def _is_ranked(array: Array, size: Size) -> bool:
    return len(array) == size("sorted.places")


def _is_first_ranks(array: Array, size: Size) -> bool:
    has_sentences = _rises(array, 0, size("sorted.places")) and len(array) > 3 and 0 < array[START] < array[START + 1]
    return bool(has_sentences and len(array) == size("cut.hashes") + 1)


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
        lambda array, size: (
            _rises(array, 1, size("ngrams.token")) and _lies(operator.gt, array[:-1], operator.itemgetter(0))
        ),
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
    "abbreviations.spellings": ("u1", 1, lambda array, size: True),
    "cut.spellings": ("u1", 1, lambda array, size: _is_vocabulary(array, size, JOINT + GLUE)),
    "sorted.places": ("i4", 1, lambda array, size: _below(array, size("cut.tokens"))),
    "sorted.shared": ("u1", 1, _is_ranked),
    "sorted.reach": ("u1", 1, _is_ranked),
    "sorted.first_ranks": ("i4", 1, _is_first_ranks),
    "predecessors.shared": ("u1", 1, _is_ranked),
    "tallies.unigrams": (
        "i4",
        1,
        lambda array, size: (
            len(array) == size("cut.hashes") and _below(array, size("sorted.places")) and bool(array[END])
        ),
    ),
    "tallies.seen": ("i8", 2, lambda array, size: array.shape in {(n, 5) for n in range(2, 7)} and array.min() >= 0),
    **{f"summary.{name}": ("i8", 0, lambda array, size: bool(array >= 0)) for name in ("private", "public")},
    "summary.article_words": (
        "i8",
        1,
        lambda array, size: len(array) == size("corpus.article_starts") - 1 and _below(array, 2**31),
    ),
    "summary.spelled_dates": ("u1", 1, lambda array, size: bool(re.fullmatch(rb"[-\dW ]*", array.tobytes()))),
    "copies.keys": ("u8", 1, lambda array, size: len(array) > 0),
    "wholes.keys": ("u8", 1, lambda array, size: len(array) > 0),
    "copies.head": ("i8", 0, lambda array, size: bool(1 < array <= 4)),
}


def is_sound(name: str, array: Array, sizes: Mapping[str, int]) -> bool:
    """`sizes` has the length of every derived array."""
    name = re.sub(r"\d", "", name)
    is_cut = name.startswith("cut.")

    def size(other: str) -> int:
        if is_cut:
            return sizes[other.replace("corpus.", "cut.")]
        # Pretokenized text is not cut.
        return sizes[other if other in sizes else other.replace("cut.", "corpus.")]

    kind, dimensions, holds = _RULES.get(name) or _RULES[name.replace("cut.", "corpus.")]
    return array.dtype == np.dtype(kind) and array.ndim == dimensions and holds(array, size)
