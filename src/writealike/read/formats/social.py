"""Short posts on social networks: Mastodon's outbox, and threads."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from writealike.read.html.fragment import html_body
from writealike.read.post import Post, Status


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


Activity = dict[str, Any]

_EVERYONE = {"https://www.w3.org/ns/activitystreams#Public", "as:Public", "Public"}


def read_outbox(activities: list[Activity], source: str) -> list[Post]:
    activities = sorted(activities, key=lambda activity: activity.get("published") or "")
    return join_threads(_message(activity, source, number) for number, activity in enumerate(activities))


def _message(activity: Activity, source: str, number: int) -> Message:
    note = activity.get("object")
    if activity.get("type") != "Create" or not isinstance(note, dict):
        status = Status.REPOST if activity.get("type") == "Announce" else Status.NOT_A_POST
        return Message(f"#{number}", None, Post(source=source, status=status))
    post = Post(
        source=source,
        title=note.get("name"),
        date=note.get("published") or activity.get("published"),
        status=_status(note if "to" in note else activity),
        body=html_body(note.get("content") or ""),
    )
    return Message(note.get("id") or f"#{number}", note.get("inReplyTo"), post)


def _status(addressed: Activity) -> Status:
    """An unlisted post has everyone in `cc`. Anyone may read it, so it counts as published."""
    fields = (addressed.get(name) or [] for name in ("to", "cc"))
    audience = [each for field in fields for each in ([field] if isinstance(field, str) else field)]
    if not _EVERYONE.isdisjoint(audience):
        return Status.PUBLISHED
    return Status.FOLLOWERS if any(each.endswith("/followers") for each in audience) else Status.DIRECT
