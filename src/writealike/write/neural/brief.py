"""What is wanted of the next sentence."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from writealike.text.phrases import Phrase
from writealike.write.neural.echoes import Echoes
from writealike.write.rules import Rule


@dataclass(frozen=True, kw_only=True)
class Brief:
    admit: Callable[[str], bool]
    """Takes the sentence, or refuses it."""
    echoes: Echoes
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
