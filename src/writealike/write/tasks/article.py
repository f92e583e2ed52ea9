"""An article: the author's outline with what the user asks put in, filled by a generator."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from writealike.article import Article
from writealike.engines.protocol import Engine
from writealike.errors import CannotWriteError, OptionError
from writealike.options import FilePath, flag_of, option
from writealike.segmentation import split_words
from writealike.text.sentences import Ending, ending_of
from writealike.write.draft import TOLERANCE, Draft, Passage
from writealike.write.guards.constraints import typed_text
from writealike.write.outline import BlockPlan, Outliner
from writealike.write.request import Controls, Prompt
from writealike.write.sampling import DRAFTING
from writealike.write.writer import Writer

ROOM_AFTER_OPENING = 20
_ROOM_FOR_A_SECTION = 60
_FEWEST_NEW_WORDS = 3  # for each place that is to be filled


class WriteOptions(Controls):
    title: str = option("Write under this title.", "TEXT", default="", convert=typed_text)
    start: str = option("Open the body with these words.", "WORDS", default="", convert=typed_text)
    about: str = option("Keep to this subject.", "WORDS", default="", convert=typed_text)
    heading: Sequence[str] = option("Give the outline, one section a flag.", "TEXT", default=(), convert=typed_text)
    continue_: FilePath | Article | None = option("Keep this draft as it is, and finish it.", "DRAFT.md", default=None)
    notes: FilePath | None = option("Say what these notes say. - is standard input.", "FILE", default=None)
    """In Python, a `str` is the notes' text and a `Path` their file."""
    direct: bool = option("Sample the tuned engine directly, with no draft first. Quicker, and wilder.", default=False)
    words: int | None = option(
        "The body's length.  [default: the author's median, to 1,000]", "N", default=None, least=1, most=100_000
    )
    on_progress: Callable[[Article], object] | None = None
    """It is shown the article's opening each time that more of it is settled."""
    on_work: Callable[[float], object] | None = None
    """It is told the share of the work that is done, which moves before any text is settled."""

    def check(self) -> None:
        if not all(self.heading):
            raise OptionError("--heading is empty. Give it some words.")
        if self.continue_ and self.start:
            raise OptionError("--start and --continue both open the article. Choose one.")
        if self.notes is not None:
            for name in ("start", "about", "heading", "continue_", "direct"):
                if getattr(self, name):
                    raise OptionError(f"--notes decide what the article says. Drop {flag_of(name)}.")


