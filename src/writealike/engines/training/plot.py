"""Draws the curves of a tuning run."""

from __future__ import annotations

from io import BytesIO

from matplotlib.figure import Figure

from writealike.engines.training.report import TuneReport


def draw(report: TuneReport, form: str) -> bytes:
    panels = 2 if report.rate_curve else 1
    figure = Figure(figsize=(6.4 * panels, 4), layout="constrained")
    axes = figure.add_subplot(1, panels, 1, xlabel="passes over the archive", ylabel="loss, nats a token")
    passes = [check.epochs for check in report.checks]
    axes.plot(passes, [check.loss for check in report.checks], marker="o", label="held-out")
    axes.plot(passes[1:], [check.training_loss or 0 for check in report.checks[1:]], marker=".", label="training")
    axes.plot(report.after.epochs, report.after.loss, "k*", markersize=14, label="weights kept")
    axes.legend()
    if curve := report.rate_curve:
        axes = figure.add_subplot(1, panels, 2, xlabel="learning rate", ylabel="training loss", xscale="log")
        axes.plot(curve.rates, curve.losses)
        axes.axvline(curve.suggestion, color="black", linestyle=":", label="rate chosen")
        axes.legend()
    figure.savefig(file := BytesIO(), format=form, dpi=150)
    return file.getvalue()
