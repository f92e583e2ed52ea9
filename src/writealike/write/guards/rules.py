"""The rules that every sentence must pass, whichever engine wrote it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from enum import Enum

from writealike.errors import CannotWriteError, OptionError
from writealike.text.habits import SMILEY, Habits, opens_in_lower_case
from writealike.text.phrases import Bans
from writealike.text.sentences import FULL_STOPS, Ending, ending_of, with_stop
from writealike.text.words import count_words, hash_words
from writealike.write.guards.brackets import attached, awaited_marks, is_closed
from writealike.write.guards.constraints import Constraints
from writealike.write.guards.copying import CopyGuard
from writealike.write.guards.safety import Safety


class Rule(Enum):
    """Each value finishes the sentence "most attempts…", and says what to change."""

    COPY = (
        "copied the archive, which is too small for the copy rule. "
        "Add more text, learn with a lower --order, or raise --max-copy (off lifts the rule)"
    )
    REPEAT = (
        "repeated an earlier sentence: the archive is too small to give more. "
        "Add more text, ask for less, raise --temperature, or learn with a lower --order"
    )
    UNSAFE = "held a link, e-mail address, phone number or @handle. Add more text that has none, or --allow it"
    UNCLOSED = "left a quotation mark or bracket open. Add more text"
    UNFINISHED = "did not make a whole sentence. Add more text, or bring --temperature nearer to 1"
    LOOP = "went round in a loop. Raise --temperature, or loosen --top-k, --top-p or --min-p"
    BANNED = "held a banned phrase. Drop a --ban"
    MAX_CHARS = "were longer than --max-chars. Raise it"
    MAX_WORDS = "were longer than --max-words. Raise it"
    MIN_WORDS = "were shorter than --min-words. Lower it"
    INCLUDE = "could not work in the words of --include. Choose others, or leave more room"
    TITLE = "gave one of the archive's own titles. Give a --title"


_USERS_RULES = frozenset({Rule.BANNED, Rule.MAX_CHARS, Rule.MAX_WORDS, Rule.MIN_WORDS, Rule.INCLUDE})

# One quick scan for any character that the slower checks care about. Most sentences have none.
_WORTH_A_LOOK = re.compile(
    r"""[()\[\]{}"“”„«»‹›‘‚@＠/0-9'’.:](?:(?<!['’.:])|(?<=[.:])\w|(?<=www\.)|(?<=['’])(?:(?<!\w.)|(?!\w)))"""
)
_FAR_LONGER = 3  # times the author's average sentence
_ANY_ENDING = frozenset(Ending)
_STOP = frozenset({Ending.STOP})


