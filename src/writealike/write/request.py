"""A generator turns one kind of engine's predictions into sentences that the rules admit.

One is made for each request, with that request's rules, sampling and random numbers.
"""

from collections.abc import Iterator
from typing import Protocol

from writealike.write.draft import Draft


class TextGenerator(Protocol):
    attempts: int
    """How many outlines are worth trying before an article is given up."""

    def sentences(self, typed: str, wanted: int) -> Iterator[str]:
        """Lines that `Guards.say` admitted, each going on from `typed`. Stops when it can find no more.

        `wanted` is about how many will be taken, to size the batches by.
        """

    def write_headlines(self, draft: Draft) -> None:
        """Fills and finishes `draft.headlines()`. One that cannot be written is finished empty."""

    def write_body(self, draft: Draft) -> None:
        """Fills and finishes the other passages, to `draft.target` words in all, within its TOLERANCE."""
