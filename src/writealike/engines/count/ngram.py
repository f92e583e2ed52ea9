"""The Kneser-Ney engine, over words and punctuation."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from writealike.article import Article
from writealike.engines.array_cache import ArrayCache
from writealike.engines.count.engine import CountEngine
from writealike.engines.count.kneser_ney import KneserNeyTable
from writealike.engines.count.spelling import Speller
from writealike.engines.count.tables import look_up
from writealike.engines.protocol import Score, size_in_bytes
from writealike.text.corpus import PART_ROLES, Corpus, Joined, Splitting, pack_vocabulary, unpack_vocabulary
from writealike.text.punctuation import Abbreviations, Joints, abbreviations, cut, cut_corpus
from writealike.text.tokens import START


class NgramEngine(CountEngine):
    name = "ngram"
    kind = KneserNeyTable
    _abbreviations: frozenset[str]

    def __init__(
        self,
        words: Callable[[], Corpus],
        splitting: Splitting,
        order: int,
        cache: ArrayCache,
        blended: Sequence[tuple[float, NgramEngine]] = (),
    ) -> None:
        """`words` is not needed where the cache has it cut already."""
        self._abbreviations = frozenset[str]().union(*(engine._abbreviations for _, engine in blended))
        if blended:
            corpus: Corpus = Joined([engine.corpus for _, engine in blended])
        elif splitting.pretokenized:
            corpus = words()
        else:
            kept = cache.get(
                "abbreviations", Abbreviations, lambda: Abbreviations(pack_vocabulary(sorted(abbreviations(words()))))
            )
            self._abbreviations = frozenset(unpack_vocabulary(kept.spellings)) - {""}
            corpus = cache.get("cut", Corpus, lambda: cut_corpus(words(), self._abbreviations))
        super().__init__(corpus, splitting, order, cache, blended)
        self.joints = None if splitting.pretokenized else Joints.of(self.corpus)

    @property
    def model(self) -> KneserNeyTable:
        """The table of a single voice. A blend only writes."""
        assert isinstance(self.prose, KneserNeyTable)
        return self.prose

    def _cut(self, corpus: Corpus) -> Corpus:
        return corpus if self.splitting.pretokenized else cut_corpus(corpus, self._abbreviations)

    def tokens(self, text: str) -> list[str]:
        words = super().tokens(text)
        if self.splitting.pretokenized:
            return words
        return [piece for pieces in cut(words, self._abbreviations) for piece in pieces]

    @cached_property
    def _speller(self) -> Speller:
        return Speller(self.corpus.vocabulary[self.prose.ngrams.known])

    @cached_property
    def _transitions(self) -> NDArray[np.float64]:
        return transitions(self.corpus)

    def score(self, articles: Sequence[Article]) -> Score:
        text = self._cut(Corpus.of(articles, self.splitting, hashed=False))
        ngrams = self.prose.ngrams
        found = look_up(self.prose, text)
        probabilities = found.probabilities(ngrams, self.model.smoothing)
        bits = -float(np.log2(probabilities).sum())
        perplexity = 2 ** (bits / len(probabilities))

        # Perplexity follows KenLM, whose last resort is a uniform choice with one unknown token in it. To pay for
        # the whole text, the last resort is to spell the word instead. Known words give up their uniform share.
        if found.unknown.any():
            ids, times = np.unique(text.tokens[text.tokens != START][found.unknown], return_counts=True)
            spelling = self._speller.bits(text.vocabulary[ids].tolist()) - np.log2(ngrams.known.sum())
            bits += float(spelling @ times)
        known = ~found.unknown
        uniform = self.model.smoothing.unknown.take(found.states[known])
        bits -= float(np.log2(1 - uniform / probabilities[known]).sum())
        bits += structure_bits(self._transitions, text)
        unknown_rate = float(found.unknown.mean())
        return Score(self.name, bits / size_in_bytes(articles), perplexity, unknown_rate, len(probabilities))


_BETWEEN_ARTICLES, _SAME_PART = len(PART_ROLES), len(PART_ROLES) + 1
_PRIOR = 0.5


def structure_bits(learned: NDArray[np.float64], text: Corpus) -> float:
    """`learned` holds the archive's `transitions`."""
    counts = learned + _PRIOR
    return float(-(transitions(text) * np.log2(counts / counts.sum(axis=1, keepdims=True))).sum())


def transitions(corpus: Corpus) -> NDArray[np.float64]:
    """[role, what followed]"""
    counts = np.zeros((_BETWEEN_ARTICLES + 1, _SAME_PART + 1))
    roles = np.insert(corpus.part_roles, corpus.article_starts, _BETWEEN_ARTICLES)
    np.add.at(counts, (roles[:-1], roles[1:]), 1)
    sentences = np.diff(np.searchsorted(np.flatnonzero(corpus.tokens == START), corpus.part_starts))
    counts[:, _SAME_PART] = np.bincount(corpus.part_roles, sentences - 1, len(counts))
    return counts
