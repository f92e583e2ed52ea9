"""WordPress's WXR export. Only an item's own fields are read, never the comments inside it."""

import re
from collections.abc import Iterator

from writealike.read.fields import named_status
from writealike.read.formats.bodies import unescape
from writealike.read.formats.xml import Element, children, markup_of, text_of
from writealike.read.html.fragment import html_body, html_line
from writealike.read.post import Body, Post, Status, strictest

# What stands inside these pairs is not prose, so they become the HTML that says so. Others only style text.
_ELEMENTS = {
    **dict.fromkeys(["caption", "wp_caption"], "figcaption"),
    **dict.fromkeys(["code", "sourcecode"], "pre"),
    **dict.fromkeys(["quote", "blockquote", "pullquote"], "blockquote"),
    **dict.fromkeys(["footnote", "ref", "efn_note", "mfn"], "span class=footnote"),
    **dict.fromkeys(["embed", "audio", "video", "youtube", "contact-form", "latex"], "span hidden"),
}
_LONE = {"gallery", "audio", "video", "playlist", "embed", "youtube", "vimeo", "tweet", "toc", "contact-form"}
_SHORTCODE = re.compile(r"(?<!\[)\[(?P<closes>/?)(?P<name>[a-z][\w-]*)(?P<arguments>[ =][^\[\]]*)?/?\]")
_EMBEDDED_ADDRESS = re.compile(r"^[ \t]*(?:<p>)?https?://[^\s<]+(?:</p>)?[ \t]*$", re.MULTILINE)
_TAG_OR_NEWLINE = re.compile(r"(?P<tag><br[^<>]*>\s*|<[^<>]*>)|\n")
_PAYWALL = re.compile(r"<!-- wp:(?:jetpack/paywall|premium-content/)")


def is_wordpress(root: Element) -> bool:
    return root.find("channel/{*}wxr_version") is not None or root.find("channel/item/{*}post_type") is not None


def read_wordpress(root: Element, source: str) -> Iterator[Post]:
    users = (children(author) for author in root.iterfind("channel/{*}author"))
    names = {text_of(user.get("author_login")): text_of(user.get("author_display_name")) for user in users}
    for item in root.iter("item"):
        parts = children(item)
        login = text_of(parts.get("dc:creator"))
        content = markup_of(parts["content:encoded"]) if "content:encoded" in parts else ""
        status = _status(item, parts, content)
        date = text_of(parts.get("wp:post_date"))
        yield Post(
            source=source,
            title=html_line(title) if "</" in (title := text_of(parts.get("title"))) else unescape(title),
            subtitle=html_line(text_of(parts.get("excerpt:encoded"))),
            date=date if date.strip("0-: ") else text_of(parts.get("pubDate")),
            authors=(names.get(login) or login,) if login else (),
            status=status,
            body=Body() if status is Status.NOT_A_POST else _body(content),
        )


def _status(item: Element, parts: dict[str, Element], content: str) -> Status:
    if text_of(parts.get("wp:post_type")) not in ("post", ""):
        return Status.NOT_A_POST
    statuses = [named_status(text_of(parts.get("wp:status")) or "publish")]
    if text_of(parts.get("wp:post_password")):
        statuses.append(Status.PROTECTED)
    if _PAYWALL.search(content):
        statuses.append(Status.PAID)
    for meta in item.iterchildren("{*}postmeta"):
        if text_of(meta.find("{*}meta_key")) == "_jetpack_newsletter_access":
            statuses.append(named_status(text_of(meta.find("{*}meta_value")) or "everybody"))
    return strictest(statuses)


def _body(content: str) -> Body:
    content = _EMBEDDED_ADDRESS.sub("", _without_shortcodes(content))
    if "<!-- wp:" not in content:
        # The classic editor leaves paragraphs to blank lines, and line breaks to newlines.
        content = re.sub(r"\n\s*\n", "<p>", content.replace("\r\n", "\n"))
        content = _TAG_OR_NEWLINE.sub(lambda found: found["tag"] or "<br>", content)
    return html_body(content)


def _without_shortcodes(content: str) -> str:
    """A shortcode is known by its arguments, its closing tag or its name, so "[sic]" stays."""
    closed = set(re.findall(r"\[/([\w-]+)\]", content))

    def replace(code: re.Match[str]) -> str:
        name, arguments = code["name"], code["arguments"] or ""
        if name in closed and (element := _ELEMENTS.get(name)):
            return f"</{element.split()[0]}>" if code["closes"] else f"<{element}>"
        is_code = name in closed or name in _LONE or "_" in name or "=" in arguments or "://" in arguments
        return "" if is_code else code[0]

    return _SHORTCODE.sub(replace, content)
