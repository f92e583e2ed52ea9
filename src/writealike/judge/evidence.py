"""The passages of the archive behind a count engine's probability."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from writealike.article import Article
from writealike.engines.count.engine import CountEngine
from writealike.engines.count.explanation import context_of
from writealike.judge.copies import source_of
from writealike.segmentation import JOINT
from writealike.text.corpus import Ids
from writealike.text.tokens import END, GLUE, MARKS, START, join

_AROUND = 12  # tokens shown on either side


@dataclass(frozen=True)
class Sighting:
    before: str
    match: str
    after: str
    source: str
    title: str | None


@dataclass(frozen=True)
class Evidence:
    count: int
    """How often the word came after the longest part of the context that it ever came after."""
    after: str
    """That part, which may be none of it."""
    out_of: int
    """How often the archive has that part."""
    sightings: list[Sighting]


def find_evidence(
    engine: CountEngine, articles: Sequence[Article], words: str, word: str, at_start: bool, most: int
) -> Evidence:
    corpus = engine.corpus
    spellings = [*(gap + word for gap in ("", "\n", "\xa0", JOINT, GLUE)), word + GLUE] if word else [MARKS[END]]
    is_word = np.zeros(len(corpus.hashes) + 1, np.bool_)  # the last entry takes the spellings that are unknown
    is_word[corpus.ids_of(spellings)] = True
    places = np.flatnonzero(is_word.take(corpus.tokens))
    parts = corpus.part_starts.searchsorted(places, side="right") - 1
    places = places[engine.prose.parts[parts]]

    matched, (given, ids) = 0, engine.context(words, at_start)
    for token in ids[::-1][: engine.prose.order - 1]:
        longer = places[corpus.tokens[places - matched - 1] == token]
        if not len(longer):
            break
        places, matched = longer, matched + 1

    def text(tokens: Ids) -> str:
        return join(["", *corpus.vocabulary[tokens[tokens > START]]]).replace(GLUE, "").replace("\n", " ")

    sightings = []
    for place in places[:: max(1, len(places) // most)][:most].tolist():
        part = int(corpus.part_starts.searchsorted(place, side="right")) - 1
        number = int(corpus.article_starts.searchsorted(part, side="right")) - 1
        first = max(corpus.part_starts[part], place - matched - _AROUND)
        end = min(corpus.part_starts[part + 1], place + 1 + _AROUND)
        before, through, whole = (text(corpus.tokens[first:stop]) for stop in (place - matched, place + 1, end))
        match = through[len(before) :].lstrip()
        before = through[: len(through) - len(match)].lstrip()
        sightings.append(
            Sighting(before, match, whole[len(through) :], source_of(articles, number), articles[number].title)
        )
    context = context_of(engine.prose, given[len(given) - matched :], ids[len(ids) - matched :])
    return Evidence(len(places), context.words, context.seen, sightings)
