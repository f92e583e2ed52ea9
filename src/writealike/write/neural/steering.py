"""Pushes on single logits, toward the sentence that a brief asks for."""

from __future__ import annotations

import numpy as np

from writealike.engines.neural import Codec, Logits, into_other_marks
from writealike.write.neural.brief import Brief
from writealike.write.neural.page import Page
from writealike.write.neural.sampler import NEVER

_FIRMLY = 8.0  # logits
_TOWARD_A_COLON = 3.0
_TOWARD_A_FULL_STOP = 1.5  # for each word overdue
_TOWARD_A_PHRASE = 0.4  # for each word without it, so that it comes at the first place where it fits well


class Steering:
    def __init__(self, codec: Codec) -> None:
        self._codec = codec
        self._never = np.array([*codec.stops, *codec.unwritable])
        self._full_stop, self._colon = (codec.encode("paragraph", f"a{sign}")[-1] for sign in ".:")

    def apply(
        self, logits: Logits, page: Page, brief: Brief, tokens: list[int], text: str, overdue: float, in_word: bool
    ) -> None:
        """Changes `logits`, which follow the `tokens` that spell `text`. A push `in_word` would cut "C#" to "C."."""
        if not page.block and not tokens:
            logits[into_other_marks(self._codec, page.role)] -= NEVER
        if brief.lacks_phrase(text):
            self._toward_phrase(logits, page, brief, tokens, text, in_word)
        elif len(text.split()) < brief.fewest_words:
            logits[self._full_stop] -= _FIRMLY
        elif overdue > 0 and not in_word:
            # A hard push would cut the sentence off, so it is kept for when gentler ones have failed.
            logits[self._full_stop] += _TOWARD_A_FULL_STOP * min(overdue, 2 + len(brief.refused))
        if not in_word:
            logits[self._colon] += _TOWARD_A_COLON * brief.leads_in
            # Cold sampling would write a refused sentence again, so each refusal makes its path dearer.
            for refused in brief.refused:
                if len(refused) > len(tokens) and refused[: len(tokens)] == tokens:
                    logits[refused[len(tokens)]] -= len(brief.refused) / 2
        logits[self._never] -= NEVER

    def _toward_phrase(
        self, logits: Logits, page: Page, brief: Brief, tokens: list[int], text: str, in_word: bool
    ) -> None:
        phrase = spell_in_a_sentence(self._codec, brief.include)
        begun = max(length for length in range(len(phrase)) if tokens[len(tokens) - length :] == phrase[:length])
        if begun:
            logits[phrase[begun]] = logits.max() + _FIRMLY
        elif (page.block or tokens) and not in_word:
            urgency = len(text.split()) * max(1, 25 / max(1, brief.room)) + len(brief.refused)
            logits[phrase[0]] = max(logits[phrase[0]], logits.max() - 2 * _FIRMLY) + _TOWARD_A_PHRASE * urgency
            logits[self._full_stop] -= _TOWARD_A_PHRASE * len(brief.refused)


def spell_in_a_sentence(codec: Codec, phrase: str) -> list[int]:
    """The phrase's tokens as they stand after another word."""
    return codec.encode("paragraph", f"a {phrase}".strip())[len(codec.encode("paragraph", "a")) :]
