"""What every task draws on: one archive's guards and outlines, and a generator for any engine."""

from collections.abc import Callable, Iterator
from functools import cached_property
from importlib import import_module
from typing import Protocol

import numpy as np

from writealike.engines.archive import Archive
from writealike.engines.protocol import Engine
from writealike.write.draft import Draft
from writealike.write.guards.copying import HEAD, AnyIndex, CopyGuard, CopyIndex, WholeIndex
from writealike.write.guards.rules import Guards
from writealike.write.guards.safety import Safety
from writealike.write.outline import Outliner
from writealike.write.request import Controls, Prompt, Request
from writealike.write.sampling import Sampling


class TextGenerator(Protocol):
    """Turns one family of engines' predictions into sentences that a request's guards admit."""

    attempts: int
    """How many outlines are worth trying before an article is given up."""

    def sentences(self, typed: str, wanted: int, prompt: Callable[[], Prompt]) -> Iterator[str]:
        """Lines that `Request.admit_line` admitted, each going on from `typed`. Stops when it can find no more.

        `wanted` is about how many will be taken, to size the batches by.
        """

    def write_headlines(self, draft: Draft) -> None:
        """Fills and finishes `draft.headlines()`. One that cannot be written is finished empty."""

    def write_body(self, draft: Draft) -> None:
        """Fills and finishes the other passages, to `draft.target` words in all, within its TOLERANCE."""


class Writer:
    def __init__(self, archive: Archive) -> None:
        self.archive = archive

    @cached_property
    def outliner(self) -> Outliner:
        shares = self.archive.shares.of_articles() if self.archive.shares else None
        return Outliner(self.archive.articles, self.archive.settings.splitting, shares)

    def copy_guard(self, limit: int = HEAD) -> CopyGuard:
        archive, head = self.archive, min(HEAD, limit + 1)
        if guards := [Writer(voice).copy_guard(limit) for _, voice in archive.blended]:
            return CopyGuard(
                AnyIndex([g.index for g in guards]), limit, AnyIndex([g.wholes for g in guards if g.wholes])
            )
        index = archive.cache.get(
            f"copies{head}", CopyIndex, lambda: CopyIndex.of(archive.corpus_of_words.words(), head)
        )
        return CopyGuard(
            index, limit, archive.cache.get("wholes", WholeIndex, lambda: WholeIndex.of(archive.corpus_of_words))
        )

    def request(self, engine: Engine, controls: Controls, typed: str = "", usual: Sampling | None = None) -> Request:
        """`typed` holds the user's words that will stand in the text. `usual` stands in for the engine's defaults."""
        habits, limit = self.archive.habits, controls.max_copy
        guards = Guards(
            habits=habits,
            language=self.archive.settings.splitting.language,
            quotes=habits.quotes.following(typed),
            safety=Safety(habits.names, controls.allow),
            copy_guard=None if limit == "off" else self.copy_guard(limit),
            banned=controls.bans(controls.ban),
        )
        return Request(guards, controls.on(engine.name, usual), np.random.default_rng(controls.seed))

    def drafting_generator(self, engine: Engine, request: Request, notes: str = "") -> TextGenerator:
        """For an engine that `rewrites`."""
        from writealike.engines.neural import NeuralEngine
        from writealike.write.neural.drafting import DraftingGenerator

        assert isinstance(engine, NeuralEngine)
        return DraftingGenerator(engine, request, self.archive, notes)

    def generator(self, engine: Engine, request: Request) -> TextGenerator:
        """A family's code is imported only when one of its engines writes."""
        make = getattr(
            import_module(f"writealike.write.{engine.family}.generator"), f"{engine.family.title()}Generator"
        )
        generator: TextGenerator = make(engine, request, self.archive)
        return generator
