"""Plain text: blank lines between blocks, indented quotes and bulleted items."""

from writealike.article import Article, Kind
from writealike.render.layout import groups

# For each kind: what opens a block, what opens its later lines, and what parts it from the next of its kind.
_SPELLING: dict[Kind, tuple[str, str, str]] = {
    "heading": ("", "", "\n\n"),
    "paragraph": ("", "", "\n\n"),
    "quote": ("    ", "    ", "\n\n"),
    "item": ("• ", "  ", "\n"),
}


def to_text(article: Article) -> str:
    headline = "\n".join(filter(None, (article.title, article.subtitle)))
    pieces = [headline] if headline else []
    for kind, texts in groups(article):
        opening, indent, gap = _SPELLING[kind]
        pieces.append(gap.join(opening + text.replace("\n", "\n" + indent) for text in texts))
    return "\n\n".join(pieces) + "\n"
