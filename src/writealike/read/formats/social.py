"""Short posts on social networks: Mastodon's outbox, LinkedIn's shares, Meta's posts, and threads."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from writealike.article import Block
from writealike.read.fields import Fields
from writealike.read.formats.shapes import checked
from writealike.read.post import Body, Post, Status, strictest
from writealike.text.spacing import tidy

Activity = dict[str, Any]

_EVERYONE = {"https://www.w3.org/ns/activitystreams#Public", "as:Public", "Public"}
_ADDRESSED = {"type": str, "published": str, "to": (str, [str]), "cc": (str, [str])}
_NOTE = _ADDRESSED | dict.fromkeys(["id", "name", "summary", "content", "inReplyTo"], str)
# A link that stands for a quoted post, where it cannot be shown.
_QUOTED_POST = re.compile(r"(?:(?<=<p>)|(?<=>)(?<!</a>)|\A)\s*(?:RE|QT|RN): ?<a [^<>]*>(?:(?!</a>).){0,600}</a>")
_META_POST = {"title": str, "data": [{"post": str}], "media": [{"title": str}]}


class Message(NamedTuple):
    id: str
    parent: str | None
    post: Post


def join_threads(messages: Iterable[Message]) -> list[Post]:
    """Takes messages oldest first. A part with another audience than its thread stays apart from it."""
    threads: dict[str, Post] = {}
    posts = []
    for id_, parent, post in messages:
        if id_ in threads:
            continue
        thread = threads.get(parent) if parent else None
        if thread and thread.status is post.status:
            thread.body.blocks += post.body.blocks
            threads[id_] = thread
        else:
            threads[id_] = post
            posts.append(post)
    return posts


def typed_body(text: str) -> Body:
    """Text from a box that has no markup, where every line break is meant."""
    return Body(blocks=[Block("paragraph", each) for each in map(tidy, re.split(r"\n\s*\n", text)) if each])


def read_outbox(activities: list[Activity], source: str) -> list[Post]:
    """outbox.json is an ActivityPub collection."""
    checked(activities, [_ADDRESSED | {"object": (str, _NOTE)}], '"orderedItems"')
    activities = sorted(activities, key=lambda activity: activity.get("published", ""))
    return join_threads(_message(activity, source, number) for number, activity in enumerate(activities))


def _message(activity: Activity, source: str, number: int) -> Message:
    from writealike.read.html.fragment import html_body

    note = activity.get("object")
    if activity.get("type") != "Create" or not isinstance(note, dict):
        status = Status.REPOST if activity.get("type") == "Announce" else Status.NOT_A_POST
        return Message(f"#{number}", None, Post(source=source, status=status))
    post = Post(
        source=source,
        title=note.get("name"),
        date=note.get("published") or activity.get("published"),
        status=_audience(note if "to" in note else activity),
        body=html_body(_QUOTED_POST.sub("", note.get("content", ""))),
    )
    # An article's summary is an excerpt.
    if note.get("summary", "").strip() and (note.get("type") != "Article" or note.get("sensitive")):
        post.status = strictest([post.status, Status.CONTENT_WARNING])
    return Message(note.get("id") or f"#{number}", note.get("inReplyTo"), post)


def _audience(addressed: Activity) -> Status:
    """An unlisted post has everyone in `cc`. Anyone may read it, so it counts as published."""
    fields = (addressed.get(name, []) for name in ("to", "cc"))
    audience = [each for field in fields for each in ([field] if isinstance(field, str) else field)]
    if not _EVERYONE.isdisjoint(audience):
        return Status.PUBLISHED
    return Status.FOLLOWERS if any(each.endswith("/followers") for each in audience) else Status.DIRECT


def read_share(row: Fields, source: str) -> Post:
    """A row of LinkedIn's Shares.csv, which puts a further pair of quotes around each line break."""
    text = (row.text(["sharecommentary"]) or "").replace("\r\n", "\n")
    if text.count("\n") <= 2 * text.count('"\n"'):  # Not every export does.
        text = text.replace('"\n"', "\n")
    post = row.post(source, typed_body(text))
    if "groupPost" in (row.text(["sharelink"]) or ""):
        post.status = strictest([post.status, Status.FOLLOWERS])
    return post


def read_meta_posts(records: list[dict[str, Any]], source: str) -> Iterator[Post]:
    """Facebook, Instagram and Threads. On Facebook a `title` is the app's, as in "Ann updated her status"."""
    for record in checked(records, [_META_POST], "the export"):
        texts = [each.get("post") for each in record.get("data", ())]
        if "timestamp" not in record:
            texts += [each.get("title") for each in (record, *record.get("media", ()))]
        text = next(filter(None, texts), "")
        # Meta writes each byte of UTF-8 as a character of its own.
        with suppress(UnicodeError):
            text = text.encode("latin-1").decode()
        stamps = (Fields(each).text(["timestamp", "creationtimestamp"]) for each in (record, *record.get("media", ())))
        body = typed_body(re.sub(r"@\[\d+:\d+:([^\[\]]*)\]", r"\1", text))
        yield Post(source=source, date=next(filter(None, stamps), None), status=Status.AUDIENCE_UNKNOWN, body=body)
