"""The names that front matter, spreadsheets and JSON give to the parts of a post, likeliest first."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from writealike.read.post import Body, Post, Status, strictest
from writealike.read.spacing import one_line

TEXT = (
    *("contenthtml", "bodyhtml", "html", "bodymarkdown", "markdown", "content", "body", "text", "fulltext"),
    *("contenttext", "bodytext", "postcontent", "postbody", "posttext", "articlebody", "articletext"),
    *(
        "plaintext",
        "article",
        "post",
        "essay",
        "story",
        "speech",
        "transcript",
        "tweet",
        "tweettext",
        "message",
    ),
)
TITLE = ("title", "posttitle", "headline", "subject")
SUBTITLE = ("subtitle", "description", "dek", "summary", "excerpt")
DATE = (
    *("publishdate", "date", "publishedat", "datepublished", "pubdate", "pubdatetime", "publisheddate"),
    *("publicationdate", "publishedon", "postdate", "createdat", "created", "timestamp", "datetime"),
)
AUTHOR = ("author", "authors", "authorname", "postauthor", "creator", "byline", "writer")

_YES = {"true", "yes", "y", "on", "1", "1.0", "x", "t", "wahr", "vrai", "verdadero"}
_NO = {"false", "no", "n", "off", "0", "0.0", "f", "falsch", "faux", "falso"}
_FLAGS = {
    "draft": Status.DRAFT,
    "isdraft": Status.DRAFT,
    "private": Status.PRIVATE,
    "isprivate": Status.PRIVATE,
    "paid": Status.PAID,
    "ispaid": Status.PAID,
    "paywall": Status.PAID,
    "deleted": Status.DELETED,
    "isretweet": Status.REPOST,
}
_STATUS_WORDS = {
    Status.PUBLISHED: "publish published public everyone everybody onlyfree free live unlisted posted active final "
    "done complete completed finished approved",
    Status.DELETED: "trash trashed deleted softtrashed spam",
    Status.DIRECT: "direct",
    Status.DRAFT: "draft drafts autodraft pending unpublished review inreview wip",
    Status.SCHEDULED: "future scheduled",
    Status.PRIVATE: "private hidden secret",
    Status.PROTECTED: "protected password",
    Status.FOLLOWERS: "members followers followersonly subscribers friends sent",
    Status.PAID: "paid onlypaid paidonly founding tiers premium paidsubscribers",
}
_STATUSES = {word: status for status, words in _STATUS_WORDS.items() for word in words.split()}


@lru_cache(maxsize=1024)
def plain_name(name: str) -> str:
    """Makes "Post Date", "post_date" and "postDate" one name."""
    return re.sub(r"[\W_]+", "", name.casefold())


def named_status(word: str) -> Status:
    """A word that is not known here cannot be trusted to mean public."""
    return _STATUSES.get(plain_name(word), Status.PRIVATE)


class Fields:
    """A record whose values are found by any spelling of their names."""

    def __init__(self, record: Mapping[Any, Any]) -> None:
        self.values = {plain_name(str(name)): value for name, value in record.items()}

    def text(self, names: Iterable[str]) -> str | None:
        """The first of the named values that is not blank."""
        texts = (_as_text(self.values[name]) for name in names if name in self.values)
        return next((text for text in texts if text.strip()), None)

    def status(self) -> Status:
        statuses = [status for name, status in _FLAGS.items() if self._word(name) in _YES]
        if any(self._word(name) in _NO for name in ("published", "ispublished", "publish", "public")):
            statuses.append(Status.DRAFT)
        if self.text(["password", "postpassword"]):
            statuses.append(Status.PROTECTED)
        for word in map(self._word, ("status", "poststatus", "visibility")):
            # A long one is no status, but a post's text under that name.
            if word and word not in _YES and word.count(" ") < 3:
                statuses.append(named_status(word))
        for name in ("state", "audience", "access"):
            statuses.append(_STATUSES.get(plain_name(self._word(name)), Status.PUBLISHED))
        return strictest(statuses)

    def post(self, source: str, body: Body) -> Post:
        authors: object = next((self.values[name] for name in AUTHOR if self.values.get(name)), [])
        names = (one_line(_as_text(each)) for each in (authors if isinstance(authors, list) else [authors]))
        published = self._word("published")  # Some use it for the date, and some for yes or no.
        return Post(
            source=source,
            body=body,
            title=self.text(TITLE),
            subtitle=self.text(SUBTITLE),
            date=self.text(DATE) or (None if published in _YES | _NO else self.text(["published"])),
            authors=tuple(filter(None, names)),
            status=self.status(),
        )

    def _word(self, name: str) -> str:
        value = self.values.get(name)
        text = _as_text(value[0] if value and isinstance(value, list) else value)
        return text.partition(" #")[0].strip().lower()


def _as_text(value: object) -> str:
    if isinstance(value, dict):  # As in {"name": "Dana"}, or the {"rendered": "<p>"} of WordPress's API.
        value = value.get("name") or value.get("rendered")
    if value is None or isinstance(value, dict | list) or value in ("null", "NULL", "~"):
        return ""
    return str(value)
