"""An article that makes each point of the user's notes, in their order, and no other.

It starts out as the notes themselves, set as sentences. The base makes a whole sentence of each, and the adapter says
those again in the voice, so a point that cannot be made faithfully is still there in the user's words.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from writealike.article import Article, Block
from writealike.engines.neural import NeuralEngine
from writealike.engines.protocol import Engine
from writealike.errors import OptionError
from writealike.segmentation import split_words
from writealike.text.sentences import Ending, ending_of, split_sentences, with_stop
from writealike.write.draft import TOLERANCE, Draft, Passage
from writealike.write.neural.drafting import revoice
from writealike.write.neural.expander import Expander, PointRewriter
from writealike.write.neural.passages import QUOTATION_OR_ADDRESS
from writealike.write.outline import BlockPlan
from writealike.write.sampling import DRAFTING, FAITHFUL
from writealike.write.tasks.article import WriteOptions
from writealike.write.tasks.rewrite import check_engine, check_language
from writealike.write.writer import Writer

MOST_WORDS = 5_000

_GROWTH = 1.4  # about how many words of prose a word of notes makes
_FEWEST_WORDS = 16  # of notes, to a paragraph


def check_notes(notes: Article, options: WriteOptions, language: str) -> None:
    if not any(block.kind == "paragraph" for block in notes.blocks):
        raise OptionError("The notes have no point to make. Give one a line, or drop --notes and give a --title.")
    if notes.words > MOST_WORDS:
        raise OptionError(f"The notes have {notes.words:,} words, and the limit is {MOST_WORDS:,}. Give them in parts.")
    if options.words and notes.words > options.words:
        raise OptionError(
            f"The notes have {notes.words:,} words, which is more than --words {options.words:,}. "
            "Cut some points, raise --words, or drop it so that the notes set the length."
        )
    if notes.title and options.title:
        raise OptionError("The notes have a title, which is kept. Drop --title.")
    check_language(notes, language, "The notes do", is_terse=True)


def write_from_notes(writer: Writer, engine: Engine, options: WriteOptions, notes: Article) -> Article:
    check_engine(engine.name, engine.rewrites, "write from notes")
    assert isinstance(engine, NeuralEngine)
    title, text = options.title or notes.title or "", "\n".join(text for _, text in notes.parts())
    request = writer.request(engine, options, f"{title} {text}", FAITHFUL)
    request.guards.check_typed(f"{title} | {text}", "--notes")
    words = options.words or round(_GROWTH * notes.words)
    growth = words / notes.words
    blocks = list(
        _paragraphed(notes.blocks, writer.outliner.paragraph_words / min(growth, _GROWTH), request.guards.language)
    )

    headlines = [plan for plan in writer.outliner.draw(words, request.rng) if plan.role in ("title", "subtitle")]
    subtitles = [plan for plan in headlines if plan.role == "subtitle"]
    plans = [BlockPlan("title", (), typed=title) if title else next(iter(headlines), BlockPlan("title", (6,)))]
    plans += subtitles if plans[0].role == "title" else []
    plans += [
        BlockPlan(block.kind, (), typed=_as_prose(block, after), is_drafted=True) for block, after in _followed(blocks)
    ]
    draft = Draft(plans, words, request, "", lambda _: [], writer.outliner.titles, options.on_progress, options.on_work)
    writer.drafting_generator(engine, replace(request, sampling=DRAFTING), text).write_headlines(draft)

    expander, remarks = Expander(engine, request, writer.archive), []
    for passage, block in zip(draft.body, blocks, strict=True):
        for point in block.text.split("\n") if block.kind == "paragraph" else ():
            if problem := _expand(expander, draft, passage, _as_sentence(point), may_overrun=not options.words):
                remarks.append(
                    f'This point may still read as a note, since no attempt was faithful and one {problem}: "{point}"'
                )
    if not options.words or draft.words < (1 - TOLERANCE) * words:
        draft.target = draft.words
    del expander  # and its cache
    revoice(draft, PointRewriter(engine, request, writer.archive), lambda passage: passage.text)
    if options.words and draft.words < (1 - TOLERANCE) * words:
        remarks.append(
            f"The notes fill {draft.words:,} of the {words:,} words, and the rest would have to be invented. "
            "Add points, or lower --words."
        )
    return replace(draft.article(), notes=tuple(remarks))


def _expand(expander: Expander, draft: Draft, passage: Passage, note: str, may_overrun: bool) -> str | None:
    """Puts a whole sentence in the note's place, or says why not."""
    old = note if note in passage.text else note.removesuffix(".") + ":"

    def admit(new: str) -> bool:
        new = new.removesuffix(".") + ":" if old.endswith(":") else new
        return (may_overrun or draft.has_room(old, new)) and draft.revise(passage, old, new)

    return expander.expand(note, QUOTATION_OR_ADDRESS.findall(note), admit).problem


def _paragraphed(blocks: Sequence[Block], usual_words: float, language: str) -> Iterator[Block]:
    """With a sentence of the notes on each line, and long runs of points cut to the author's paragraphs."""
    for block in blocks:
        if block.kind != "paragraph":
            yield block
            continue
        points = [point.strip() for line in block.text.split("\n") for point in split_sentences(line, language)]
        for run in _runs(points, max(usual_words, _FEWEST_WORDS)):
            yield Block("paragraph", "\n".join(run))


def _runs(points: Sequence[str], words: float) -> list[Sequence[str]]:
    """About equally long, and near so many words. A point that ends in a colon stays with the next."""
    sizes = [len(split_words(point)) for point in points]
    each, done, cuts = sum(sizes) / max(1, round(sum(sizes) / words)), 0, [0]
    for at, size in enumerate(sizes):
        if at and done + size / 2 > each * len(cuts) and ending_of(points[at - 1]) is not Ending.COLON:
            cuts.append(at)
        done += size
    return [points[first:end] for first, end in pairwise([*cuts, len(points)])]


def _followed(blocks: Sequence[Block]) -> Iterator[tuple[Block, Block | None]]:
    return zip(blocks, [*blocks[1:], None], strict=True)


def _as_prose(block: Block, after: Block | None) -> str:
    if block.kind != "paragraph":
        return block.text
    text = " ".join(map(_as_sentence, block.text.split("\n")))
    leads_in = after and after.kind in ("item", "quote") and text.endswith(".")
    return text.removesuffix(".") + ":" if leads_in else text


def _as_sentence(point: str) -> str:
    """A first word such as "iPhone" or an address keeps its spelling."""
    first = point.split(" ")[0].rstrip(",:;")
    is_plain = first.islower() and first.replace("'", "").replace("’", "").replace("-", "").isalpha()
    return with_stop(point[0].upper() + point[1:] if is_plain else point, ".")
