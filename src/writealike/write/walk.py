"""Walking a table: many sentences in lockstep, one array operation a token."""

import numpy as np
from numpy.typing import NDArray

from writealike.engines.ngrams import END_NODE
from writealike.text.corpus import Ids
from writealike.write.samplers import Sampler

_STEPS = 8  # between looks at which walks have ended
_PROPOSALS = 8


def walk(
    sampler: Sampler,
    state: int,
    walks: int,
    longest: int,
    rng: np.random.Generator,
    favour: NDArray[np.float32] | None = None,
) -> Ids:
    """The tokens of sentences from `state`, each with its END. Those that outrun `longest` are left out.

    With `favour`, a log weight for each token, every step picks among a few draws by those weights.
    """
    states = np.full(walks, state, np.int32)
    going = np.arange(walks)
    path: list[Ids] = []
    while len(going) and len(path) * _STEPS <= longest:
        steps = np.empty((_STEPS, len(going)), np.int32)
        for step in steps:
            step[:] = states = sampler.step(states, rng) if favour is None else _favoured(sampler, states, favour, rng)
        path.append(np.full((walks, _STEPS), END_NODE, np.int32))
        path[-1][going] = steps.T
        unfinished = states != END_NODE
        going, states = going[unfinished], states[unfinished]

    visited = np.concatenate(path, axis=1)  # [walks, steps]
    wanted = np.ones(visited.shape, np.bool_)
    np.not_equal(visited[:, :-1], END_NODE, out=wanted[:, 1:])
    wanted[going] = False
    return sampler.token.take(visited[wanted])


def _favoured(sampler: Sampler, states: Ids, favour: NDArray[np.float32], rng: np.random.Generator) -> Ids:
    proposals = sampler.step(np.repeat(states, _PROPOSALS), rng).reshape(-1, _PROPOSALS)
    scores = favour.take(sampler.token.take(proposals)) + rng.gumbel(size=proposals.shape)
    return proposals[np.arange(len(states)), scores.argmax(axis=1)]
