"""One request to write: the options that every task takes, and the state that it gathers as it runs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray

from writealike.engines.protocol import EngineChoice, Mark
from writealike.errors import CannotWriteError
from writealike.options import option
from writealike.segmentation import has_unspaced
from writealike.text.words import Hashes
from writealike.write.guards.brackets import attached
from writealike.write.guards.constraints import Constraints
from writealike.write.guards.filters import Filters, banned_phrase
from writealike.write.guards.rules import Guards, Rule
from writealike.write.outline import headline_key
from writealike.write.sampling import Sampling

Prompt = list[tuple[Mark, str]]
"""The parts of an article that a neural engine reads first."""

_USERS_RULES = frozenset({Rule.BANNED, Rule.MAX_CHARS, Rule.MAX_WORDS, Rule.MIN_WORDS, Rule.INCLUDE})
_LINE_BREAK = " / "  # as verse is quoted
_FAR_LONGER = 3  # times the author's average sentence


class Controls(Filters, Sampling, EngineChoice):
    seed: int | None = option("Repeat an earlier run. Without it, each run differs.", "S", default=None, least=0)
    ban: Sequence[str] = option(
        "Never write this word or phrase. A final * matches any ending.", "PHRASE", default=(), convert=banned_phrase
    )
    max_copy: int | Literal["off"] = option(
        "The longest run of words that may be shared with the archive.", "WORDS|off", default=10, least=1, most=1_000
    )


@dataclass(frozen=True)
class Subject:
    """The words that tell what a text is about."""

    words: Hashes
    weights: NDArray[np.float64]
    is_required: bool
    """One of the words is to be worked in. Otherwise sentences that happen to have them are preferred."""

    def is_in(self, words: Hashes) -> bool:
        return bool((words[:, None] == self.words).any())


@dataclass(frozen=True)
class Request:
    guards: Guards
    sampling: Sampling
    rng: np.random.Generator
    refusals: Counter[Rule] = field(default_factory=Counter)
    """So that a failure can name its cause."""
    said: set[str] = field(default_factory=set)
    subject: Subject | None = None

    def holding_to(self, wanted: Constraints) -> Self:
        return replace(self, guards=self.guards.holding_to(wanted))

    def admit_line(self, text: str, typed: str = "", copy_checked: bool = False, screened: bool = False) -> str | None:
        """The finished line for a sentence that stands alone, or None if it is refused. No line is given twice.

        A generator that has put whole batches through the copy guard passes `copy_checked`. For `screened`, see
        `Guards.fault`.
        """
        guards, end = self.guards, self.guards.constraints.end
        text = attached(typed, text) if typed else text
        text = guards.quotes.set(text.removesuffix(end), typed) + end if end else guards.quotes.set(text, typed)
        line = (typed + text).strip().replace("\n", _LINE_BREAK)
        key = headline_key(line) if guards.titles else line
        fault: Rule | None
        if guards.titles and (not key or key in self.said or guards.has_real_title(line)):
            fault = Rule.OLD_TITLE
        elif key in self.said:
            fault = Rule.REPEAT
        else:
            fault = guards.unmet(line) or guards.fault(text, guards.endings, typed, not guards.titles, screened)
        # Unspaced text may part into other words than the tokens that it was made of.
        if not fault and (not copy_checked or has_unspaced(line)) and guards.copies_alone(text, typed):
            fault = Rule.COPY
        if fault:
            self.refusals[fault] += 1
            return None
        self.said.add(key)
        return line

    def failure(self, what: str) -> CannotWriteError:
        # The copy rule always refuses many, so it is only to blame where the user's own rules refused few.
        blame = {rule: count * (5 if rule in _USERS_RULES else 1) for rule, count in self.refusals.items() if count}
        rule = max(blame, key=blame.__getitem__, default=Rule.REPEAT)
        fewest, usual = self.guards.constraints.min_words or 0, self.guards.habits.sentence_tokens
        # The longer a sentence, the surer it is to break some rule, however large the archive.
        if not self.guards.titles and fewest > _FAR_LONGER * usual and rule not in _USERS_RULES - {Rule.MIN_WORDS}:
            return CannotWriteError(
                f"{what}: --min-words {fewest} is far beyond the author's sentences, which average {usual:.0f} words. "
                "Lower it, or use write for longer text."
            )
        return CannotWriteError(f"{what}: most attempts {rule.value}.")
