"""Which of a page's texts are its title and subtitle."""

import re
from collections.abc import Container
from typing import NamedTuple

from writealike.read.html import clutter
from writealike.read.html.layout import Region, TextBlock
from writealike.read.html.metadata import TITLE_SEPARATOR, Metadata
from writealike.text.spacing import bare_words

_POST_TITLE = re.compile("(?:entry|post)-title")
_LONGEST_TITLE = 250
# The rank of a heading that agrees with a declared title, and is no link.
_SURE = 5


class SiteTemplate(NamedTuple):
    """The passages, and the pieces of titles, that recur across a site."""

    texts: Container[str] = ()
    names: Container[str] = ()


class Headlines:
    """Ranks the passages that may be the headline: an <h1>, or better, one that agrees with a declared title."""

    def __init__(self, passages: list[TextBlock], metadata: Metadata, template: SiteTemplate) -> None:
        self._passages, self._metadata, self._template = passages, metadata, template
        self._ranks: dict[int, int] = {}
        declared = [bare_words(title) for title in (metadata.title, metadata.tab) if title]
        names = {*declared, *map(bare_words, metadata.names())}
        # Other passages than headings must spell a name, so few have a length that is worth a look.
        lengths = {
            length for name in names for length in range(len(name) - 3, min(len(name), _LONGEST_TITLE) * 3 // 2 + 3)
        }
        site = bare_words(metadata.site)
        for index, passage in enumerate(passages):
            is_heading, is_top = passage.kind == "heading", passage.region.tag == "h1"
            fits = len(passage.text) <= _LONGEST_TITLE if is_heading else len(passage.text) in lengths
            if not fits or passage.text in template.names:
                continue
            words = bare_words(passage.text)
            is_part = is_heading and any(words in title and len(words) * 2 > len(title) for title in declared)
            is_named = is_heading and _POST_TITLE.search(passage.region.attributes.get("class") or "")
            is_part = is_part or bool(is_named and any(words in title for title in declared))
            agrees = words in names or is_part
            if (agrees or (is_top and passage.text not in template.texts)) and words != site and not passage.clutter:
                # The site's name and a list of recent posts agree with the title too, but they are links.
                self._ranks[index] = 3 * agrees + 2 * is_heading + is_top - 2 * (agrees and passage.linked > 0.5)

    def sure(self) -> int | None:
        """A headline that is certain enough to show where the post is."""
        best = max(self._ranks, key=self._ranks.__getitem__, default=None)
        return best if best is not None and self._ranks[best] >= _SURE else None

    def above(self, opening: int, main: Region) -> int | None:
        """The best headline above the passage that opens the body, and of equals the nearest."""
        if candidates := [index for index in reversed(self._ranks) if index < opening]:
            return max(candidates, key=self._ranks.__getitem__)
        if self._metadata.tab and not self.declared():  # The site gives its own name to every page.
            return next((i for i in range(main.start, opening) if self._passages[i].kind == "heading"), None)
        return None

    def declared(self) -> str | None:
        """The declared title without the site's name, which is known by name, by recurring, or by a bar."""
        title = self._metadata.title or self._metadata.tab or ""
        pieces = TITLE_SEPARATOR.split(title)
        own = [piece for piece in pieces if piece not in self._template.names and piece != self._metadata.site]
        if len(own) == len(pieces):
            return title.partition(" | ")[0] or None
        return max(own, key=len, default=None)

    def subtitle(self, start: int, main: Region, reasons: list[str | None]) -> int | None:
        """What the page calls a subtitle, or its own description where that is shown apart from the body."""
        for index, passage in enumerate(self._passages[start : start + 4], start):
            in_group = passage.region.parent is not None and passage.region.parent.tag == "hgroup"
            is_named = in_group or clutter.SUBTITLE in (passage.region.clutter, passage.clutter, reasons[index])
            is_apart = reasons[index] == clutter.HEADER or not main.holds(index)
            is_description = is_apart and passage.text == self._metadata.description
            marks = [passage.clutter, *(region.clutter for region in passage.region.lineage())]
            is_shown = clutter.CERTAIN.isdisjoint(marks) and not passage.restriction
            if (is_named or is_description) and is_shown and passage.text not in self._template.texts:
                return index
            if not is_apart and not reasons[index] and passage.prose:
                break
        return None
