"""A stylometric distance: how far a text's small words, punctuation and rhythm are from an author's.

As in Burrows's Delta, each rate is measured against how much it varies in the author's own passages. The rates'
square roots are compared, because those have the same sampling noise for a rare word as for a common one.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from writealike.article import Article
from writealike.segmentation import split_words
from writealike.text.corpus import Splitting
from writealike.text.languages import FUNCTION_WORDS
from writealike.text.words import fold_word

PASSAGE_WORDS = 1_000

_FOLDS = 5
_MOST_PASSAGES = 400  # more would not move the profile
_PUNCTUATION = (",", ".", ";", ":", "!", "?", "(", "-", "—–", "…", '"“”«»„', "'‘’", "/", "\n")
_SENTENCE_WORDS = (5, 10, 15, 20, 30, 45)
_PARAGRAPH_WORDS = (20, 45, 80, 140)
_WITHIN = 95  # the percentile of the author's own passages that bounds their variation


@dataclass
class Tally:
    words: Counter[str] = field(default_factory=Counter)
    marks: Counter[str] = field(default_factory=Counter)
    sentences: list[int] = field(default_factory=list)
    paragraphs: list[int] = field(default_factory=list)


def passages(articles: Sequence[Article], splitting: Splitting, size: int) -> Iterator[Tally]:
    """The author's running text in stretches of `size` words, to the nearest sentence. A short rest is dropped."""
    passage, words, full = Tally(), 0, 0
    for block in (block for article in articles for block in article.blocks if block.kind in ("paragraph", "item")):
        passage.paragraphs.append(len(split_words(block.text)))
        for sentence in splitting.sentences(block.text):
            pieces = split_words(sentence)
            passage.words.update(filter(None, map(fold_word, pieces)))
            passage.marks.update(sentence)
            passage.sentences.append(len(pieces))
            words += len(pieces)
            if words >= size:
                yield passage
                passage, words, full = Tally(), 0, full + 1
    if words and not full:
        yield passage


class Style:
    """An author's profile, for passages of `size` words."""

    def __init__(self, articles: Sequence[Article], splitting: Splitting, size: int = PASSAGE_WORDS) -> None:
        self._splitting, self._size = splitting, size
        every = 1 + sum(article.words for article in articles) // (size * _MOST_PASSAGES)
        own = list(passages(articles[::every], splitting, size)) or list(passages(articles, splitting, size))
        self._function_words = function_words([passage.words for passage in own])
        self._own = self._traits(own)  # [passages, traits]

        # The scale: each stretch of the archive, as it looks from the rest.
        folds = np.array_split(np.arange(len(own)), min(_FOLDS, len(own)))
        rests = (np.delete(self._own, fold, axis=0) if len(folds) > 1 else self._own for fold in folds)
        distances = np.concatenate([self._delta(self._own[f], rest) for f, rest in zip(folds, rests, strict=True)])
        self._typical = max(float(np.median(distances)), 1e-9)
        self.limit = float(np.percentile(distances, _WITHIN)) / self._typical
        """The distance that only one in twenty of the author's own passages goes beyond."""

    def distances(self, articles: Sequence[Article]) -> NDArray[np.float64]:
        """For each passage of the articles. The author's typical passage is at 1."""
        traits = self._traits(list(passages(articles, self._splitting, self._size)))
        return self._delta(traits, self._own) / self._typical if len(traits) else np.empty(0)

    def _delta(self, traits: NDArray[np.float64], own: NDArray[np.float64]) -> NDArray[np.float64]:
        noise = 1 / (4 * self._size)  # the variance of a rate's square root, which keeps unused words from being 0
        return np.linalg.norm((traits - own.mean(axis=0)) / np.sqrt(own.var(axis=0) + noise), axis=1)

    def _traits(self, texts: Sequence[Tally]) -> NDArray[np.float64]:
        rows = []
        for passage in texts:
            size = sum(passage.sentences)
            words = [passage.words[word] for word in self._function_words]
            marks = [sum(passage.marks[mark] for mark in alike) for alike in _PUNCTUATION]
            sentences = np.bincount(np.digitize(passage.sentences, _SENTENCE_WORDS), minlength=len(_SENTENCE_WORDS) + 1)
            paragraphs = np.bincount(
                np.digitize(passage.paragraphs, _PARAGRAPH_WORDS), minlength=len(_PARAGRAPH_WORDS) + 1
            )
            rows.append(np.sqrt(np.concatenate((words, [size - sum(words)], marks, sentences, paragraphs)) / size))
        return np.array(rows)


_ENGLISH_SHARE = 0.3  # they make up about half of any English text
_MOST_WIDESPREAD = 100


def function_words(passages: Sequence[Counter[str]]) -> list[str]:
    """The English ones or, for a text in another language, the words that stand in the most passages."""
    english = FUNCTION_WORDS.split()
    if sum(counts[word] for counts in passages for word in english) >= _ENGLISH_SHARE * sum(
        map(Counter.total, passages)
    ):
        return english
    return [word for word, _ in Counter(word for counts in passages for word in counts).most_common(_MOST_WIDESPREAD)]
