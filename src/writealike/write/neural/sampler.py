"""Draws one token from a neural engine's row of logits."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from writealike.engines.neural import Logits
from writealike.write.sampling import Sampling, reshape

NEVER = 1e4
"""A penalty that rules a token out."""

_NEGLIGIBLE = 1e-7  # of the likeliest token's chance
_MOST_JUDGED = 200


class Sampler:
    def __init__(self, sampling: Sampling, rng: np.random.Generator) -> None:
        self._sampling, self._rng = sampling, rng
        self._reach = -math.log(max(sampling.min_p or 0, _NEGLIGIBLE)) / sampling.exponent

    def draw(self, logits: Logits, penalty: Callable[[int], float]) -> int:
        """Draws as if `penalty` were taken off every logit, but asks for it only where it could matter.

        A penalty needs the token's text in its context, which is too slow for a whole vocabulary.
        """
        judged: set[int] = set()

        def best(scores: NDArray[Any], token_at: Callable[[int], int], scale: float) -> int:
            while (token := token_at(at := int(scores.argmax()))) not in judged and len(judged) < _MOST_JUDGED:
                judged.add(token)
                scores[at] -= penalty(token) * scale
            return token

        tokens = np.flatnonzero(logits >= logits[best(logits, int, 1)] - self._reach)
        weights = np.exp(logits[tokens] - logits[tokens].max(), dtype=np.float64)
        chances = reshape(weights, np.array([0, len(tokens)]), self._sampling)
        tokens, chances = tokens[chances > 0], chances[chances > 0]
        # With Gumbel noise added, the highest score is a fair draw.
        scores = np.log(chances) + self._rng.gumbel(size=len(tokens))
        return best(scores, lambda at: int(tokens[at]), self._sampling.exponent)

    def happens(self, log_odds: float) -> bool:
        return bool(log_odds * self._sampling.exponent > self._rng.logistic())
