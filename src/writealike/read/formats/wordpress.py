"""WordPress's WXR export. Only an item's own fields are read, never the comments inside it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise

from writealike.read.fields import named_status
from writealike.read.formats.xml import Element, children, markup_of, text_of
from writealike.read.html.fragment import html_body, html_line
from writealike.read.parts import Tag, public_body, restricted_spans, status_of_tag
from writealike.read.post import Body, Post, Span, Status, strictest, without
from writealike.text.spacing import unescape

# What stands inside these pairs is not prose, so they become the HTML that says so. Others only style text.
_ELEMENTS = {
    **dict.fromkeys(["caption", "wp_caption"], "figcaption"),
    **dict.fromkeys(["code", "sourcecode"], "pre"),
    **dict.fromkeys(["quote", "blockquote", "pullquote"], "blockquote"),
    **dict.fromkeys(["footnote", "ref", "efn_note", "mfn"], "span class=footnote"),
    **dict.fromkeys(["embed", "audio", "video", "youtube", "contact-form", "latex"], "span hidden"),
}
_LONE = {"gallery", "audio", "video", "playlist", "embed", "youtube", "vimeo", "tweet", "toc", "contact-form"}
_SHORTCODE = re.compile(
    r"\[(?<!\[\[)(?P<closes>/?)(?P<name>[a-z][\w-]*|(?:_?s2I|MM_)\w+)(?P<arguments>[ =][^\[\]]*)?/?\]"
)
_EMBEDDED_ADDRESS = re.compile(r"^[ \t]*(?:<p>)?https?://[^\s<]+(?:</p>)?[ \t]*$", re.MULTILINE)
_TAG_OR_NEWLINE = re.compile(r"(?P<tag><br[^<>]*>\s*|<[^<>]*>)|\n")
_PAYWALL = re.compile(r"<!-- wp:(?:jetpack/paywall|premium-content/)")
_BLOCK = re.compile(r"<!-- (?P<closes>/?)wp:(?P<name>[\w/-]+) (?P<attributes>\{[^<>]*\} )?-->")
# Hidden by the editor itself, or by the Block Visibility plugin, which may also show it to some users only.
_HIDDEN_BLOCK = re.compile(r'"blockVisibility":\s*false|"hideBlock":\s*true')
_MEMBERS_BLOCK = re.compile(r'"visibilityByRole":\s*"(?!public|all|logged-out)')
# qTranslate keeps all of a post's translations in the one field, each after its mark.
_LANGUAGE = re.compile(r"\[:([a-z]{2})?\]|<!--:([a-z]{2})?-->|\{:([a-z]{2})?\}")


def is_wordpress(root: Element) -> bool:
    return root.find("channel/{*}wxr_version") is not None or root.find("channel/item/{*}post_type") is not None


def read_wordpress(root: Element, source: str) -> Iterator[Post]:
    users = (children(author) for author in root.iterfind("channel/{*}author"))
    names = {text_of(user.get("author_login")): text_of(user.get("author_display_name")) for user in users}
    items = [(item, children(item)) for item in root.iter("item")]
    language = _main_language(root, (text_of(parts.get("content:encoded")) for _, parts in items))
    for item, parts in items:
        title, excerpt = (text_of(parts.get(name)) for name in ("title", "excerpt:encoded"))
        title, excerpt = (without(each, _translations(each, language)) for each in (title, excerpt))
        login = text_of(parts.get("dc:creator"))
        content = markup_of(parts["content:encoded"]) if "content:encoded" in parts else ""
        status = _status(item, parts, content)
        date = text_of(parts.get("wp:post_date"))
        yield Post(
            source=source,
            title=html_line(title) if "</" in title else unescape(title),
            subtitle=html_line(excerpt),
            date=date if date.strip("0-: ") else text_of(parts.get("pubDate")),
            authors=(names.get(login) or login,) if login else (),
            status=status,
            body=Body() if status is Status.NOT_A_POST else public_body(content, _parts(content, language), _body),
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


def _main_language(root: Element, contents: Iterable[str]) -> str | None:
    """The one that the site declares, or else the one that most posts are in."""
    marked = (each for each in contents if "[:" in each or "<!--:" in each or "{:" in each)
    counts = Counter("".join(mark) for content in marked for mark in dict.fromkeys(_LANGUAGE.findall(content)))
    del counts[""]
    declared = text_of(root.find("channel/language"))[:2]
    return declared if declared in counts else max(counts, key=counts.__getitem__, default=None)


def _translations(text: str, language: str | None) -> list[Span]:
    """All that is in other languages, and the marks themselves."""
    marks = pairwise([*_LANGUAGE.finditer(text), None] if language else ())
    spans = []
    for mark, later in marks:
        if mark:
            is_other = "".join(mark.groups("")) not in ("", language)
            end = (later.start() if later else len(text)) if is_other else mark.end()
            spans.append(Span(mark.start(), end, Status.TRANSLATION))
    return spans


def _parts(content: str, language: str | None) -> list[Span]:
    def block_status(block: re.Match[str]) -> Status:
        attributes, name = block["attributes"] or "", block["name"].rpartition("/")[2]
        if _HIDDEN_BLOCK.search(attributes):
            return Status.PRIVATE
        if name == "embed" or block["name"].startswith("core-embed/"):
            return Status.EMBED
        return Status.FOLLOWERS if _MEMBERS_BLOCK.search(attributes) else status_of_tag(name)

    def shortcode(code: re.Match[str]) -> Tag:
        status = None if code["closes"] else status_of_tag(code["name"])
        # One that stands alone is a paywall. "[private]" within a sentence is a word.
        return Tag(code, code["name"], status, binding=status is Status.PAID and content[code.start() - 1] in "\n>")

    blocks = _BLOCK.finditer(content)
    tags = [Tag(each, each["name"], None if each["closes"] else block_status(each), binding=True) for each in blocks]
    codes = map(shortcode, _SHORTCODE.finditer(content))
    return restricted_spans(tags) + restricted_spans(codes) + _translations(content, language)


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
