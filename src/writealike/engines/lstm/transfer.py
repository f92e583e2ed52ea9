"""Moves a pretrained model onto an author's vocabulary."""

from collections.abc import Sequence

import numpy as np

from writealike.engines.lstm.model import Model
from writealike.text.tokens import GLUE

_TYPEWRITTEN = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "…": "..."})


def transfer(base: Model, vocabulary: Sequence[str]) -> Model:
    """A word that the base knows keeps its row, any other gets the mean row, and the rest of the rows go."""
    known = _rows_by_spelling(base.vocabulary)
    mean_row = len(base.vocabulary)
    rows = [next((known[s] for s in _spellings(token) if s in known), mean_row) for token in vocabulary]
    moved = {}
    for name in ("embedding", "bias"):
        old = base.weights[name]
        moved[name] = np.concatenate([old, old.mean(axis=0, keepdims=True)])[rows]
    return Model(vocabulary, {**base.weights, **moved})


def _spellings(token: str) -> tuple[str, str, str]:
    """Ever plainer. The last is as fastai would have it: "’s" finds the row of "'s", and "I" that of "i"."""
    typewritten = token.translate(_TYPEWRITTEN)
    return token, typewritten, typewritten.strip(GLUE).lower()


def _rows_by_spelling(vocabulary: Sequence[str]) -> dict[str, int]:
    """Where tokens share a spelling, it goes to the one that is closest to it, and then to the commonest."""
    rows: dict[str, int] = {}
    for spellings in zip(*map(_spellings, vocabulary), strict=True):
        for row, spelling in enumerate(spellings):
            rows.setdefault(spelling, row)
    return rows
