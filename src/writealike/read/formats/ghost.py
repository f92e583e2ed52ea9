"""Ghost's JSON export, from 0.11 on. It also holds members and keys: only posts and names are looked at."""

import html
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from writealike.read.fields import named_status
from writealike.read.formats.bodies import any_body
from writealike.read.formats.dialects import markdown_body, restricted_parts, to_html
from writealike.read.formats.shapes import ID, checked, json_values
from writealike.read.html.fragment import html_body
from writealike.read.parts import Tag, public_body, restricted_spans
from writealike.read.post import Body, Post, Span, Status, strictest, without

Record = dict[str, Any]

_LEXICAL_TAGS = {"paragraph": "p", "heading": "h2", "quote": "blockquote", "list": "ul", "listitem": "li"}
_TEXTS = ("title", "custom_excerpt", "status", "visibility", "html", "markdown", "lexical", "mobiledoc", "plaintext")
_TABLES = {
    "posts": [{"id": ID, **dict.fromkeys(_TEXTS, str)}],
    "users": [{"name": str}],
    "posts_authors": [{"post_id": ID}],
    "posts_meta": [{"post_id": ID}],
}
_CARD = {"markdown": str, "html": str, "visibility": {"web": {"memberSegment": str}}}
_NODE = _CARD | {"type": str, "text": str, "children": list}
_GATE = re.compile(r"<!--\s*kg-gated-block:(?:begin(?P<readers>[^<>]*)|end\s*)-->")
_PAYWALL = "<!--members-only-->"


def ghost_tables(document: Record) -> Record | None:
    """The export's tables, if it is one."""
    match document:
        case {"db": [{"data": {"posts": list()} as tables}, *_]} | {"data": {"posts": list()} as tables, "meta": _}:
            return dict(checked(tables, _TABLES, "the export"))
    return None


def read_ghost(tables: Record, source: str) -> Iterator[Post]:
    names = {str(user.get("id")): user.get("name") for user in tables.get("users") or ()}
    author_ids = defaultdict(list)
    for link in tables.get("posts_authors") or ():
        author_ids[link.get("post_id")].append(link.get("author_id"))
    email_only = {meta.get("post_id") for meta in tables.get("posts_meta") or () if meta.get("email_only")}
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
    if post.get("markdown") and not post.get("html"):
        return markdown_body(post["markdown"])
    if not (markup := post.get("html") or "".join(_editors_html(post))):
        return any_body(post.get("plaintext", ""))
    spans = restricted_spans(Tag(gate, "", _audience(gate["readers"]), binding=True) for gate in _GATE.finditer(markup))
    if _PAYWALL in markup and post.get("visibility", "public") == "public":
        spans.append(Span(markup.index(_PAYWALL), len(markup), Status.FOLLOWERS))
    return public_body(markup, spans, html_body)


def _audience(readers: str | None) -> Status | None:
    """Who may see a card. The segment "status:-free" is the members who pay."""
    if readers is None:
        return None
    if "nonMember:true" in readers:
        return Status.PUBLISHED
    return Status.PAID if "status:-free" in readers and "status:free" not in readers else Status.FOLLOWERS


def _editors_html(post: Record) -> Iterator[str]:
    """The HTML that Ghost would make of its editor's document."""
    if post.get("lexical"):
        for document in json_values(post["lexical"]):
            yield _lexical_html(checked(document, dict, '"lexical"').get("root"))
        return
    for document in json_values(post.get("mobiledoc", "")):
        checked(document, {"sections": list, "cards": list}, '"mobiledoc"')
        yield from (_section_html(section, document.get("cards", [])) for section in document.get("sections", ()))


def _lexical_html(node: Any) -> str:
    kind = checked(node, _NODE, "a node of the editor").get("type", "").removeprefix("extended-")
    if kind == "linebreak":
        return "<br>"
    inner = html.escape(node.get("text", "")) + "".join(map(_lexical_html, node.get("children", ())))
    return f"<{tag}>{inner}</{tag}>" if (tag := _LEXICAL_TAGS.get(kind)) else inner + _card_html(kind, node)


def _section_html(section: object, cards: list[Any]) -> str:
    """Sections are text (1), lists (3) or cards (10). A marker is text (0), or an atom such as a line break."""

    def text(markers: object) -> str:
        markers = (each for each in checked(markers, [list], "a section") if each)
        return "".join("<br>" if each[0] else html.escape(str(each[-1])) for each in markers)

    match section:
        case [1, str(tag), markers, *_]:
            return f"<{tag}>{text(markers)}</{tag}>"
        case [3, _, list(items), *_]:
            return f"<ul>{''.join(f'<li>{text(markers)}' for markers in items)}</ul>"
        case [10, int(index)]:
            match cards[index : index + 1]:
                case [[str(kind), card]]:
                    return _card_html(kind, checked(card, _CARD, "a card"))
    return ""


def _card_html(kind: str, card: Record) -> str:
    if kind == "paywall":
        return _PAYWALL
    if kind in ("embed", "bookmark"):
        return ""
    text = card.get("markdown")
    markup: str = to_html(without(text, restricted_parts(text))) if text else card.get("html", "")
    visibility = card.get("visibility", {})
    web = visibility.get("web", {})
    is_for_mail = kind.startswith("email") or visibility.get("emailOnly") or visibility.get("showOnWeb") is False
    if is_for_mail or web.get("nonMember") is False:
        segment = html.escape(web.get("memberSegment", ""))
        return f"<!--kg-gated-block:begin {segment} -->{markup}<!--kg-gated-block:end-->"
    return markup
