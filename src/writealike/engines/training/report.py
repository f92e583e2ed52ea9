"""What a tuning run tells its caller, while it goes and when it ends. Losses are in nats a token."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Check:
    """One measurement on the held-out articles."""

    seconds: float
    epochs: float
    loss: float
    accuracy: float
    """The share of tokens that were the model's first guess."""
    training_loss: float | None
    """The mean since the check before."""

    @property
    def perplexity(self) -> float:
        return math.exp(self.loss)


@dataclass(frozen=True)
class Progress:
    activity: str
    fraction: float | None = None
    """How much of the training is done, from 0 to 1. None before and after it."""
    check: Check | None = None
    """The latest."""


OnProgress = Callable[[Progress], None]


@dataclass(frozen=True)
class RateCurve:
    """The smoothed training loss as the learning rate rises."""

    rates: tuple[float, ...]
    losses: tuple[float, ...]
    suggestion: float


Ending = Literal["finished", "stopped early", "interrupted"]


@dataclass(frozen=True, kw_only=True)
class TuneReport:
    checks: tuple[Check, ...]
    ending: Ending
    epochs: float
    """Passes over the training articles in this run. Below 1, it is the share of them that was seen."""
    tokens: int
    device: str
    is_main_process: bool = True
    """When several processes tune together, only one should save and report."""
    rate_curve: RateCurve | None = None

    @property
    def before(self) -> Check:
        return self.checks[0]

    @property
    def after(self) -> Check:
        """The best check, whose weights were kept."""
        return min(self.checks, key=lambda check: check.loss)