@dataclass(frozen=True)
class ArticleTask:
    """Other tasks that fill an outline change `typed`, `outline` or `prompt`."""

    options: WriteOptions

    def run(self, writer: Writer, engine: Engine) -> Article:
        options, outliner = self.options, writer.outliner
        drafts = engine.rewrites and engine.is_large and not options.direct and outliner.is_prose
        request = writer.request(engine, options, self.typed(), DRAFTING if drafts else None)
        for flag, typed in (
            ("title", options.title),
            ("start", options.start),
            ("heading", " | ".join(options.heading)),
        ):
            request.guards.check_typed(typed, f"--{flag}")
        generator = writer.drafting_generator(engine, request) if drafts else writer.generator(engine, request)
        words, watchers = self.length(outliner.default_words), (options.on_progress, options.on_work)
        for _ in range(generator.attempts):
            outline = self.outline(outliner, words, request.rng)
            draft = Draft(outline, words, request, options.about, self.prompt, outliner.titles, *watchers)
            generator.write_headlines(draft)
            _title_from_headings(draft, outliner)
            generator.write_body(draft)
            if abs(draft.words - words) <= words * TOLERANCE and _is_whole(draft):
                return draft.article()
        raise request.failure(f"Could not write an article of {words:,} words")

    def typed(self) -> str:
        """All of the user's words that the article will hold, or stand beside."""
        return " ".join([self.options.title, self.options.start, *self.options.heading])

    @property
    def typed_words(self) -> int:
        """How many of them are in the body."""
        return len(split_words(" ".join([self.options.start, *self.options.heading])))

    @property
    def _has_opening(self) -> bool:
        return bool(self.options.start or self.options.continue_)

    def room(self, usual: int) -> int:
        """The fewest new words that make a whole article, where the user sets no length."""
        return ROOM_AFTER_OPENING * bool(self.options.start) + _ROOM_FOR_A_SECTION * len(self.options.heading)

    def length(self, usual: int) -> int:
        """The words in the whole body, the user's own included."""
        if self.options.words is None:
            return max(usual, self.typed_words + self.room(usual))
        needed = self.typed_words + _FEWEST_NEW_WORDS * (len(self.options.heading) + self._has_opening)
        if self.options.words < needed:
            raise CannotWriteError(f"--words counts the words that you gave too. Raise it to {needed:,} or more.")
        return self.options.words

    def outline(self, outliner: Outliner, words: int, rng: np.random.Generator) -> list[BlockPlan]:
        plans = outliner.draw(words - self.typed_words, rng)
        body = [plan for plan in plans if plan.role not in ("title", "subtitle")]
        headline = plans[: len(plans) - len(body)]
        if self.options.heading:
            body = self._under_headings(outliner, words - self.typed_words, rng)
        if self.options.start:
            body = opening_with(BlockPlan("paragraph", (), typed=self.options.start), body)
        if title := self.options.title:
            headline = [BlockPlan("title", (), typed=title), *(plan for plan in headline if plan.role == "subtitle")]
        elif not outliner.learns_titles:
            headline = [BlockPlan("title", ()), BlockPlan("subtitle", ())]  # to be made of the headings
        return headline + body

    def prompt(self, passages: Sequence[Passage]) -> Prompt:
        """The subject is shown to the engine as the title or the subtitle, where that is missing."""
        written, about = {passage.plan.role: passage.text for passage in passages if passage.text}, self.options.about
        title, subtitle = written.get("title"), written.get("subtitle")
        parts: Prompt = [("title", title or about), ("subtitle", subtitle or (about if title else ""))]
        parts += [("contents", passage.text) for passage in passages if passage.plan.role == "heading"]
        return [(role, text) for role, text in parts if text]

    def _under_headings(self, outliner: Outliner, words: int, rng: np.random.Generator) -> list[BlockPlan]:
        """An equal section for each heading, after an introduction where something has to come first."""
        has_introduction = self._has_opening or words > _ROOM_FOR_A_SECTION * 2 * len(self.options.heading)
        headings = [""] * bool(has_introduction) + list(self.options.heading)
        body = []
        for at, heading in enumerate(headings):
            size = words * (at + 1) // len(headings) - words * at // len(headings)
            body += [BlockPlan("heading", (), typed=heading)] * bool(heading) + outliner.draw_section(size, rng)
        return body


def opening_with(opening: BlockPlan, body: list[BlockPlan]) -> list[BlockPlan]:
    """The body, with its first block given over to the user's unfinished one."""
    at = next(at for at, plan in enumerate(body) if plan.role != "heading")
    ending = body[at].ending if body[at].role == opening.role == "paragraph" else Ending.STOP
    extra = sum(plan.words for plan in body[: at + 1]) - sum(body[at].sentences)
    sentences = (body[at].sentences[0] + extra, *body[at].sentences[1:])
    return [replace(opening, sentences=sentences, ending=ending), *body[at + 1 :]]


def _title_from_headings(draft: Draft, outliner: Outliner) -> None:
    """Where no title could be learned: "A, B and C", and below it "Also D and E", in the author's language."""
    headings = [passage.text.rstrip(".:") for passage in draft.body if passage.plan.role == "heading" and passage.text]
    if not draft.title:
        for passage in draft.passages[: draft.body[0].at]:
            is_title = passage.plan.role == "title"
            if passage.text or not (is_title or draft.title):
                continue
            for count in range(min(3, len(headings)), 0, -1):
                conjunction, further = outliner.list_words
                listed = conjunction.join(filter(None, (", ".join(headings[: count - 1]), headings[count - 1])))
                if draft.add(passage, listed if is_title else further + listed):
                    del headings[:count]
                    break
    for passage in draft.passages[: draft.body[0].at]:
        draft.finish(passage)


def _is_whole(draft: Draft) -> bool:
    """No sentence was left unfinished, and no heading or colon leads to nothing, and no list has only one item."""
    written = [passage for passage in draft.body if passage.is_written]
    if not written or any(passage.typed for passage in written):
        return False
    roles = [None, *(passage.plan.role for passage in written), None]
    for leader, passage, follower in zip(roles, written, roles[2:], strict=False):
        if passage.plan.is_drafted:
            continue
        if passage.plan.role == "item" and "item" not in (leader, follower) and not passage.plan.typed:
            return False
        if passage.plan.role == "heading":
            if follower in ("heading", None):
                return False
        elif (
            draft.guards.habits.stops and ending_of(passage.text) is Ending.COLON and follower not in ("item", "quote")
        ):
            return False
    return True
