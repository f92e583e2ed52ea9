"""The words that go with a subject, found in the archive passages that are most about it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from writealike.engines.archive import Archive
from writealike.engines.count.blending import Shares
from writealike.text.corpus import Corpus, Parts
from writealike.text.languages import FUNCTION_WORDS, SMALL_TALK
from writealike.text.words import NOT_A_WORD, Hashes, hash_words
from writealike.write.request import Subject

# Tokens of the best passages: a few to tell the subject's words by, and more to give a chain room to wander.
_CLOSEST, _RELATED = 800, 4_000
_SPILL = (0.5, 0.3, 0.2)  # a passage that matches, a heading above all, speaks for the next few of its section too
_COMMON = 1 / 400  # a word more frequent than this belongs to no subject
_PRIOR, _STRONGEST = 0.3, 3.0
_STRETCH = 500  # tokens
_EVEN_WORD, _CLUSTERED, _MOST_CLUSTERING = 0.3, 0.4, 1.5  # bits
_FAVOURITE = 1 / 150  # an author's favourite subject may be named this often
_SUBJECT_WORDS, _LEADING_SHARE = 8, 0.6


@dataclass(frozen=True)
class Topic:
    words: Hashes  # sorted
    weights: NDArray[np.float32]
    parts: Parts
    """The passages that are most about it."""

    def favour(self, words: Hashes) -> NDArray[np.float32]:
        """For each word, the log of how much more often this subject uses it; zero for most."""
        at = self.words.searchsorted(words)
        return self.weights.take(at, mode="clip") * (self.words.take(at, mode="clip") == words)


class Topics:
    def __init__(self, corpus: Corpus, shares: Shares | None) -> None:
        self._corpus = corpus
        self._voices = shares.parts(corpus) if shares else [np.ones(len(corpus.part_roles), np.bool_)]
        self._words, self._word_of_token = np.unique(corpus.hashes, return_inverse=True)
        self._counts = np.bincount(self._word_of_token, np.bincount(corpus.tokens, minlength=len(corpus.hashes)))
        self._rates = rates = np.maximum(self._counts, 1) / len(corpus.tokens)
        # In a small archive every word is frequent, so the few times that it was seen count for it too.
        self._telling = ((rates < _COMMON) | (self._counts < 5)) & (self._words != NOT_A_WORD)
        self._rarity = -np.log(rates) * self._telling
        self._sizes = np.diff(corpus.part_starts)
        self._sections = np.cumsum(corpus.has_role({"title", "heading"}))

    def about(self, subject: str, background: str, rng: np.random.Generator) -> Topic:
        """The topic of `subject`, leaning toward `background`. If neither says anything, that of some passage."""
        asked, scores = self._matches(subject, background)
        for voice in self._voices:
            if not scores[voice].any():
                scores[rng.choice(np.flatnonzero(voice))] = 1
        own = scores.copy()
        for step, share in enumerate(_SPILL, 1):
            scores[step:] += share * own[:-step] * (self._sections[step:] == self._sections[:-step])

        best = np.flatnonzero(scores)
        best = best[np.argsort(-scores[best], kind="stable")]
        related = self._corpus.select(self._first(best, _CLOSEST))
        seen = np.bincount(self._word_of_token[related], minlength=len(self._words))
        expected = self._counts * len(related) / len(self._corpus.tokens)
        weights = np.maximum(np.log((seen + _PRIOR) / (expected + _PRIOR)), asked * _STRONGEST) * self._telling
        chosen = np.flatnonzero((weights > 0) | (self._words == NOT_A_WORD))
        return Topic(
            self._words[chosen], weights[chosen].clip(0, _STRONGEST).astype(np.float32), self._first(best, _RELATED)
        )

    def closest(self, subject: str, background: str, words: range, rng: np.random.Generator) -> Iterator[str]:
        """Paragraphs of about so many words, those most about the subject first, and then others."""
        corpus, scores = self._corpus, self._matches(subject, background)[1]
        # A passage is the likelier to be about it if its whole article is.
        sizes = np.diff(corpus.article_starts)
        scores += np.repeat(np.add.reduceat(np.append(scores, 0), corpus.article_starts[:-1]) / (sizes + 5), sizes)
        fitting = corpus.has_role({"paragraph"}) & (self._sizes >= words.start) & (self._sizes < words.stop)
        parts = rng.permutation(np.flatnonzero(fitting))
        for part in parts[np.argsort(-scores[parts], kind="stable")]:
            sentences = corpus.decode(corpus.tokens[corpus.part_starts[part] : corpus.part_starts[part + 1]])
            yield " ".join(map(str.strip, sentences))

    def _matches(self, subject: str, background: str) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """How much each word is asked for, and how well each part answers."""
        asked = np.isin(self._words, hash_words(subject)) + 0.5 * np.isin(self._words, hash_words(background))
        query = (asked * self._rarity)[self._word_of_token]
        hits = np.flatnonzero((query > 0).take(self._corpus.tokens))
        parts = self._corpus.part_starts.searchsorted(hits, side="right") - 1
        scores = np.bincount(parts, query[self._corpus.tokens[hits]], len(self._sizes)) / np.sqrt(self._sizes + 20)
        return asked, scores

    def subject_of(self, text: str, leading: bool = False) -> Subject | None:
        """The words of a text that tell most about it. With `leading`, only those nearly as telling as the best."""
        words = np.setdiff1d(hash_words(text), self._no_subject)
        places = self._words.searchsorted(words).clip(max=len(self._words) - 1)
        places = places[self._words[places] == words]
        clustering = self._clustering[places]
        weights = -np.log(self._rates[places]) * (_EVEN_WORD + clustering)
        telling = self._telling[places] | (self._rates[places] < _FAVOURITE) | (clustering > _CLUSTERED)
        if telling.any() or len(places) < len(words):  # otherwise frequent words are all that was asked for
            weights *= telling
        best = np.argsort(-weights, kind="stable")[:_SUBJECT_WORDS]
        best = best[weights[best] > leading * _LEADING_SHARE * weights.max(initial=0)]
        return Subject(self._words[places[best]], weights[best], leading) if len(best) else None

    @cached_property
    def _no_subject(self) -> Hashes:
        return hash_words(FUNCTION_WORDS + SMALL_TALK)

    @cached_property
    def _clustering(self) -> NDArray[np.float64]:
        """Each word's residual IDF: in how many fewer stretches it stands than chance would have it, in bits.

        A word such as "compost" comes in clusters, and one such as "perhaps" does not, though both are rare.
        """
        tokens = self._corpus.tokens
        words = self._word_of_token.astype(np.int32).take(tokens)
        size = min(_STRETCH, len(words))
        stretches = np.sort(words[: len(words) // size * size].reshape(-1, size))
        is_first = np.diff(stretches, prepend=-1) != 0
        seen = np.bincount(stretches[is_first], minlength=len(self._words))
        expected = len(stretches) * -np.expm1(-self._rates * size)
        return np.log2((expected + 1) / (seen + 1)).clip(0, _MOST_CLUSTERING)

    def _first(self, parts: NDArray[np.intp], tokens: int) -> Parts:
        chosen = np.zeros(len(self._sizes), np.bool_)
        for voice in self._voices:
            own = parts[voice[parts]]
            chosen[own[: np.cumsum(self._sizes[own]).searchsorted(tokens) + 1]] = True
        return chosen


_topics: WeakKeyDictionary[Archive, Topics] = WeakKeyDictionary()


def topics_of(archive: Archive) -> Topics:
    if archive not in _topics:
        _topics[archive] = Topics(archive.corpus, archive.shares)
    return _topics[archive]
