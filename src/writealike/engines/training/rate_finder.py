"""Finds a learning rate by raising it step by step until the loss blows up (Smith, 2017)."""

from __future__ import annotations

import numpy as np

from writealike.engines.training.course import Course, Stage
from writealike.engines.training.learner import Learner
from writealike.engines.training.options import Deadline
from writealike.engines.training.report import RateCurve

_RATES = np.geomspace(1e-5, 1, 60).tolist()
_SMOOTHING = 0.8
_BLOWN_UP = 1.5  # times the lowest loss


def find_rate(course: Course, stage: Stage, seed: int, deadline: Deadline) -> RateCurve:
    """The rates are those of the stage's fastest group. Weights and optimizer are left as they were."""
    learner = Learner(course, seed)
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
        if learner.team.mean(deadline.seconds_left)[0] < 0:
            break
    learner.restore(weights)
    stage.optimizer.load_state_dict(optimizer_state)
    # At the lowest loss the rate is already too high to go on with.
    suggestion = _RATES[int(np.argmin(losses))] / 10
    return RateCurve(tuple(_RATES[: len(losses)]), tuple(losses), suggestion)
