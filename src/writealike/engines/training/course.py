"""What an engine hands to the training loop."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

IGNORED = -100
"""A target that is not scored. It is also the default `ignore_index` of torch's losses."""


class Batch(NamedTuple):
    inputs: Tensor  # (rows, time)
    targets: Tensor  # (rows, time): the token that follows each input, or IGNORED

    @property
    def tokens(self) -> int:
        return int((self.targets != IGNORED).sum())

    def to(self, device: torch.device) -> Batch:
        return Batch(self.inputs.to(device), self.targets.to(device))


class Outcome(NamedTuple):
    """What a network makes of a batch."""

    nats: Tensor
    """The cross-entropy, summed over the targets."""
    correct: Tensor | int = 0
    """How many targets were its first guess. Read only in evaluation mode."""
    penalty: Tensor | float = 0.0
    """Added to the mean loss for the gradient, and never reported."""
    carried: Any = None
    """Detached state for the next batch, such as an LSTM's."""


@dataclass(frozen=True)
class Stage:
    """A stretch of training. Only the optimizer's parameters learn, and each group's `lr` is its peak."""

    name: str
    optimizer: torch.optim.Optimizer
    schedule: Callable[[float], float]
    """From the share of the stage that is done to the share of the peak rate."""
    until: float = 1.0
    """The share of the whole budget at which the stage ends."""
    warmup_steps: int = 1

    @property
    def parameters(self) -> list[Tensor]:
        return [parameter for group in self.optimizer.param_groups for parameter in group["params"]]


@dataclass(frozen=True, kw_only=True)
class Course:
    network: torch.nn.Module
    """Called as `network(batch, carried) -> Outcome`, with None carried into the first batch of a pass."""
    epoch: Callable[[np.random.Generator], Sequence[Batch]]
    """One pass over the training text. Each process takes a contiguous share of it."""
    held_out: Sequence[Batch]
    """A very short budget uses only the first of these."""
    stages: Sequence[Stage]
    max_gradient_norm: float
    epochs_before: float = 0.0
    """Passes made by earlier runs, so that this one goes on with text that they did not reach."""
