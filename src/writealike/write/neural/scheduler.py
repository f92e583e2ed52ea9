"""Runs many pieces of writing side by side, so that each step of the engine serves them all.

A job is written as if it had the engine to itself: it yields its whole context, and is sent the logits of
the next token. Going back, branching off and sliding the window are all just a different context.
"""

from collections import deque
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from writealike.engines.neural import CacheSlots, Logits

type Job[T] = Generator[list[int], Logits, T]

_FEW_TOKENS = 3  # so few ride along with the batch, one a step, more cheaply than in a call of their own


@dataclass
class _Slot:
    """What one of the engine's slots has read."""

    tokens: list[int]
    snapshots: dict[int, Any]
    """By the number of tokens read."""
    logits: Logits | None = None

    def shared_with(self, context: list[int], rewinds: bool) -> int:
        """The longest beginning of `context` that it can go back to, and that leaves a token to feed."""
        most = min(len(self.tokens), len(context) - 1)
        if self.tokens[:most] != context[:most]:
            most = int(np.argmax(np.not_equal(self.tokens[:most], context[:most])))
        return most if rewinds else next(length for length in range(most, -1, -1) if length in self.snapshots)


class Scheduler:
    def __init__(self, slots: CacheSlots, width: int) -> None:
        self._engine_slots = slots
        self._slots = [_Slot([], {0: self._engine_slots.snapshot(slot)}) for slot in range(width)]
        self.waiting: deque[Job[Any]] = deque()
        """Jobs start in this order, as slots come free. More may be added at any time."""

    def finish(self, *jobs: Job[Any]) -> None:
        self.waiting.extend(jobs)
        deque(self.results(), maxlen=0)

    def results(self) -> Iterator[Any]:
        """What each job returns, as it ends."""
        running: list[tuple[Job[Any], list[int]]] = []  # each in the slot of its index
        while running or self.waiting:
            slot = 0
            while slot < len(running) or (self.waiting and slot < len(self._slots)):
                try:
                    if slot == len(running):
                        job = self.waiting.popleft()
                        running.append((job, []))
                        running[slot] = job, next(job)
                    job, context = running[slot]
                    while context == self._slots[slot].tokens and (ready := self._slots[slot].logits) is not None:
                        context = job.send(ready)
                    running[slot] = job, context
                    slot += 1
                except StopIteration as end:
                    # The last job fills the gap, since a batch without gaps is the cheapest.
                    running[slot] = running[-1]
                    running.pop()
                    if slot < len(running):
                        self._move(len(running), slot)
                    yield end.value
            if running:
                self._step([context for _, context in running])

    def _step(self, contexts: list[list[int]]) -> None:
        for slot, context in enumerate(contexts):
            if context[:-1] != self._slots[slot].tokens:
                self._approach(slot, context)
        self._feed({slot: [context[len(self._slots[slot].tokens)]] for slot, context in enumerate(contexts)})

    def _approach(self, slot: int, context: list[int]) -> None:
        """Brings a slot to within a few tokens of `context`, reusing what any slot has read of it."""
        shared = [other.shared_with(context, self._engine_slots.rewinds) for other in self._slots]
        self._restore(slot, slot if shared[slot] == max(shared) else shared.index(max(shared)), max(shared))
        if len(context) - max(shared) > _FEW_TOKENS:
            self._feed({slot: context[max(shared) : -1]})

    def _move(self, source: int, slot: int) -> None:
        self._restore(slot, source, len(self._slots[source].tokens))
        self._slots[slot].logits = self._slots[source].logits

    def _restore(self, slot: int, source: int, length: int) -> None:
        origin, kept = self._slots[source], length if source == slot else 0
        is_saved = length in origin.snapshots
        self._engine_slots.restore(slot, origin.snapshots[length] if is_saved else (source, length))
        snapshots = {at: snapshot for at, snapshot in self._slots[slot].snapshots.items() if at <= kept}
        self._slots[slot] = _Slot(origin.tokens[:length], snapshots | {length: self._engine_slots.snapshot(slot)})

    def _feed(self, tokens: dict[int, list[int]]) -> None:
        for (slot, fed), logits in zip(tokens.items(), self._engine_slots.feed(tokens), strict=True):
            read = self._slots[slot]
            read.tokens += fed
            read.snapshots[len(read.tokens)] = self._engine_slots.snapshot(slot)
            read.logits = logits
