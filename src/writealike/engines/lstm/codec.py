"""Numbers the tokens of an author's articles."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Self

from writealike.article import ROLES, Article
from writealike.engines.lstm.tokens import MARKERS, join, tokenize
from writealike.engines.neural import Mark

UNKNOWN, PADDING, ARTICLE = "<unknown>", "<padding>", "<article>"
RESERVED = (UNKNOWN, PADDING, ARTICLE, *(f"<{role}>" for role in ROLES), *MARKERS)
"""How every author's vocabulary begins. The first two ids are fastai's."""


def choose_vocabulary(articles: Iterable[Article], min_count: int, most: int) -> list[str]:
    """The commonest first."""
    counts: Counter[str] = Counter()
    for article in articles:
        for _, text in article.parts():
            counts.update(tokenize(text))
    words = [token for token, count in counts.most_common() if count >= min_count and token not in MARKERS]
    return [*RESERVED, *words[:most]]


class UnknownWord(int):
    """The unknown token's id, which remembers what it stands for, so that any text can be decoded again."""

    spelling: str

    def __new__(cls, spelling: str) -> Self:
        self = super().__new__(cls, RESERVED.index(UNKNOWN))
        self.spelling = spelling
        return self


class WordCodec:
    lists_contents = False  # an LSTM would have forgotten a list of headings by the second section

    def __init__(self, vocabulary: Sequence[str]) -> None:
        self._vocabulary = vocabulary
        self._ids = {token: id_ for id_, token in enumerate(vocabulary)}
        self.start = self._ids[ARTICLE]
        self.stops: Sequence[int] = (self.start, *(self.mark(role)[0] for role in ROLES))
        self.unwritable: Sequence[int] = (self._ids[UNKNOWN], self._ids[PADDING])

    def mark(self, role: Mark) -> list[int]:
        return [self._ids[f"<{role}>"]]

    def encode(self, role: Mark, text: str) -> list[int]:
        ids = self._ids
        return [ids[token] if token in ids else UnknownWord(token) for token in tokenize(text)]

    def decode(self, role: Mark, tokens: Sequence[int]) -> str:
        return join([id_.spelling if isinstance(id_, UnknownWord) else self._vocabulary[id_] for id_ in tokens])
