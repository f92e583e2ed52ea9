"""One walk over a parsed document gives its layout."""

import json
import re
from dataclasses import dataclass, replace

from selectolax.lexbor import LexborHTMLParser, LexborNode

from writealike.article import Kind
from writealike.read.html import clutter
from writealike.read.html.clutter import Attributes
from writealike.read.html.layout import HEADING_TAGS, MOSTLY_LINKS, TEXT_TAGS, Layout, Region, TextBlock
from writealike.read.html.limits import within_limits
from writealike.read.post import Status
from writealike.text.spacing import tidy

_BLOCK_TAGS = TEXT_TAGS | {
    *("address", "article", "aside", "body", "caption", "center", "details", "dialog", "div", "fieldset"),
    *("figcaption", "figure", "footer", "form", "header", "hgroup", "main", "menu", "nav", "section"),
    *("table", "td", "th", "tr"),
}
_PLAIN_TAGS = {"em", "i", "span", "sup", "u"}
_NEVER_TEXT = {
    *("-comment", "audio", "canvas", "head", "iframe", "map", "math", "noscript", "object", "rp", "rt"),
    *("script", "select", "style", "svg", "template", "textarea", "title", "video"),
}
# Inside a sentence these are cut out. Other clutter, such as a date, may well be words of the sentence.
_CUT_INLINE = {clutter.HIDDEN, clutter.FOOTNOTE, clutter.CONTROL}
_NOTE_MARK = re.compile(r"\s*(?:[\[(]?(?:\d{1,3}|[*†‡]+)[\])]?|\[\w+\]|[#¶§↩🔗]\ufe0e?)\s*")
_VERSE_CLASS = re.compile("verse|poem|poetry|stanza|preformatted-block")
_QUOTE_CLASS = re.compile(r"blockquot|pull-?quote|epigraph|gmail_quote|(?<!\S)quote(?!\S)")
# These networks put a post's words in the markup of its embed. The others put "View this post" there.
_QUOTED_POST = "blockquote:is(.twitter-tweet, .twitter-video, .bluesky-embed)"
_LONGEST_CARD = 600
_INDENT = re.compile(r"(?:margin|padding)-left: ?[3-9]\d(?:px|pt)")
_LONGEST_BOLD_HEADING = 100
_SHORT = 40
_LONGEST_LABEL = 200
_LONGEST_DATA_CELL = 400
# The parser turns every carriage return into a newline, which frees this one to stand for <br>.
_BREAK = "\r"


def parse(markup: str) -> LexborHTMLParser:
    return LexborHTMLParser(within_limits(markup), scripting=True)


def lay_out(root: LexborNode | None) -> Layout:
    """The layout of all that is inside an element."""
    walk = _Walk()
    if root is not None:
        walk.run(root)
    return Layout(walk.passages, walk.regions)


@dataclass(slots=True)
class _Style:
    """What text inherits from the elements around it."""

    region: Region
    kind: Kind = "paragraph"
    link: str | None = None
    bold: bool = False
    verse: bool = False
    clutter: str | None = None
    restriction: Status | None = None


