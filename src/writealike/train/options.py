"""What the user asks of a tuning run."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from writealike.engines.protocol import NEURAL_ENGINES
from writealike.errors import OptionError
from writealike.options import FilePath, Options, option

DEFAULT_MINUTES = 10.0


class TrainingOptions(Options):
    minutes: float | None = option("The time for everything but downloads.  [default: 10]", "M", default=None, above=0)
    epochs: float | None = option("Passes over the archive, in place of --minutes.", "N", default=None, above=0)
    base: FilePath | None = option(
        "The pretrained model to start from. For transformer: a name on the hub, or a folder. "
        "For lstm: wt103 (the default), a fastai checkpoint, another voice, or none.",
        "BASE",
        default=None,
    )
    seed: int = option("With --epochs, the same seed repeats a run.", "S", default=0, least=0, below=2**63)
    learning_rate: float | None = option("The peak rate, in place of the engine's own.", "RATE", default=None, above=0)
    force: bool = option("Replace what would be kept: with --base, the earlier tuning.", default=False)

    def check(self) -> None:
        if self.minutes is not None and self.epochs is not None:
            raise OptionError("Tuning is limited by time or by passes, not both. Drop --minutes or --epochs.")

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


class LstmOptions(TrainingOptions):
    """The defaults are ULMFiT's (Howard and Ruder, 2018). docs/lstm.md says what each means."""

    find_lr: bool = option("For lstm: take the peak rate from the rate finder.", default=False)
    min_count: int = option("For lstm: rarer words become unknown.", "N", default=2, least=1)
    max_vocabulary: int = option(default=60_000, least=1)
    sizes: tuple[int, int] | None = option(default=None, least=1, below=10_000)
    dropouts: tuple[float, float, float, float, float] = option(default=Dropouts(), least=0, below=1)
    dropout_multiplier: float = option(default=0.7, least=0)
    activation_penalty: float = option(default=2.0, least=0)
    temporal_penalty: float = option(default=1.0, least=0)
    batch_size: int | None = option(default=None, least=1)
    window: int = option(default=70, least=1)
    betas: tuple[float, float] = option(default=(0.8, 0.99), least=0, below=1)
    weight_decay: float = option(default=1e-7, least=0)
    max_gradient_norm: float = option(default=0.3, least=1e-6)
    frozen_share: float = option(default=1 / 16, least=0, below=1)
    rates_by_depth: tuple[float, float, float, float] = option(default=(2 / 3, 4 / 3, 4, 2), least=1e-6)

    def check(self) -> None:
        super().check()
        if max(self.scaled_dropouts) >= 1:
            raise OptionError("dropout_multiplier would drop everything. Give a smaller one.")
        if self.find_lr and self.learning_rate:
            raise OptionError("--find-lr chooses the rate that --learning-rate sets. Drop one of them.")

    @property
    def scaled_dropouts(self) -> Dropouts:
        return Dropouts(*(share * self.dropout_multiplier for share in self.dropouts))


class TuneOptions(LstmOptions):
    engine: str = option("Which engine to tune.", choices=NEURAL_ENGINES, default="transformer", kw_only=False)
    save_to: FilePath | None = None
    """Where to save the voice as it improves, and at the end."""
    on_progress: Callable[[Any], object] | None = None

    def check(self) -> None:
        super().check()
        if self.engine not in NEURAL_ENGINES:
            raise OptionError(
                f"{self.engine} is not an engine that can be tuned. Choose {' or '.join(NEURAL_ENGINES)}."
            )
        for name in sorted(LstmOptions.declared.keys() - TrainingOptions.declared.keys()):
            if self.engine != "lstm" and getattr(self, name) != getattr(LstmOptions, name):
                raise OptionError(f"Tuning the {self.engine} has no option called {name}. Drop it, or tune the lstm.")
