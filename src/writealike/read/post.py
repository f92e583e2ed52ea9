"""What a reader finds in a file, before the archive as a whole decides what to keep."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import NamedTuple

from writealike.article import Block

PRIVATE_DATA = "subscriber, message or account data"


class Status(StrEnum):
    """Whether a post, or a part of one, is the author's published word. Each value completes "left out as ..."."""

    PUBLISHED = "published"
    PAID = "paid-only"
    DRAFT = "draft"
    SCHEDULED = "scheduled"
    EXPIRED = "expired"
    UNRENDERED = "not on the built site"
    UNMARKED = "not marked for publishing, as others are"
    CONTENT_WARNING = "behind a content warning"
    AUDIENCE_UNKNOWN = "perhaps for friends only, as the export does not say"
    PRIVATE = "private"
    PROTECTED = "password-protected"
    FOLLOWERS = "followers-only or members-only"
    CHAT = "chat message"
    # No flag takes the rest.
    DIRECT = "direct message"
    REPLY = "comment or reply"
    REPOST = "repost"
    CLIPPED = "clipped from elsewhere"
    EMBED = "embedded post or quotation"
    DELETED = "deleted"
    SPAM = "spam"
    SUPERSEDED = "replaced by a later edit"
    NOTE_TO_SELF = "comment that is never shown"
    TRANSLATION = "in another language than the rest"
    NOT_A_POST = "page, attachment or other non-post"
    BOOK_MATTER = "front or back matter"
    LISTING = "list of other posts"


_RANKS = {status: rank for rank, status in enumerate(Status)}


def strictest(statuses: Iterable[Status]) -> Status:
    """A paid draft is a draft. `Status` lists its members from the most open to the most closed."""
    return max(statuses, key=_RANKS.__getitem__, default=Status.PUBLISHED)


@dataclass(slots=True, kw_only=True)
class Body:
    """The author's text, and the parts that were cut from around it: (reason, text).

    Where `parts` of it are not for everyone, `blocks` is without them.
    """

    blocks: list[Block] = field(default_factory=list)
    cuts: list[tuple[str, str]] = field(default_factory=list)
    parts: RestrictedParts | None = None

    def length(self) -> int:
        return sum(len(block.text) for block in self.blocks)

    def trimmed(self, trim: Callable[[Body], None]) -> Body:
        """Trims the body now, and again if its restricted parts are put back."""
        trim(self)
        if parts := self.parts:
            self.parts = replace(parts, render=lambda markup: parts.render(markup).trimmed(trim))
        return self


class OptIn(NamedTuple):
    """Where any post of a `group` is marked as published, those that are not have the status `otherwise`."""

    group: str
    is_marked: bool
    otherwise: Status


@dataclass(slots=True, kw_only=True)
class Post:
    """Dates are spelled as the file spells them. A `verbatim` post is never trimmed or taken for a copy."""

    source: str
    body: Body = field(default_factory=Body)
    title: str | None = None
    subtitle: str | None = None
    date: str | None = None
    authors: tuple[str, ...] = ()
    status: Status = Status.PUBLISHED
    not_before: str | None = None
    expires: str | None = None
    opt_in: OptIn | None = None
    verbatim: bool = False
    is_page: bool = False
    """A web page cannot say that it is a draft, so its source is asked."""


@dataclass(slots=True)
class WebPage:
    """It becomes a post along with the rest of its site, which shows what in it is template."""

    source: str
    markup: str
    status: Status = Status.PUBLISHED


class UnreadableError(Exception):
    """One file cannot be read. The message is the cause, then the remedy; the file's name is added later."""


class NotWritingError(UnreadableError):
    """A file is sound, but is no part of the author's writing, so it is counted and not named."""


class Span(NamedTuple):
    start: int
    end: int
    status: Status


@dataclass(frozen=True, slots=True)
class RestrictedParts:
    """A post's markup and its restricted spans, which may nest."""

    markup: str
    spans: list[Span]
    render: Callable[[str], Body]
    inner: RestrictedParts | None = None
    """Those that rendering found in turn, such as an HTML element for members among shortcodes."""

    def body(self, taken: Collection[Status]) -> Body:
        """The body with only those spans whose status is taken."""
        body = self.render(without(self.markup, (span for span in self.spans if span.status not in taken)))
        if (inner := body.parts) and taken:
            body = inner.body(taken)
        body.parts = replace(self, inner=body.parts)
        return body

    def layers(self) -> Iterator[RestrictedParts]:
        yield self
        yield from self.inner.layers() if self.inner else ()

    def statuses(self) -> set[Status]:
        return {span.status for layer in self.layers() for span in layer.spans}


def without(markup: str, spans: Iterable[Span]) -> str:
    pieces, position = [], 0
    for start, end, _ in sorted(spans):
        pieces.append(markup[position:start])
        position = max(position, end)
    return "".join(pieces) + markup[position:]
