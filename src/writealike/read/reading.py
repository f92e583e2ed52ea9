"""The result of reading: the articles, and an account of all that was left out."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from writealike.article import Article
from writealike.errors import counted

_MOST_NAMED = 10


@dataclass(frozen=True, slots=True)
class LeftOut:
    """An `unreadable` or unwanted `file`, a `post`, or all `part`s of one post that were cut for one reason.

    `sample` is a post's title or the opening of a part, and `flag` the option that would take it.
    """

    kind: Literal["unreadable", "file", "post", "part"]
    source: str
    reason: str
    sample: str = ""
    words: int = 0
    flag: str | None = None


@dataclass(slots=True)
class Reading:
    """`authors` counts articles by the names that the sources give. `warnings` are about what was taken."""

    articles: list[Article] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    authors: Counter[str] = field(default_factory=Counter)
    warnings: list[str] = field(default_factory=list)

    def notes(self) -> list[str]:
        """Short lines on what a user would want to know without asking."""
        notes = [f"Skipped {each.source}: {each.reason}" for each in self.left_out if each.kind == "unreadable"]
        if len(notes) > _MOST_NAMED:
            rest = counted(len(notes) - _MOST_NAMED, "more file")
            notes[_MOST_NAMED:] = [f"Skipped {rest}; `writealike read` lists them"]
        notes += [f"Left out {tally}" for tally in self.post_tallies()]
        withheld = (each for each in self.left_out if each.kind == "part" and each.flag)
        notes += [f"Left out part of {tally}" for tally in _tallies(withheld)]
        if len(self.authors) > 1:
            notes.append(f"Found {len(self.authors)} authors: {list_names(self.authors)}; choose one with --author")
        return notes + self.warnings

    def post_tallies(self) -> list[str]:
        """For each reason, a phrase such as "2 posts: draft (--include-private takes them)"."""
        return _tallies(each for each in self.left_out if each.kind == "post")


def _tallies(left_out: Iterable[LeftOut]) -> list[str]:
    return [
        f"{counted(count, 'post')}: {reason}" + (f" ({flag} takes {'them' if count > 1 else 'it'})" if flag else "")
        for (reason, flag), count in Counter((each.reason, each.flag) for each in left_out).items()
    ]


def list_names(counts: Counter[str]) -> str:
    names = [f"{name} ({count:,})" for name, count in counts.most_common(_MOST_NAMED)]
    return ", ".join(names + ["…"] * (len(counts) > _MOST_NAMED))
