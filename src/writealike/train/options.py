"""What the user asks of a tuning run."""

from __future__ import annotations

import math
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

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


class Dropouts(NamedTuple):
    input: float = 0.25
    """Features of the embedded input."""
    output: float = 0.1
    """Features of the last layer."""
    weight: float = 0.2
    """Entries of the recurrent matrices."""
    embedding: float = 0.02
    """Whole words, on the input side."""
    hidden: float = 0.15
    """Features between layers."""


@dataclass(frozen=True, kw_only=True)
class LstmOptions(TuneOptions):
    min_count: int = 2
    """Words seen fewer times become unknown."""
    max_vocabulary: int = 60_000
    sizes: tuple[int, int] | None = None
    """The embedding and hidden sizes, from scratch only. By default they suit the archive and the budget."""
    dropouts: tuple[float, float, float, float, float] = Dropouts()
    dropout_multiplier: float = 0.7
    activation_penalty: float = 2.0
    """AR: the weight of the last layer's mean square."""
    temporal_penalty: float = 1.0
    """TAR: the weight of the mean square of its change from token to token."""
    batch_size: int | None = None
    """By default 52, or less where the archive or the budget would give too few steps."""
    window: int = 70
    betas: tuple[float, float] = (0.8, 0.99)
    weight_decay: float = 1e-7
    max_gradient_norm: float = 0.3
    frozen_share: float = 1 / 16
    """The share of the budget in which only the embedding of a base learns."""
    rates_by_depth: tuple[float, float, float, float] = (2 / 3, 4 / 3, 4, 2)
    """Each layer's multiple of the learning rate, and then the embedding's. From scratch, all learn alike."""
    find_lr: bool = False
    """Take the learning rate from the rate finder."""

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("min_count", "max_vocabulary", "window", "batch_size"):
            self._check(name, int, 1, math.inf)
        for name in ("dropout_multiplier", "activation_penalty", "temporal_penalty", "weight_decay"):
            self._check(name, float, 0, math.inf)
        self._check("max_gradient_norm", float, 1e-6, math.inf)
        self._check("frozen_share", float, 0, 1)
        self._check("sizes", int, 1, 10_000, count=2)
        self._check("dropouts", float, 0, 1, count=5)
        self._check("betas", float, 0, 1, count=2)
        self._check("rates_by_depth", float, 1e-6, math.inf, count=4)
        if max(self.scaled_dropouts) >= 1:
            raise OptionError("dropout_multiplier would drop everything. Give a smaller one.")
        if self.find_lr and self.learning_rate:
            raise OptionError("--find-lr chooses the rate that --learning-rate sets. Drop one of them.")

    @property
    def scaled_dropouts(self) -> Dropouts:
        return Dropouts(*(share * self.dropout_multiplier for share in self.dropouts))

    def _check(self, name: str, kind: type[float], least: float, limit: float, count: int = 0) -> None:
        """`count` is the length of an option that is a sequence."""
        value: Any = getattr(self, name)
        if value is None and getattr(LstmOptions, name) is None:
            return
        numbers = value if count and isinstance(value, tuple | list) else [value]
        if len(numbers) != max(count, 1) or not all(isinstance(n, (kind, int)) and least <= n < limit for n in numbers):
            wanted = f"{count or 'a'} {'whole ' * (kind is int)}number{'s' * bool(count)}"
            upper = f" and under {limit:,}" if limit < math.inf else ""
            shown = "--min-count" if name == "min_count" else name
            raise OptionError(f"{shown} is {value}. Give {wanted} of at least {least:g}{upper}.")
