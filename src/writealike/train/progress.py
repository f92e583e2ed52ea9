"""What a tuning run tells its caller, while it goes and when it ends. Losses are in nats a token."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from io import BytesIO
from typing import Literal


@dataclass(frozen=True)
class Evaluation:
    """One measurement on the held-out articles."""

    seconds: float
    epochs: float
    loss: float
    accuracy: float
    """The share of tokens that were the model's first guess."""
    training_loss: float | None
    """The mean since the evaluation before."""

    @property
    def perplexity(self) -> float:
        return math.exp(self.loss)


@dataclass(frozen=True)
class Progress:
    activity: str
    fraction: float | None = None
    """How much of it is done, from 0 to 1, where that is known."""
    evaluation: Evaluation | None = None
    """The latest."""
    seconds_left: float | None = None
    """Of a whole tuning that has a time budget. None during a download, which does not count."""


OnProgress = Callable[[Progress], object]


@dataclass(frozen=True)
class RateCurve:
    """The smoothed training loss as the learning rate rises."""

    rates: tuple[float, ...]
    losses: tuple[float, ...]
    suggestion: float


Ending = Literal["finished", "stopped early", "interrupted"]


@dataclass(frozen=True, kw_only=True)
class TuneReport:
    evaluations: tuple[Evaluation, ...]
    after: Evaluation
    """The one whose weights were kept."""
    ending: Ending
    epochs: float
    """Passes over the training articles in this run. Below 1, it is the share of them that was seen."""
    tokens: int
    device: str
    is_main_process: bool = True
    """When several processes tune together, only one should save and report."""
    rate_curve: RateCurve | None = None
    pairs: int | None = None
    """How many it had to learn rewriting from, if its base can make them. `epochs` are then passes over those."""

    @property
    def before(self) -> Evaluation:
        return self.evaluations[0]


def draw(report: TuneReport, form: str) -> bytes:
    from matplotlib.figure import Figure

    panels = 2 if report.rate_curve else 1
    figure = Figure(figsize=(6.4 * panels, 4), layout="constrained")
    axes = figure.add_subplot(1, panels, 1, xlabel="passes over the archive", ylabel="loss, nats a token")
    passes = [evaluation.epochs for evaluation in report.evaluations]
    axes.plot(passes, [evaluation.loss for evaluation in report.evaluations], marker="o", label="held-out")
    axes.plot(
        passes[1:],
        [evaluation.training_loss or 0 for evaluation in report.evaluations[1:]],
        marker=".",
        label="training",
    )
    axes.plot(report.after.epochs, report.after.loss, "k*", markersize=14, label="weights kept")
    axes.legend()
    if curve := report.rate_curve:
        axes = figure.add_subplot(1, panels, 2, xlabel="learning rate", ylabel="training loss", xscale="log")
        axes.plot(curve.rates, curve.losses)
        axes.axvline(curve.suggestion, color="black", linestyle=":", label="rate chosen")
        axes.legend()
    figure.savefig(file := BytesIO(), format=form, dpi=150)
    return file.getvalue()
