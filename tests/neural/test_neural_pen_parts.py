"""The pen's parts, each against a plain slow version or a small known case."""

from collections import Counter

import numpy as np
import pytest

from writealike.engines.neural import NeuralEngine
from writealike.write.neural.batch import Batch
from writealike.write.neural.echoes import Echoes
from writealike.write.neural.sampler import NEVER, Sampler
from writealike.write.sampling import Sampling


class Recorder(NeuralEngine):
    """Its own lanes. Its "logits" are a digest of all that a lane has read, and its bookmarks can lapse."""

    def lanes(self, count):
        self.read, self.calls = [[] for _ in range(count)], []
        return self

    def feed(self, tokens):
        self.calls.append(sum(map(len, tokens.values())))
        for lane, fed in tokens.items():
            self.read[lane] = self.read[lane] + list(fed)
        return np.array([[hash(tuple(self.read[lane]))] for lane in tokens])

    def bookmark(self, lane):
        return lane, len(self.read[lane])

    def restore(self, lane, bookmark):
        self.read[lane] = self.read[bookmark[0]][: bookmark[1]]

    def surprisal(self, tokens):
        return np.zeros(len(tokens) - 1)


@pytest.mark.parametrize("seed", range(10))
def test_every_job_gets_the_logits_of_its_own_context_however_it_jumps_about(seed):
    rng, batch = np.random.default_rng(seed), Batch(Recorder(), 3)

    def job(context, number):
        for _ in range(rng.integers(40)):
            assert (yield context)[0] == hash(tuple(context))
            kept = len(context) if rng.random() < 0.7 else rng.integers(1, len(context) + 1)
            context = context[:kept] + rng.integers(3, size=rng.choice([0, 1, 1, 1, 2, 9])).tolist()
        return number

    batch.waiting.extend(job([0, 1, 2], number) for number in range(8))
    assert sorted(batch.results()) == list(range(8))


def test_jobs_share_each_step_and_what_has_been_read():
    def job(own):
        for length in range(1, 11):
            yield [7] * 100 + [own] * length

    def read_front():
        yield [7] * 100

    batch = Batch(engine := Recorder(), 4)
    batch.finish(read_front())
    batch.finish(*map(job, range(4)))
    assert engine.calls == [99, 1] + [4] * 10


@pytest.mark.parametrize("temperature", [0.5, 1, 2])
def test_lazy_penalties_draw_as_if_all_had_been_applied(temperature):
    logits, penalties = np.log(np.array([0.5, 0.3, 0.15, 0.05], np.float32)), np.array([1.5, NEVER, 0.5, 0])
    sampler = Sampler(Sampling(temperature=temperature), np.random.default_rng(0))
    drawn = Counter(sampler.draw(logits.copy(), penalties.__getitem__) for _ in range(3000))
    expected = np.exp((logits - penalties) / temperature)
    assert [drawn[token] / 3000 for token in range(4)] == pytest.approx(expected / expected.sum(), abs=0.03)


def test_a_longer_echo_costs_more_and_the_allowance_runs_out():
    echoes = Echoes(rate=0.01)
    echoes.add("We met at the old red barn on Monday.")
    penalty = echoes.listen("")
    costs = [penalty(f"So {words}") for words in ("a barn", "red barn", "old red barn", "the old red barn")]
    assert costs == sorted(set(costs))
    assert costs[0] == 0
    assert echoes.can_afford("Near the old red barn.")
    assert not echoes.can_afford("They met at the old red barn on Friday.")
