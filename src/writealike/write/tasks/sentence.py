"""Sentences that stand alone, replies to a message, and posts of a few sentences."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from writealike.engines.protocol import Engine
from writealike.errors import TooLittleTextError, counted
from writealike.options import FilePath, Options, option
from writealike.segmentation import space_between
from writealike.text.sentences import Ending, ending_of
from writealike.text.words import count_words, hash_words
from writealike.write.count.topics import topics_of
from writealike.write.guards.constraints import Constraints, typed_text
from writealike.write.guards.filters import Filters
from writealike.write.outline import ENOUGH_TITLES, headline_key
from writealike.write.request import Controls, Prompt, Request
from writealike.write.writer import Writer

_MOST_SENTENCES = 3  # in a post that --min-words asks for
_LEAST_SHARE = 0.6  # of an even share of the words, for each of them but the last
_PATIENCE = 5  # posts in a row that could not be finished
_LONGEST_PROMPT = 200  # characters of a message


class History(Options):
    history: FilePath | None = option("Say nothing that is in this file, and add what is said.", "FILE", default=None)


class BotOptions(Filters, History):
    """What a server holds every request to."""


class SayOptions(Controls, Constraints, History):
    n: int = option("How many, all different.", "N", default=1, kw_only=False, least=1, most=1_000_000)
    about: str = option("The subject, which may be a whole message.", "TEXT", default="", convert=typed_text)
    titles: bool = option("Titles in place of sentences.", default=False)


class Lines(list[str]):
    """What was said. `notes` tell the user where it is not what they may expect."""

    def __init__(self, lines: Iterable[str] = (), notes: Iterable[str] = ()) -> None:
        super().__init__(lines)
        self.notes = list(notes)


def say(writer: Writer, engine: Engine, options: SayOptions, said: Iterable[str] = ()) -> Lines:
    """`said` holds lines that must not come again."""
    request = writer.request(engine, options, typed=options.start + options.end)
    if options.titles:
        request = replace(request, guards=replace(request.guards, titles=_titles_of(writer)))
    request = request.holding_to(options.part(Constraints))
    request.said.update(map(headline_key if options.titles else request.guards.quotes.set, said))
    message = request.guards.sayable(options.about)
    if options.about:
        subject = topics_of(writer.archive).subject_of(message, leading=True) if engine.family == "count" else None
        request = replace(request, guards=request.guards.not_echoing(options.about), subject=subject)

    task = _SayTask(writer, engine, request, message[:_LONGEST_PROMPT])
    lines = list(islice(task.long_posts(), options.n))
    if missing := options.n - len(lines):
        sentences = list(islice(task.sentences(request, options.start, missing), missing))
        if len(sentences) < missing:
            found = len(lines) + len(sentences)
            what = "title" if options.titles else "sentence"
            raise request.failure(
                f"Found only {found:,} of {options.n:,} different {what}s" if found else f"Could not write a {what}"
            )
        lines += task.usual_posts(sentences)
    return Lines(lines, _notes(lines, request) if options.about and engine.family == "count" else ())


def _titles_of(writer: Writer) -> frozenset[str]:
    if not (outliner := writer.outliner).learns_titles:
        raise TooLittleTextError(
            f"The archive has {counted(len(outliner.titles), 'different title')}, and --titles needs {ENOUGH_TITLES} "
            "to learn from. Add posts that have titles, or drop --titles."
        )
    return outliner.titles


def _notes(lines: list[str], request: Request) -> Iterator[str]:
    if not (subject := request.subject):
        yield "The archive has no word that tells the subject of --about, so the reply is on any subject."
    elif astray := sum(not subject.is_in(hash_words(line)) for line in lines):
        yield f"{astray:,} of {len(lines):,} could not keep to both --about and the other rules, and left the subject."


@dataclass(frozen=True)
class _SayTask:
    writer: Writer
    engine: Engine
    request: Request
    message: str

    def sentences(self, request: Request, typed: str, wanted: int) -> Iterator[str]:
        return self.writer.generator(self.engine, request).sentences(typed, wanted, self._prompt)

    def _prompt(self) -> Prompt:
        """With no title, an engine that learned titled posts falls back on its base's voice."""
        articles, request = self.writer.archive.articles, self.request
        if request.guards.titles:
            return [("title", self.message)] if self.message else []
        title = self.message or request.guards.constraints.include
        title = title or articles[int(request.rng.integers(len(articles)))].title or ""
        return [("title", title)] if title else []

    def usual_posts(self, sentences: list[str]) -> list[str]:
        """Where the archive is made of short posts, each sentence grows to the length of one of them."""
        wanted, shapes = self.request.guards.constraints, self.request.guards.habits.post_sentences
        if len(shapes) <= 2 or wanted.end or self.request.guards.titles:
            return sentences
        # The first sentence has met the constraints, and the others have only to fit.
        request = self.request.holding_to(Constraints(max_words=wanted.max_words, max_chars=wanted.max_chars))
        extra = (request.rng.choice(len(shapes), len(sentences), p=shapes / shapes.sum()) - 1).clip(0).tolist()
        more = self.sentences(request, "", max(1, sum(extra)))
        return [
            _extended(sentence, islice(more, count), request, wanted.start)
            for sentence, count in zip(sentences, extra, strict=True)
        ]

    def long_posts(self) -> Iterator[str]:
        """Where --min-words is more than the author's usual sentence, posts of several sentences on one subject."""
        wanted, habits = self.request.guards.constraints, self.request.guards.habits
        count = min(_MOST_SENTENCES, math.ceil((fewest := wanted.min_words or 0) / habits.sentence_tokens))
        if count < 2 or wanted.end or not habits.stops or self.request.guards.titles:
            return
        opening = self.request.holding_to(replace(wanted, min_words=math.ceil(_LEAST_SHARE * fewest / count)))
        failures = 0
        for sentence in self.sentences(opening, wanted.start, 1):
            if post := self._continued(sentence, fewest, count - 1):
                failures = 0
                yield post
            elif (failures := failures + 1) == _PATIENCE:
                return

    def _continued(self, post: str, fewest: int, sentences: int) -> str | None:
        """`post` with up to so many more sentences, each of which takes up words of those before it."""
        guards, wanted = self.request.guards, self.request.guards.constraints
        for left in range(sentences, 0, -1):
            if (words := count_words(post)) >= fewest:
                break
            goal = fewest if left == 1 else words + math.ceil(_LEAST_SHARE * (fewest - words) / left)
            fitting = Constraints(min_words=goal, max_words=wanted.max_words, max_chars=wanted.max_chars)
            request = replace(
                self.request,
                guards=guards.holding_to(fitting).not_echoing(post),
                subject=topics_of(self.writer.archive).subject_of(post) if self.engine.family == "count" else None,
            )
            if not (post := next(self.sentences(request, post, 1), "")):
                return None
        # Each sentence took those before it for typed words, which the copy rule passes over.
        return None if guards.copies_alone(post[len(wanted.start) :], wanted.start) else post


def _extended(post: str, sentences: Iterator[str], request: Request, typed: str) -> str:
    """Adds sentences to a post for as long as the whole keeps the rules."""
    while ending_of(post) is Ending.STOP and (sentence := next(sentences, None)):
        if not (longer := request.admit_line((post + space_between(post, sentence) + sentence)[len(typed) :], typed)):
            break
        post = longer
    return post
