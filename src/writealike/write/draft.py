"""An article in progress, which admits or refuses each sentence."""

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from writealike.article import Article, Block
from writealike.segmentation import space_between, split_words
from writealike.text.sentences import Ending, ending_of, split_sentences
from writealike.text.words import NOT_A_WORD, Hashes, hash_words
from writealike.write.guards.brackets import attached, is_closed
from writealike.write.guards.copying import is_exempt
from writealike.write.guards.rules import HEADLINE_ENDINGS, Rule
from writealike.write.outline import HEADING_NUMBER, BlockPlan, headline_key
from writealike.write.request import Prompt, Request

TOLERANCE = 0.1
"""How far the length of the body may be from what was asked."""

HEADLINES = ("title", "subtitle", "heading")
_NO_WORDS = np.empty(0, np.uint64)
_NEIGHBOURING_CHARACTERS = 300


@dataclass(eq=False)
class Passage:
    """A plan, and what has been written in it."""

    plan: BlockPlan
    at: int
    """Its place in the draft."""
    text: str = ""
    typed: str = ""
    """The user's words at the end of `text`, whose sentence is still to be finished."""
    finished: bool = False
    is_provisional: bool = False
    """It is still to be revised, so no reader is shown it."""
    is_spare: bool = False
    """It is written only if those before it fall well short."""
    hashes: Hashes = field(default_factory=lambda: _NO_WORDS)

    @property
    def words(self) -> int:
        return len(split_words(self.text))

    @property
    def is_written(self) -> bool:
        """A speaker's label with no speech does not count."""
        return bool(self.text) and (self.plan.role == "heading" or self.text != self.plan.given)


