"""Walking a table: many sentences in lockstep, one array operation a token."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from writealike.engines.ngrams import END_NODE
from writealike.text.corpus import Ids
from writealike.write.table.samplers import Sampler

_STEPS = 8  # between looks at which walks have ended


class Walks(NamedTuple):
    tokens: Ids
    """The walks that ended, one after another, each with its END."""
    origins: NDArray[np.intp]
    """Which of the starting states each came from."""


def walk(sampler: Sampler, states: Ids, rng: np.random.Generator, longest: int, shortest: int = 0) -> Walks:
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