class _Walk:
    def __init__(self) -> None:
        self.passages: list[TextBlock] = []
        self.regions = [Region("body", {}, None, None, 0, 0)]
        # The passage under way.
        self.pieces: list[tuple[str, _Style]] = []
        self.is_past_paywall = False

    def run(self, root: LexborNode) -> None:
        """Keeps its own stack, as old pages with unclosed tags nest deeper than Python recurses."""
        stack: list[tuple[LexborNode, _Style]] = []
        node, style = root.first_child, _Style(self.regions[0])
        while node is not None or stack:
            if node is None:
                node, outer = stack.pop()
                if outer.region is not style.region:
                    self.close(style.region)
                style = outer
            elif node.is_text_node:
                text = node.text_content or ""
                if self.pieces or not text.isspace():
                    self.pieces.append((text.replace("\n", _BREAK) if style.verse else text, style))
            elif (tag := node.tag or "-comment") == "br":
                self.break_line(style)
            elif tag == "img":
                style.region.has_image = True
            elif tag not in _NEVER_TEXT:
                is_block = tag in _BLOCK_TAGS or ("-" in tag and _has_blocks(node))  # a custom element
                enter = self.enter_block if is_block else self.enter_inline
                if inner := enter(node, tag, style):
                    stack.append((node, style))
                    node, style = node.first_child, inner
                    continue
            node = node.next
        self.close(style.region)

    def enter_block(self, node: LexborNode, tag: str, style: _Style) -> _Style | None:
        """The style inside a block element, or None if it is not to be entered."""
        if self.pieces:
            self.end_passage()
        attributes = node.attributes
        classes = attributes.get("class") or ""
        verse = tag == "pre" and _holds_verse(node, f"{classes} {style.region.attributes.get('class')}")
        if (tag == "pre" and not verse) or (tag == "table" and _holds_data(node)):
            self.cut(node, clutter.CODE if tag == "pre" else clutter.TABLE, style)
            return None

        kind, reason = style.kind, clutter.clutter_of(tag, attributes)
        if reason == clutter.EMBED and (kind == "quote" or node.css_first(_QUOTED_POST)):
            kind, reason = "quote", None
        elif (
            kind == "quote"
            or tag == "blockquote"
            or (attributes and _looks_quoted(tag, classes, attributes.get("style")))
        ):
            kind = "quote"
        elif tag in HEADING_TAGS:
            kind = "heading"
        elif tag == "li":
            kind = "item"
        # What an inline element says of the blocks in it is as open to correction as their own names.
        certain = style.clutter if style.clutter in clutter.CERTAIN else None
        reason = reason or (None if certain else style.clutter)
        restriction = style.restriction
        if classes:
            self.is_past_paywall |= classes == "paywall-jump"
            restriction = restriction or clutter.restriction_of(classes)
        region = Region(tag, attributes, reason, style.region, style.region.depth + 1, len(self.passages))
        self.regions.append(region)
        return _Style(region, kind, style.link, style.bold, verse or style.verse, certain, restriction)

    def enter_inline(self, node: LexborNode, tag: str, style: _Style) -> _Style | None:
        attributes = node.attributes
        # The commonest cases, for speed: emphasis, and a bare link within a sentence.
        if not attributes and tag in _PLAIN_TAGS:
            return style
        link = attributes.get("href") if tag == "a" else None
        if link and self.pieces and len(attributes) == 1 and "#" not in link:
            return _Style(style.region, style.kind, link, style.bold, style.verse, style.clutter, style.restriction)
        reason = clutter.clutter_of(tag, attributes)
        if classes := attributes.get("class"):
            if restriction := clutter.restriction_of(classes):
                style = replace(style, restriction=restriction)
            if "mention" in classes and node.first_child is None:
                self.pieces.append((_mentioned(attributes), style))
        if tag == "code" and reason != clutter.HIDDEN:  # Highlighters name the spans of code "comment" and the like.
            self.pieces.append((node.text(), style))
            return None
        if link and "#" in link and _is_note_mark(node, link):
            reason = clutter.FOOTNOTE
        elif link and not reason and not self.pieces and _is_card(node):
            reason = clutter.EMBED
        elif reason == clutter.EMBED and node.css_first(_QUOTED_POST):
            return replace(style, kind="quote")
        # In a headline, <small> holds the date or a tagline.
        is_byline = tag == "small" and style.region.tag == "h1"
        if is_byline or reason in _CUT_INLINE:
            self.cut(node, reason or clutter.BYLINE, style)
            return None
        bold = tag in ("b", "strong") or "bold" in (attributes.get("style") or "")
        if not (reason or link or bold):
            return style
        bold = (bold and "normal" not in (attributes.get("style") or "")) or style.bold
        reason = style.clutter or reason
        return _Style(style.region, style.kind, link or style.link, bold, style.verse, reason, style.restriction)

    def cut(self, node: LexborNode, reason: str, style: _Style) -> None:
        """Records an element that is left out whatever surrounds it."""
        if text := node.text(separator=" " if reason == clutter.TABLE else "").strip():
            self.passages.append(TextBlock("paragraph", text, style.region, clutter=reason))

    def break_line(self, style: _Style) -> None:
        """Two line breaks in a row part paragraphs."""
        while self.pieces and self.pieces[-1][0] != _BREAK and not self.pieces[-1][0].strip():
            self.pieces.pop()
        if self.pieces and self.pieces[-1][0] == _BREAK:
            self.end_passage()
        elif self.pieces:
            self.pieces.append((_BREAK, style))

    def close(self, region: Region) -> None:
        if self.pieces:
            self.end_passage()
        region.end = len(self.passages)
        if region.has_image and region.parent:
            region.parent.has_image = True
        if (region.has_form or region.tag == "form") and region.parent:
            region.parent.has_form = True

    def end_passage(self) -> None:
        pieces, self.pieces = self.pieces, []
        for part in _part_bold_line(pieces) if pieces[0][1].bold else (pieces,):
            if passage := _passage(part):
                if self.is_past_paywall:
                    passage.restriction = passage.restriction or Status.PAID
                self.passages.append(passage)


