"""The rules that every sentence must pass, whichever engine wrote it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable
from enum import Enum

from writealike.errors import CannotWriteError, OptionError
from writealike.text.habits import SMILEY, Habits, opens_in_lower_case
from writealike.text.sentences import Ending, ending_of
from writealike.text.words import count_words, fold_word, hash_words
from writealike.write.brackets import attached, awaited_marks, is_closed
from writealike.write.constraints import Constraints
from writealike.write.guard import CopyGuard
from writealike.write.safety import is_safe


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
    UNSAFE = "held a link, e-mail address, phone number or @handle. Add more text that has none"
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
_ANY_ENDING = frozenset(Ending)
_STOP = frozenset({Ending.STOP})


class Rules:
    """The rules of one request, with a tally of what they refused, so that a failure can name its cause."""

    def __init__(
        self, habits: Habits, guard: CopyGuard | None, ban: Iterable[str] = (), constraints: Constraints | None = None
    ) -> None:
        self.habits = habits
        self.guard = guard
        self.constraints = constraints or Constraints()
        self.max_chars = self.constraints.max_chars
        self.banned = _compile_bans(ban)
        self.refusals: Counter[Rule] = Counter()
        self.said: set[str] = set()
        self.endings = _STOP if habits.stops else _ANY_ENDING
        """How a sentence of running text may end."""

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
            if not is_safe(whole if is_safe(typed) else text):
                return Rule.UNSAFE
        if self.banned and self.banned.search(whole):
            return Rule.BANNED
        return None

    def say(self, text: str, typed: str = "", copy_checked: bool = False) -> str | None:
        """The finished line for a sentence that stands alone, or None if it is refused. No line is given twice.

        A pen that has put whole batches through the guard passes `copy_checked`.
        """
        text = attached(typed, text) if typed else text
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
        if wanted.phrase and not wanted.phrase.search(line):
            return Rule.INCLUDE
        return None

    def copies_alone(self, text: str, typed: str) -> bool:
        if not self.guard:
            return False
        words = count_words(typed + text)
        stretches = map(hash_words, self.constraints.untyped(text, typed))
        return any(self.guard.copies_alone(hashes, words - len(hashes)) for hashes in stretches)

    def check_typed(self, text: str, flag: str) -> None:
        if self.banned and (match := self.banned.search(text)):
            raise OptionError(f'{flag} holds "{match[0]}", which --ban forbids. Drop one of the two.')

    def failure(self, what: str) -> CannotWriteError:
        # The copy rule always refuses many, so it is only to blame where the user's own rules refused few.
        blame = {rule: count * (5 if rule in _USERS_RULES else 1) for rule, count in self.refusals.items() if count}
        rule = max(blame, key=blame.__getitem__, default=Rule.REPEAT)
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


def _compile_bans(phrases: Iterable[str]) -> re.Pattern[str] | None:
    """Matches whole words, whatever their case and the punctuation in and between them."""
    patterns = []
    for phrase in phrases:
        if not phrase.strip():
            raise OptionError("--ban needs a word or phrase.")
        words = [r"[^\w\s]*".join(re.findall(r"[^\W_]", piece)) for piece in phrase.split() if fold_word(piece)]
        patterns.append(r"(?<!\w)" + r"\W+".join(words) + r"(?!\w)" if words else re.escape(phrase.strip()))
    return re.compile("|".join(patterns), re.IGNORECASE) if patterns else None
