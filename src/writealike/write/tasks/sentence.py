"""Sentences that stand alone, or whole posts where the archive is made of them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from writealike.engines.protocol import Engine
from writealike.options import FilePath, option
from writealike.segmentation import space_between
from writealike.text.sentences import Ending, ending_of
from writealike.write.guards.constraints import Constraints
from writealike.write.request import Controls, Prompt, Request
from writealike.write.writer import Writer


class SayOptions(Controls, Constraints):
    n: int = option("How many, all different.", "N", default=1, kw_only=False, least=1, most=1_000_000)
    history: FilePath | None = option("Say nothing that is in this file, and add what is said.", "FILE", default=None)


def say(writer: Writer, engine: Engine, options: SayOptions, said: Iterable[str] = ()) -> list[str]:
    """`said` holds lines that must not come again."""
    n, start = options.n, options.start
    request = writer.request(engine, options, typed=start + options.end)
    request = replace(request, guards=request.guards.holding_to(options.part(Constraints)))
    request.said.update(map(request.guards.quotes.set, said))

    def prompt() -> Prompt:
        """With no title, an engine that learned titled posts falls back on its base's voice."""
        articles = writer.archive.articles
        title = request.guards.constraints.include or articles[int(request.rng.integers(len(articles)))].title
        return [("title", title)] if title else []

    lines = list(islice(writer.generator(engine, request).sentences(start, n, prompt), n))
    if len(lines) < n:
        found = f"Found only {len(lines):,} of {n:,} different sentences" if lines else "Could not write a sentence"
        raise request.failure(found)

    shapes = request.guards.habits.post_sentences
    if len(shapes) <= 2 or options.end:
        return lines
    # The first sentence has met the constraints, and the others have only to fit.
    fitting = Constraints(max_words=options.max_words, max_chars=options.max_chars)
    request = replace(request, guards=request.guards.holding_to(fitting))
    extra = (request.rng.choice(len(shapes), n, p=shapes / shapes.sum()) - 1).clip(0).tolist()
    more = writer.generator(engine, request).sentences("", max(1, sum(extra)), prompt)
    return [_post(line, islice(more, count), request, start) for line, count in zip(lines, extra, strict=True)]


def _post(post: str, sentences: Iterator[str], request: Request, typed: str) -> str:
    """Adds sentences to a post for as long as the whole keeps the rules."""
    while ending_of(post) is Ending.STOP and (sentence := next(sentences, None)):
        if not (longer := request.admit_line((post + space_between(post, sentence) + sentence)[len(typed) :], typed)):
            break
        post = longer
    return post
