"""From a row of logits to a token: what is wanted of the sentence, the pushes toward that, and the draw."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from writealike.engines.neural import Logits, Template, into_other_marks
from writealike.segmentation import split_words
from writealike.text.phrases import Phrase
from writealike.write.guards.repetition import RepetitionPenalty
from writealike.write.guards.rules import Rule
from writealike.write.neural.context import ContextWindow
from writealike.write.sampling import Sampling, reshape


@dataclass(frozen=True, kw_only=True)
class SentenceSpec:
    admit: Callable[[str], bool]
    """Takes the sentence, or refuses it."""
    repetition: RepetitionPenalty
    typed: str = ""
    """The user's words that it goes on from."""
    include: str = ""
    """Words to steer toward."""
    fewest_words: int = 0
    room: float = math.inf
    """About the most words that it may have."""
    too_long: Rule = Rule.UNFINISHED
    """The rule to blame for running out of room."""
    urge_to_stop: Callable[[str], float] = lambda sentence: 0.0
    """What to add to the log-odds that the block ends after this much of the sentence."""
    leads_in: bool = False
    """Whether it had best end with a colon."""
    refused: list[list[int]] = field(default_factory=list)
    """The tokens of earlier attempts."""

    def lacks_phrase(self, text: str) -> bool:
        return bool(self.include) and not self._phrase.is_in(text)

    @cached_property
    def _phrase(self) -> Phrase:
        return Phrase(self.include)


_FIRMLY = 8.0  # logits
_TOWARD_A_COLON = 3.0
_TOWARD_A_FULL_STOP = 1.5  # for each word overdue
_TOWARD_A_PHRASE = 0.4  # for each word without it, so that it comes at the first place where it fits well


class LogitsProcessor:
    def __init__(self, template: Template) -> None:
        self._template = template
        self._never = np.array([*template.stops, *template.unwritable])
        self._full_stop, self._colon = (template.encode("paragraph", f"a{sign}")[-1] for sign in ".:")

    def apply(
        self,
        logits: Logits,
        window: ContextWindow,
        spec: SentenceSpec,
        tokens: list[int],
        text: str,
        overdue: float,
        in_word: bool,
    ) -> None:
        """Changes `logits`, which follow the `tokens` that spell `text`. A push `in_word` would cut "C#" to "C."."""
        if not window.block and not tokens:
            logits[into_other_marks(self._template, window.role)] -= NEVER
        if spec.lacks_phrase(text):
            self._toward_phrase(logits, window, spec, tokens, text, in_word)
        elif len(split_words(text)) < spec.fewest_words:
            logits[self._full_stop] -= _FIRMLY
        elif overdue > 0 and not in_word:
            # A hard push would cut the sentence off, so it is kept for when gentler ones have failed.
            logits[self._full_stop] += _TOWARD_A_FULL_STOP * min(overdue, 2 + len(spec.refused))
        if not in_word:
            logits[self._colon] += _TOWARD_A_COLON * spec.leads_in
            # Cold sampling would write a refused sentence again, so each refusal makes its path dearer.
            for refused in spec.refused:
                if len(refused) > len(tokens) and refused[: len(tokens)] == tokens:
                    logits[refused[len(tokens)]] -= len(spec.refused) / 2
        logits[self._never] -= NEVER

    def _toward_phrase(
        self, logits: Logits, window: ContextWindow, spec: SentenceSpec, tokens: list[int], text: str, in_word: bool
    ) -> None:
        phrase = encode_in_a_sentence(self._template, spec.include)
        begun = max(length for length in range(len(phrase)) if tokens[len(tokens) - length :] == phrase[:length])
        if begun:
            logits[phrase[begun]] = logits.max() + _FIRMLY
        elif (window.block or tokens) and not in_word:
            urgency = len(split_words(text)) * max(1, 25 / max(1, spec.room)) + len(spec.refused)
            logits[phrase[0]] = max(logits[phrase[0]], logits.max() - 2 * _FIRMLY) + _TOWARD_A_PHRASE * urgency
            logits[self._full_stop] -= _TOWARD_A_PHRASE * len(spec.refused)


def encode_in_a_sentence(template: Template, phrase: str) -> list[int]:
    """The phrase's tokens as they stand after another word."""
    return template.encode("paragraph", f"a {phrase}".strip())[len(template.encode("paragraph", "a")) :]


NEVER = 1e4
"""A penalty that rules a token out."""

_NEGLIGIBLE = 1e-7  # of the likeliest token's chance
_MOST_JUDGED = 200


class TokenSampler:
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
