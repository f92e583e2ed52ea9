"""A body whose format is not declared, as in a spreadsheet's cell or a feed's description."""

import re

from writealike.read.formats.plain_text import TEXT_MARKERS, plain_blocks
from writealike.read.post import Body
from writealike.text.spacing import unescape

_TAG = re.compile(r"</(?:p|div|a|h[1-6]|li|b|i|em|strong|span|blockquote|table)>|<(?:p|br ?/?|img [^<>]*)>", re.I)
_PARAGRAPH_TAG = re.compile(r"<(?:p|div)[\s>]", re.IGNORECASE)
_MARKDOWN = re.compile(r"^#{1,6} \S|^```|\]\((?:https?:|/)|\*\*\w[^*\n]*\*\*", re.MULTILINE)


def looks_like_markdown(text: str) -> bool:
    return bool(_MARKDOWN.search(text))


def any_body(text: str) -> Body:
    text = TEXT_MARKERS.sub("\n\n", text)
    if _PARAGRAPH_TAG.match(text.lstrip()) or (_TAG.search(text) and not looks_like_markdown(text)):
        from writealike.read.html.fragment import html_body

        return html_body(text if _PARAGRAPH_TAG.search(text) else re.sub(r"\n\s*\n", "<p>", text))
    if looks_like_markdown(text):
        from writealike.read.formats.dialects import markdown_body

        return markdown_body(text)
    return Body(blocks=plain_blocks(unescape(text)))
