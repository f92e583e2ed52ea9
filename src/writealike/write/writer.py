"""The front of the writing layer: any engine, under one archive's guards."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypedDict, Unpack

import numpy as np

from writealike.article import Article
from writealike.engines.archive import Archive
from writealike.engines.count.engine import CountEngine
from writealike.engines.protocol import Engine
from writealike.errors import CannotWriteError, OptionError
from writealike.text.words import hash_words
from writealike.write.count.generator import CountGenerator
from writealike.write.count.topics import Topics
from writealike.write.count.walker import Walker
from writealike.write.guards.constraints import Constraints
from writealike.write.guards.copying import DEFAULT_MAX_COPY, HEAD, CopyGuard, CopyIndex
from writealike.write.guards.rules import Guards
from writealike.write.outline import Outliner
from writealike.write.request import TextGenerator
from writealike.write.sampling import Sampling
from writealike.write.tasks.article import Commission, compose
from writealike.write.tasks.sentence import say

MOST_SENTENCES = 1_000_000
LONGEST_MAX_COPY = 1_000


class Controls(TypedDict, total=False):
    """The keywords that `say` and `write` share."""

    seed: int | None
    temperature: float | None
    top_k: int | None
    top_p: float | None
    min_p: float | None
    backoff: float | None
    ban: str | Iterable[str]
    allow: str | Iterable[str]
    max_copy: int | Literal["off"]


@dataclass(frozen=True)
class _Job:
    generator: TextGenerator
    guards: Guards
    rng: np.random.Generator


class Writer:
    def __init__(self, archive: Archive) -> None:
        self._archive = archive

    @cached_property
    def outliner(self) -> Outliner:
        archive = self._archive
        return Outliner(
            archive.articles, archive.settings.splitting, archive.shares.of_articles() if archive.shares else None
        )

    @cached_property
    def topics(self) -> Topics:
        return Topics(self._archive.corpus, self._archive.shares)

    def copy_index(self, head: int = HEAD) -> CopyIndex:
        archive = self._archive
        return archive.cache.get(f"copies{head}", CopyIndex, lambda: CopyIndex.of(archive.corpus.words(), head))

    def say(
        self, engine: Engine, n: int, constraints: Constraints, said: Iterable[str] = (), **controls: Unpack[Controls]
    ) -> list[str]:
        """`said` holds lines that must not come again."""
        if not 1 <= n <= MOST_SENTENCES:
            raise OptionError(f"-n must be from 1 to {MOST_SENTENCES:,}.")
        if constraints.end and not isinstance(engine, CountEngine):
            raise OptionError(f"The {engine.name} engine only writes forward. Drop --end, or add --engine markov.")
        job = self._job(engine, constraints, **controls)
        job.guards.said.update(map(job.guards.quotes.set, said))
        return say(job.generator, job.guards, job.rng, n)

    def write(
        self,
        engine: Engine,
        commission: Commission,
        on_progress: Callable[[Article], None] | None = None,
        **controls: Unpack[Controls],
    ) -> Article:
        subject = hash_words(commission.about)
        if len(subject) and isinstance(engine, CountEngine) and not np.isin(subject, engine.corpus.hashes).any():
            raise CannotWriteError(f"The {engine.name} engine knows no word of --about. Choose words from the archive.")
        job = self._job(engine, Constraints(), **controls)
        return compose(job.generator, self.outliner, job.guards, job.rng, commission, on_progress)

    def _job(
        self,
        engine: Engine,
        constraints: Constraints,
        *,
        seed: int | None = None,
        temperature: float | None = None,
        top_k: int | None = None,
        top_p: float | None = None,
        min_p: float | None = None,
        backoff: float | None = None,
        ban: str | Iterable[str] = (),
        allow: str | Iterable[str] = (),
        max_copy: int | Literal["off"] = DEFAULT_MAX_COPY,
    ) -> _Job:
        if seed is not None and seed < 0:
            raise OptionError("--seed must be 0 or more.")
        rng = np.random.default_rng(seed)
        sampling = Sampling(temperature, top_k, top_p, min_p, backoff)
        if backoff is not None and engine.name != "ngram":
            raise OptionError("--backoff is for the ngram engine only. Drop it, or add --engine ngram.")
        ban, allow = ([given] if isinstance(given, str) else list(given) for given in (ban, allow))
        language = self._archive.settings.splitting.language
        guards = Guards(self._archive.habits, self._guard(max_copy), ban, constraints, allow, language)
        if isinstance(engine, CountEngine):
            return _Job(CountGenerator(Walker(engine, guards, sampling, rng), lambda: self.topics), guards, rng)
        from writealike.engines.neural import NeuralEngine
        from writealike.write.neural.generator import NeuralGenerator

        assert isinstance(engine, NeuralEngine)
        return _Job(NeuralGenerator(engine, guards, sampling, rng, self._archive.articles), guards, rng)

    def _guard(self, max_copy: int | Literal["off"]) -> CopyGuard | None:
        if max_copy == "off":
            return None
        if not isinstance(max_copy, int) or not 1 <= max_copy <= LONGEST_MAX_COPY:
            raise OptionError(f'--max-copy must be a number of words from 1 to {LONGEST_MAX_COPY:,}, or "off".')
        return CopyGuard(self.copy_index(min(HEAD, max_copy + 1)), max_copy)
