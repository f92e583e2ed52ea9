"""A network in training: one step, one measurement, and copies of the weights to go back to."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch

from writealike.engines.training.course import Batch, Course, Outcome, Stage
from writealike.engines.training.options import Deadline
from writealike.engines.training.team import Team


class Learner:
    def __init__(self, course: Course, seed: int) -> None:
        self.team = Team()
        self.epochs = 0.0
        self.tokens = 0
        self._course = course
        self._network = course.network.to(self.team.device)
        self._trained = list({id(p): p for stage in course.stages for p in stage.parameters}.values())
        self._batches = self._endless_batches(seed)
        self._carried: Any = None

    def begin(self, stage: Stage) -> None:
        self._network.requires_grad_(False)
        for parameter in stage.parameters:
            parameter.requires_grad_(True)
        for group in stage.optimizer.param_groups:
            group.setdefault("peak_lr", group["lr"])

    def step(self, stage: Stage, share_of_peak_rate: float) -> float:
        """Learn from the next batch, and return its mean loss."""
        batch = next(self._batches)
        outcome: Outcome = self._network.train()(batch.to(self.team.device), self._carried)
        self._carried = outcome.carried
        self.tokens += batch.tokens * self.team.size
        loss = outcome.nats / batch.tokens
        torch.autograd.backward(loss + outcome.penalty)
        self.team.average_gradients(stage.parameters)
        torch.nn.utils.clip_grad_norm_(stage.parameters, self._course.max_gradient_norm)
        for group in stage.optimizer.param_groups:
            group["lr"] = group["peak_lr"] * share_of_peak_rate
        stage.optimizer.step()
        stage.optimizer.zero_grad()
        return self.team.mean(loss.item())[0]

    @torch.no_grad()
    def measure(self, batches: Sequence[Batch], seconds: float = math.inf) -> tuple[float, float, int]:
        """The mean loss, the accuracy, and how many of the batches there was time for."""
        deadline = Deadline(seconds)
        nats = correct = tokens = used = 0
        carried = None
        for batch in batches:
            outcome = self._network.eval()(batch.to(self.team.device), carried)
            nats, correct, carried = (
                nats + outcome.nats.item(),
                correct + int(outcome.correct),
                outcome.carried,
            )
            tokens, used = tokens + batch.tokens, used + 1
            if self.team.mean(deadline.seconds_left)[0] < 0:
                break
        loss, accuracy = self.team.mean(nats / tokens, correct / tokens)
        return loss, accuracy, used

    def weights(self) -> list[torch.Tensor]:
        return [parameter.detach().clone() for parameter in self._trained]

    @torch.no_grad()
    def restore(self, weights: Sequence[torch.Tensor]) -> None:
        for parameter, weight in zip(self._trained, weights, strict=True):
            parameter.copy_(weight)

    def _endless_batches(self, seed: int) -> Iterator[Batch]:
        first, share_done = divmod(self._course.epochs_before, 1)
        for number in itertools.count(int(first)):
            batches = self.team.share(self._course.epoch(np.random.default_rng([seed, number])))
            self._carried = None
            for batch in batches[int(share_done * len(batches)) :]:
                self.epochs = round(self.epochs + 1 / len(batches), 12)
                yield batch
            share_done = 0
