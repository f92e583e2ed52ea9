"""The rules that every sentence must pass, whichever engine wrote it."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property

from writealike.errors import OptionError
from writealike.segmentation import split_words
from writealike.text.bans import Bans
from writealike.text.habits import SMILEY, Habits, opens_in_lower_case
from writealike.text.quotes import Quotes
from writealike.text.sentences import FULL_STOPS, Ending, ending_of, split_sentences, with_stop
from writealike.text.tokens import join, tokenize
from writealike.text.words import count_words, fold_words, hash_words
from writealike.write.guards.brackets import awaited_marks, is_closed
from writealike.write.guards.constraints import Constraints
from writealike.write.guards.copying import CopyGuard
from writealike.write.guards.repetition import runs_of
from writealike.write.guards.safety import Safety

_ADDRESS, _SLUR = "a link, e-mail address, phone number or @handle", "a slur or a sexual insult"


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
    UNSAFE = f"held {_ADDRESS}. Add more text that has none, or --allow it"
    SLUR = f"held {_SLUR}. Add more text that has none, or --allow it"
    ECHO = "only gave back the words of --about. Add more text, or give another message"
    UNCLOSED = "left a quotation mark or bracket open. Add more text"
    UNFINISHED = "did not make a whole sentence. Add more text, or bring --temperature nearer to 1"
    LOOP = "went round in a loop. Raise --temperature, or loosen --top-k, --top-p or --min-p"
    BANNED = "held a banned phrase. Drop a --ban"
    MAX_CHARS = "were longer than --max-chars. Raise it"
    MAX_WORDS = "were longer than --max-words. Raise it"
    MIN_WORDS = "were shorter than --min-words. Lower it"
    INCLUDE = "could not work in the words of --include. Choose others, or leave more room"
    TITLE = "gave one of the archive's own titles. Give a --title"
    OLD_TITLE = (
        "gave a title that the archive has, or that was said already. Add more posts with titles, or ask for fewer"
    )


# One quick scan for any character that the slower checks care about. Most sentences have none.
_WORTH_A_LOOK = re.compile(
    r"""[()\[\]{}"“”„«»‹›‘‚（）［］〈-】〔〕@＠/'’.:"""
    r"0-9\u0660-\u0669\u06f0-\u06f9०-९০-৯๐-๙໐-໙၀-၉០-៩０-９]"  # quicker than \d
    r"""(?:(?<!['’.:])|(?<=[.:])\w|(?<=www\.)|(?<=['’])(?:(?<!\w.)|(?!\w)))"""
)
_HANDLE_OR_LINK = r"[@＠]\w[\w.@-]*|(?:https?://|www\.)[!-~]*"
_ANY_ENDING = frozenset(Ending)
_STOP = frozenset({Ending.STOP})
HEADLINE_ENDINGS = frozenset({Ending.STOP, Ending.BARE})
# In words. A short title is mostly its frame, as "The trouble with the" is, so no share of it makes a copy.
_LONG_TITLE, _TELLING_TITLE = 7, 3


