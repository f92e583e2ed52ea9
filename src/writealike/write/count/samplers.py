"""Drawing the next state for thousands of walks at once, from a count engine's table."""

from typing import Any, NamedTuple, Protocol
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from writealike.engines.count.bands import Band
from writealike.engines.count.tables import Table, Transitions
from writealike.engines.count.trie import END_NODE, ROOT, Trie
from writealike.text.corpus import Ids
from writealike.write.count.backoff_sampler import BackoffSampler
from writealike.write.count.rows import WeightedRows
from writealike.write.sampling import Sampling, reshape


class StateSampler(Protocol):
    token: Ids
    """For each state, the token that led to it."""

    def step(self, states: Ids, rng: np.random.Generator) -> Ids:
        """The state after one more token. A walk that has reached END_NODE stays there."""


class TransitionSampler:
    """In proportion to the counts, in constant time."""

    def __init__(self, transitions: Transitions) -> None:
        self.token = transitions.token
        self._first, self._end, self._next_state = transitions.first, transitions.first[1:], transitions.next_state

    def step(self, states: Ids, rng: np.random.Generator) -> Ids:
        first = self._first.take(states)
        chosen = rng.random(len(states))
        chosen *= self._end.take(states) - first
        return self._next_state.take(chosen.astype(np.intp) + first)


class ReshapedSampler:
    """Unsmoothed rows, with temperature and truncation applied ahead of the draws."""

    def __init__(self, ngrams: Trie, weights: NDArray[Any], sampling: Sampling) -> None:
        self.token = ngrams.token
        self._ngrams, self._weights, self._sampling, self._rows = ngrams, weights, sampling, WeightedRows(ngrams)
        ngrams.follow(self._reshape)

    def _reshape(self, band: Band) -> None:
        self._rows.add(band, reshape(self._weights[band.nodes], band.starts, self._sampling))

    def step(self, states: Ids, rng: np.random.Generator) -> Ids:
        self._ngrams.open(states)
        return np.where(states == END_NODE, states, self._rows.after.take(self._rows.draw(states, rng)))


class TopicResampler:
    """Picks among a few draws of another sampler, by a log weight for each token."""

    _DRAWS = 4

    def __init__(self, sampler: StateSampler, favour: NDArray[np.floating]) -> None:
        self.token, self._sampler, self._favour = sampler.token, sampler, favour

    def step(self, states: Ids, rng: np.random.Generator) -> Ids:
        drawn = self._sampler.step(np.repeat(states, self._DRAWS), rng).reshape(-1, self._DRAWS)
        scores = self._favour.take(self.token.take(drawn)) + rng.gumbel(size=drawn.shape)
        return drawn[np.arange(len(states)), scores.argmax(axis=1)]


class DropoutRates(NamedTuple):
    """The chances, at each of a walk's first steps, of dropping the oldest token of context, and of dropping all."""

    oldest: float
    all: float = 0.0


class ContextDropout:
    """For one walk, which is to get away from the only text that has its first state."""

    _STEPS = 3

    def __init__(self, sampler: StateSampler, ngrams: Trie, dropout: DropoutRates) -> None:
        self.token, self._sampler, self._ngrams, self._dropout = sampler.token, sampler, ngrams, dropout
        self._steps_left = self._STEPS if dropout.oldest else 0

    def step(self, states: Ids, rng: np.random.Generator) -> Ids:
        if self._steps_left:
            self._steps_left -= 1
            chance = rng.random(len(states))
            shortened = (states > len(self._ngrams.known)) & (chance < self._dropout.oldest)
            states = np.where(shortened, self._ngrams.suffix.take(states), states)
            states[(states != END_NODE) & (chance < self._dropout.all)] = ROOT
        return self._sampler.step(states, rng)


# A reshaped table is as large as the table, so only the last one for each is kept.
_latest: WeakKeyDictionary[Table, tuple[Sampling, StateSampler]] = WeakKeyDictionary()


def sampler_for(table: Table, sampling: Sampling) -> StateSampler:
    if table.smoothing is None and table.weights is None and sampling.is_plain:
        return TransitionSampler(table.transitions)
    settings, sampler = _latest.get(table, (None, None))
    if sampler is None or settings != sampling:
        if table.smoothing is None:
            sampler = ReshapedSampler(
                table.ngrams, table.ngrams.count if table.weights is None else table.weights, sampling
            )
        else:
            sampler = BackoffSampler(table.ngrams, table.smoothing, sampling)
        _latest[table] = sampling, sampler
    return sampler
