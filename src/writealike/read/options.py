"""How to read, and which posts to take."""

import datetime
from collections.abc import Sequence

from writealike.errors import OptionError
from writealike.options import Options, option


def _period(given: str | datetime.date) -> str:
    return given if isinstance(given, str) else given.isoformat()[:10]


class ReadOptions(Options):
    """Each field is the flag of the same name. `since` and `until` are dates, YYYY, YYYY-MM or YYYY-MM-DD."""

    lines: bool = option("Take each line of a text as one short post.", default=False)
    pretokenized: bool = option("Take each line as a sentence of tokens, and change nothing.", default=False)
    include_paid: bool = option("Also take published posts for paying readers.", default=False)
    include_private: bool = option("Also take paid posts, drafts, restricted posts and chats.", default=False)
    author: str | None = option("Take only this author's posts.", "NAME", default=None)
    since: str | datetime.date | None = option(
        "Take posts from this year, month or day on.", "DATE", default=None, convert=_period
    )
    until: str | datetime.date | None = option(
        "Take posts up to the end of this year, month or day.", "DATE", default=None, convert=_period
    )
    column: str | None = option("The column of a CSV or JSON file that holds the text.", "NAME", default=None)
    exclude: Sequence[str] = option(
        "Leave out posts whose path, title or text holds this. * stands for anything.", "PATTERN", default=()
    )

    def check(self) -> None:
        if self.lines and self.pretokenized:
            raise OptionError("--lines and --pretokenized read a line in different ways; choose one")
        for flag, name in (("--author", self.author), ("--column", self.column)):
            if name is not None and not name.strip():
                raise OptionError(f"{flag} is empty; give a name, or leave the option out")
        if not all(pattern.strip("* ") for pattern in self.exclude):
            raise OptionError("--exclude would match every post; give a word, or a part of a path")
        for flag, period in (("--since", self.since), ("--until", self.until)):
            if period is not None and not _is_period(str(period)):
                raise OptionError(f"{flag} {period} is not a date; write it as 2024, 2024-03 or 2024-03-01")
        if self.since and self.until and not self.covers(str(self.since)):
            raise OptionError(f"--since {self.since} is later than --until {self.until}; swap them")

    def covers(self, date: str) -> bool:
        """Whether a day lies in the chosen period. Both ends count, so `until="2024"` takes all of 2024."""
        since, until = str(self.since or ""), str(self.until or "")
        return date >= since and date[: len(until)] <= until


def _is_period(period: str) -> bool:
    try:
        first_day = period + {4: "-01-01", 7: "-01"}.get(len(period), "")
        return datetime.date.fromisoformat(first_day).isoformat() == first_day
    except TypeError, ValueError:
        return False
