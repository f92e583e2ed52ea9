"""Runs many pieces of writing side by side, so that each step of the engine serves them all.

A job is written as if it had the engine to itself: it yields its whole context, and is sent the logits of
the next token. Going back, branching off and sliding the window are all just a different context.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from writealike.engines.neural import Logits, NeuralEngine

T = TypeVar("T")
Job = Generator[list[int], Logits, T]

_FEW_TOKENS = 3  # so few ride along with the batch, one a step, more cheaply than in a call of their own


@dataclass
class _Lane:
    """What one of the engine's lanes has read."""

    tokens: list[int]
    bookmarks: dict[int, Any]
    """By the number of tokens read."""
    logits: Logits | None = None

    def shared_with(self, context: list[int]) -> int:
        """The longest bookmarked beginning of `context` that leaves a token to feed."""
        most = min(len(self.tokens), len(context) - 1)
        if self.tokens[:most] != context[:most]:
            most = int(np.argmax(np.not_equal(self.tokens[:most], context[:most])))
        return next(length for length in range(most, -1, -1) if length in self.bookmarks)


class Batch:
    def __init__(self, engine: NeuralEngine, width: int) -> None:
        self._engine_lanes = engine.lanes(width)
        self._lanes = [_Lane([], {0: self._engine_lanes.bookmark(lane)}) for lane in range(width)]
        self.waiting: deque[Job[Any]] = deque()
        """Jobs start in this order, as lanes come free. More may be added at any time."""

    def finish(self, *jobs: Job[Any]) -> None:
        self.waiting.extend(jobs)
        deque(self.results(), maxlen=0)

    def results(self) -> Iterator[Any]:
        """What each job returns, as it ends."""
        running: list[tuple[Job[Any], list[int]]] = []  # each in the lane of its index
        while running or self.waiting:
            lane = 0
            while lane < len(running) or (self.waiting and lane < len(self._lanes)):
                try:
                    if lane == len(running):
                        job = self.waiting.popleft()
                        running.append((job, []))
                        running[lane] = job, next(job)
                    job, context = running[lane]
                    while context == self._lanes[lane].tokens and (ready := self._lanes[lane].logits) is not None:
                        context = job.send(ready)
                    running[lane] = job, context
                    lane += 1
                except StopIteration as end:
                    # The last job fills the gap, since a batch without gaps is the cheapest.
                    running[lane] = running[-1]
                    running.pop()
                    if lane < len(running):
                        self._move(len(running), lane)
                    yield end.value
            if running:
                self._step([context for _, context in running])

    def _step(self, contexts: list[list[int]]) -> None:
        for lane, context in enumerate(contexts):
            if context[:-1] != self._lanes[lane].tokens:
                self._approach(lane, context)
        self._feed({lane: [context[len(self._lanes[lane].tokens)]] for lane, context in enumerate(contexts)})

    def _approach(self, lane: int, context: list[int]) -> None:
        """Brings a lane to within a few tokens of `context`, reusing what any lane has read of it."""
        shared = [other.shared_with(context) for other in self._lanes]
        self._restore(lane, lane if shared[lane] == max(shared) else shared.index(max(shared)), max(shared))
        if len(context) - max(shared) > _FEW_TOKENS:
            self._feed({lane: context[max(shared) : -1]})

    def _move(self, source: int, lane: int) -> None:
        self._restore(lane, source, len(self._lanes[source].tokens))
        self._lanes[lane].logits = self._lanes[source].logits

    def _restore(self, lane: int, source: int, length: int) -> None:
        origin, kept = self._lanes[source], length if source == lane else 0
        self._engine_lanes.restore(lane, origin.bookmarks[length])
        bookmarks = {at: bookmark for at, bookmark in self._lanes[lane].bookmarks.items() if at <= kept}
        self._lanes[lane] = _Lane(origin.tokens[:length], bookmarks | {length: self._engine_lanes.bookmark(lane)})

    def _feed(self, tokens: dict[int, list[int]]) -> None:
        for (lane, fed), logits in zip(tokens.items(), self._engine_lanes.feed(tokens), strict=True):
            read = self._lanes[lane]
            read.tokens += fed
            read.bookmarks[len(read.tokens)] = self._engine_lanes.bookmark(lane)
            read.logits = logits