@dataclass(frozen=True, kw_only=True)
class Guards:
    """What one request's text is held to. They only judge: what has been said or refused is the request's affair."""

    habits: Habits
    language: str
    quotes: Quotes
    safety: Safety
    copy_guard: CopyGuard | None = None
    banned: Bans | None = None
    constraints: Constraints = Constraints()  # noqa: RUF009 (it is frozen)
    heard: frozenset[tuple[str, ...]] = frozenset()
    """Runs of words from the text that is being answered or continued."""
    titles: frozenset[str] = frozenset()
    """Where the lines are to be titles, the archive's own, by `headline_key`."""

    @cached_property
    def endings(self) -> frozenset[Ending]:
        """How a sentence of running text may end, or a title if that is what is asked for."""
        if self.titles:
            return HEADLINE_ENDINGS
        return _STOP if self.habits.stops else _ANY_ENDING

    def holding_to(self, wanted: Constraints) -> Guards:
        """With these constraints, whose words are put as they will be written."""
        include = wanted.include and self.safety.respelled(wanted.include)
        for flag, typed in (("--start", wanted.start), ("--include", include), ("--end", end := wanted.end)):
            self.check_typed(typed, flag)
            if typed and not self.safety.passes(typed):
                what = _ADDRESS if self.safety.has_address(typed) else _SLUR
                raise OptionError(
                    f"{flag} holds what looks like {what}. Ask for other words, or let it through with --allow."
                )
        if include or end:
            if end and self.habits.stops and not self.titles:
                end = with_stop(end, FULL_STOPS[self.habits.full_stop])
            wanted = replace(wanted, include=include, end=end)
        return replace(self, constraints=wanted)

    def not_echoing(self, text: str) -> Guards:
        return replace(self, heard=self.heard.union(_echoes(text), _echoes(self.sayable(text))))

    def sayable(self, message: str) -> str:
        """A stranger's message without its handles, its links and whatever else may not be written."""
        if not message:
            return message
        pieces = tokenize(re.sub(_HANDLE_OR_LINK, " ", message))
        kept = (
            piece for piece in pieces if self.safety.passes(piece) and not (self.banned and self.banned.are_in(piece))
        )
        return join(filter(None, kept)).strip()

    def fault(
        self, text: str, endings: Collection[Ending], typed: str = "", prose: bool = True, screened: bool = False
    ) -> Rule | None:
        """What is wrong with a sentence in itself. `text` goes on from the words `typed`, which are exempt.

        A `screened` one is known to hold no slur or banned phrase.
        """
        whole = typed + text
        if ending_of(whole) not in endings or (
            prose and not typed and self.habits.capitals and opens_in_lower_case(text)
        ):
            return Rule.UNFINISHED
        if _WORTH_A_LOOK.search(whole):
            marked = text if typed and awaited_marks(typed) is None else whole
            if not is_closed(SMILEY.sub("", marked) if self.habits.smileys else marked):
                return Rule.UNCLOSED
            if self.safety.has_address(text if typed and self.safety.has_address(typed) else whole):
                return Rule.UNSAFE
        if not screened and self.safety.slurs.are_in(text):
            return Rule.SLUR
        if self.heard and not self.heard.isdisjoint(_echoes(text)):
            return Rule.ECHO
        if not screened and self.banned and self.banned.are_in(whole):
            return Rule.BANNED
        return None

    def unmet(self, line: str) -> Rule | None:
        """The first of the user's constraints that a line does not meet."""
        wanted = self.constraints
        if wanted.max_chars and len(line) > wanted.max_chars:
            return Rule.MAX_CHARS
        if wanted.max_words and len(split_words(line)) > wanted.max_words:
            return Rule.MAX_WORDS
        if wanted.min_words and count_words(line) < wanted.min_words:
            return Rule.MIN_WORDS
        if wanted.phrase and not wanted.phrase.is_in(line):
            return Rule.INCLUDE
        return None

    def has_real_title(self, line: str) -> bool:
        """Whether a line is one of the archive's titles, or holds one that the user did not type."""
        words, wanted = fold_words(line), self.constraints
        typed = " | ".join(" ".join(fold_words(each)) for each in (wanted.start, wanted.include, wanted.end))
        runs = (
            words[first:end] for first in range(len(words)) for end in range(first + _TELLING_TITLE, len(words) + 1)
        )
        return " ".join(words) in self.titles or any(
            run in self.titles and run not in typed for run in map(" ".join, runs)
        )

    def copies_alone(self, text: str, typed: str) -> bool:
        if not self.copy_guard:
            return False
        # Typed words are exempt, but not so that the rest of their sentence comes back.
        opening = split_sentences(typed, self.language)[-1] if typed and ending_of(typed) is not Ending.STOP else ""
        stretches = self.constraints.untyped(text, typed)
        hashes = {each: hash_words(each) for each in {typed + text, opening + text, *stretches}}
        guard, whole = self.copy_guard, hashes[typed + text]
        if guard.is_whole(whole) or (typed and guard.is_whole(hashes[opening + text])):
            return True
        if self.titles and len(whole) < _LONG_TITLE:
            return any(guard.copies(whole[:0], hashes[each], whole[:0]) for each in stretches)
        return any(guard.copies_alone(hashes[each], len(whole) - len(hashes[each])) for each in stretches)

    def check_typed(self, text: str, flag: str) -> None:
        if self.banned and (phrase := next(self.banned.found_in(text), None)):
            raise OptionError(f'{flag} holds "{phrase}", which --ban forbids. Drop one of the two.')


def _echoes(text: str) -> list[tuple[str, ...]]:
    words = fold_words(text)
    return runs_of(words) or [tuple(words)]
