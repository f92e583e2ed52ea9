"""XML as exporters really write it. No entity is expanded, whether the file declares it or points to it."""

import html
import re
from html.entities import html5

from lxml import etree

from writealike.read.post import UnreadableError

Element = etree._Element

# libxml2 recovers from a bare & or < by dropping text, so they are escaped before it sees them.
_FAULTS = re.compile(
    r"(?P<sound><!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)(?P<name>\w+;)?"
    r"|<(?![\w/!?])",
    re.DOTALL,
)
_CONTROLS = bytes(code for code in range(32) if chr(code) not in "\t\n\r")


def parse_xml(text: str) -> Element:
    parser = etree.XMLParser(encoding="utf-8", recover=True, resolve_entities=False, no_network=True, huge_tree=True)
    data = _FAULTS.sub(_mend, text.lstrip()).encode().translate(None, _CONTROLS)
    root = etree.fromstring(data, parser) if data else None
    if root is None:
        raise UnreadableError("it is not XML; export it again")
    # Recovery would pass off the first part of an interrupted download as the whole.
    if len(root) and not re.search(rf"</(?:\w+:)?{re.escape(local_name(root))}\s*>", text[-100_000:]):
        raise UnreadableError("its XML breaks off before the end; export or download it again")
    if any("depth" in error.message for error in parser.error_log):
        raise UnreadableError("its XML nests too deep to be an export; export it again")
    return root


def children(element: Element) -> dict[str, Element]:
    """The first child of each name. Names are as written, like "wp:status", as versions change namespaces."""
    found: dict[str, Element] = {}
    for child in element.iterchildren(etree.Element):
        name = local_name(child)
        found.setdefault(name if child.prefix in (None, element.prefix) else f"{child.prefix}:{name}", child)
    return found


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def text_of(element: Element | None) -> str:
    if element is None:
        return ""
    return ("".join(element.itertext()) if len(element) else element.text or "").strip()


def markup_of(element: Element) -> str:
    """An element's content as HTML, whether that is escaped text or child elements."""
    if not len(element):
        return element.text or ""
    for each in element.iter(etree.Element):
        each.tag = local_name(each).rpartition(":")[2]
    inner = (etree.tostring(child, method="html", encoding="unicode") for child in element)
    return (element.text or "") + "".join(inner)


def _mend(fault: re.Match[str]) -> str:
    name = fault["name"]
    if name and name not in html5:
        return ""
    return fault["sound"] or html.escape(html5[name] if name else fault[0])
