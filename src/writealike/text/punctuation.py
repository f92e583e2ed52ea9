"""Punctuation as tokens of its own, so that a smoothed model sees "bank", "bank," and "(bank" as one word."""

import unicodedata
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import count

import numpy as np
from numpy.typing import NDArray

from writealike.segmentation import JOINT
from writealike.text.corpus import Corpus, Ids, pack_vocabulary
from writealike.text.lexicon import Spelled
from writealike.text.tokens import END, GLUE, OTHER_SPACES, START
from writealike.text.words import NOT_A_WORD

_CHUNK = 1 << 16


@dataclass(frozen=True)
class Abbreviations:
    spellings: Spelled


def abbreviations(corpus: Corpus) -> frozenset[str]:
    """Tokens whose dot mostly stands inside a sentence, such as "Mr.". It stays on them."""
    size = len(corpus.hashes)
    seen = np.bincount(corpus.tokens, minlength=size)
    last = np.bincount(corpus.tokens[np.flatnonzero(corpus.tokens == END) - 1], minlength=size)
    inside = corpus.vocabulary[(seen >= 3) & (2 * last < seen)]
    return frozenset(token for token in inside if token.endswith(".") and token[0].isalnum())


def cut(tokens: Collection[str], whole: Collection[str]) -> list[list[str]]:
    """Each token as its opening punctuation, word and closing punctuation, less the ones that it lacks."""
    marks = "".join(char for char in set("".join(tokens)) if unicodedata.category(char)[0] in "PSZ") + "\n" + JOINT
    return [[token] if token.isalnum() or token in whole else _cut(token, marks, whole) for token in tokens]


def _cut(token: str, marks: str, whole: Collection[str]) -> list[str]:
    start, end = len(token) - len(token.lstrip(marks)), len(token.rstrip(marks))
    if start >= end:
        return [token]
    # Signs that could be part of a word stay on it, so that no other word is made of the pieces.
    end = len(token) - len(token[end:].lstrip("+#♯"))
    if token[:start].endswith(".") and not token[:start].endswith(".."):
        start -= 1
    if token[start : end + 1] in whole:
        end += 1
    if token[:start].isspace():
        start = 0
    opener, word, closer = token[:start], token[start:end], token[end:]
    return [opener + GLUE] * bool(opener) + [word] + [GLUE + closer] * bool(closer)


def cut_corpus(corpus: Corpus, whole: Collection[str]) -> Corpus:
    """The same text over the finer tokens. Only the vocabulary is cut, and the text is expanded through it."""
    ids: defaultdict[str, int] = defaultdict(count().__next__)
    cuts = cut(corpus.vocabulary.tolist(), whole)
    pieces = np.array([ids[piece] for token in cuts for piece in token], np.int32)
    sizes = np.array([len(token) for token in cuts], np.int32)

    hashes = np.empty(len(ids), np.uint64)
    hashes[pieces] = np.repeat(corpus.hashes, sizes)
    hashes[[GLUE in piece for piece in ids]] = NOT_A_WORD

    table = np.full((len(cuts), 3), -1, np.int32)
    table[np.arange(3) < sizes[:, None]] = pieces
    chunks = (table.take(chunk, axis=0) for chunk in np.array_split(corpus.tokens, len(corpus.tokens) // _CHUNK + 1))
    tokens = np.concatenate([chunk[chunk >= 0] for chunk in chunks])
    old, new = (np.append(np.flatnonzero(text == START), len(text)) for text in (corpus.tokens, tokens))
    part_starts = new[old.searchsorted(corpus.part_starts)]
    return replace(corpus, spellings=pack_vocabulary(ids), hashes=hashes, tokens=tokens, part_starts=part_starts)


@dataclass(frozen=True)
class Joints:
    """Which tokens may stand side by side. Backing off could otherwise put a comma after a comma."""

    opens: NDArray[np.bool_]
    closes: NDArray[np.bool_]
    takes_opener: NDArray[np.bool_]
    takes_closer: NDArray[np.bool_]

    @classmethod
    def of(cls, corpus: Corpus) -> Joints:
        spellings, starts, is_word = corpus.spellings, corpus.spelling_starts, corpus.hashes != NOT_A_WORD
        first_bytes = spellings.take(starts[:-1])

        def opens_with(char: str) -> NDArray[np.bool_]:
            first, *others = char.encode()
            opens = first_bytes == first
            for at, byte in enumerate(others, 1):
                opens[opens] = spellings.take(starts[:-1][opens] + at, mode="clip") == byte
            return opens

        return cls(
            opens=spellings.take(starts[1:] - 2) == ord(GLUE),
            closes=opens_with(GLUE),
            takes_opener=is_word & ~np.any([opens_with(space) for space in OTHER_SPACES], axis=0),
            takes_closer=is_word,
        )

    def misplaced(self, tokens: Ids) -> NDArray[np.bool_]:
        before = np.roll(tokens, 1)
        return (self.closes[tokens] & ~self.takes_closer[before]) | (self.opens[before] & ~self.takes_opener[tokens])