class Guards:
    """The rules of one request, with a tally of what they refused, so that a failure can name its cause."""

    def __init__(
        self,
        habits: Habits,
        guard: CopyGuard | None,
        ban: Collection[str] = (),
        constraints: Constraints | None = None,
        allow: Collection[str] = (),
        language: str = "en",
    ) -> None:
        for flag, phrases in (("--ban", ban), ("--allow", allow)):
            if not all(map(str.strip, phrases)):
                raise OptionError(f"{flag} needs a word or phrase.")
        self.habits = habits
        self.copy_guard = guard
        self.language = language
        self.safety = Safety(habits.names, allow)
        self.constraints = self._fitted(constraints) if constraints else Constraints()
        self.max_chars = self.constraints.max_chars
        self.banned = Bans(ban) if ban else None
        self.quotes = habits.quotes.following(self.constraints.start + self.constraints.end)
        self.refusals: Counter[Rule] = Counter()
        self.said: set[str] = set()
        self.endings = _STOP if habits.stops else _ANY_ENDING
        """How a sentence of running text may end."""

    def _fitted(self, wanted: Constraints) -> Constraints:
        """The constraints with their words as they will be written."""
        if not (wanted.include or wanted.end):
            return wanted
        include, end = self.safety.respelled(wanted.include), wanted.end
        for flag, typed in (("--include", include), ("--end", end)):
            if not self.safety.passes(typed):
                raise OptionError(
                    f"{flag} holds what looks like a link, e-mail address, phone number or @handle. "
                    "Ask for other words, or let it through with --allow."
                )
        if end and self.habits.stops:
            end = with_stop(end, FULL_STOPS[self.habits.full_stop])
        return replace(wanted, include=include, end=end)

    def fault(self, text: str, endings: Collection[Ending], typed: str = "", prose: bool = True) -> Rule | None:
        """What is wrong with a sentence in itself. `text` goes on from the words `typed`, which are exempt."""
        whole = typed + text
        if ending_of(whole) not in endings or (
            prose and not typed and self.habits.capitals and opens_in_lower_case(text)
        ):
            return Rule.UNFINISHED
        if _WORTH_A_LOOK.search(whole):
            marked = text if typed and awaited_marks(typed) is None else whole
            if not is_closed(SMILEY.sub("", marked) if self.habits.smileys else marked):
                return Rule.UNCLOSED
            if not self.safety.passes(whole if not typed or self.safety.passes(typed) else text):
                return Rule.UNSAFE
        if self.banned and self.banned.are_in(whole):
            return Rule.BANNED
        return None

    def say(self, text: str, typed: str = "", copy_checked: bool = False) -> str | None:
        """The finished line for a sentence that stands alone, or None if it is refused. No line is given twice.

        A generator that has put whole batches through the guard passes `copy_checked`.
        """
        text = attached(typed, text) if typed else text
        end = self.constraints.end
        text = self.quotes.set(text.removesuffix(end), typed) + end if end else self.quotes.set(text, typed)
        line = (typed + text).strip().replace("\n", " ")
        fault = Rule.REPEAT if line in self.said else self.unmet(line) or self.fault(text, self.endings, typed)
        if not (fault or copy_checked) and self.copies_alone(text, typed):
            fault = Rule.COPY
        if fault:
            self.refusals[fault] += 1
            return None
        self.said.add(line)
        return line

    def unmet(self, line: str) -> Rule | None:
        """The first of the user's constraints that a line does not meet."""
        wanted = self.constraints
        if wanted.max_chars and len(line) > wanted.max_chars:
            return Rule.MAX_CHARS
        if wanted.max_words and len(line.split()) > wanted.max_words:
            return Rule.MAX_WORDS
        if wanted.min_words and count_words(line) < wanted.min_words:
            return Rule.MIN_WORDS
        if wanted.phrase and not wanted.phrase.is_in(line):
            return Rule.INCLUDE
        return None

    def copies_alone(self, text: str, typed: str) -> bool:
        if not self.copy_guard:
            return False
        words = count_words(typed + text)
        stretches = map(hash_words, self.constraints.untyped(text, typed))
        return any(self.copy_guard.copies_alone(hashes, words - len(hashes)) for hashes in stretches)

    def check_typed(self, text: str, flag: str) -> None:
        if self.banned and (phrase := next(self.banned.found_in(text), None)):
            raise OptionError(f'{flag} holds "{phrase}", which --ban forbids. Drop one of the two.')

    def failure(self, what: str) -> CannotWriteError:
        # The copy rule always refuses many, so it is only to blame where the user's own rules refused few.
        blame = {rule: count * (5 if rule in _USERS_RULES else 1) for rule, count in self.refusals.items() if count}
        rule = max(blame, key=blame.__getitem__, default=Rule.REPEAT)
        fewest, usual = self.constraints.min_words or 0, self.habits.sentence_tokens
        # The longer a sentence, the surer it is to break some rule, however large the archive.
        if fewest > _FAR_LONGER * usual and rule not in _USERS_RULES - {Rule.MIN_WORDS}:
            return CannotWriteError(
                f"{what}: --min-words {fewest} is far beyond the author's sentences, which average {usual:.0f} words. "
                "Lower it, or use write for longer text."
            )
        return CannotWriteError(f"{what}: most attempts {rule.value}.")


def loops(text: str) -> bool:
    """Whether a word comes four times running, or a phrase three times. Cold sampling leads to this."""
    words = text.split()
    for period in range(1, min(12, len(words) // 3) + 1):
        needed, run = max(3, 2 * period), 0
        for word, earlier in zip(words[period:], words, strict=False):
            run = run + 1 if word == earlier else 0
            if run == needed:
                return True
    return False