def _part_bold_line(pieces: list[tuple[str, _Style]]) -> list[list[tuple[str, _Style]]]:
    """RestrictedParts a bold first line, which is a heading, from the plain text below it. A speaker's name stays."""
    end = next((index for index, (text, _) in enumerate(pieces) if text == _BREAK), len(pieces))
    line, rest = _passage(pieces[:end]), pieces[end + 1 :]
    is_heading = line and line.kind != pieces[0][1].kind and not line.text.endswith(":")
    return [pieces[:end], rest] if is_heading and not _is_bold(rest) else [pieces]


def _is_bold(pieces: list[tuple[str, _Style]]) -> bool:
    return all(style.bold or not text.strip(" \n\r\t\xa0.:") for text, style in pieces)


def _passage(pieces: list[tuple[str, _Style]]) -> TextBlock | None:
    raw = pieces[0][0] if len(pieces) == 1 else "".join([text for text, _ in pieces])
    raw = raw.replace("\n", " ").strip()
    text = tidy(raw.replace(". []", ".") if "[" in raw else raw)  # the brackets of a footnote's mark
    if not (text[:1].isalnum() or any(map(str.isalnum, text))):
        return None
    first = pieces[0][1]
    passage = TextBlock(first.kind, text, first.region)
    if first.kind == "heading":
        passage.text = text.replace("\n", " ")
    elif first.kind == "paragraph" and len(text) <= _LONGEST_BOLD_HEADING and _is_bold(pieces):
        passage.kind = "paragraph" if "\n" in text else "heading"

    linked = inward = cluttered = 0
    reason = None
    for piece, style in pieces:
        if style.restriction:
            passage.restriction = style.restriction
        if style.link or style.clutter:
            length = len(piece.strip())
            linked += length if style.link else 0
            inward += length if style.link and style.link[0] == "#" else 0
            cluttered += length if style.clutter else 0
            reason = reason or style.clutter
    # Many generators make each heading a link to itself.
    if linked:
        passage.linked = min((linked - inward if passage.kind == "heading" else linked) / len(text), 1.0)
    if cluttered * 2 > len(text) and (len(text) < _LONGEST_LABEL or reason in clutter.CERTAIN):
        passage.clutter = reason
    elif inward > len(text) * 0.8 and passage.kind != "heading":
        passage.clutter = clutter.NAVIGATION  # A table of contents, or "Back to top".
    elif passage.kind != "heading" and passage.linked <= MOSTLY_LINKS:
        unlinked = len(text) * (1 - passage.linked)
        passage.prose = unlinked if unlinked > _SHORT else unlinked / 3
    return passage


def _looks_quoted(tag: str, classes: str, style: str | None) -> bool:
    """Many editors have a button that indents a paragraph, and writers quote with it."""
    is_indented = style and tag == "p" and _INDENT.search(style)
    return bool(is_indented or (("quot" in classes or "epigraph" in classes) and _QUOTE_CLASS.search(classes)))


def _holds_verse(pre: LexborNode, classes: str) -> bool:
    return bool(_VERSE_CLASS.search(classes)) and pre.css_first("code") is None


def _has_blocks(node: LexborNode) -> bool:
    return any(child.tag in ("div", "p", "figure", "section", "article") for child in node.iter())


def _is_card(link: LexborNode) -> bool:
    """A link around a few blocks shows another page. One that was never closed has words of its own."""
    if link.text(deep=False, strip=True):
        return False
    return _has_blocks(link) and len(link.text(strip=True)) < _LONGEST_CARD and link.css_first("h1") is None


def _mentioned(attributes: Attributes) -> str:
    """Substack's export leaves a mention empty, with the name in an attribute."""
    try:
        return str(json.loads(attributes.get("data-attrs") or "")["name"] or "")
    except ValueError, LookupError, TypeError:
        return ""


def _is_note_mark(link: LexborNode, address: str) -> bool:
    """Whether a link to an anchor is a footnote's mark or a heading's permalink, and not "see step 2"."""
    text = link.text().strip()
    if not _NOTE_MARK.fullmatch(text):
        return False
    raised = any(node is not None and node.tag == "sup" for node in (link.parent, link.first_child))
    return raised or not text.isdigit() or bool(re.search("#_?(?:f|note)", address))


def _holds_data(table: LexborNode) -> bool:
    """Old pages and all e-mail use tables for layout. Those have one column, or a cell full of prose."""
    if table.attributes.get("role") == "presentation" or len(table.css("table, h1, h2")) > 1:
        return False
    if table.css_first("thead, th + th"):
        return True
    has_grid = table.css_first("tr + tr > * + td") is not None
    return has_grid and all(len(cell.text(strip=True)) < _LONGEST_DATA_CELL for cell in table.css("td"))
