"""Sentences that stand alone, or whole posts where the archive is made of them."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from writealike.text.sentences import Ending, ending_of
from writealike.write.guards.constraints import Constraints
from writealike.write.guards.rules import Guards
from writealike.write.request import TextGenerator


def say(generator: TextGenerator, guards: Guards, rng: np.random.Generator, n: int) -> list[str]:
    wanted, start = guards.constraints, guards.constraints.start
    for flag, typed in (("--start", start), ("--include", wanted.include), ("--end", wanted.end)):
        guards.check_typed(typed, flag)
    lines = list(islice(generator.sentences(start, n), n))
    if len(lines) < n:
        found = f"Found only {len(lines):,} of {n:,} different sentences" if lines else "Could not write a sentence"
        raise guards.failure(found)

    shapes = guards.habits.post_sentences
    if len(shapes) <= 2 or wanted.end:
        return lines
    # The first sentence has met the constraints, and the others have only to fit.
    guards.constraints = Constraints(max_words=wanted.max_words, max_chars=wanted.max_chars)
    extra = (rng.choice(len(shapes), n, p=shapes / shapes.sum()) - 1).clip(0).tolist()
    more = generator.sentences("", max(1, sum(extra)))
    return [_post(line, islice(more, count), guards, start) for line, count in zip(lines, extra, strict=True)]


def _post(post: str, sentences: Iterator[str], guards: Guards, typed: str) -> str:
    """Adds sentences to a post for as long as the whole keeps the guards."""
    while ending_of(post) is Ending.STOP and (sentence := next(sentences, None)):
        if not (longer := guards.say(f"{post} {sentence}"[len(typed) :], typed)):
            break
        post = longer
    return post
