"""Sentences that stand alone, or whole posts where the archive is made of them."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from writealike.errors import CannotWriteError
from writealike.text.sentences import Ending, ending_of
from writealike.text.words import count_words, hash_words
from writealike.write.pen import Pen
from writealike.write.rules import Rules
from writealike.write.safety import is_safe


def say(pen: Pen, rules: Rules, rng: np.random.Generator, n: int, start: str = "") -> list[str]:
    rules.check_typed(start, "--start")
    if rules.max_chars and len(start) >= rules.max_chars:
        raise CannotWriteError(
            f"--start leaves no room within --max-chars {rules.max_chars}. Shorten it, or raise that."
        )
    lines = list(islice(pen.sentences(start, n), n))
    if len(lines) < n:
        found = f"Found only {len(lines):,} of {n:,} different sentences" if lines else "Could not write a sentence"
        raise rules.failure(found)

    shapes = rules.habits.post_sentences
    if len(shapes) > 2:
        extra = rng.choice(len(shapes), n, p=shapes / shapes.sum()) - 1
        more = pen.sentences("", max(1, int(extra.sum())))
        lines = [
            _post(line, islice(more, max(0, count)), rules, start) for line, count in zip(lines, extra, strict=True)
        ]
    return lines


def _post(post: str, sentences: Iterator[str], rules: Rules, typed: str) -> str:
    """Adds sentences to a post for as long as the whole keeps the rules."""
    while ending_of(post) is Ending.STOP and (sentence := next(sentences, None)):
        longer = f"{post} {sentence}"
        written = longer[len(typed) :]
        if (
            longer in rules.said
            or (rules.max_chars and len(longer) > rules.max_chars)
            or (rules.banned and rules.banned.search(longer))
            or not is_safe(written)
            or (rules.guard and rules.guard.copies_alone(hash_words(written), count_words(typed)))
        ):
            break
        rules.said.add(post := longer)
    return post
