"""Articles in two passes: the bare base drafts from the archive's related passages, and the adapter says that again.

The draft is held to every rule as it is written, so a passage that finds no good rewrite can stay as it is.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from writealike.engines.archive import Archive
from writealike.engines.neural import NeuralEngine
from writealike.text.words import fold_words
from writealike.write.count.topics import topics_of
from writealike.write.draft import Draft, Passage
from writealike.write.neural.body import BodyWriter, Chunk, WordBudget
from writealike.write.neural.context import ContextWindow
from writealike.write.neural.generator import NeuralGenerator
from writealike.write.neural.passages import Paragraph, rewrite_paragraphs
from writealike.write.neural.rewriter import BOLD, Lexicon, Rewriter
from writealike.write.request import Request
from writealike.write.sampling import FAITHFUL

_PASSAGES, _PASSAGE_WORDS = 4, range(40, 110)
_TURN_WORDS = 300  # left alone for longer, the base winds up and then repeats itself
_FEWEST_BLOCKS_TO_CLOSE, _ENDING_WORDS = 3, 60
_AIM = 1.05  # times the target, since rewriting trims
_CANDIDATES = 3
_EXAMPLES = 8
_MOST_CHARACTERS = 1_200  # of the user's text in an order


class DraftingGenerator(NeuralGenerator):
    def __init__(self, engine: NeuralEngine, request: Request, archive: Archive, notes: str = "") -> None:
        """Given `notes`, the headlines keep to them."""
        assistant, self._chat = engine.assistant(adapted=False)
        super().__init__(assistant, request, archive)
        self._tuned, self._notes = engine, notes

    def write_headlines(self, draft: Draft) -> None:
        for passage in draft.passages:
            passage.is_provisional = True
        super().write_headlines(draft)

    def write_body(self, draft: Draft) -> None:
        self._write_draft(draft)
        # The user's own words stay, and so does the sentence that finishes them.
        rewriter = Rewriter(self._tuned, replace(self._request, sampling=FAITHFUL), self._archive, BOLD)
        revoice(draft, rewriter, self._after_typed)

    def _write_draft(self, draft: Draft) -> None:
        """In one stream, so that each paragraph follows from all of those before it."""
        for passage in draft.body:
            if passage.plan.role == "quote" and not passage.plan.typed:  # it would be put in somebody's mouth
                passage.plan = replace(passage.plan, role="paragraph")
        last = draft.body[-1]
        is_ours = last.plan.role == "paragraph" and last.plan.sentences and not last.plan.typed
        if is_ours and len(draft.body) >= _FEWEST_BLOCKS_TO_CLOSE and draft.target / 4 >= _ENDING_WORDS:
            last.plan = replace(last.plan, sentences=(_ENDING_WORDS // 2,) * 2)
        typed = " ".join(passage.text for passage in draft.body)[-_MOST_CHARACTERS:]
        related = topics_of(self._archive).closest(
            f"{draft.title} {draft.subject}", typed, _PASSAGE_WORDS, self._request.rng
        )
        passages, chunks = list(islice(related, _PASSAGES)), list(_turns(draft))
        # The base's paragraphs are short, and an ending that has to make up the length is all platitudes.
        for chunk in chunks[:-1]:
            if (end := chunk.passages[-1]).plan.role == "paragraph" and not end.finished:
                chunk.passages.append(draft.add_spare(end))
        window = self._window("\n\n".join(["These are passages from your earlier posts.", *passages]), _order(draft))
        repetition = self._repetition(draft)
        repetition.remember(" ".join(passages))  # which the base would as soon copy
        body = BodyWriter(draft, WordBudget(draft, chunks, _AIM), repetition, self._writer, self._scheduler)
        if draft.title:
            window.open("title", draft.title)
        for chunk in chunks:
            first = chunk.passages[0]
            if chunk is not chunks[0] and not first.plan.is_drafted:
                window.recent = window.recent + self._chat.turn(_next_order(draft, first))
            for settled in chunk.passages:
                if settled.finished and settled.text:
                    window.open(settled.plan.role, settled.text)
            self._scheduler.finish(body.write(chunk, window))

    def _after_typed(self, passage: Passage) -> str:
        typed, rest = len(passage.plan.typed), ""
        for sentence in reversed(self._archive.settings.splitting.sentences_as_written(passage.text)):
            if len(passage.text) - len(rest) - len(sentence) < typed:
                break
            rest = sentence + rest
        return rest.strip()

    def _window_for_headline(self, draft: Draft, passage: Passage) -> ContextWindow:
        role = passage.plan.role
        own = sorted({text for article in self._archive.articles for kind, text in article.parts() if kind == role})
        examples = [own[at][:200] for at in self._request.rng.permutation(len(own))[:_EXAMPLES]]
        name = {"title": "title", "subtitle": "one-line summary"}.get(role, "section headings")
        order = f"Give the {name} of your next post{_named(draft)}, in your usual manner."
        window = self._window(
            "\n".join([f"Here are examples of the {name} of your earlier posts.", *examples]),
            f"{order} These are your notes for it.\n\n{self._notes[:_MOST_CHARACTERS]}" if self._notes else order,
        )
        for earlier in draft.passages[: passage.at]:
            if earlier.plan.role == role and earlier.text:
                window.open(role, earlier.text)
        return window

    def _may_head(self, text: str) -> bool:
        """Capitals tell no name in a title, so each word has to be the notes', or an everyday one of the author's."""
        if not self._notes:
            return True
        lexicon = Lexicon(self._archive, self._chat)
        notes, facts = lexicon.facts(self._notes), lexicon.facts(text)
        unknown = (word for word in fold_words(text) if word not in fold_words(self._notes))
        return facts.numbers <= notes.numbers and all(map(lexicon.is_everyday, unknown))

    def _window(self, background: str, order: str) -> ContextWindow:
        size = self._engine.window or 0
        head = self._chat.opening(f"You are a blogger. {background}", order)
        # Only a base with a tiny window has to lose any of it.
        return ContextWindow(self._chat, size, head[-(size // 2) :])


def revoice(draft: Draft, rewriter: Rewriter, ending: Callable[[Passage], str]) -> None:
    """Has the adapter say the `ending` of each paragraph and item again, without taking the draft off its length."""
    passages, paragraphs, before = list[Passage](), list[Paragraph](), draft.title
    for passage in draft.body:
        if passage.plan.role in ("paragraph", "item") and (text := ending(passage)):
            passages.append(passage)
            paragraphs.append(Paragraph(text, passage.text.removesuffix(text) or before))
        before = passage.text or before

    def admit(index: int, old: str, new: str) -> bool:
        return draft.has_room(old, new) and draft.revise(passages[index], old, new)

    for _, finished in rewrite_paragraphs(rewriter, paragraphs, _CANDIDATES, admit):
        busy = [passage for index, passage in enumerate(passages) if index not in finished]
        draft.settle(passage for passage in draft.passages if passage not in busy)


def _named(draft: Draft) -> str:
    return f', "{draft.title}"' * bool(draft.title) + f", about {draft.subject}" * bool(draft.subject)


def _order(draft: Draft) -> str:
    # It is asked for more than is wanted, so that it does not conclude before it is told to.
    return (
        f"Write your next post{_named(draft)}, in about {round(1.5 * draft.target, -1):.0f} words. Write in the first "
        "person, in the same tone as your passages. Make one argument, with your own opinions and examples from them."
    )


def _next_order(draft: Draft, first: Passage) -> str:
    if first is draft.body[-1]:
        return "Now write the last paragraph of that post, with your conclusion."  # told the title, it repeats it
    what = f'the section "{first.text}"' if first.plan.role == "heading" else "a point that you have not made yet"
    return f"Go on with the same post{_named(draft)}, with {what}."


def _turns(draft: Draft) -> Iterator[Chunk]:
    """The stretches that the base is asked for one after another: sections, parts of long ones, and the ending."""
    for section in draft.sections():
        passages: list[Passage] = []
        for passage in section:
            if _may_open_a_turn(passage, passages):
                is_ending = passage is draft.body[-1] and len(draft.body) >= _FEWEST_BLOCKS_TO_CLOSE
                if is_ending or sum(sum(each.plan.sentences) for each in passages) >= _TURN_WORDS:
                    yield Chunk(passages)
                    passages = []
            passages.append(passage)
        yield Chunk(passages)


def _may_open_a_turn(passage: Passage, earlier: Sequence[Passage]) -> bool:
    return passage.plan.role == "paragraph" and not passage.plan.typed and any(not p.finished for p in earlier)
