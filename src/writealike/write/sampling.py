"""Sampling controls, for every engine."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from writealike.errors import OptionError
from writealike.options import Options, option


class Sampling(Options):
    """Temperature applies first. Each truncation then looks at the tempered row, and a token must pass all.

    None leaves a control to the engine's default. Tokens that tie at a cut are all kept.
    """

    temperature: float | None = option(
        "Below 1 is safer, above 1 wilder.",
        "T",
        default=None,
        least=0.05,
        most=100,
        hint="For no chance, use --top-k 1.",
    )
    top_k: int | None = option("Draw from the K likeliest words only.", "K", default=None, least=1, below=2**31)
    top_p: float | None = option("Draw from the likeliest words that make up P.", "P", default=None, above=0, most=1)
    min_p: float | None = option("Skip words under P times the likeliest's chance.", "P", default=None, least=0, most=1)
    backoff: float | None = option(
        "How readily ngram drops its context, from 0.05 to 1.", "W", default=None, least=0.05, most=1
    )

    def on(self, engine: str, usual: Sampling | None = None) -> Sampling:
        """With that engine's defaults filled in."""
        if self.backoff is not None and DEFAULTS[engine].backoff is None:
            raise OptionError("--backoff is for the ngram engine only. Drop it, or add --engine ngram.")
        given = {name: value for name in Sampling.declared if (value := getattr(self, name)) is not None}
        return replace(usual or DEFAULTS[engine], **given) if given else usual or DEFAULTS[engine]

    @property
    def exponent(self) -> float:
        return 1 / (self.temperature or 1)

    @property
    def cuts_by_rank(self) -> bool:
        return self.top_k is not None or self.top_p not in (None, 1)

    @property
    def is_plain(self) -> bool:
        return self.exponent == 1 and not self.cuts_by_rank and not self.min_p

    def keeps_rank(self, tokens_above: NDArray[Any], mass_above: NDArray[Any]) -> NDArray[np.bool_]:
        """Whether tokens survive top-k and top-p, given how many are likelier and those tokens' total chance."""
        top_p = math.inf if self.top_p in (None, 1) else self.top_p - 1e-9
        return (tokens_above < (self.top_k or math.inf)) & ((mass_above < top_p) | (tokens_above == 0))


# Each was chosen by reading the engine's output.
DEFAULTS = {
    "markov": Sampling(),
    # Kneser-Ney as it stands is word salad, and merely cooled it strings small words together.
    "ngram": Sampling(temperature=0.8, backoff=0.1),
    "transformer": Sampling(temperature=0.9, min_p=0.03),
    "lstm": Sampling(temperature=0.8, min_p=0.05),
}
FAITHFUL = Sampling(temperature=0.5, min_p=0.1)
"""For saying a given text again."""
DRAFTING = Sampling(temperature=0.7, min_p=0.08)


def reshape(weights: NDArray[Any], starts: NDArray[Any], sampling: Sampling) -> NDArray[np.float64]:
    """The probabilities to draw with, for rows that lie end to end: row r is weights[starts[r]:starts[r + 1]].

    A dense batch is the case where `starts` rises by the size of the vocabulary.
    """
    sizes = np.diff(starts)
    firsts, sizes = starts[:-1][sizes > 0], sizes[sizes > 0]

    def normalised(values: NDArray[np.float64]) -> NDArray[np.float64]:
        return values / np.repeat(np.add.reduceat(values, firsts), sizes)

    relative = (
        weights / np.repeat(np.maximum.reduceat(weights, firsts), sizes).astype(np.float64)
    ) ** sampling.exponent
    keep = relative >= (sampling.min_p or 0)
    if sampling.cuts_by_rank:
        row_first = np.repeat(firsts, sizes)
        order = np.lexsort((-relative, row_first))
        falling = normalised(relative)[order]
        places = np.arange(len(order))
        first_of_tie = np.maximum.accumulate(places * ((places == row_first) | (falling != np.roll(falling, 1))))
        before = np.cumsum(falling) - falling
        keep[order] &= sampling.keeps_rank(first_of_tie - row_first, before[first_of_tie] - before[row_first])
    return normalised(relative * keep)
