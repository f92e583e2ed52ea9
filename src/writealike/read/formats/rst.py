"""reStructuredText, as Pelican and Nikola take it."""

import html
import re
from typing import Any

from docutils import core, nodes

from writealike.read.fields import Fields
from writealike.read.front_matter import split_front_matter

_SETTINGS = {
    # A post must not be able to read another file or an address, nor a docutils.conf to allow it.
    "file_insertion_enabled": False,
    "raw_enabled": False,
    "_disable_config": True,
    # A site's own directives and roles are unknown here, which is no reason to stop or to print.
    "report_level": 5,
    "halt_level": 5,
    "line_length_limit": 1 << 30,
    "syntax_highlight": "none",
    "doctitle_xform": False,
    "trim_footnote_reference_space": True,
}
_FIELD = re.compile(r"^:([\w -]+):(?!`)(.*(?:\n[ \t]+\S.*)*)", re.MULTILINE)
_TAGS = {
    **dict.fromkeys(["paragraph", "term", "line_block"], "p"),
    **dict.fromkeys(["title", "rubric"], "h2"),
    **dict.fromkeys(["bullet_list", "enumerated_list"], "ul"),
    **dict.fromkeys(["literal_block", "doctest_block", "math_block"], "pre"),
    **dict.fromkeys(["caption", "legend"], "figcaption"),
    **dict.fromkeys(["footnote", "citation"], "div class=footnote"),
    "list_item": "li",
    "block_quote": "blockquote",
    "strong": "b",
    "literal": "code",
    "sidebar": "aside",
}
_UNSHOWN = (nodes.Invisible, nodes.system_message, nodes.field_list, nodes.footnote_reference, nodes.citation_reference,
            nodes.image, nodes.math, nodes.raw, nodes.decoration)  # fmt: skip


def split_rst(text: str) -> tuple[Fields, str]:
    """The fields, and the body as HTML. Fields count even where a missing blank line makes them prose."""
    fields, text = split_front_matter(text)
    listed = Fields({name: " ".join(value.split()) for name, value in reversed(_FIELD.findall(text))})
    markup = _html(core.publish_doctree(_FIELD.sub("", text), settings_overrides=_SETTINGS))
    return Fields(listed.values | fields.values), re.sub(r"\A<h2>(.*?)</h2>", r"<h1>\1</h1>", markup)


def _html(node: Any) -> str:
    if isinstance(node, nodes.Text):
        return html.escape(node.astext())
    if isinstance(node, _UNSHOWN) or "contents" in node["classes"] or "hidden" in node["classes"]:
        return ""
    if isinstance(node, nodes.problematic):  # As in :doc:`the text <its/target>`, or a link with no target.
        found = re.search(r"`[~!]?([^`<]*)", node.astext())
        return html.escape(found[1].strip() if found else node.astext().rstrip("_"))
    inner = "".join(map(_html, node.children))
    if isinstance(node, nodes.table):
        return f"<table><thead><td>{inner}</table>"
    if isinstance(node, nodes.line):
        return f"{inner}<br>"
    tag = _TAGS.get(node.tagname)
    return f"<{tag}>{inner}</{tag.split()[0]}>" if tag else inner
