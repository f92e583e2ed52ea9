"""The generator's parts, each against a plain slow version or a small known case."""

from collections import Counter

import numpy as np
import pytest

from writealike.write.guards.notices import is_out_of_place
from writealike.write.guards.repetition import RepetitionPenalty
from writealike.write.neural.logits import NEVER, TokenSampler
from writealike.write.neural.scheduler import Scheduler
from writealike.write.sampling import Sampling


class Recorder:
    """Its own slots. Its "logits" are a digest of all that a slot has read, and its snapshots can lapse."""

    rewinds = False

    def slots(self, count):
        self.read, self.calls = [[] for _ in range(count)], []
        return self

    def feed(self, tokens):
        self.calls.append(sum(map(len, tokens.values())))
        for slot, fed in tokens.items():
            self.read[slot] = self.read[slot] + list(fed)
        return np.array([[hash(tuple(self.read[slot]))] for slot in tokens])

    def snapshot(self, slot):
        return slot, len(self.read[slot])

    def restore(self, slot, snapshot):
        self.read[slot] = self.read[snapshot[0]][: snapshot[1]]

    def surprisal(self, tokens):
        return np.zeros(len(tokens) - 1)


@pytest.mark.parametrize("seed", range(10))
def test_every_job_gets_the_logits_of_its_own_context_however_it_jumps_about(seed):
    rng, scheduler = np.random.default_rng(seed), Scheduler(Recorder().slots(3), 3)

    def job(context, number):
        for _ in range(rng.integers(40)):
            assert (yield context)[0] == hash(tuple(context))
            kept = len(context) if rng.random() < 0.7 else rng.integers(1, len(context) + 1)
            context = context[:kept] + rng.integers(3, size=rng.choice([0, 1, 1, 1, 2, 9])).tolist()
        return number

    scheduler.waiting.extend(job([0, 1, 2], number) for number in range(8))
    assert sorted(scheduler.results()) == list(range(8))


def test_jobs_share_each_step_and_what_has_been_read():
    def job(own):
        for length in range(1, 11):
            yield [7] * 100 + [own] * length

    def read_front():
        yield [7] * 100

    scheduler = Scheduler(engine := Recorder().slots(4), 4)
    scheduler.finish(read_front())
    scheduler.finish(*map(job, range(4)))
    assert engine.calls == [99, 1] + [4] * 10


@pytest.mark.parametrize("temperature", [0.5, 1, 2])
def test_lazy_penalties_draw_as_if_all_had_been_applied(temperature):
    logits, penalties = np.log(np.array([0.5, 0.3, 0.15, 0.05], np.float32)), np.array([1.5, NEVER, 0.5, 0])
    sampler = TokenSampler(Sampling(temperature=temperature), np.random.default_rng(0))
    drawn = Counter(sampler.draw(logits.copy(), penalties.__getitem__) for _ in range(3000))
    expected = np.exp((logits - penalties) / temperature)
    assert [drawn[token] / 3000 for token in range(4)] == pytest.approx(expected / expected.sum(), abs=0.03)


def test_a_longer_echo_costs_more_and_the_allowance_runs_out():
    repetition = RepetitionPenalty(rate=0.01)
    repetition.add("We met at the old red barn on Monday.")
    penalty = repetition.listen("")
    costs = [penalty(f"So {words}") for words in ("a barn", "red barn", "old red barn", "the old red barn")]
    assert costs == sorted(set(costs))
    assert costs[0] == 0
    assert repetition.can_afford("Near the old red barn.")
    assert not repetition.can_afford("They met at the old red barn on Friday.")


@pytest.mark.parametrize(
    ("sentence", "midway", "at_the_end"),
    [
        ("UPDATE (2 May): The shed fell.", True, True),
        ("P.S. Bring a fork.", True, True),
        ("Thanks for reading!", True, False),
        ("In conclusion, it leans.", True, False),
        ("Update your fork before the frost: it rusts.", False, False),
        ("Thanks to Priya, it stands.", False, False),
    ],
)
def test_notices_and_early_sign_offs_are_out_of_place(sentence, midway, at_the_end):
    assert (is_out_of_place(sentence, False), is_out_of_place(sentence, True)) == (midway, at_the_end)