class Draft:
    """Passages may grow in any order. Each sentence is checked against its neighbours on both sides, so no
    copied run or banned phrase can form across the end of a sentence, a block or a section.
    """

    def __init__(
        self,
        plans: Sequence[BlockPlan],
        words: int,
        request: Request,
        subject: str,
        prompt: Callable[[Sequence[Passage]], Prompt],
        archive_titles: Collection[str],
        on_progress: Callable[[Article], object] | None = None,
        on_work: Callable[[float], object] | None = None,
    ) -> None:
        guards = request.guards
        plans = [replace(plan, given=guards.quotes.set(plan.given)) if plan.given else plan for plan in plans]
        self.passages = [Passage(plan, at) for at, plan in enumerate(plans)]
        self.body = [passage for passage in self.passages if passage.plan.role not in ("title", "subtitle")]
        self.target = words
        self.request, self.guards = request, guards
        self.prompt = prompt
        """What a neural engine reads ahead of the body, given the passages that come before its place."""
        self.subject = subject
        """Words that the article should be about, beside its title."""
        self._archive_titles = archive_titles
        self._on_progress, self._on_work = on_progress, on_work
        self._sentences: set[str] = set()
        for passage in self.passages:
            if passage.plan.typed:
                self._type(passage)
            elif passage.plan.given and not self._clash(passage, passage.plan.given):
                self._append(passage, passage.plan.given, hash_words(passage.plan.given))
                passage.finished = passage.plan.role == "heading"

    @property
    def title(self) -> str:
        return self.passages[0].text if self.passages[0].plan.role == "title" else ""

    @property
    def words(self) -> int:
        return sum(passage.words for passage in self.body)

    def add_spare(self, after: Passage) -> Passage:
        spare = Passage(BlockPlan("paragraph", (1,)), after.at, is_provisional=after.is_provisional, is_spare=True)
        for passages in (self.passages, self.body):
            passages.insert(passages.index(after) + 1, spare)
        for later in self.passages[after.at + 1 :]:
            later.at += 1
        return spare

    def headlines(self) -> list[Passage]:
        """The title, subtitle and headings that a generator is to write."""
        unwritten = (passage for passage in self.passages if not passage.finished)
        return [p for p in unwritten if p.plan.role in HEADLINES and (p.plan.sentences or p.plan.given)]

    def sections(self) -> list[list[Passage]]:
        """The body, cut before each heading."""
        cuts = [at for at, passage in enumerate(self.body) if not at or passage.plan.role == "heading"]
        return [self.body[first:end] for first, end in pairwise([*cuts, len(self.body)])]

    def fault(self, passage: Passage, sentence: str) -> Rule | None:
        """Why `sentence` cannot come next in `passage`. After typed words, it is the rest of their sentence."""
        role, guards = passage.plan.role, self.guards
        if not sentence.strip():
            return Rule.UNFINISHED
        endings = HEADLINE_ENDINGS if role in HEADLINES else guards.endings | {passage.plan.ending}
        if fault := guards.fault(sentence, endings, passage.typed, prose=role in ("paragraph", "quote")):
            return fault
        key = headline_key(sentence)
        if role == "title" and (not key or key in self._archive_titles):
            return Rule.TITLE
        if key in self._sentences and (guards.copy_guard or role in HEADLINES):
            return Rule.REPEAT
        return self._clash(passage, sentence)

    def add(self, passage: Passage, sentence: str) -> bool:
        """Appends a sentence unless it breaks a rule. One that lacks a full stop should be its passage's last."""
        sentence = self.guards.quotes.set(attached(passage.typed, sentence), passage.typed)
        if passage.plan.role == "heading":
            # Whatever number the engine gave it, a heading carries that of its place, or none.
            number = sum(earlier.plan.numbered for earlier in self.passages[: passage.at + 1])
            sentence = f"{number}. " * passage.plan.numbered + HEADING_NUMBER.sub("", sentence).lstrip()
        if fault := self.fault(passage, sentence):
            self.request.refusals[fault] += 1
            return False
        self._sentences.add(headline_key(sentence))
        self._append(passage, sentence, hash_words(sentence))
        self._report()
        return True

    def has_room(self, old: str, new: str) -> bool:
        """Whether one in the place of the other would keep the length within bounds, or bring it no further out."""
        words = self.words + len(split_words(new)) - len(split_words(old))
        return abs(words - self.target) <= max(TOLERANCE * self.target, abs(self.words - self.target))

    def revise(self, passage: Passage, old: str, new: str) -> bool:
        """Puts whole sentences in the place of others, unless they break a rule together with their neighbours."""
        head, _, tail = passage.text.rpartition(old)
        if self._clash(passage, new, (head, tail)):
            return False
        passage.text = head + new + tail
        passage.hashes = hash_words(passage.text)
        self._report()
        return True

    def settle(self, passages: Iterable[Passage]) -> None:
        for passage in passages:
            passage.is_provisional = False
        self._report()

    def finish(self, passage: Passage) -> None:
        """Says that nothing more will be added, so that a reader may be shown what follows."""
        passage.finished = True
        self._report()

    def article(self, passages: Iterable[Passage] | None = None) -> Article:
        headline, blocks = {}, []
        for passage in self.passages if passages is None else passages:
            role = passage.plan.role
            if role == "title" or role == "subtitle":
                headline[role] = passage.text or None
            elif passage.is_written:
                blocks.append(Block(role, passage.text))
        return Article(title=headline.get("title"), subtitle=headline.get("subtitle"), blocks=tuple(blocks))

    def _type(self, passage: Passage) -> None:
        """Puts in the user's own words."""
        passage.text = passage.plan.typed
        passage.hashes = np.array([NOT_A_WORD], np.uint64) if is_exempt(passage.text) else hash_words(passage.text)
        passage.finished = not passage.plan.sentences
        self._sentences.add(headline_key(passage.text))
        last = split_sentences(passage.text, self.guards.language)[-1].strip()
        if not passage.finished and not (ending_of(last) is Ending.STOP and is_closed(last)):
            passage.typed = last

    def _report(self) -> None:
        """Shows the opening part of the article that will not change."""
        if self._on_work:
            settled_words = sum(passage.words for passage in self.body if not passage.is_provisional)
            self._on_work(min(1, (self.words + settled_words) / (2 * self.target)))
        if self._on_progress:
            ends = (p.at + (not p.is_provisional) for p in self.passages if p.is_provisional or not p.finished)
            self._on_progress(self.article(self.passages[: next(ends, None)]))

    def _append(self, passage: Passage, text: str, hashes: Hashes) -> None:
        if passage.plan.role in HEADLINES:
            text = text.replace("\n", " ")
        if not passage.text:
            text = text.lstrip()
        elif passage.text == passage.plan.given:
            text = ("\n" if passage.plan.line_width else " ") + text.lstrip()
        elif not passage.typed and (text[0] == " " or not text[0].isspace()):
            text = space_between(passage.text, text.lstrip()) + text.lstrip(" ")
        if passage.plan.line_width and passage.plan.role not in HEADLINES:
            text = _wrapped(text, len(passage.text.rpartition("\n")[2]), passage.plan.line_width)
        passage.text += text
        passage.typed = ""
        passage.hashes = np.concatenate((passage.hashes, hashes))

    def _clash(self, passage: Passage, text: str, between: tuple[str, str] | None = None) -> Rule | None:
        """What `text` would break together with the words on either side of it, at the passage's end or `between`."""
        guard, banned, is_safe = self.guards.copy_guard, self.guards.banned, self.guards.safety.passes
        reach = max(guard.limit if guard else 0, 30)
        earlier = self._neighbours(range(passage.at - bool(between), -1, -1), reach)[::-1]
        later = self._neighbours(range(passage.at + 1, len(self.passages)), reach)
        if between:
            head, tail = (replace(passage, text=side, hashes=hash_words(side)) for side in between)
            earlier, later = [*earlier, head], [tail, *later]
        before = " ".join(neighbour.text for neighbour in earlier)[-_NEIGHBOURING_CHARACTERS:]
        after = " ".join(neighbour.text for neighbour in later)[:_NEIGHBOURING_CHARACTERS]
        if banned and banned.touch(before, text, after):
            return Rule.BANNED
        if not is_safe(f"{before} {text} {after}") and all(map(is_safe, (before, after, text if between else ""))):
            return Rule.UNSAFE
        if guard and guard.copies(_hashes(earlier), hash_words(text), _hashes(later)):
            return Rule.COPY
        return None

    def _neighbours(self, places: range, words: int) -> list[Passage]:
        found = []
        for at in places:
            if self.passages[at].text:
                found.append(self.passages[at])
                words -= len(found[-1].hashes)
                if words <= 0:
                    break
        return found


def _wrapped(text: str, column: int, width: int) -> str:
    """Verse that starts at `column`, with lines that would run past `width` broken into even ones."""
    first, *later = text.split("\n")
    if column and first.startswith(" ") and column + len(first) > width:
        first, later = "", [first.lstrip(), *later]
    return "\n".join(_evenly(line, width) for line in (first, *later))


def _evenly(line: str, width: int) -> str:
    words, lines = line.split(" "), math.ceil(len(line) / width)
    cuts = [round(len(words) * at / lines) for at in range(lines + 1)] if 1 < lines <= len(words) else [0, len(words)]
    return "\n".join(" ".join(words[first:end]) for first, end in pairwise(cuts))


def _hashes(passages: list[Passage]) -> Hashes:
    return np.concatenate([_NO_WORDS, *(passage.hashes for passage in passages)])
