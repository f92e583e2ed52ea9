"""Straight or curly apostrophes and quotation marks: which kind a text has, and setting other text to match."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from writealike.text.sentences import ELIDED_START

QUOTE_MARK = re.compile("""['‘’‚"“”„]""")
PAIRS = ('""', "“”", "„“", "„”", "””")
"""The ways to open and close a quotation. Guillemets are left alone, since they nest with the others."""

_SETTLED = 0.9  # an author who keeps this closely to one kind of a mark means it, whatever their other marks are
_BEFORE_OPENING = "([{\"'“‘„«—–-/"
_ELIDED = re.compile(ELIDED_START)


@dataclass(frozen=True)
class Quotes:
    curly_apostrophes: bool = False
    pair: int = 0
    """Into PAIRS."""

    @classmethod
    def prevailing(cls, marks: Counter[str]) -> Quotes:
        overall = _curly_share(marks, "'\"", "‘’“”„") or 0
        singles, doubles = (
            (share if share is not None and max(share, 1 - share) >= _SETTLED else overall) > 0.5
            for share in _curly_shares(marks)
        )
        return cls(singles, _curly_pair(marks) if doubles else 0)

    def following(self, typed: str) -> Quotes:
        """The user's words stand as typed, so the rest of the text takes their kind of marks."""
        marks = Counter(QUOTE_MARK.findall(typed))
        if not marks:
            return self
        theirs, (singles, doubles) = Quotes.prevailing(marks), _curly_shares(marks)
        agrees = (singles is None or theirs.curly_apostrophes == self.curly_apostrophes) and (
            doubles is None or bool(theirs.pair) == bool(self.pair)
        )
        return self if agrees else theirs

    def set(self, text: str, before: str = "") -> str:
        """`text` with these marks, where it goes on from `before`."""
        if text.isascii() and not self._curled:
            return text
        for curly, straight in self._straightened:
            text = text.replace(curly, straight)
        if self._curled and self._curled.search(text):
            return self._curled.sub(self._curl, (before[-1:] or " ") + text + " ")[1:-1]
        return text

    @cached_property
    def _straightened(self) -> list[tuple[str, str]]:
        singles = [(mark, "'") for mark in "‘’‚" if not self.curly_apostrophes]
        return singles + [(mark, '"') for mark in "“”„" if not self.pair]

    @cached_property
    def _curled(self) -> re.Pattern[str] | None:
        straight = "'" * self.curly_apostrophes + '"' * bool(self.pair)
        return re.compile(f"[{straight}]") if straight else None

    def _curl(self, match: re.Match[str]) -> str:
        mark, text, at = match[0], match.string, match.start()
        before, after = text[at - 1], text[at + 1]
        if not at or (before.isspace() and after.isspace()):
            return mark
        opens = before.isspace() or (before in _BEFORE_OPENING and (after.isalnum() or after in "'\"("))
        if mark == '"':
            return PAIRS[self.pair][not opens]
        return "‘" if opens and not _ELIDED.match(text, at + 1) else "’"


def _curly_shares(marks: Counter[str]) -> tuple[float | None, float | None]:
    return _curly_share(marks, "'", "‘’"), _curly_share(marks, '"', "“”„")


def _curly_share(marks: Counter[str], straight: str, curly: str) -> float | None:
    total = sum(marks[mark] for mark in straight + curly)
    return sum(marks[mark] for mark in curly) / total if total else None


def _curly_pair(marks: Counter[str]) -> int:
    low, left, right = (marks[mark] for mark in "„“”")
    if 4 * low > low + left + right:
        return PAIRS.index("„”" if right > left else "„“")
    return PAIRS.index("””" if right > 4 * left + 1 else "“”")
