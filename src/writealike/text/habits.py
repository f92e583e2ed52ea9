"""What finished text looks like for this author."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from writealike.text.corpus import Corpus, Ids
from writealike.text.sentences import Ending, ending_of
from writealike.text.tokens import END, START

# An author who does a thing this often is taken to mean it always; the rest is scraps around code and tables.
_USUALLY = 0.7
_OFTEN = 0.03
_LONGEST_POST = 80

SMILEY = re.compile(r"(?<!\S)[:;=][-']?[()]+(?!\S)")


@dataclass(frozen=True)
class Habits:
    stops: bool
    """Sentences end with a full stop or the like."""
    capitals: bool
    """Sentences do not open in lower case."""
    sentence_tokens: float
    post_sentences: NDArray[np.int64]
    """For an archive of short posts, how many of them have each number of sentences. Otherwise empty."""
    smileys: bool = False
    """Sentences often end in :) or the like, which is then no stray bracket."""

    @classmethod
    def of(cls, corpus: Corpus) -> Habits:
        tokens = corpus.select(corpus.has_role({"paragraph"}))
        if not len(tokens):
            tokens = corpus.tokens
        starts, ends = np.flatnonzero(tokens == START), np.flatnonzero(tokens == END)
        return cls(
            stops=_usually(corpus, tokens[ends - 1], lambda token: ending_of(token) in (Ending.STOP, Ending.COLON)),
            capitals=_usually(corpus, tokens[starts + 1], lambda token: not opens_in_lower_case(token)),
            sentence_tokens=len(tokens) / len(starts) - 2,
            post_sentences=_post_sentences(corpus),
            smileys=_share(corpus, tokens[ends - 1], lambda token: bool(SMILEY.fullmatch(token))) >= _OFTEN,
        )

    @classmethod
    def in_common(cls, authors: Sequence[Habits]) -> Habits:
        """Habits that refuse no one's sentences."""
        shapes = [author.post_sentences for author in authors]
        return cls(
            stops=all(author.stops for author in authors),
            capitals=all(author.capitals for author in authors),
            sentence_tokens=max(author.sentence_tokens for author in authors),
            post_sentences=min(shapes, key=len),
            smileys=any(author.smileys for author in authors),
        )


def opens_in_lower_case(text: str) -> bool:
    return text.lstrip()[:1].islower()


def _usually(corpus: Corpus, tokens: Ids, holds: Callable[[str], bool]) -> bool:
    return _share(corpus, tokens, holds) >= _USUALLY


def _share(corpus: Corpus, tokens: Ids, holds: Callable[[str], bool]) -> float:
    distinct, counts = np.unique(tokens, return_counts=True)
    verdicts: Sequence[bool] = [holds(token) for token in corpus.vocabulary[distinct]]
    return float(counts[verdicts].sum() / len(tokens))


def _post_sentences(corpus: Corpus) -> NDArray[np.int64]:
    bounds = corpus.part_starts[corpus.article_starts]
    sentences = np.diff(np.searchsorted(np.flatnonzero(corpus.tokens == END), bounds))
    short = np.diff(bounds) - 2 * sentences <= _LONGEST_POST
    titles = corpus.has_role({"title"}).sum()
    are_posts = len(short) > 1 and short.mean() >= _USUALLY and titles <= (1 - _USUALLY) * len(short)
    return np.bincount(sentences[short]) if are_posts else np.empty(0, np.int64)
