"""What the writing layer sees of a count engine: sparse rows, and weights for backing off."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from writealike.article import Role
from writealike.engines.ngrams import END_NODE, Ngrams
from writealike.engines.protocol import Prediction
from writealike.shelf import Shelf
from writealike.text.corpus import Corpus, Ids, Parts, Splitting
from writealike.text.punctuation import Joints
from writealike.text.tokens import START, bare
from writealike.text.words import fold_text

PROSE = frozenset({"paragraph", "item", "subtitle"})
"""The roles that make the author's running text. Quotes are other people's words, and stay out of it."""

_HEADLINE_SOURCES = {role: [frozenset({role}), frozenset({"title", "heading"})] for role in ("title", "heading")}


@dataclass(frozen=True)
class Tickets:
    """Every transition of the text, once for each time that it happened, so that a draw is one look-up."""

    token: Ids  # [states], the token that led to a state
    first: Ids  # [states + 1], into next_state
    next_state: Ids

    @classmethod
    def of(cls, ngrams: Ngrams) -> Tickets:
        first = np.cumsum(ngrams.count, dtype=np.int32).take(ngrams.first_child - 1)
        # One more ticket, from the end to itself, lets finished sentences idle while the others go on.
        next_state = np.insert(np.repeat(ngrams.states_after(), ngrams.count), first[END_NODE], END_NODE)
        first[END_NODE + 1 :] += 1
        return cls(ngrams.token[: ngrams.states], first, next_state)


@dataclass(frozen=True)
class Smoothing:
    """Probabilities in backoff form: an unseen token gets `backoff` times its chance after the suffix."""

    probability: NDArray[np.float32]  # [nodes]; at the root, an unknown token's
    backoff: NDArray[np.float32]  # [states]


@dataclass(frozen=True, eq=False)
class Table:
    """The n-grams of some parts of a corpus, unsmoothed."""

    corpus: Corpus
    parts: Parts
    order: int
    shelf: Shelf

    @property
    def ngrams(self) -> Ngrams:
        return self.shelf.get(
            "ngrams", Ngrams, lambda: Ngrams.of(self.corpus.select(self.parts), len(self.corpus.hashes), self.order)
        )

    @property
    def tickets(self) -> Tickets:
        return self.shelf.get("tickets", Tickets, lambda: Tickets.of(self.ngrams))

    @property
    def smoothing(self) -> Smoothing | None:
        return None

    def probabilities(self, state: int) -> tuple[Ids, NDArray[np.float64]]:
        """The tokens that may follow a state, and their chances."""
        row = self.ngrams.row(state)
        counts = self.ngrams.count[row]
        return self.ngrams.token[row][counts > 0], counts[counts > 0] / counts.sum()


class CountEngine(ABC):
    name: str
    corpus: Corpus
    prose: Table
    joints: Joints | None = None
    """Set where tokens are finer than words, and some cannot stand together."""

    def __init__(self, splitting: Splitting) -> None:
        self.splitting = splitting
        self._tables: dict[frozenset[str], Table] = {}

    @abstractmethod
    def count(self, parts: Parts) -> Table:
        """A table like `prose`, of other parts."""

    def tokens(self, text: str) -> list[str]:
        return self.splitting.tokens(text)

    def tables(self, role: Role) -> Iterator[Table]:
        """The tables that can write a role, best first. The later ones serve where the first is too small."""
        for roles in _HEADLINE_SOURCES.get(role, [] if role == "paragraph" else [frozenset({role})]):
            if roles not in self._tables and (parts := self.corpus.has_role(roles)).any():
                # Headlines are so few that more than a word of context only gives them back, and less is noise.
                headlines = role in _HEADLINE_SOURCES
                self._tables[roles] = Table(self.corpus, parts, 2, Shelf()) if headlines else self.count(parts)
            if roles in self._tables:
                yield self._tables[roles]
        if role not in _HEADLINE_SOURCES:
            yield self.prose

    def encode(self, text: str, at_start: bool) -> Ids:
        """Ids for typed text, -1 where unknown. A word that the author only spells another way still counts."""
        text = fold_text(text) if self.splitting.fold else text.strip()
        ids = [self._nearest(token) for token in self.tokens(text)] if text else []
        return np.array([START] * at_start + ids, np.int32)

    def _nearest(self, token: str) -> int:
        spellings = [token]
        if not self.splitting.pretokenized:
            words = (token, token.replace("'", "’"), token.replace("’", "'"))
            spellings = [case for word in words for case in (word, word.lower(), word.capitalize(), "\n" + word)]
        known = self.prose.ngrams.known
        return next((int(id_) for id_ in self.corpus.ids_of(spellings) if id_ >= 0 and known[id_]), -1)

    def next(self, words: str, at_start: bool) -> Prediction:
        state = self.prose.ngrams.state_of(self.encode(words, at_start or not words.strip()))
        tokens, probabilities = self.prose.probabilities(state)
        candidates: dict[str, float] = {}
        for token, probability in zip(self.corpus.vocabulary[tokens], probabilities.tolist(), strict=True):
            word = bare(token)
            candidates[word] = candidates.get(word, 0.0) + probability
        return Prediction(candidates.items(), context=self._words_in(state))

    def _words_in(self, state: int) -> int:
        ngrams = self.prose.ngrams
        words = 0
        while state:
            words += bool(self.corpus.hashes[ngrams.token[state]])
            state = int(np.searchsorted(ngrams.first_child, np.int32(state), side="right")) - 1
        return words
