"""Finds the region of a page that holds the post: where prose is densest, widened to take in its kin."""

from collections import defaultdict
from collections.abc import Container
from itertools import accumulate

from writealike.read.html import clutter
from writealike.read.html.layout import TEXT_TAGS, Layout, Passage, Region

# Names mislead, so prose under a suspect name counts for less and not for nothing.
_SUSPECT, _SUSPECT_COMMENTS = 0.2, 0.02
# The share of a container's score that passes to the container around it.
_DECAY = 0.5
_SHORT = 40


def main_region(layout: Layout, template: Container[str]) -> Region:
    raw = [0.0 if passage.text in template else prose_length(passage) for passage in layout.passages]
    trust = _trust(layout, raw)
    weights = [length * trust[id(each.region)] for length, each in zip(raw, layout.passages, strict=True)]
    return _widen(_densest(layout, weights), layout, weights)


def prose_length(passage: Passage) -> float:
    """How many characters of a passage speak for running text."""
    if passage.clutter or passage.kind == "heading" or passage.linked > 0.6:
        return 0.0
    length = len(passage.text) * (1 - passage.linked)
    return length if length > _SHORT else length / 3


def _trust(layout: Layout, lengths: list[float]) -> dict[int, float]:
    """For each region, the factor on its prose. What wraps the headline and most prose is never suspect."""
    before = [0.0, *accumulate(lengths)]
    headlines = [0, *accumulate(passage.region.tag == "h1" for passage in layout.passages)]
    trust = {id(None): 1.0}
    for region in layout.regions:
        factor = 1.0
        if region.clutter:
            has_headline = headlines[region.end] > headlines[region.start]
            if not (has_headline and (before[region.end] - before[region.start]) * 2 > before[-1]):
                factor = _SUSPECT_COMMENTS if region.clutter == clutter.COMMENTS else _SUSPECT
        trust[id(region)] = trust[id(region.parent)] * factor
    return trust


def _densest(layout: Layout, weights: list[float]) -> Region:
    scores: defaultdict[int, float] = defaultdict(float)
    for passage, weight in zip(layout.passages, weights, strict=True):
        scores[id(passage.region)] += weight
    for region in reversed(layout.regions):
        scores[id(region.parent)] += scores[id(region)] * (1 if region.tag in TEXT_TAGS else _DECAY)

    def score(region: Region) -> float:
        return scores[id(region)] * (2 if scores[id(region)] and _is_marked(region) else 1)

    return max((region for region in layout.regions if region.tag not in TEXT_TAGS), key=score)


def _widen(core: Region, layout: Layout, weights: list[float]) -> Region:
    """Climbs from the densest region while that adds more of the same post, as its other sections do."""
    ancestors = []
    region = core.parent
    while region:
        ancestors.append(region)
        region = region.parent
    lineage = set(map(id, ancestors))
    containers: dict[int, Region] = {}
    for region in layout.regions:
        containers[id(region)] = containers[id(region.parent)] if region.tag in TEXT_TAGS else region

    def is_kin(passage: Passage) -> bool:
        container = containers[id(passage.region)]
        return id(container) in lineage or _looks(container) == _looks(core)

    prose = [0.0, *accumulate(weights)]
    kin = [
        0.0,
        *accumulate(weight and weight * is_kin(p) for weight, p in zip(weights, layout.passages, strict=True)),
    ]

    def gain(sums: list[float], inner: Region, outer: Region) -> float:
        return sums[outer.end] - sums[outer.start] - (sums[inner.end] - sums[inner.start])

    best = inner = core
    for outer in ancestors:
        if inner.tag in ("article", "main"):
            break
        held, added, added_kin = (
            prose[best.end] - prose[best.start],
            gain(prose, best, outer),
            gain(kin, best, outer),
        )
        if clutter.is_marked_body(best.attributes):
            widens = added_kin > max(added / 2, held / 5)
        else:
            widens = _is_marked(outer) or added_kin > max(added / 2, held / 20)
        best, inner = outer if widens else best, outer
    return best


def _is_marked(region: Region) -> bool:
    return region.tag == "article" or clutter.is_marked_body(region.attributes)


def _looks(region: Region) -> tuple[str, list[str]]:
    return region.tag, (region.attributes.get("class") or "").split()[:1]
