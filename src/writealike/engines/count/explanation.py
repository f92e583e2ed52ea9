"""A count engine's prediction, taken apart into what each context gave."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from writealike.engines.count.tables import Table
from writealike.engines.prediction import Context
from writealike.text.corpus import Ids
from writealike.text.tokens import GLUE, MARKS, START, bare, join


def context_of(table: Table, tokens: Sequence[str], ids: Ids) -> Context:
    """These very tokens, with how often the table has them."""
    ngrams = table.ngrams
    state = ngrams.state_of(ids)
    return Context(
        words=join(token for token in tokens if token != MARKS[START]).replace(GLUE, "").strip(),
        at_start=START in ids,
        seen=int(ngrams.count[ngrams.row(state)].sum()) if ngrams.length(state) == len(ids) else 0,
    )


def explain_backoff(
    table: Table, tokens: Sequence[str], ids: Ids, shown_as: Ids, candidates: NDArray[np.intp]
) -> list[Context]:
    """`shown_as` gives the candidate that stands for each token of the vocabulary."""
    ngrams, words = table.ngrams, list(map(bare, table.corpus.vocabulary[candidates]))

    def by_candidate(row: slice, values: NDArray[Any]) -> list[float]:
        return np.bincount(shown_as.take(ngrams.token[row]), values, len(shown_as))[candidates].tolist()

    contexts, reaching = [], 1.0
    for first in range(max(0, len(ids) - table.order + 1), len(ids) + 1):
        context = context_of(table, tokens[first:], ids[first:])
        if context.seen:
            row = ngrams.row(state := ngrams.state_of(ids[first:]))
            own, backoff = table.own_probabilities(state)
            counts = zip(words, by_candidate(row, ngrams.count[row]), strict=True)
            shares = zip(words, by_candidate(row, reaching * own), strict=True)
            context = replace(
                context,
                backoff=backoff,
                weight=reaching * (1 - backoff),
                counts={word: int(count) for word, count in counts if count},
                shares={word: share for word, share in shares if share},
            )
        contexts.append(context)
        if not (reaching := reaching * context.backoff):
            break
    return contexts
