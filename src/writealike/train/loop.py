"""Trains within a budget of time or of passes, evaluates on held-out text, and keeps the best weights."""

import math
import time
from collections.abc import Callable
from statistics import fmean

import numpy as np

from writealike.errors import EngineError
from writealike.train.cores import sharing_cores
from writealike.train.learner import Learner, Stage, TrainingPlan
from writealike.train.progress import Ending, Evaluation, Progress, RateCurve, TuneReport
from writealike.train.run import Deadline, TuningRun, deferred_interrupt

PATIENCE = 5
"""Evaluations in a row without a better held-out loss, after which a stage stops."""
EVALUATIONS = 8
"""Evaluations in a whole budget. A small archive overfits sooner, so there is also one after every pass."""
CHECKPOINT_SECONDS = 80
"""With a step, an evaluation and the saving itself, a crash then costs under two minutes."""
_LONGEST_EVALUATION_SECONDS = 15
_LONGEST_EVALUATION = 0.08  # of the time budget
_TRAINING_PER_EVALUATION = 15  # seconds of training for each second of evaluating, when time is short


def train(plan: TrainingPlan, run: TuningRun, checkpoint: Callable[[float], None]) -> TuneReport:
    """Leaves the network with the weights of its best evaluation, even after Ctrl-C.

    `checkpoint` is called now and then with the passes made, unless the network is worse than when it was last called.
    For a run that repeats, call `torch.manual_seed(options.seed)` before building the network.
    """
    with deferred_interrupt(run.interrupt), sharing_cores() as share_cores:
        # The number of threads changes the order of sums, and a run of so many passes has to repeat.
        return _Loop(plan, run, checkpoint).finish(between_steps=(lambda: None) if run.options.epochs else share_cores)


