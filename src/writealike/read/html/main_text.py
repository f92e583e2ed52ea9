"""Finds the region of a page that holds the post: where prose is densest, widened to take in its kin."""

import re
from collections.abc import Container

from writealike.read.html import clutter
from writealike.read.html.layout import MOSTLY_LINKS, TEXT_TAGS, Layout, Region, Totals

# Names mislead, so prose in a suspect place counts for less and not for nothing.
_SUSPECT, _SUSPECT_COMMENTS = 0.2, 0.02
# The share of a container's score that passes to the container around it.
_DECAY = 0.5
_SECTION = re.compile("sect|chapter")
LONGEST_TEASER = 400

_Trust = dict[Region | None, float]


def main_region(layout: Layout, template: Container[str], headline: int | None) -> Region:
    """`headline` is the passage that repeats the page's declared title, if one does."""
    lengths = [0.0 if passage.text in template else passage.prose for passage in layout.passages]
    trust = _trust(layout, Totals(lengths), headline)
    weights = [
        length * trust[passage.region] * (_SUSPECT if index < (headline or 0) else 1)
        for index, (length, passage) in enumerate(zip(lengths, layout.passages, strict=True))
    ]
    return _widen(_densest(layout, weights), layout, weights, trust, headline)


def is_marked(region: Region) -> bool:
    """Whether the page itself says that a post is here."""
    return region.tag == "article" or clutter.is_marked_body(region.attributes)


def _trust(layout: Layout, prose: Totals, headline: int | None) -> _Trust:
    """For each region, the factor on its prose."""
    page = layout.regions[0]
    articles = [region for region in layout.regions if region.tag == "article"]
    own = next((each for each in articles if each.holds(headline) and prose[each] > LONGEST_TEASER), None)
    tops = Totals(passage.region.tag == "h1" for passage in layout.passages)

    def wraps_post(region: Region) -> bool:
        is_most = prose[region] * 2 > prose[page]
        return is_most or prose[region] > LONGEST_TEASER if region.holds(headline) else is_most and tops[region] > 0

    trust: _Trust = {None: 1.0}
    for region in layout.regions:
        factor = 1.0
        if region.clutter in clutter.CERTAIN:
            # Some pages hide the whole post until a script has run.
            factor = float(region.holds(headline) and prose[region] > LONGEST_TEASER)
        elif region.clutter and not wraps_post(region):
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
    prose = Totals(weights)
    kin = Totals(weight * (each.region in kin_regions) for weight, each in zip(weights, layout.passages, strict=True))
    links = Totals(len(each.text) * trust[each.region] if each.linked > MOSTLY_LINKS else 0 for each in layout.passages)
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
