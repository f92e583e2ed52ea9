"""Dates as people and programs spell them, to YYYY-MM-DD. A date that could be two days is never guessed."""

import datetime
import re
from collections.abc import Iterable
from functools import lru_cache

_YEAR_FIRST = re.compile(r"(\d{4})([-/.]?)(\d\d?)\2(\d\d?)(?!\d)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)")
_IN_PATH = re.compile(r"(?<!\d)((?:19|20)\d\d)[-/_]([01]\d)[-/_]([0-3]\d)(?!\d)")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_IN_TEXT = re.compile(
    rf"\b(?:{_MONTH} {_DAY},? \d{{4}}|{_DAY}\.? (?:of )?{_MONTH},? \d{{4}}"
    r"|\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4})\b",
    re.IGNORECASE,
)


def date_in_path(path: str) -> str | None:
    """The date in a name like 2024-03-01-title.md, or in folders like 2024/03/01."""
    found = _IN_PATH.findall(path)
    return "-".join(found[-1]) if found else None


def date_in_text(text: str) -> str | None:
    found = _IN_TEXT.search(text)
    return found[0] if found else None


def is_day_first(spellings: Iterable[str]) -> bool | None:
    """How an archive orders dates like 01/02/2024, if one like 25/02/2024 shows it and none disagrees."""
    pairs = [(int(found[1]), int(found[3])) for found in map(_YEAR_LAST.match, spellings) if found]
    orders = {first > 12 for first, second in pairs if (first > 12) != (second > 12)}
    return orders.pop() if len(orders) == 1 else None


@lru_cache(maxsize=4096)  # A chat has hundreds of messages a day.
def parse_date(spelling: str, day_first: bool | None = None) -> str:
    """The day as written, in the author's own time zone. Raises ValueError with the reason."""
    spelling = spelling.strip()
    if found := _YEAR_LAST.match(spelling):
        first, second = int(found[1]), int(found[3])
        if found[2] == "." and second <= 12:
            day_first = True
        elif day_first is None and first != second and max(first, second) <= 12:
            raise ValueError("could have the day or the month first")
    try:
        return _parse(spelling, bool(day_first)).isoformat()
    except (ValueError, OverflowError, OSError) as error:
        raise ValueError("is not a whole date") from error


def _parse(spelling: str, day_first: bool) -> datetime.date:
    if re.fullmatch(r"\d{9,10}(?:\.\d+)?|\d{12,13}", spelling):  # Unix seconds or milliseconds.
        seconds = float(spelling) / (1000 if float(spelling) > 1e10 else 1)
        return datetime.datetime.fromtimestamp(seconds, datetime.UTC).date()
    if re.fullmatch(r"[2-6]\d{4}(?:\.\d+)?", spelling):  # A spreadsheet's count of days.
        return datetime.date(1899, 12, 30) + datetime.timedelta(int(float(spelling)))
    if found := _YEAR_FIRST.match(spelling):
        return datetime.date(int(found[1]), int(found[3]), int(found[4]))

    from dateutil import parser

    def parse(default: datetime.datetime) -> datetime.date:
        return parser.parse(spelling, default=default, dayfirst=day_first, ignoretz=True).date()

    # The parser fills in what is missing from a default, so a second default shows whether anything was.
    day = parse(datetime.datetime(1, 1, 1))
    if 1 in (day.year, day.month, day.day) and day != parse(datetime.datetime(4, 3, 2)):
        raise ValueError(spelling)
    return day
