"""A Word document, zipped or not. Footnotes and reviewers' comments are in other parts, which stay shut."""

import html
import re

from writealike.read.files import File, decode
from writealike.read.formats.xml import Element, children, local_name, parse_xml, text_of
from writealike.read.html.fragment import html_body
from writealike.read.post import Post
from writealike.text.spacing import one_line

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
    """`document` is word/document.xml. Tracked deletions are made, and only the author's own insertions."""
    styles = _styles(document.beside("styles.xml"))
    core = document.beside("../docProps/core.xml")
    properties = children(parse_xml(decode(core.read()))) if core else {}
    root = parse_xml(decode(document.read()))
    _remove_unshown(root, styles, text_of(properties.get("dc:creator")))
    paragraphs = [each for each in root.iter("{*}p") if next(each.iterancestors("{*}p"), None) is None]
    # Where most paragraphs are indented, an indent marks no quote.
    indents_quote = sum(map(_is_indented, paragraphs)) * 2 <= len(paragraphs)

    headlines: dict[str, str | None] = {}
    pieces: list[str] = []
    carried = ""
    for paragraph in paragraphs:
        style_id = _setting(paragraph, "pPr/{*}pStyle", "val") or ""
        style = (_setting(styles[style_id], "name", "val") or "" if style_id in styles else style_id).lower()
        inner = carried + "".join(map(_run_html, paragraph.iter("{*}r")))
        # A paragraph whose end was deleted runs on into the next.
        carried = (
            inner if paragraph.find("{*}pPr/{*}rPr/{*}del") is not None and paragraph is not paragraphs[-1] else ""
        )
        if carried or not inner:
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

    return Post(
        source=source,
        title=headlines.get("title") or text_of(properties.get("dc:title")),
        subtitle=headlines.get("subtitle"),
        date=headlines.get("date"),
        authors=tuple(filter(None, [headlines.get("author")])),
        body=html_body("".join(pieces)),
    )


def _styles(file: File | None) -> dict[str, Element]:
    """By id, which is in the language of the writer's Word. A built-in style's name is English."""
    found = parse_xml(decode(file.read())).iter("{*}style") if file else ()
    return {_attribute(style, "styleId") or "": style for style in found}


def _remove_unshown(root: Element, styles: dict[str, Element], author: str) -> None:
    """Empties the runs that are hidden, in a text box, deleted, or only another person's suggestion."""
    insertions = [each for each in root.iter("{*}ins") if len(each)]
    authors = {author}
    if insertions and all(next(text.iterancestors("{*}ins"), None) is not None for text in root.iter("{*}t")):
        authors.add(_attribute(insertions[0], "author") or "")  # It was tracked from the first word.
    gone = [each for each in insertions if _attribute(each, "author") not in authors]
    for element in (*gone, *root.iter("{*}del", "{*}moveFrom", "{*}txbxContent")):
        for run in list(element.iter("{*}r")):
            run.clear()

    def is_hidden(style_id: str | None, depth: int = 0) -> bool:
        if style_id not in styles or depth > len(styles):
            return False
        own = _switch(styles[style_id], "vanish")
        return is_hidden(_setting(styles[style_id], "basedOn", "val"), depth + 1) if own is None else own

    hidden = set(filter(is_hidden, styles))
    for paragraph in list(root.iter("{*}p")):
        in_hidden = _setting(paragraph, "pPr/{*}pStyle", "val") in hidden
        for run in list(paragraph.iter("{*}r")):
            own = _switch(run, "vanish")
            if own or (own is None and hidden and (in_hidden or _setting(run, "rPr/{*}rStyle", "val") in hidden)):
                run.clear()


def _tag(paragraph: Element, style: str, indents_quote: bool) -> str:
    tag = next((tag for pattern, tag in _TAGS.items() if re.search(pattern, style)), None)
    if tag is None and paragraph.find("{*}pPr/{*}numPr") is not None:
        return "li"
    return tag or ("h2" if style == "title" else "blockquote" if indents_quote and _is_indented(paragraph) else "p")


def _is_indented(paragraph: Element) -> bool:
    indent = _setting(paragraph, "pPr/{*}ind", "left") or _setting(paragraph, "pPr/{*}ind", "start") or ""
    return indent.isdecimal() and float(indent) >= _QUOTE_INDENT and not _setting(paragraph, "pPr/{*}ind", "hanging")


def _run_html(run: Element) -> str:
    names = ((local_name(child), child.text or "") for child in run)
    text = "".join(html.escape(text) if name == "t" else _CHARACTERS.get(name, "") for name, text in names)
    return f"<b>{text}</b>" if text and _switch(run, "b") else text


def _switch(styled: Element, name: str) -> bool | None:
    element = styled.find(f"{{*}}rPr/{{*}}{name}")
    return None if element is None else _attribute(element, "val") not in ("0", "false", "off")


def _setting(element: Element, path: str, name: str) -> str | None:
    found = element.find("{*}" + path)
    return None if found is None else _attribute(found, name)


def _attribute(element: Element, name: str) -> str | None:
    """Attributes share their element's namespace, which differs between Word's two flavours."""
    return element.get(str(element.tag).removesuffix(local_name(element)) + name)
