"""What the count engines share, and the Markov chain, which backs off to the longest context that it has seen."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from writealike.article import Article, Role
from writealike.engines.array_cache import ArrayCache
from writealike.engines.count.blending import BlendedTable, Member
from writealike.engines.count.explanation import explain_backoff
from writealike.engines.count.tables import Table, look_up
from writealike.engines.prediction import Prediction
from writealike.engines.protocol import Score
from writealike.segmentation import JOINT
from writealike.text.corpus import Corpus, Ids, Joined, Parts, Splitting
from writealike.text.punctuation import Joints
from writealike.text.tokens import GLUE, MARKS, START, bare
from writealike.text.words import fold_text

PROSE = frozenset({"paragraph", "item", "subtitle"})
"""The roles that make the author's running text. Quotes are other people's words, and stay out of it."""

_HEADLINE_SOURCES = {role: [frozenset({role}), frozenset({"title", "heading"})] for role in ("title", "heading")}


class CountEngine(ABC):
    name: str
    family = "count"
    is_large = rewrites = False
    kind: type[Table]
    joints: Joints | None = None
    """Set where tokens are finer than words, and some cannot stand together."""

    def __init__(
        self,
        corpus: Corpus,
        splitting: Splitting,
        order: int,
        cache: ArrayCache,
        blended: Sequence[tuple[float, CountEngine]] = (),
    ) -> None:
        """A blend has each voice's share and engine, and their corpora joined."""
        self.corpus, self.splitting, self._blended = corpus, splitting, blended
        self.prose = self._table(self.kind, corpus.has_role(PROSE), order, cache)
        self._tables: dict[frozenset[str], Table] = {}

    @abstractmethod
    def score(self, articles: Sequence[Article]) -> Score: ...

    def count(self, parts: Parts) -> Table:
        """A table like `prose`, of other parts."""
        return self._table(self.kind, parts, self.prose.order, ArrayCache())

    def _table(self, kind: type[Table], parts: Parts, order: int, cache: ArrayCache) -> Table:
        if not self._blended:
            return kind(self.corpus, parts, order, cache)
        assert isinstance(self.corpus, Joined)
        owns = np.split(
            parts, np.cumsum([len(engine.corpus.part_roles) for _, engine in self._blended[:-1]], dtype=int)
        )
        members = [
            Member(share, engine._lent(kind, own, order), ids)
            for (share, engine), own, ids in zip(self._blended, owns, self.corpus.renumbered, strict=True)
            if own.any()
        ]
        return BlendedTable(self.corpus, parts, order, cache, members=members)

    def _lent(self, kind: type[Table], parts: Parts, order: int) -> Table:
        """A table for a blend. Plain counts serve a lower order too."""
        serves = order == self.prose.order or (kind is Table and order < self.prose.order)
        is_prose = serves and kind is self.kind and np.array_equal(parts, self.prose.parts)
        return self.prose if is_prose else self._table(kind, parts, order, ArrayCache())

    def tokens(self, text: str) -> list[str]:
        return self.splitting.tokens(text)

    def tables(self, role: Role) -> Iterator[Table]:
        """The tables that can write a role, best first. The later ones serve where the first is too small."""
        for roles in _HEADLINE_SOURCES.get(role, [] if role == "paragraph" else [frozenset({role})]):
            if roles not in self._tables and (parts := self.corpus.has_role(roles)).any():
                # Headlines are so few that more than a word of context only gives them back, and less is noise.
                headlines = role in _HEADLINE_SOURCES
                self._tables[roles] = self._table(Table, parts, 2, ArrayCache()) if headlines else self.count(parts)
            if roles in self._tables:
                yield self._tables[roles]
        if role not in _HEADLINE_SOURCES:
            yield self.prose

    def as_learned(self, text: str) -> str:
        return fold_text(text) if self.splitting.fold else text.strip()

    def encode(self, text: str, at_start: bool) -> Ids:
        """Ids for typed text, -1 where unknown. A word that the author only spells another way still counts."""
        return np.array([START] * at_start + [self._nearest(token) for token in self._typed(text)], np.int32)

    def _typed(self, text: str) -> list[str]:
        return self.tokens(text) if (text := self.as_learned(text)) else []

    def context(self, words: str, at_start: bool) -> tuple[list[str], Ids]:
        """The tokens that a prediction goes on from, and their ids."""
        at_start = at_start or not words.strip()
        tokens, ids = [MARKS[START]] * at_start + self._typed(words), self.encode(words, at_start)
        if self.joints and len(tokens) > at_start and not any(map(str.isalnum, tokens[-1])):
            # A bracket or a quotation mark on its own mostly awaits its word.
            opener, count = self._nearest(tokens[-1] + GLUE), self.prose.ngrams.count
            if count[1 + opener] > count[1 + ids[-1]]:
                tokens[-1], ids[-1] = tokens[-1] + GLUE, opener
        return tokens, ids

    def _nearest(self, token: str) -> int:
        spellings = [token]
        if not self.splitting.pretokenized:
            words = (token, token.replace("'", "’"), token.replace("’", "'"))
            spellings = [case for word in words for case in (word, word.lower(), word.capitalize(), "\n" + word)]
            spellings += [JOINT + token, token.removeprefix(JOINT)]
        known = self.prose.ngrams.known
        return next((int(id_) for id_ in self.corpus.ids_of(spellings) if id_ >= 0 and known[id_]), -1)

    def next(self, words: str, at_start: bool, top: int | None = None, explain: bool = False) -> Prediction:
        given, ids = self.context(words, at_start)
        state = self.prose.ngrams.state_of(ids)
        spellings, chances = self.prose.probabilities(state)
        probabilities = np.bincount(self._shown_as.take(spellings), chances)
        tokens = np.flatnonzero(probabilities)
        if top and top < len(tokens):
            tokens = tokens[probabilities[tokens] >= np.partition(probabilities[tokens], -top)[-top]]
        tokens = tokens[np.argsort(-probabilities[tokens], kind="stable")[:top]]
        candidates = zip(map(bare, self.corpus.vocabulary[tokens]), probabilities[tokens].tolist(), strict=True)

        unspaced = self._is_unspaced.take(spellings) | "".join(given).endswith(GLUE)
        unspaced_part = np.bincount(self._shown_as.take(spellings[unspaced]), chances[unspaced], len(probabilities))
        attached = map(bare, self.corpus.vocabulary[tokens[2 * unspaced_part[tokens] > probabilities[tokens]]])
        contexts = explain_backoff(self.prose, given, ids, self._shown_as, tokens) if explain else ()
        return Prediction(candidates, self._words_in(state), attached=attached, contexts=contexts)

    @cached_property
    def _is_unspaced(self) -> NDArray[np.bool_]:
        first_bytes = self.corpus.spellings.take(self.corpus.spelling_starts[:-1])
        return (first_bytes == ord(GLUE)) | (first_bytes == ord(JOINT))

    @cached_property
    def _shown_as(self) -> Ids:
        """Tokens that differ only in their spacing look alike on their own, and one of them stands for all."""
        ids = np.arange(len(self.corpus.hashes), dtype=np.int32)
        standing: dict[str, int] = {}
        for token, id_ in self.corpus.ids.items():
            if not token.isalnum() and (word := bare(token)) != token:
                ids[id_] = standing.setdefault(word, self.corpus.ids.get(word, id_))
        return ids

    def _words_in(self, state: int) -> int:
        ngrams = self.prose.ngrams
        words = 0
        while state:
            words += bool(self.corpus.hashes[ngrams.token[state]])
            state = ngrams.parent(state)
        return words


class MarkovEngine(CountEngine):
    name = "markov"
    kind = Table

    def score(self, articles: Sequence[Article]) -> Score:
        """Coverage only: without smoothing, one unseen transition makes the cost of a text infinite."""
        text = Corpus.of(articles, self.splitting, hashed=False)
        found = look_up(self.prose, text)
        return Score(
            self.name,
            bits_per_byte=None,
            perplexity=None,
            unknown_rate=float(found.unknown.mean()),
            tokens=len(found.nodes),
            coverage=float(self.prose.ngrams.is_child(found.nodes, found.states).mean()),
        )
