"""The runs of words that a text shares with an archive, exactly, and where each comes from."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from writealike.article import Article
from writealike.segmentation import JOINT, with_joints
from writealike.text.tokens import join
from writealike.text.words import NOT_A_WORD, Hashes, hash_pieces, hash_runs

SHORTEST_LISTED = 5
_PIECE = re.compile(rf"{JOINT}?\S+")
_SEED = 4
_SIEVE_BITS = 20


@dataclass(frozen=True)
class Run:
    text: str
    words: int
    source: str
    title: str | None
    first: int
    """How many pieces between white space come before it in its text."""


@dataclass(frozen=True)
class Copies:
    longest: int
    """In words, however short."""
    runs: list[Run]
    """Longest first. None lies inside another, and none is shorter than SHORTEST_LISTED."""


def find_copies(texts: Sequence[str], archive: Hashes, articles: Sequence[Article]) -> Copies:
    """`archive` holds the words of `articles`, with NOT_A_WORD after each article."""
    pieces = [piece for text in texts for piece in (*_PIECE.findall(with_joints(text)), "")]
    hashes = hash_pieces(pieces)
    places = np.flatnonzero((hashes != NOT_A_WORD) | np.array([not piece for piece in pieces], np.bool_))
    lengths, ends = _longest_matches(hashes[places], archive)

    article_ends = np.flatnonzero(archive == NOT_A_WORD)
    text_starts = np.flatnonzero([True, *(not piece for piece in pieces)])
    spaced = np.cumsum([not piece.startswith(JOINT) for piece in pieces])
    runs = []
    for last in np.flatnonzero((lengths >= SHORTEST_LISTED) & (np.append(lengths[1:], 0) <= lengths)).tolist():
        number = int(article_ends.searchsorted(ends[last]))
        source = source_of(articles, number)
        first = places[last - lengths[last] + 1]
        text = join(pieces[first : places[last] + 1])
        runs.append(
            Run(
                text,
                int(lengths[last]),
                source,
                articles[number].title,
                int(spaced[first] - spaced[text_starts[text_starts.searchsorted(first, "right") - 1]]),
            )
        )
    return Copies(int(lengths.max(initial=0)), sorted(runs, key=lambda run: -run.words))


def source_of(articles: Sequence[Article], number: int) -> str:
    return articles[number].source or articles[number].title or f"article {number + 1}"


def _longest_matches(words: Hashes, archive: Hashes) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """For each word, the longest run ending there that the archive has too, and where it ends in the archive.

    The archive is fed through a suffix automaton of the words, so the time is linear even in repetitive text.
    """
    automaton = _SuffixAutomaton(words.tolist())
    moves, link, depth = automaton.moves, automaton.link, automaton.depth
    best = [(0, 0)] * len(moves)
    state = length = 0
    previous = -1
    positions = _worth_reading(words, archive)
    for position, word in zip(positions.tolist(), archive[positions].tolist(), strict=True):
        if position != previous + 1:
            state = length = 0
        previous = position
        while state and word not in moves[state]:
            state = link[state]
            length = depth[state]
        state, length = moves[state][word], length + 1
        if length > best[state][0]:
            best[state] = length, position

    # A match is also a match of its suffixes, and the best of those serves a state that had none itself.
    by_depth = sorted(range(1, len(moves)), key=depth.__getitem__)
    for state in reversed(by_depth):
        if best[state][0]:
            best[link[state]] = depth[link[state]], best[state][1]
    for state in by_depth:
        best[state] = best[state] if best[state][0] else best[link[state]]
    found = np.array([best[state] for state in automaton.prefixes], np.intp).reshape(-1, 2)
    return found[:, 0], found[:, 1]


def _worth_reading(words: Hashes, archive: Hashes) -> NDArray[np.intp]:
    """The archive's positions that lie in a shared run of _SEED words, or of fewer if there is none so long."""
    for size in range(_SEED, 0, -1):
        ours, theirs = hash_runs(words, size), hash_runs(archive, size)
        ours = np.unique(ours[ours != NOT_A_WORD])
        # A table of the hashes' top bits turns nearly all of the archive away in one look-up.
        sieve = np.zeros(1 << _SIEVE_BITS, np.bool_)
        sieve[ours >> np.uint64(64 - _SIEVE_BITS)] = True
        starts = np.flatnonzero(sieve.take((theirs >> np.uint64(64 - _SIEVE_BITS)).view(np.int64)))
        starts = starts[np.isin(theirs[starts], ours)]
        if len(starts):
            return np.unique(starts[:, None] + np.arange(size))
    return np.empty(0, np.intp)


class _SuffixAutomaton:
    def __init__(self, words: list[int]) -> None:
        self.moves: list[dict[int, int]] = [{}]
        self.link, self.depth = [-1], [0]
        self.prefixes: list[int] = []
        """The state that each prefix of the words leads to."""
        for word in words:
            self._extend(word)

    def _new(self, moves: dict[int, int], link: int, depth: int) -> int:
        self.moves.append(moves)
        self.link.append(link)
        self.depth.append(depth)
        return len(self.moves) - 1

    def _extend(self, word: int) -> None:
        moves, link, depth = self.moves, self.link, self.depth
        state = self.prefixes[-1] if self.prefixes else 0
        new = self._new({}, 0, depth[state] + 1)
        self.prefixes.append(new)
        while state >= 0 and word not in moves[state]:
            moves[state][word] = new
            state = link[state]
        if state < 0:
            return
        old = link[new] = moves[state][word]
        if depth[old] > depth[state] + 1:
            link[old] = link[new] = self._new(dict(moves[old]), link[old], depth[state] + 1)
            while state >= 0 and moves[state].get(word) == old:
                moves[state][word] = link[new]
                state = link[state]
