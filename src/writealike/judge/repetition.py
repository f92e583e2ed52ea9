"""How much an article repeats itself."""

from collections.abc import Sequence

import numpy as np

from writealike.article import Article
from writealike.text.words import hash_runs, hash_words

_RUN = 4
_MOST_WORDS = 500_000  # more would not move the figure


def repetition(articles: Sequence[Article]) -> float:
    """The share of four-word runs that came earlier in the same article's body."""
    articles = articles[:: 1 + sum(article.words for article in articles) // _MOST_WORDS]
    runs = [hash_runs(hash_words(" ".join(block.text for block in article.blocks)), _RUN) for article in articles]
    total = sum(map(len, runs))
    return (total - sum(len(np.unique(hashes)) for hashes in runs)) / max(1, total)
