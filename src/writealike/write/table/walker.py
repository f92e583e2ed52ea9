"""One request's way of drawing candidate sentences from a count engine."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from writealike.engines.count_engine import CountEngine
from writealike.engines.ngrams import ROOT, START_NODE
from writealike.engines.tables import Table
from writealike.text.corpus import Ids
from writealike.text.sentences import Ending, ending_of
from writealike.text.tokens import START
from writealike.write.rules import Rule, Rules
from writealike.write.sampling import DEFAULTS, Sampling
from writealike.write.table.candidates import Candidates
from writealike.write.table.samplers import Sampler, sampler_for
from writealike.write.table.walk import Walks, walk


class Walker:
    def __init__(self, engine: CountEngine, rules: Rules, sampling: Sampling, rng: np.random.Generator) -> None:
        self.engine, self.rules, self.rng = engine, rules, rng
        self._sampling = sampling.over(DEFAULTS[engine.name])
        self.may_loop = not self._sampling.is_plain
        wanted = rules.constraints
        # A walk is given up once it is sure to be refused, and that rule takes the blame.
        limits = {
            Rule.LOOP if self.may_loop else Rule.UNFINISHED: (
                min(2_000, max(100, round(4 * rules.habits.sentence_tokens))) + 2 * (wanted.min_words or 0)
            ),
            Rule.MAX_WORDS: 2 * wanted.max_words + 2 if wanted.max_words else math.inf,
            Rule.MAX_CHARS: wanted.max_chars // 2 + 2 if wanted.max_chars else math.inf,
        }
        self._too_long = min(limits, key=limits.__getitem__)
        self.longest = int(limits[self._too_long])

    def sampler(self, table: Table) -> Sampler:
        return sampler_for(table, self._sampling)

    def walk(self, sampler: Sampler, states: Ids, shortest: int = 0, longest: int | None = None) -> Walks:
        walks = walk(sampler, states, self.rng, longest or self.longest, shortest)
        self.rules.refusals[self._too_long] += len(states) - len(walks.origins)
        return walks

    def context(self, typed: str) -> Ids:
        """The sentence that typed words leave open, from its START."""
        if not typed or ending_of(typed) is Ending.STOP:
            return np.array([START], np.int32)
        return self.engine.encode("".join(self.engine.splitting.sentences(typed)[-1:]), at_start=True)

    def openings(self, typed: str) -> Iterator[int]:
        """The states to go on from after typed words, from the longest context down."""
        if len(context := self.context(typed)) == 1:
            yield START_NODE
            return
        ngrams = self.engine.prose.ngrams
        yield (state := ngrams.state_of(context))
        while state != ROOT:
            yield (state := int(ngrams.suffix[state]))

    def original(self, batch: Candidates, limits: NDArray[np.int64]) -> NDArray[np.bool_]:
        """Which candidates share no run longer than their limit."""
        assert self.rules.guard
        copying = self.rules.guard.copying(batch.words, batch.sizes, limits)
        self.rules.refusals[Rule.COPY] += int(np.count_nonzero(copying))
        return ~copying
