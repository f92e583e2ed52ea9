"""How to read, and which posts to take."""

import datetime
from dataclasses import dataclass

from writealike.errors import OptionError


@dataclass(frozen=True, slots=True, kw_only=True)
class ReadOptions:
    """Each field is the flag of the same name. `since` and `until` are YYYY, YYYY-MM or YYYY-MM-DD."""

    lines: bool = False
    pretokenized: bool = False
    include_paid: bool = False
    include_private: bool = False
    author: str | None = None
    since: str | None = None
    until: str | None = None
    column: str | None = None
    exclude: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.lines and self.pretokenized:
            raise OptionError("--lines and --pretokenized read a line in different ways; choose one")
        for flag, name in (("--author", self.author), ("--column", self.column)):
            if name is not None and not name.strip():
                raise OptionError(f"{flag} is empty; give a name, or leave the option out")
        if not all(pattern.strip("* ") for pattern in self.exclude):
            raise OptionError("--exclude would match every post; give a word, or a part of a path")
        for flag, period in (("--since", self.since), ("--until", self.until)):
            if period is not None and not _is_period(period):
                raise OptionError(f"{flag} {period} is not a date; write it as 2024, 2024-03 or 2024-03-01")
        if self.since and self.until and self.since[: len(self.until)] > self.until:
            raise OptionError(f"--since {self.since} is later than --until {self.until}; swap them")

    def covers(self, date: str) -> bool:
        """Whether a day lies in the chosen period. Both ends count, so `until="2024"` takes all of 2024."""
        return date >= (self.since or "") and (not self.until or date[: len(self.until)] <= self.until)


def _is_period(period: str) -> bool:
    try:
        first_day = period + {4: "-01-01", 7: "-01"}.get(len(period), "")
        return datetime.date.fromisoformat(first_day).isoformat() == first_day
    except (TypeError, ValueError):
        return False
