"""Short posts that answer one another, joined into one."""

from collections.abc import Iterable
from typing import NamedTuple

from writealike.read.post import Post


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
