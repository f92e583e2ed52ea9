"""Joining and cutting corpora without reading their text again."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from writealike.text.corpus import Corpus, spell
from writealike.text.tokens import MARKS


def concatenate(corpora: Sequence[Corpus]) -> Corpus:
    """The corpus that all of their articles together would give."""
    ids = dict(corpora[0].ids)
    renumbered = [
        np.array([ids.setdefault(token, len(ids)) for token in c.vocabulary.tolist()], np.int32) for c in corpora
    ]
    hashes = np.empty(len(ids), np.uint64)
    for corpus, new_ids in zip(corpora, renumbered, strict=True):
        hashes[new_ids] = corpus.hashes
    return Corpus(
        spellings=spell(ids),
        hashes=hashes,
        tokens=np.concatenate([new_ids.take(c.tokens) for c, new_ids in zip(corpora, renumbered, strict=True)]),
        part_starts=_starts(np.concatenate([np.diff(corpus.part_starts) for corpus in corpora])),
        part_roles=np.concatenate([corpus.part_roles for corpus in corpora]),
        article_starts=_starts(np.concatenate([np.diff(corpus.article_starts) for corpus in corpora])),
    )


def take_articles(corpus: Corpus, numbers: Sequence[int]) -> Corpus:
    """The corpus that some of its articles would give, in that order. No token of the others is left in it."""
    spans = [(corpus.article_starts[number], corpus.article_starts[number + 1]) for number in numbers]
    parts = np.concatenate([np.arange(first, end) for first, end in spans])
    tokens = np.concatenate(
        [corpus.tokens[corpus.part_starts[first] : corpus.part_starts[end]] for first, end in spans]
    )

    # Ids go by first appearance, after the marks.
    first_seen = np.full(len(corpus.hashes), len(tokens))
    np.minimum.at(first_seen, tokens, np.arange(len(tokens)))
    first_seen[: len(MARKS)] = -1
    kept = np.argsort(first_seen, kind="stable")[: np.count_nonzero(first_seen < len(tokens))]
    new_ids = np.zeros(len(corpus.hashes), np.int32)
    new_ids[kept] = np.arange(len(kept))
    return Corpus(
        spellings=spell(corpus.vocabulary[kept]),
        hashes=corpus.hashes[kept],
        tokens=new_ids.take(tokens),
        part_starts=_starts(np.diff(corpus.part_starts)[parts]),
        part_roles=corpus.part_roles[parts],
        article_starts=_starts(np.diff(corpus.article_starts)[list(numbers)]),
    )


def _starts(sizes: NDArray[Any]) -> NDArray[np.int64]:
    return np.concatenate(([0], np.cumsum(sizes)))
