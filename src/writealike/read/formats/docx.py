"""A Word document, zipped or not. Footnotes and reviewers' comments are in other parts, which stay shut."""

import html
import re

from writealike.read.files import File, decode
from writealike.read.formats.xml import Element, local_name, parse_xml, text_of
from writealike.read.html.fragment import html_body
from writealike.read.post import Post
from writealike.read.spacing import one_line

_TAGS = {
    "heading": "h2",
    "quote": "blockquote",
    "block ?text": "blockquote",
    "list ?(?:bullet|number|paragraph)": "li",
    "caption": "figcaption",
    "code|preformatted": "pre",
    "^toc|contents": "nav",
}
_HEADLINES = ("title", "subtitle", "author", "date")
_CHARACTERS = {"br": "<br>", "cr": "<br>", "tab": " ", "noBreakHyphen": "-"}
_QUOTE_INDENT = 360  # In twentieths of a point: a quarter of an inch.


def read_docx(document: File, source: str) -> Post:
    """`document` is word/document.xml."""
    styles = _style_names(document.beside("styles.xml"))
    root = parse_xml(decode(document.read()))
    paragraphs = [each for each in root.iter("{*}p") if next(each.iterancestors("{*}p"), None) is None]
    # Where most paragraphs are indented, an indent marks no quote.
    indents_quote = sum(map(_is_indented, paragraphs)) * 2 <= len(paragraphs)

    headlines: dict[str, str | None] = {}
    pieces: list[str] = []
    for paragraph in paragraphs:
        style_id = _setting(paragraph, "pPr/{*}pStyle", "val") or ""
        style = styles.get(style_id, style_id).lower()
        if not (inner := "".join(map(_run_html, paragraph.iter("{*}r")))):
            continue
        if style.replace(" ", "") == "heading1" and not pieces and "title" not in headlines:
            style = "title"
        if style in _HEADLINES and style not in headlines:
            headlines[style] = one_line(html.unescape(re.sub("</?b>", "", inner).replace("<br>", " ")))
        elif next(paragraph.iterancestors("{*}tc"), None) is not None:
            pieces.append(f"<table><thead><td>{inner}</table>")
        else:
            tag = _tag(paragraph, style, indents_quote)
            pieces.append(f"<{tag}>{inner}</{tag}>")

    core = document.beside("../docProps/core.xml")
    title = text_of(parse_xml(decode(core.read())).find("{*}title")) if core else None
    return Post(
        source=source,
        title=headlines.get("title") or title,
        subtitle=headlines.get("subtitle"),
        date=headlines.get("date"),
        authors=tuple(filter(None, [headlines.get("author")])),
        body=html_body("".join(pieces)),
    )


def _style_names(styles: File | None) -> dict[str, str]:
    """A style's id is in the language of the writer's Word, but a built-in style's name is English."""
    found = parse_xml(decode(styles.read())).iter("{*}style") if styles else ()
    return {_attribute(style, "styleId") or "": _setting(style, "name", "val") or "" for style in found}


def _tag(paragraph: Element, style: str, indents_quote: bool) -> str:
    tag = next((tag for pattern, tag in _TAGS.items() if re.search(pattern, style)), None)
    if tag is None and paragraph.find("{*}pPr/{*}numPr") is not None:
        return "li"
    return tag or ("h2" if style == "title" else "blockquote" if indents_quote and _is_indented(paragraph) else "p")


def _is_indented(paragraph: Element) -> bool:
    indent = _setting(paragraph, "pPr/{*}ind", "left") or _setting(paragraph, "pPr/{*}ind", "start") or ""
    return indent.isdecimal() and int(indent) >= _QUOTE_INDENT and not _setting(paragraph, "pPr/{*}ind", "hanging")


def _run_html(run: Element) -> str:
    """Text that is hidden, in a text box, or taken out by a tracked change is not part of the piece."""
    is_elsewhere = next(run.iterancestors("{*}del", "{*}moveFrom", "{*}txbxContent"), None) is not None
    if is_elsewhere or _is_on(run, "vanish"):
        return ""
    names = ((local_name(child), child.text or "") for child in run)
    text = "".join(html.escape(text) if name == "t" else _CHARACTERS.get(name, "") for name, text in names)
    return f"<b>{text}</b>" if text and _is_on(run, "b") else text


def _is_on(run: Element, switch: str) -> bool:
    element = run.find(f"{{*}}rPr/{{*}}{switch}")
    return element is not None and _attribute(element, "val") not in ("0", "false", "off")


def _setting(element: Element, path: str, name: str) -> str | None:
    found = element.find("{*}" + path)
    return None if found is None else _attribute(found, name)


def _attribute(element: Element, name: str) -> str | None:
    """Attributes share their element's namespace, which differs between Word's two flavours."""
    return element.get(str(element.tag).removesuffix(local_name(element)) + name)
