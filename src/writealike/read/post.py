"""What a reader finds in a file, before the archive as a whole decides what to keep."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum

from writealike.article import Block

PRIVATE_DATA = "subscriber, message or account data"


class Status(StrEnum):
    """Whether a post is the author's published word. Each value completes "left out as ..."."""

    PUBLISHED = "published"
    PAID = "paid-only"
    DRAFT = "draft"
    SCHEDULED = "scheduled"
    PRIVATE = "private"
    PROTECTED = "password-protected"
    FOLLOWERS = "followers-only or members-only"
    # No flag takes the rest.
    DIRECT = "direct message"
    REPLY = "comment or reply"
    REPOST = "repost"
    DELETED = "deleted"
    NOT_A_POST = "page, attachment or other non-post"
    BOOK_MATTER = "front or back matter"
    LISTING = "list of other posts"


def strictest(statuses: Iterable[Status]) -> Status:
    """A paid draft is a draft. `Status` lists its members from the most open to the most closed."""
    return max(set(statuses), key=list(Status).index)


@dataclass(slots=True, kw_only=True)
class Body:
    """The author's text, and the parts that were cut from around it: (reason, text)."""

    blocks: list[Block] = field(default_factory=list)
    cuts: list[tuple[str, str]] = field(default_factory=list)

    def length(self) -> int:
        return sum(len(block.text) for block in self.blocks)


@dataclass(slots=True, kw_only=True)
class Post:
    """`date` is spelled as the file spells it. A `verbatim` post is never trimmed or taken for a copy."""

    source: str
    body: Body = field(default_factory=Body)
    title: str | None = None
    subtitle: str | None = None
    date: str | None = None
    authors: tuple[str, ...] = ()
    status: Status = Status.PUBLISHED
    verbatim: bool = False
    is_from_list: bool | None = None
    """For mail. Where some came from a mailing list, the rest is taken for personal."""


class UnreadableError(Exception):
    """One file cannot be read. The message is the cause, then the remedy; the file's name is added later."""


class NotWritingError(UnreadableError):
    """A file is sound, but is no part of the author's writing, so it is counted and not named."""
