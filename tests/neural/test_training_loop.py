"""The shared loop, on a bigram model that learns to count."""

import signal
from dataclasses import replace

import pytest
import torch

from writealike.errors import EngineError, OptionError
from writealike.train import cores
from writealike.train.learner import Batch, Learner, Outcome, Stage, TrainingPlan
from writealike.train.loop import PATIENCE, find_rate, train
from writealike.train.options import TuneOptions
from writealike.train.progress import draw
from writealike.train.run import Deadline, TuningRun

SIZE = 10


class Bigrams(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.table = torch.nn.Parameter(torch.zeros(SIZE, SIZE))
        self.bias = torch.nn.Parameter(torch.zeros(SIZE))
        self.steps = []

    def forward(self, batch, carried):
        if self.training:
            self.steps.append((int(batch.inputs[0, 0]), carried))
        logits = (self.table[batch.inputs] + self.bias).flatten(0, 1)
        nats = torch.nn.functional.cross_entropy(logits, batch.targets.flatten(), reduction="sum")
        return Outcome(nats, (logits.argmax(-1) == batch.targets.flatten()).sum(), carried=(carried or 0) + 1)


def counting(first, stride=1):
    inputs = (first + torch.arange(3))[None] % SIZE
    return Batch(inputs, (inputs + stride) % SIZE)


def plan_for(network, held_out_stride=1, **changes):
    plan = TrainingPlan(
        network=network,
        portion=lambda _, rng: [counting(int(first)) for first in rng.permutation(SIZE)],
        held_out=[counting(first, held_out_stride) for first in range(SIZE)],
        stages=[Stage("all", torch.optim.Adam(network.parameters(), 0.1), lambda done: 1 - done)],
        max_gradient_norm=1.0,
    )
    return replace(plan, **changes)


def run(plan, on_progress=lambda progress: None, **options):
    options = TuneOptions(**options)
    asked = TuningRun(
        archive=None,
        articles=[],
        validation=[],
        options=options,
        deadline=Deadline(options.seconds),
        on_progress=on_progress,
    )
    return train(plan, asked, lambda epochs: None)


def test_it_learns_and_reports():
    shown = []
    report = run(plan_for(Bigrams()), shown.append, epochs=3)
    assert (report.ending, report.epochs, report.tokens) == ("finished", pytest.approx(3), 90)
    assert report.before.perplexity == pytest.approx(SIZE)
    assert report.after.loss < report.before.loss / 2
    assert report.after.accuracy == 1
    fractions = [progress.fraction for progress in shown if progress.fraction is not None]
    assert fractions == sorted(fractions)
    assert fractions[-1] == 1


def test_a_large_text_is_prepared_a_portion_at_a_time_from_where_the_last_run_stopped():
    prepared = []

    def portion(number, rng):
        prepared.append(number)
        return [counting(number)] * 5

    plan = plan_for(Bigrams(), portion=portion, portions=4, epochs_before=0.625)
    assert run(plan, epochs=0.5).epochs == pytest.approx(0.5)
    assert (prepared, [first for first, _ in plan.network.steps]) == ([2, 3, 0], [2] * 3 + [3] * 5 + [0] * 2)


def test_it_stops_early_and_keeps_the_best_weights():
    network = Bigrams()
    report = run(plan_for(network, held_out_stride=2), minutes=600)
    assert report.ending == "stopped early"
    assert len(report.evaluations) == 1 + PATIENCE
    assert report.after is report.before
    assert not network.table.any()


@pytest.mark.parametrize(("rise", "epochs", "keeps_the_last"), [(0.01, 1, True), (0.5, 1, False), (0.01, 3, False)])
def test_noise_in_the_held_out_loss_does_not_undo_a_first_pass(monkeypatch, rise, epochs, keeps_the_last):
    losses = iter([2.0, 1.0])
    monkeypatch.setattr(Learner, "measure", lambda self, batches, *_: (next(losses, 1.0 + rise), 0, len(batches)))
    report = run(plan_for(Bigrams()), epochs=epochs)
    assert (report.after is report.evaluations[-1]) == keeps_the_last


def test_a_spent_time_budget_still_takes_one_step():
    report = run(plan_for(Bigrams()), minutes=1e-9)
    assert (report.ending, report.tokens, len(report.evaluations)) == ("finished", 3, 2)


def test_ctrl_c_keeps_what_was_learned_and_then_works_as_usual():
    def interrupt_halfway(progress):
        if progress.fraction == 0.5:
            signal.raise_signal(signal.SIGINT)

    handler = signal.getsignal(signal.SIGINT)
    report = run(plan_for(network := Bigrams()), interrupt_halfway, epochs=2)
    assert (report.ending, len(network.steps)) == ("interrupted", 11)
    assert report.after is report.evaluations[-1]
    assert signal.getsignal(signal.SIGINT) is handler


def test_a_second_run_goes_on_with_the_text_that_the_first_did_not_reach():
    run(plan_for(first := Bigrams()), epochs=0.4)
    run(plan_for(second := Bigrams(), epochs_before=0.4), epochs=0.6)
    assert sorted(number for number, _ in first.steps + second.steps) == list(range(SIZE))


def test_state_is_carried_through_a_pass_and_its_evaluations():
    run(plan_for(network := Bigrams()), epochs=2)
    assert [carried for _, carried in network.steps] == [None, *range(1, SIZE)] * 2


def test_a_stage_trains_its_own_parameters_only():
    network, table_was_still = Bigrams(), {}
    stages = [
        Stage("bias", torch.optim.SGD([network.bias], 0.1), lambda done: 1, until=0.25),
        Stage("all", torch.optim.SGD(network.parameters(), 0.1), lambda done: 1),
    ]
    run(
        plan_for(network, stages=stages),
        lambda progress: table_was_still.update({(progress.activity, progress.fraction): not network.table.any()}),
        epochs=2,
    )
    assert table_was_still["bias", 0.25]
    assert not table_was_still["all", 0.3]


def test_divergence_is_an_error():
    network = Bigrams()
    stages = [Stage("all", torch.optim.SGD(network.parameters(), 0.1), lambda done: float("inf"))]
    with pytest.raises(EngineError, match="--learning-rate"):
        run(plan_for(network, stages=stages), epochs=1)


def test_the_rate_finder_leaves_no_trace_and_its_curve_is_plotted():
    plan = plan_for(network := Bigrams())
    curve = find_rate(plan, plan.stages[0], seed=0, deadline=Deadline(600))
    assert curve.rates[0] < curve.suggestion < curve.rates[-1]
    assert not network.table.any()
    report = run(plan, epochs=1)
    assert report.after.loss == run(plan_for(Bigrams()), epochs=1).after.loss
    picture = draw(replace(report, rate_curve=curve), "svg")
    assert b"held-out" in picture and b"learning rate" in picture


@pytest.mark.parametrize(
    "options", [{"minutes": 1, "epochs": 1}, {"minutes": 0}, {"epochs": float("nan")}, {"seed": -1}]
)
def test_bad_options(options):
    with pytest.raises(OptionError, match=f"--{next(iter(options))}"):
        TuneOptions(**options)


def test_threads_follow_the_cores_that_are_free(monkeypatch):
    readings, before = iter([(0, 0), (1, 0.1), (3, 4), (6, 7), (9, 40)]), torch.get_num_threads()
    monkeypatch.setattr(cores, "_clocks", lambda: next(readings))
    torch.set_num_threads(2)
    with cores.sharing_cores() as adjust:
        threads = [adjust() or torch.get_num_threads() for _ in range(4)]
    torch.set_num_threads(before)
    assert threads == [2, 1, 1, 2]
