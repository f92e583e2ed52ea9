"""Facts about the articles, kept so that `info` and `tune` need not go through them all."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from writealike.article import Article
from writealike.text.corpus import pack_vocabulary, unpack_vocabulary
from writealike.text.lexicon import Spelled


@dataclass(frozen=True)
class Summary:
    article_words: NDArray[np.int64]
    private: int
    public: int
    """An article that is not known to be either counts as neither."""
    spelled_dates: Spelled

    @classmethod
    def of(cls, articles: Sequence[Article]) -> Self:
        dates, privacy = sorted(a.date for a in articles if a.date), [article.private for article in articles]
        words = np.array([article.words for article in articles], np.int64)
        return cls(words, privacy.count(True), privacy.count(False), pack_vocabulary(dates[:1] + dates[-1:]))

    @property
    def words(self) -> int:
        return int(self.article_words.sum())

    @property
    def dates(self) -> tuple[str | None, str | None]:
        """The first and the last."""
        dates = unpack_vocabulary(self.spelled_dates)
        return dates[0] or None, dates[-1] or None
