"""Trains within a budget of time or of passes, checks on held-out text, and keeps the best weights."""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Callable
from statistics import fmean

from writealike.engines.training.course import Course, Stage
from writealike.engines.training.interrupt import deferred_interrupt
from writealike.engines.training.learner import Learner
from writealike.engines.training.options import Deadline, TuneOptions
from writealike.engines.training.report import Check, Ending, OnProgress, Progress, TuneReport
from writealike.errors import EngineError

PATIENCE = 5
"""Checks in a row without a better held-out loss, after which a stage stops."""
CHECKS = 8
"""Checks in a whole budget. A small archive overfits sooner, so there is also one after every pass."""
CHECKPOINT_SECONDS = 80
"""With a step, a check and the saving itself, a crash then costs under two minutes."""
_LONGEST_CHECK_SECONDS = 15
_LONGEST_CHECK = 0.08  # of the time budget
_TRAINING_PER_CHECK = 15  # seconds of training for each second of checking, when time is short


def train(
    course: Course,
    options: TuneOptions,
    deadline: Deadline,
    on_progress: OnProgress,
    checkpoint: Callable[[float], None],
) -> TuneReport:
    """Leaves the network with the weights of its best check, even after Ctrl-C.

    `checkpoint` is called now and then with the passes made, if the network is better than when it was last called.
    For a run that repeats, call `torch.manual_seed(options.seed)` before building the network.
    """
    with deferred_interrupt() as interrupt:
        return _Run(course, options, deadline, on_progress, checkpoint, interrupt).finish()


class _Run:
    def __init__(
        self,
        course: Course,
        options: TuneOptions,
        deadline: Deadline,
        on_progress: OnProgress,
        checkpoint: Callable[[float], None],
        interrupt: threading.Event,
    ) -> None:
        self._stages, self._epochs = course.stages, options.epochs
        self._on_progress, self._checkpoint, self._interrupt = on_progress, checkpoint, interrupt
        self._learner = Learner(course, options.seed)
        self._started = time.monotonic()

        on_progress(Progress("measuring the held-out loss"))
        longest = math.inf if options.epochs else min(_LONGEST_CHECK * options.seconds, _LONGEST_CHECK_SECONDS)
        loss, accuracy, used = self._learner.measure(course.held_out, longest)
        self._held_out = course.held_out[:used]
        self._checks = [Check(0.0, 0.0, loss, accuracy, None)]
        self._best_loss, self._best_weights = loss, self._learner.weights()
        self._losses: list[float] = []  # of the steps since the last check

        self._check_seconds = time.monotonic() - self._started  # the least so far, since a busy moment passes
        self._started += self._check_seconds
        self._seconds = deadline.seconds_left
        self._done = 0.0
        self._saved_loss, self._saved_at = loss, self._started

    def finish(self) -> TuneReport:
        ending: Ending = "finished"
        for stage in self._stages:
            if (ending := self._follow(stage)) == "interrupted":
                break
        self._learner.restore(self._best_weights)
        team = self._learner.team
        return TuneReport(
            checks=tuple(self._checks),
            ending=ending,
            epochs=self._learner.epochs,
            tokens=self._learner.tokens,
            device=team.device.type if team.size == 1 else f"{team.size} × {team.device.type}",
            is_main_process=team.rank == 0,
        )

    def _follow(self, stage: Stage) -> Ending:
        self._learner.begin(stage)
        began = checked = self._done
        steps = stale_checks = 0
        while self._done < stage.until:
            steps += 1
            rate = stage.schedule((self._done - began) / (stage.until - began))
            self._losses.append(self._learner.step(stage, rate * min(1, steps / stage.warmup_steps)))
            if not math.isfinite(self._losses[-1]):
                raise EngineError("Tuning diverged. Try again with a lower --learning-rate.")
            self._done, gap, interrupted = self._learner.team.mean(
                self._share_spent(), self._share_between_checks(), self._interrupt.is_set()
            )

            # A check just ahead of the stage's last one would tell nothing, and might overrun the budget.
            is_due = checked + gap <= self._done <= stage.until - gap / 2
            ends_a_pass = self._learner.epochs - self._checks[-1].epochs > 1 - 1e-6
            if is_due or ends_a_pass or interrupted or self._done >= stage.until:
                stale_checks = 0 if self._check() else stale_checks + 1
                checked = self._done
            if self._done < 1 and not interrupted:
                self._save_if_due(just_checked=checked == self._done)
            self._on_progress(Progress(stage.name, min(self._done, 1), self._checks[-1]))
            if interrupted:
                return "interrupted"
            if stale_checks == PATIENCE:
                self._learner.restore(self._best_weights)
                return "stopped early"
        return "finished"

    def _save_if_due(self, just_checked: bool) -> None:
        """This goes by the clock, so it leaves the checks alone, and a seeded run still repeats."""
        (waited,) = self._learner.team.mean(time.monotonic() - self._saved_at)
        if waited >= CHECKPOINT_SECONDS / (2 if just_checked else 1):
            self._saved_at = time.monotonic()
            loss = self._checks[-1].loss if just_checked else self._learner.measure(self._held_out)[0]
            if loss < self._saved_loss and self._learner.team.rank == 0:
                self._saved_loss = loss
                self._checkpoint(self._learner.epochs)

    def _share_spent(self) -> float:
        if self._epochs:
            return round(self._learner.epochs / self._epochs, 6)
        # The last check has to fit in the budget too.
        return (time.monotonic() - self._started) / max(self._seconds - self._check_seconds, 1e-9)

    def _share_between_checks(self) -> float:
        affordable = _TRAINING_PER_CHECK * self._check_seconds / max(self._seconds, 1e-9)
        return min(1 / 3, max(1 / CHECKS, affordable))

    def _check(self) -> bool:
        """Measure the held-out loss, and say whether it is the best so far."""
        began = time.monotonic()
        loss, accuracy, _ = self._learner.measure(self._held_out)
        self._check_seconds = min(self._check_seconds, time.monotonic() - began)
        seconds = time.monotonic() - self._started
        self._checks.append(Check(seconds, self._learner.epochs, loss, accuracy, fmean(self._losses)))
        self._losses.clear()
        if is_best := loss < self._best_loss:
            self._best_loss, self._best_weights = loss, self._learner.weights()
        return is_best
