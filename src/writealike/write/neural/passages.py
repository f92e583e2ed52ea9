"""Whole paragraphs through the rewriter: cutting them into passages, and saying what became of each."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from writealike.segmentation import split_words
from writealike.text.sentences import Ending, ending_of, split_sentences, with_stop
from writealike.write.neural.rewriter import Rewriter, Source, closing_words

_PASSAGE_WORDS = 32  # short passages stray less, and the best candidate is chosen for each
_FEWEST_WORDS = 5  # a shorter line gives an engine nothing to hold on to
QUOTATION_OR_ADDRESS = re.compile(r'“[^“”]+”|"[^"]+"|«[^«»]+»|„[^„“”]+[“”]|[^\s(]*(?:://|@|www\.)\S*[\w/]')


@dataclass(frozen=True)
class Paragraph:
    text: str
    before: str
    """The text that comes before it in the draft."""
    fixed: Sequence[tuple[int, int]] = ()
    """Where its links and code are, which must stay to the letter. An empty range is a place that must stay."""


@dataclass(frozen=True)
class Part:
    """What became of `text[start:end]` of a paragraph."""

    start: int
    end: int
    text: str
    problem: str | None = None


def rewrite_paragraphs(
    rewriter: Rewriter,
    paragraphs: Sequence[Paragraph],
    candidates: int,
    admit: Callable[[int, str, str], bool] = lambda index, old, new: True,
) -> Iterator[tuple[float, dict[int, list[Part]]]]:
    """As the work goes on: how much of it is done, and the paragraphs that are finished, by their index.

    `admit` is offered a passage's faithful candidates, the best first, until it takes one.
    """
    parts: defaultdict[int, list[Part]] = defaultdict(list)
    places, sources, endings = [], [], []
    for index, paragraph in enumerate(paragraphs):
        fixed = _joined([*paragraph.fixed, *(match.span() for match in QUOTATION_OR_ADDRESS.finditer(paragraph.text))])
        for start, end in _cut(paragraph.text, fixed, rewriter.language):
            parts[index].append(Part(start, end, text := paragraph.text[start:end]))
            inside = [(first, last) for first, last in fixed if start <= first < last <= end]
            if (
                len(split_words(text)) - sum(len(split_words(paragraph.text[first:last])) for first, last in inside)
                >= _FEWEST_WORDS
            ):
                # The engine has learned from whole sentences, so a lead-in or a list item is given one's end.
                whole = with_stop(text, ".") if ending_of(text) in (Ending.BARE, Ending.COLON) else text
                before = closing_words(paragraph.text[:start] or paragraph.before)
                sources.append(Source(whole, before, [paragraph.text[first:last] for first, last in inside]))
                endings.append(None if whole == text else ":" * text.endswith(":"))
                places.append((index, len(parts[index]) - 1))

    def as_it_ends(number: int, text: str) -> str:
        ending = endings[number]
        return text if ending is None else text.removesuffix(".") + ending

    def offer(number: int, text: str) -> bool:
        index, at = places[number]
        return admit(index, parts[index][at].text, as_it_ends(number, text))

    waiting = set(range(len(sources)))
    for number, (text, problem) in rewriter.rewrite(sources, candidates, offer):
        index, at = places[number]
        text = parts[index][at].text if problem else as_it_ends(number, text)
        parts[index][at] = replace(parts[index][at], text=text, problem=problem)
        waiting.remove(number)
        busy = {places[number][0] for number in waiting}
        yield 1 - len(waiting) / len(sources), {index: parts[index] for index in parts.keys() - busy}
    if not sources:
        yield 1.0, parts


def cut_evenly(text: str, most: int, language: str, may_cut: Callable[[int], bool] = lambda at: True) -> list[str]:
    """Runs of whole sentences, about equally long and near `most` words. `may_cut` is asked about places in it."""
    words = len(split_words(text))
    parts, each = [""], words / math.ceil(max(1, words) / most)
    done = at = 0
    for sentence in split_sentences(text, language):
        size = len(split_words(sentence))
        if parts[-1] and done + size / 2 > each * len(parts) and may_cut(at):
            parts.append("")
        parts[-1] += sentence
        done, at = done + size, at + len(sentence)
    return [part.strip() for part in parts]


def _joined(spans: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    """In order, with those that overlap as one: a quotation may hold a link."""
    joined: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if joined and start < joined[-1][1]:
            start, end = joined[-1][0], max(end, joined.pop()[1])
        joined.append((start, end))
    return joined


def _cut(text: str, fixed: Sequence[tuple[int, int]], language: str) -> Iterator[tuple[int, int]]:
    """The passages of a paragraph. None cuts a link or a quotation, and none has a footnote's mark inside it."""
    marks = sorted({start for start, end in fixed if start == end})
    for first, last in pairwise([0, *marks, len(text)]):

        def may_cut(at: int, first: int = first) -> bool:
            return not any(start < first + at < end for start, end in fixed)

        at = first
        for passage in filter(None, cut_evenly(text[first:last], _PASSAGE_WORDS, language, may_cut)):
            start = text.index(passage, at)
            yield start, (at := start + len(passage))