class _Loop:
    def __init__(self, plan: TrainingPlan, run: TuningRun, checkpoint: Callable[[float], None]) -> None:
        options, deadline, on_progress, interrupt = run.options, run.deadline, run.on_progress, run.interrupt
        self._is_afresh = run.previous is None
        self._stages, self._epochs = plan.stages, options.epochs
        self._on_progress, self._checkpoint, self._interrupt = on_progress, checkpoint, interrupt
        self._learner = Learner(plan, options.seed)
        self._started = time.monotonic()

        on_progress(Progress("measuring the held-out loss"))
        longest = (
            math.inf if options.epochs else min(_LONGEST_EVALUATION * options.seconds, _LONGEST_EVALUATION_SECONDS)
        )
        loss, accuracy, used = self._learner.measure(plan.held_out, longest)
        self._held_out = plan.held_out[:used]
        self._evaluations = [Evaluation(0.0, 0.0, loss, accuracy, None)]
        self._best, self._best_weights = self._evaluations[0], self._learner.weights()
        self._noise = sum(batch.tokens for batch in self._held_out) ** -0.5  # about that of a difference in the loss
        self._losses: list[float] = []  # of the steps since the last evaluation

        self._evaluation_seconds = time.monotonic() - self._started  # the least so far, since a busy moment passes
        self._started += self._evaluation_seconds
        self._seconds = deadline.seconds_left
        self._done = 0.0
        self._saved_loss, self._saved_at = loss, self._started

    def finish(self, between_steps: Callable[[], None]) -> TuneReport:
        ending: Ending = "finished"
        for stage in self._stages:
            if (ending := self._follow(stage, between_steps)) == "interrupted":
                break
        self._learner.restore(self._best_weights)
        distributed = self._learner.distributed
        return TuneReport(
            evaluations=tuple(self._evaluations),
            after=self._best,
            ending=ending,
            epochs=self._learner.epochs,
            tokens=self._learner.tokens,
            device=distributed.device.type
            if distributed.size == 1
            else f"{distributed.size} × {distributed.device.type}",
            is_main_process=distributed.rank == 0,
        )

    def _follow(self, stage: Stage, between_steps: Callable[[], None]) -> Ending:
        self._learner.begin(stage)
        began = evaluated = self._done
        steps = stale_evaluations = 0
        while self._done < stage.until:
            between_steps()
            steps += 1
            rate = stage.schedule((self._done - began) / (stage.until - began))
            self._losses.append(self._learner.step(stage, rate * min(1, steps / stage.warmup_steps)))
            if not math.isfinite(self._losses[-1]):
                raise EngineError("Tuning diverged. Try again with a lower --learning-rate.")
            self._done, gap, interrupted = self._learner.distributed.mean(
                self._share_spent(), self._share_between_evaluations(), self._interrupt.is_set()
            )

            # An evaluation just ahead of the stage's last one would tell nothing, and might overrun the budget.
            is_due = evaluated + gap <= self._done <= stage.until - gap / 2
            ends_a_pass = self._learner.epochs - self._evaluations[-1].epochs > 1 - 1e-6
            if is_due or ends_a_pass or interrupted or self._done >= stage.until:
                stale_evaluations = 0 if self._evaluation() else stale_evaluations + 1
                evaluated = self._done
            if self._done < 1 and not interrupted:
                self._save_if_due(just_evaluated=evaluated == self._done)
            self._on_progress(Progress(stage.name, min(self._done, 1), self._evaluations[-1]))
            if interrupted:
                return "interrupted"
            if stale_evaluations == PATIENCE:
                self._learner.restore(self._best_weights)
                return "stopped early"
        return "finished"

    def _save_if_due(self, just_evaluated: bool) -> None:
        """This goes by the clock, so it leaves the evaluations alone, and a seeded run still repeats."""
        (waited,) = self._learner.distributed.mean(time.monotonic() - self._saved_at)
        if waited >= CHECKPOINT_SECONDS / (2 if just_evaluated else 1):
            self._saved_at = time.monotonic()
            # With no earlier tuning at stake and no text seen twice, an evaluation is not worth its time.
            is_known = just_evaluated or (self._is_afresh and self._learner.epochs < 1)
            loss = self._evaluations[-1].loss if is_known else self._learner.measure(self._held_out)[0]
            if loss <= self._saved_loss and self._learner.distributed.rank == 0:
                self._saved_loss = loss
                self._checkpoint(self._learner.epochs)

    def _share_spent(self) -> float:
        if self._epochs:
            return round(self._learner.epochs / self._epochs, 6)
        # The last evaluation has to fit in the budget too.
        return (time.monotonic() - self._started) / max(self._seconds - self._evaluation_seconds, 1e-9)

    def _share_between_evaluations(self) -> float:
        affordable = _TRAINING_PER_EVALUATION * self._evaluation_seconds / max(self._seconds, 1e-9)
        return min(1 / 3, max(1 / EVALUATIONS, affordable))

    def _evaluation(self) -> bool:
        """Measure the held-out loss, and say whether it is the best so far."""
        began = time.monotonic()
        loss, accuracy, _ = self._learner.measure(self._held_out)
        self._evaluation_seconds = min(self._evaluation_seconds, time.monotonic() - began)
        seconds = time.monotonic() - self._started
        self._evaluations.append(Evaluation(seconds, self._learner.epochs, loss, accuracy, fmean(self._losses)))
        self._losses.clear()
        # While no text has been seen twice, a rise within the noise is no overfitting, and must not undo the training.
        leeway = self._noise if self._is_afresh and self._learner.epochs <= 1 else 0
        if is_best := loss < min(self._best.loss + leeway, self._evaluations[0].loss):
            self._best, self._best_weights = self._evaluations[-1], self._learner.weights()
        return is_best


_RATES = np.geomspace(1e-5, 1, 60).tolist()
_SMOOTHING = 0.8
_BLOWN_UP = 1.5  # times the lowest loss


def find_rate(plan: TrainingPlan, stage: Stage, seed: int, deadline: Deadline) -> RateCurve:
    """The rates are those of the stage's fastest group. Weights and optimizer are left as they were."""
    learner = Learner(plan, seed)
    weights, optimizer_state = learner.weights(), stage.optimizer.state_dict()
    peak = max(group["lr"] for group in stage.optimizer.param_groups)
    learner.begin(stage)
    losses: list[float] = []
    average = 0.0
    for step, rate in enumerate(_RATES, 1):
        average = _SMOOTHING * average + (1 - _SMOOTHING) * learner.step(stage, rate / peak)
        loss = average / (1 - _SMOOTHING**step)
        if losses and not loss < _BLOWN_UP * min(losses):
            break
        losses.append(loss)
        if learner.distributed.mean(deadline.seconds_left)[0] < 0:
            break
    learner.restore(weights)
    stage.optimizer.load_state_dict(optimizer_state)
    # At the lowest loss the rate is already too high to go on with.
    suggestion = _RATES[int(np.argmin(losses))] / 10
    return RateCurve(tuple(_RATES[: len(losses)]), tuple(losses), suggestion)
