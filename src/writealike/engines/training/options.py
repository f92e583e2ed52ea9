"""What the user asks of a tuning run."""

from __future__ import annotations

import math
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from writealike.errors import OptionError

DEFAULT_MINUTES = 10.0


@dataclass(frozen=True, kw_only=True)
class TuneOptions:
    minutes: float | None = None
    """A wall-clock budget for everything but downloads. Ten, unless `epochs` is given."""
    epochs: float | None = None
    """Passes over the training articles. With the same seed, a run repeats."""
    base: str | os.PathLike[str] | None = None
    """The pretrained model to start from: by default the one tuned before, or else the engine's choice."""
    seed: int = 0
    learning_rate: float | None = None
    """The peak rate, in place of the engine's own."""
    force: bool = False
    """With `base`, start afresh from it, in place of what was tuned before."""

    def __post_init__(self) -> None:
        if self.minutes is not None and self.epochs is not None:
            raise OptionError("Tuning is limited by time or by passes, not both. Drop --minutes or --epochs.")
        for name in ("minutes", "epochs", "learning_rate"):
            value = getattr(self, name)
            if value is not None and not 0 < value < math.inf:
                raise OptionError(f"--{name.replace('_', '-')} is {value}. Give a number above 0.")
        if not 0 <= self.seed < 2**63:
            raise OptionError(f"--seed is {self.seed}. Give a whole number from 0 to 2**63 - 1.")

    def check_may_replace(self, engine: str) -> None:
        if not self.force:
            raise OptionError(
                f"The voice's {engine} was not tuned on this base, and would be lost. "
                "Drop --base to go on tuning it, or add --force to start afresh."
            )

    @property
    def seconds(self) -> float:
        """The time budget, which is endless when `epochs` replaces it."""
        return math.inf if self.epochs else 60 * (self.minutes or DEFAULT_MINUTES)


class Deadline:
    """The end of a time budget that starts now."""

    def __init__(self, seconds: float) -> None:
        self._end = time.monotonic() + seconds

    @property
    def seconds_left(self) -> float:
        return self._end - time.monotonic()

    def reserve(self, seconds: float) -> None:
        """Set time aside for work that follows the training."""
        self._end -= seconds

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Time spent inside does not count, as for a download."""
        started = time.monotonic()
        yield
        self._end += time.monotonic() - started
