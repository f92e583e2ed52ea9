"""A user's paragraphs, said again as the author would. Its outline is the draft's own."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from writealike.article import Article
from writealike.engines.protocol import Engine
from writealike.errors import EngineError, OptionError
from writealike.language_guess import guess_language
from writealike.options import FilePath, option
from writealike.segmentation import split_words
from writealike.text.sentences import Ending, ending_of, with_stop
from writealike.write.request import Controls
from writealike.write.writer import Writer

MOST_WORDS = 20_000

_TEMPERATURE, _MIN_P = 0.5, 0.1
_PASSAGE_WORDS = 32  # short passages stray less, and the best candidate is chosen for each
_FEWEST_WORDS = 5  # a shorter line gives an engine nothing to hold on to
_WORDS_TO_TELL_A_LANGUAGE = 20
_QUOTATION_OR_ADDRESS = re.compile(r'“[^“”]+”|"[^"]+"|«[^«»]+»|„[^„“”]+[“”]|[^\s(]*(?:://|@|www\.)\S*[\w/]')


class RewriteOptions(Controls):
    draft: FilePath | Article = option(kw_only=False)
    only: Sequence[int] = option("Rewrite this paragraph alone, counting from 1.", "N", default=(), least=1)
    candidates: int = option("How many to write of each passage, to choose from.", "N", default=3, least=1, most=32)
    on_progress: Callable[[Any], object] | None = None
    """It is shown the `Rewrite` so far, each time that more of it is settled."""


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


def rewrite(
    writer: Writer, engine: Engine, options: RewriteOptions, paragraphs: Sequence[Paragraph]
) -> Iterator[tuple[float, dict[int, list[Part]]]]:
    """As the work goes on: how much of it is done, and the paragraphs that are finished, by their index."""
    from writealike.engines.neural import NeuralEngine
    from writealike.write.neural.rewriter import Rewriter, Source, closing_words

    options = replace(options, temperature=options.temperature or _TEMPERATURE)
    options = replace(options, min_p=_MIN_P if options.min_p is None else options.min_p)
    request = writer.request(engine, options, typed=" ".join(paragraph.text for paragraph in paragraphs))
    parts: defaultdict[int, list[Part]] = defaultdict(list)
    places, sources, endings = [], [], []
    for index, paragraph in enumerate(paragraphs):
        fixed = _joined([*paragraph.fixed, *(match.span() for match in _QUOTATION_OR_ADDRESS.finditer(paragraph.text))])
        for start, end in _cut(paragraph.text, fixed, request.guards.language):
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

    waiting = set(range(len(sources)))
    assert isinstance(engine, NeuralEngine)
    for number, (text, problem) in Rewriter(engine, request, writer.archive).rewrite(sources, options.candidates):
        (index, at), ending = places[number], endings[number]
        text = text if ending is None else text.removesuffix(".") + ending
        parts[index][at] = replace(parts[index][at], text=parts[index][at].text if problem else text, problem=problem)
        waiting.remove(number)
        busy = {places[number][0] for number in waiting}
        yield 1 - len(waiting) / len(sources), {index: parts[index] for index in parts.keys() - busy}
    if not sources:
        yield 1.0, parts


def check_draft(draft: Article, language: str) -> None:
    text = " ".join(block.text for block in draft.blocks if block.kind in ("paragraph", "item"))
    if not text:
        raise OptionError("The draft has no paragraph to rewrite. Give it some prose; headings, quotes and code stay.")
    if draft.words > MOST_WORDS:
        raise OptionError(f"The draft has {draft.words:,} words, and the limit is {MOST_WORDS:,}. Give it in parts.")
    letters = [char for char in text[:2_000] if char.isalpha()]
    is_other_script = language == "en" and 2 * sum(map(str.isascii, letters)) < len(letters)
    if is_other_script or (len(text.split()) >= _WORDS_TO_TELL_A_LANGUAGE and guess_language(text) != language):
        raise OptionError(
            f"The draft does not seem to be in the voice's language ({language}), and rewriting does not translate. "
            "Translate it first, or use a voice in its language."
        )


def check_engine(engine: str, rewrites: bool) -> None:
    if not rewrites:
        from writealike.engines.transformer.base import OUR_BASES

        raise EngineError(
            f"This voice's {engine} engine cannot rewrite. That takes a transformer tuned for some minutes "
            "on a base that follows instructions. Run: writealike tune ME.voice --minutes 15"
            + f" --base {next(iter(OUR_BASES))} --force"
            * (engine == "transformer")
        )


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
    from writealike.write.neural.rewriter import cut_evenly

    marks = sorted({start for start, end in fixed if start == end})
    for first, last in pairwise([0, *marks, len(text)]):

        def may_cut(at: int, first: int = first) -> bool:
            return not any(start < first + at < end for start, end in fixed)

        at = first
        for passage in filter(None, cut_evenly(text[first:last], _PASSAGE_WORDS, language, may_cut)):
            start = text.index(passage, at)
            yield start, (at := start + len(passage))
