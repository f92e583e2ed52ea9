"""Ghost's JSON export, from 0.11 on. It also holds members and keys: only posts and names are looked at."""

import html
import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from writealike.read.fields import named_status
from writealike.read.formats.bodies import any_body
from writealike.read.formats.documents import markdown_body, render_markdown
from writealike.read.html.fragment import html_body
from writealike.read.post import Body, Post, Status, strictest

Record = dict[str, Any]

_LEXICAL_TAGS = {"paragraph": "p", "heading": "h2", "quote": "blockquote", "list": "ul", "listitem": "li"}


def ghost_tables(document: Record) -> Record | None:
    """The export's tables, if it is one."""
    match document:
        case {"db": [{"data": {"posts": list()} as tables}, *_]} | {"data": {"posts": list()} as tables, "meta": _}:
            return dict(tables)
    return None


def read_ghost(tables: Record, source: str) -> Iterator[Post]:
    names = {str(user["id"]): user.get("name") for user in tables.get("users") or ()}
    author_ids = defaultdict(list)
    for link in tables.get("posts_authors") or ():
        author_ids[link["post_id"]].append(link["author_id"])
    email_only = {meta["post_id"] for meta in tables.get("posts_meta") or () if meta.get("email_only")}
    for post in tables["posts"]:
        statuses = [named_status(post.get("status") or "published"), named_status(post.get("visibility") or "public")]
        if post.get("id") in email_only:
            statuses.append(Status.FOLLOWERS)
        if post.get("page") or post.get("type") == "page":
            statuses.append(Status.NOT_A_POST)
        ids = author_ids.get(post.get("id")) or [post.get("author_id")]
        yield Post(
            source=source,
            title=post.get("title"),
            subtitle=post.get("custom_excerpt"),
            date=str(post.get("published_at") or ""),
            authors=tuple(filter(None, (names.get(str(each)) for each in ids))),
            status=strictest(statuses),
            body=_body(post),
        )


def _body(post: Record) -> Body:
    if post.get("html"):
        return html_body(post["html"])
    if post.get("markdown"):
        return markdown_body(post["markdown"])
    if post.get("lexical"):
        return html_body(_lexical_html(json.loads(post["lexical"])["root"]))
    if post.get("mobiledoc"):
        return html_body("".join(_mobiledoc_html(json.loads(post["mobiledoc"]))))
    return any_body(post.get("plaintext") or "")


def _lexical_html(node: Record) -> str:
    kind = node.get("type", "").removeprefix("extended-")
    if kind == "linebreak":
        return "<br>"
    inner = html.escape(node.get("text") or "") + "".join(map(_lexical_html, node.get("children") or ()))
    return f"<{tag}>{inner}</{tag}>" if (tag := _LEXICAL_TAGS.get(kind)) else inner + _card_html(node)


def _mobiledoc_html(document: Record) -> Iterator[str]:
    """Sections are text (1), lists (3) or cards (10). A marker is text (0), or an atom such as a line break."""

    def text(markers: list[list[Any]]) -> str:
        return "".join("<br>" if kind else html.escape(value) for kind, _, _, value in markers)

    for section in document.get("sections") or ():
        match section:
            case [1, tag, markers, *_]:
                yield f"<{tag}>{text(markers)}</{tag}>"
            case [3, _, items, *_]:
                yield f"<ul>{''.join(f'<li>{text(markers)}' for markers in items)}</ul>"
            case [10, card]:
                yield _card_html(document["cards"][card][1])


def _card_html(card: Record) -> str:
    return render_markdown(card["markdown"]) if card.get("markdown") else card.get("html") or ""
