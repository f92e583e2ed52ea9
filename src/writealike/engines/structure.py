"""What it costs a sentence model to say what comes after each sentence: more of the block, or which block."""

import numpy as np
from numpy.typing import NDArray

from writealike.text.corpus import PART_ROLES, Corpus
from writealike.text.tokens import START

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
