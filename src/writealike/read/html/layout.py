"""A document as passages of text, in order, and the regions that enclose them."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import accumulate

from writealike.article import Kind
from writealike.read.html.clutter import Attributes
from writealike.read.post import Status

HEADING_TAGS = frozenset(["h1", "h2", "h3", "h4", "h5", "h6"])
TEXT_TAGS = HEADING_TAGS | {"p", "li", "ul", "ol", "dl", "dt", "dd", "blockquote", "pre", "summary", "hr"}
MOSTLY_LINKS = 0.6
FULL_PARAGRAPH = 80


@dataclass(slots=True, eq=False)
class Region:
    """A block element, which holds `passages[start:end]`."""

    tag: str
    attributes: Attributes
    clutter: str | None
    parent: Region | None
    depth: int
    start: int
    end: int = 0
    has_image: bool = False
    has_form: bool = False

    def holds(self, passage: int | None) -> bool:
        return passage is not None and self.start <= passage < self.end

    def lineage(self) -> Iterator[Region]:
        """This region, then each one around it."""
        region: Region | None = self
        while region:
            yield region
            region = region.parent


class Totals:
    """A number for each passage, summed over any region at once."""

    def __init__(self, values: Iterable[float]) -> None:
        self._before = list(accumulate(values, initial=0.0))

    def __getitem__(self, region: Region) -> float:
        return self._before[region.end] - self._before[region.start]


@dataclass(slots=True)
class TextBlock:
    """`linked` is the share of the text that lies in links. `clutter` comes from its inline elements.

    `prose` is how many of its characters speak for running text. It has a `restriction` if it is not for every reader.
    """

    kind: Kind
    text: str
    region: Region
    linked: float = 0.0
    clutter: str | None = None
    prose: float = 0.0
    restriction: Status | None = None


@dataclass(slots=True)
class Layout:
    """`regions` are in document order, so the first is the whole body and a parent precedes its children."""

    passages: list[TextBlock]
    regions: list[Region]

    def reasons(self, corrections: Mapping[Region, str | None] | None = None) -> list[str | None]:
        """For each passage, why it is clutter. A correction overrules what a region's markup suggests."""
        corrections = corrections or {}
        inherited: dict[Region | None, str | None] = {None: None}
        for region in self.regions:
            inherited[region] = inherited[region.parent] or corrections.get(region, region.clutter)
        return [inherited[passage.region] or passage.clutter for passage in self.passages]
