"""Finds the region of a page that holds the post: where prose is densest, widened to take in its kin."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable
from itertools import accumulate

from writealike.read.html import clutter
from writealike.read.html.layout import TEXT_TAGS, Layout, Passage, Region

# Names mislead, so prose in a suspect place counts for less and not for nothing.
_SUSPECT, _SUSPECT_COMMENTS = 0.2, 0.02
# The share of a container's score that passes to the container around it.
_DECAY = 0.5
_SECTION = re.compile("sect|chapter")
_SHORT = 40
_MOSTLY_LINKS = 0.6
_NEVER_MISNAMED = {None, clutter.COMMENTS, clutter.FOOTNOTE, *clutter.CERTAIN}
_TEASER_PASSAGES, _TEASER_LENGTH = 5, 400

_Trust = dict[Region | None, float]


class _Totals:
    """A number for each passage, summed over any region at once."""

    def __init__(self, values: Iterable[float]) -> None:
        self._before = [0.0, *accumulate(values)]

    def __getitem__(self, region: Region) -> float:
        return self._before[region.end] - self._before[region.start]


def main_region(layout: Layout, template: Container[str], headline: int | None) -> Region:
    """`headline` is the passage that repeats the page's declared title, if one does."""
    lengths = [0.0 if passage.text in template else prose_length(passage) for passage in layout.passages]
    trust = _trust(layout, _Totals(lengths), headline)
    weights = [
        length * trust[passage.region] * (_SUSPECT if index < (headline or 0) else 1)
        for index, (length, passage) in enumerate(zip(lengths, layout.passages, strict=True))
    ]
    return _widen(_densest(layout, weights), layout, weights, trust, headline)


def clutter_within(main: Region, layout: Layout) -> dict[Region, str | None]:
    """Corrects the names inside the main region: most of a post is never clutter, and a teaser always is."""
    prose = _Totals(map(prose_length, layout.passages))
    links = _Totals(passage.kind == "heading" and passage.linked > 0.8 for passage in layout.passages)
    inside = [region for region in layout.regions if main.holds(region.start) and region.depth > main.depth]
    namesakes = defaultdict(list)
    for region in inside:
        if region.clutter not in _NEVER_MISNAMED:
            namesakes[region.tag, region.attributes.get("class")].append(region)
    corrections: dict[Region, str | None] = {}
    for regions in namesakes.values():
        if sum(prose[region] for region in regions) > 0.7 * prose[main]:
            corrections |= dict.fromkeys(regions)
    for region in inside:
        if links[region] and region.tag in ("div", "article", "li") and not region.clutter:
            is_small = prose[region] < min(_TEASER_LENGTH, prose[main] / 5)
            if is_small and region.end - region.start <= _TEASER_PASSAGES:
                corrections[region] = clutter.PROMOTION
    return corrections


def prose_length(passage: Passage) -> float:
    """How many characters of a passage speak for running text."""
    if passage.clutter or passage.kind == "heading" or passage.linked > _MOSTLY_LINKS:
        return 0.0
    length = len(passage.text) * (1 - passage.linked)
    return length if length > _SHORT else length / 3


def is_marked(region: Region) -> bool:
    """Whether the page itself says that a post is here."""
    return region.tag == "article" or clutter.is_marked_body(region.attributes)


def _trust(layout: Layout, prose: _Totals, headline: int | None) -> _Trust:
    """For each region, the factor on its prose."""
    page = layout.regions[0]
    articles = [region for region in layout.regions if region.tag == "article"]
    own = next((each for each in articles if each.holds(headline) and prose[each] > _TEASER_LENGTH), None)
    tops = _Totals(passage.region.tag == "h1" for passage in layout.passages)
    trust: _Trust = {None: 1.0}
    for region in layout.regions:
        factor = 1.0
        wraps_post = (region.holds(headline) or tops[region]) and prose[region] * 2 > prose[page]
        if region.clutter in clutter.CERTAIN:
            # Some pages hide the whole post until a script has run.
            factor = float(region.holds(headline) and prose[region] > _TEASER_LENGTH)
        elif region.clutter and not wraps_post:
            factor = _SUSPECT_COMMENTS if region.clutter == clutter.COMMENTS else _SUSPECT
        elif own and region.tag == "article" and not own.holds(region.start):
            factor = _SUSPECT_COMMENTS  # Another post.
        trust[region] = trust[region.parent] * factor
    return trust


def _densest(layout: Layout, weights: list[float]) -> Region:
    scores = dict.fromkeys(layout.regions, 0.0)
    for passage, weight in zip(layout.passages, weights, strict=True):
        scores[passage.region] += weight
    for region in reversed(layout.regions):
        if region.parent:
            scores[region.parent] += scores[region] * (1 if region.tag in TEXT_TAGS else _DECAY)
    containers = [region for region in layout.regions if scores[region] and region.tag not in TEXT_TAGS]
    containers = containers or [region for region in layout.regions if is_marked(region)]
    return max(containers, key=lambda each: scores[each] * (2 if is_marked(each) else 1), default=layout.regions[0])


def _widen(core: Region, layout: Layout, weights: list[float], trust: _Trust, headline: int | None) -> Region:
    """Climbs from the densest region while that adds more of the same post, as its other sections do."""
    kin_regions = _kin(core, layout)
    prose = _Totals(weights)
    kin = _Totals(weight * (each.region in kin_regions) for weight, each in zip(weights, layout.passages, strict=True))
    links = _Totals(
        len(each.text) * trust[each.region] if each.linked > _MOSTLY_LINKS else 0 for each in layout.passages
    )
    best = core
    for region in core.lineage():
        added, added_kin = prose[region] - prose[best], kin[region] - kin[best]
        if clutter.is_marked_body(best.attributes):
            widens = added_kin > max(added / 2, prose[best] / 5)
        else:
            adds_prose = added >= links[region] - links[best]
            widens = adds_prose and (is_marked(region) or added_kin > max(added / 2, prose[best] / 50))
        best = region if widens else best
        if region.tag == "main" or (region.tag == "article" and (headline is None or region.holds(headline))):
            break
    return best


def _kin(core: Region, layout: Layout) -> set[Region]:
    """Where more of the post would be: straight in a region around the core, or within one like the core."""
    lineage = set(core.lineage())
    familiar = {_looks(each) for each in lineage if each is core or _SECTION.search(_looks(each))}
    kin = set(lineage)
    for region in layout.regions:
        inherits = region.parent in kin and (region.tag in TEXT_TAGS or region.parent not in lineage)
        if inherits or (region.tag not in TEXT_TAGS and _looks(region) in familiar):
            kin.add(region)
    return kin


def _looks(region: Region) -> str:
    """What the containers of one post's sections have in common, such as "div.section"."""
    classes = (region.attributes.get("class") or "").split()
    if classes:
        return f"{region.tag}.{classes[0]}"
    return "section" if region.tag == "section" else f"{region.tag} at depth {region.depth}"
