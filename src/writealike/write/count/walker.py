"""Walking a table for candidate sentences: many in lockstep, one array operation a token."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from writealike.engines.count.engine import CountEngine
from writealike.engines.count.tables import Table
from writealike.engines.count.trie import END_NODE, ROOT, START_NODE
from writealike.text.corpus import Ids
from writealike.text.sentences import Ending, ending_of
from writealike.text.tokens import END, START
from writealike.text.words import NOT_A_WORD, Hashes
from writealike.write.count.samplers import StateSampler, sampler_for
from writealike.write.guards.rules import Rule
from writealike.write.request import Request

_STEPS = 8  # between looks at which walks have ended


class Walks(NamedTuple):
    tokens: Ids
    """The walks that ended, one after another, each with its END."""
    origins: NDArray[np.intp]
    """Which of the starting states each came from."""


def walk(sampler: StateSampler, states: Ids, rng: np.random.Generator, longest: int, shortest: int = 0) -> Walks:
    """Walks from each state to the end of a sentence. Those that outrun `longest` are left out.

    One that ends well short of `shortest` is replaced by a copy of one that has not, which then goes its own way.
    """
    walks = len(states)
    going, origins = np.arange(walks), np.arange(walks)
    path: list[Ids] = []
    for taken in range(_STEPS, longest + _STEPS + 1, _STEPS):
        steps = np.empty((_STEPS, len(going)), np.int32)
        for step in steps:
            step[:] = states = sampler.step(states, rng)
        path.append(np.full((walks, _STEPS), END_NODE, np.int32))
        path[-1][going] = steps.T
        unfinished = states != END_NODE
        going, states = going[unfinished], states[unfinished]
        if not len(going):
            break
        if taken <= shortest:
            copies = np.resize(going, walks)
            path, origins = [np.concatenate(path, axis=1)[copies]], origins[copies]
            going, states = np.arange(walks), np.resize(states, walks)

    visited = np.concatenate(path, axis=1)  # [walks, steps]
    wanted = np.ones(visited.shape, np.bool_)
    np.not_equal(visited[:, :-1], END_NODE, out=wanted[:, 1:])
    wanted[going] = False
    return Walks(sampler.token.take(visited[wanted]), origins[wanted[:, 0]])


@dataclass(frozen=True)
class Candidates:
    engine: CountEngine
    tokens: Ids
    """The sentences end to end, each with its END."""
    lengths: NDArray[np.intp]
    """Tokens in each sentence, END included."""
    words: Hashes
    """Their words, with NOT_A_WORD after each sentence."""
    sizes: NDArray[np.intp]
    """Words in each sentence."""

    @classmethod
    def of(cls, engine: CountEngine, tokens: Ids) -> Candidates:
        is_end = tokens == END
        hashes = engine.corpus.hashes.take(tokens)
        words = hashes[(hashes != NOT_A_WORD) | is_end]
        return cls(engine, tokens, _gaps(is_end), words, _gaps(words == NOT_A_WORD) - 1)

    def __len__(self) -> int:
        return len(self.lengths)

    def well_formed(self, after_word: bool) -> NDArray[np.bool_]:
        """Which have something in them, all of it words that fit together. `after_word`: they go on from a word."""
        fine = self.lengths > 1
        if (overlong := self.engine.corpus.overlong) is not None:
            fine &= self.total(overlong.take(self.tokens)) == 0
        if self.engine.joints:
            misplaced = self.engine.joints.misplaced(self.tokens)
            if after_word:
                misplaced[self.lengths.cumsum() - self.lengths] = False
            fine &= self.total(misplaced) == 0
        return fine

    def total(self, values: NDArray[Any]) -> NDArray[Any]:
        """For each sentence, the sum of a value that each token has."""
        return np.bincount(np.repeat(np.arange(len(self)), self.lengths), values, len(self))

    def texts(self, chosen: NDArray[np.bool_]) -> list[str]:
        return self.engine.corpus.decode(self.tokens[np.repeat(chosen, self.lengths)])


def _gaps(marks: NDArray[np.bool_]) -> NDArray[np.intp]:
    gaps = marks.nonzero()[0] + 1
    gaps[1:] -= gaps[:-1].copy()
    return gaps


class Walker:
    def __init__(self, engine: CountEngine, request: Request) -> None:
        guards, self._sampling = request.guards, request.sampling
        self.engine, self.request, self.guards, self.rng = engine, request, guards, request.rng
        self.may_loop = not self._sampling.is_plain
        wanted = guards.constraints
        # A walk is given up once it is sure to be refused, and that rule takes the blame.
        limits = {
            Rule.LOOP if self.may_loop else Rule.UNFINISHED: (
                min(2_000, max(100, round(4 * guards.habits.sentence_tokens))) + 2 * (wanted.min_words or 0)
            ),
            Rule.MAX_WORDS: 2 * wanted.max_words + 2 if wanted.max_words else math.inf,
            Rule.MAX_CHARS: wanted.max_chars // 2 + 2 if wanted.max_chars else math.inf,
        }
        self._too_long = min(limits, key=limits.__getitem__)
        self.longest = int(limits[self._too_long])

    def sampler(self, table: Table) -> StateSampler:
        return sampler_for(table, self._sampling)

    def walk(self, sampler: StateSampler, states: Ids, shortest: int = 0, longest: int | None = None) -> Walks:
        walks = walk(sampler, states, self.rng, longest or self.longest, shortest)
        self.request.refusals[self._too_long] += len(states) - len(walks.origins)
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
        assert self.guards.copy_guard
        copying = self.guards.copy_guard.copying(batch.words, batch.sizes, limits)
        self.request.refusals[Rule.COPY] += int(np.count_nonzero(copying))
        return ~copying
