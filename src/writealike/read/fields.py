"""The names that front matter, spreadsheets and JSON give to the parts of a post, likeliest first."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, Self

from writealike.read.post import Body, Post, Status, strictest
from writealike.text.spacing import one_line, plain_line

TEXT = (
    *("contenthtml", "bodyhtml", "html", "bodymarkdown", "markdown", "content", "body", "text", "fulltext"),
    *("contenttext", "bodytext", "postcontent", "postbody", "posttext", "articlebody", "articletext"),
    *("plaintext", "article", "post", "essay", "story", "speech", "transcript", "tweet", "tweettext", "message"),
    *("sharecommentary", "contents"),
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
# The status that a field gives by saying yes, by saying no, and by naming one.
_BY_YES = {
    **dict.fromkeys(["draft", "isdraft", "unpublished", "wip"], Status.DRAFT),
    **dict.fromkeys(["private", "isprivate", "hidden", "ishidden", "hide", "unlisted", "secret"], Status.PRIVATE),
    **dict.fromkeys(["paid", "ispaid", "paywall", "paywalled", "premium"], Status.PAID),
    **dict.fromkeys(["membersonly", "subscribersonly"], Status.FOLLOWERS),
    **dict.fromkeys(["headless", "eleventyexcludefromcollections"], Status.UNRENDERED),
    **dict.fromkeys(["deleted", "isdeleted", "trashed"], Status.DELETED),
    **dict.fromkeys(["spam", "isspam"], Status.SPAM),
    "superseded": Status.SUPERSEDED,
    "isretweet": Status.REPOST,
}
_BY_NO = {
    **dict.fromkeys(["published", "ispublished", "publish", "public", "ispublic", "dgpublish"], Status.DRAFT),
    **dict.fromkeys(["permalink", "render"], Status.UNRENDERED),
    "visible": Status.PRIVATE,
}
# Obsidian's plugins keep these as notes.
_BY_PRESENCE = {"kindlesync": Status.CLIPPED, "excalidrawplugin": Status.NOT_A_POST, "kanbanplugin": Status.NOT_A_POST}
_BY_TAG = {"draft": Status.DRAFT, "private": Status.PRIVATE, "copilotconversation": Status.NOT_A_POST}
_ADDRESS = re.compile("https?://")
_BY_NAME = ("status", "poststatus", "visibility")
MARKS = {*_BY_YES, *_BY_NO, *_BY_NAME}
_STATUS_WORDS = {
    Status.PUBLISHED: "publish published public everyone everybody onlyfree free live unlisted posted active final "
    "done complete completed finished approved membernetwork",
    Status.DELETED: "trash trashed deleted softtrashed",
    Status.SPAM: "spam junk",
    Status.SUPERSEDED: "superseded",
    Status.DIRECT: "direct",
    Status.DRAFT: "draft drafts autodraft pending unpublished review inreview wip",
    Status.SCHEDULED: "future scheduled",
    Status.PRIVATE: "private hidden secret",
    Status.PROTECTED: "protected password",
    Status.FOLLOWERS: "members followers followersonly subscribers friends sent connections",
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


def status_of_tags(tags: Iterable[str]) -> Status:
    """Tags may nest, as in status/draft."""
    words = {plain_name(word) for tag in tags for word in tag.split("/")}
    return strictest(_BY_TAG[word] for word in words & _BY_TAG.keys())


class Fields:
    """A record whose values are found by any spelling of their names."""

    def __init__(self, record: Mapping[Any, Any]) -> None:
        self.values = {plain_name(str(name)): value for name, value in record.items()}

    @classmethod
    def of(cls, value: object) -> Self:
        """Anything but a table has no fields."""
        return cls(value if isinstance(value, dict) else {})

    def find(self, path: str) -> Any:
        """The value of a name, in which dots lead into tables."""
        name, _, rest = path.partition(".")
        value = self.values.get(plain_name(name)) if name else None
        return Fields.of(value).find(rest) if rest else value

    def text(self, names: Iterable[str]) -> str | None:
        """The first of the named values that is not blank."""
        texts = (_as_text(self.values[name]) for name in names if name in self.values)
        return next((text for text in texts if text.strip()), None)

    def says(self, name: str) -> bool:
        return self._word(name) in _YES

    def opts_in(self) -> bool:
        """Obsidian Publish, its Digital Garden plugin and Logseq publish only the notes that say so."""
        return any(map(self.says, ("publish", "dgpublish", "public")))

    def status(self) -> Status:
        statuses = [
            *self._flags(),
            *(each for name in ("params", "extra") for each in Fields.of(self.find(name))._flags()),
        ]
        if self.text(["password", "postpassword"]):
            statuses.append(Status.PROTECTED)
        for word in map(self._word, _BY_NAME):
            # A long one is no status, but a post's text under that name.
            if word and word not in _YES and word.count(" ") < 3:
                statuses.append(named_status(word))
        for name in ("state", "audience", "access"):
            statuses.append(_STATUSES.get(plain_name(self._word(name)), Status.PUBLISHED))
        if Fields.of(self.find("build"))._word("render") in ("never", "link", "false"):
            statuses.append(Status.UNRENDERED)
        statuses += (_BY_PRESENCE[name] for name in self.values.keys() & _BY_PRESENCE)
        if tags := self._tags():
            statuses.append(status_of_tags(tags))
            # Obsidian's Web Clipper tags each page that it saves, and notes its address.
            if "clippings" in map(plain_name, tags) and any(map(_ADDRESS.match, map(_as_text, self.values.values()))):
                statuses.append(Status.CLIPPED)
        return strictest(statuses)

    def post(self, source: str, body: Body) -> Post:
        authors: object = next((self.values[name] for name in AUTHOR if self.values.get(name)), [])
        names = (one_line(_as_text(each)) for each in (authors if isinstance(authors, list) else [authors]))
        # Some use "published" for the date, and some for yes or no.
        published = None if self._word("published") in _YES | _NO else self.text(["published"])
        line = one_line if self.says("plaintitle") else plain_line
        return Post(
            source=source,
            body=body,
            title=line(self.text(TITLE)),
            subtitle=line(self.text(SUBTITLE)),
            date=self.text(DATE) or published,
            not_before=self.text(["pubdate", "pubdatetime", "publishedat"]) or published,
            expires=self.text(["expirydate", "unpublishdate"]),
            authors=tuple(filter(None, names)),
            status=self.status(),
        )

    def _tags(self) -> list[str]:
        values = filter(None, (self.values.get("tags"), self.values.get("tag"), self.find("taxonomies.tags")))
        lists = (each if isinstance(each, list) else re.split(",| #", _as_text(each)) for each in values)
        return [_as_text(tag) for tags in lists for tag in tags]

    def _flags(self) -> list[Status]:
        words = {name: self._word(name) for name in self.values.keys() & MARKS}
        statuses = [_BY_YES[name] for name, word in words.items() if name in _BY_YES and word in _YES]
        statuses += [_BY_NO[name] for name, word in words.items() if name in _BY_NO and word in _NO]
        # "draft: ture" is not a no.
        is_unclear = (word := words.get("draft")) and word not in _NO and " " not in word
        return statuses + [Status.DRAFT] * bool(is_unclear)

    def _word(self, name: str) -> str:
        if (value := self.values.get(name)) is None:
            return ""
        text = _as_text(value[0] if value and isinstance(value, list) else value)
        return text.partition(" #")[0].strip().lower()


def _as_text(value: object) -> str:
    if isinstance(value, dict):  # As in {"name": "Dana"}, or the {"rendered": "<p>"} of WordPress's API.
        value = value.get("name") or value.get("username") or value.get("rendered")
    if value is None or isinstance(value, dict | list) or value in ("null", "NULL", "~"):
        return ""
    return str(value)
