import os
import shlex
from pathlib import Path
from typing import Any

import click
from tqdm import tqdm

import writealike
from writealike.cli.options import force_option, voice_argument
from writealike.cli.output import note
from writealike.engines.protocol import NEURAL_ENGINES
from writealike.store import check_output, write_output
from writealike.train.progress import Evaluation, Progress, TuneReport

_PLOT_SUFFIXES = (".png", ".svg", ".pdf")
_ENDINGS = {
    "finished": "Tuned",
    "stopped early": "Stopped early, since the held-out loss no longer fell. Tuned",
    "interrupted": "Interrupted, and kept what was learned. Tuned",
}


@click.command()
@voice_argument
@click.option(
    "--engine", type=click.Choice(NEURAL_ENGINES, case_sensitive=False), default="transformer", show_default=True
)
@click.option("--minutes", type=float, metavar="M", help="The time for everything but downloads.  [default: 10]")
@click.option("--epochs", type=float, metavar="N", help="Passes over the archive, in place of --minutes.")
@click.option(
    "--base",
    metavar="BASE",
    help="The pretrained model to start from. For transformer: a name on the hub, or a folder. "
    "For lstm: wt103 (the default), a fastai checkpoint, another voice, or none.",
)
@click.option("--seed", type=int, metavar="S", help="With --epochs, the same seed repeats a run.  [default: 0]")
@click.option("--learning-rate", type=float, metavar="RATE", help="The peak rate, in place of the engine's own.")
@click.option("--find-lr", is_flag=True, default=None, help="For lstm: take the peak rate from the rate finder.")
@click.option("--min-count", type=int, metavar="N", help="For lstm: rarer words become unknown.  [default: 2]")
@click.option("--plot", type=Path, metavar="PATH", help="Save the loss curves as .png, .svg or .pdf.")
@force_option
def tune(voice_path: str, engine: str, plot: Path | None, force: bool, **options: Any) -> None:
    """Add a neural engine to a voice, or go on tuning it. Ctrl-C keeps what was learned."""
    voice = writealike.load(voice_path)
    if plot and plot.suffix.lower() not in _PLOT_SUFFIXES:
        raise click.BadParameter(f"end the name in one of {', '.join(_PLOT_SUFFIXES)}.", param_hint="--plot")
    if plot:
        check_output(plot, force)

    display = _Display()
    try:
        given = {name: value for name, value in options.items() if value is not None}
        report = voice.tune(engine, save_to=voice_path, force=force, on_progress=display.show, **given)
    finally:
        display.close()
    if not report.is_main_process:
        return
    note(_summary(engine, report))
    if plot:
        from writealike.train.progress import draw

        write_output(plot, [draw(report, plot.suffix[1:].lower())], force=force)
    note(f'Try next:\n  writealike write {shlex.quote(voice_path)} --title "Your title"')


class _Display:
    """A bar on a terminal. Elsewhere, a line for each activity and each evaluation."""

    def __init__(self) -> None:
        self._bar: tqdm[Any] | None = None
        self._last = Progress("")

    def show(self, progress: Progress) -> None:
        if os.environ.get("RANK", "0") != "0":  # a launcher's other processes would only say it again
            return
        if progress.activity != self._last.activity:
            self.close()
            shape = "{desc}" if progress.fraction is None else "{l_bar}{bar}| {elapsed}<{remaining}{postfix}"
            self._bar = tqdm(desc=progress.activity, total=1, bar_format=shape, leave=False, disable=None, smoothing=0)
            if self._bar.disable:
                note(f"{progress.activity}…")
        if self._bar is not None and progress.evaluation and progress.evaluation is not self._last.evaluation:
            self._bar.set_postfix_str(f"held-out loss {progress.evaluation.loss:.3f}", refresh=False)
            if self._bar.disable:
                note(f"  after {progress.evaluation.epochs:.2f} passes: {_measures(progress.evaluation)}")
        if self._bar is not None and progress.fraction is not None:
            self._bar.update(progress.fraction - self._bar.n)
        self._last = progress

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()


def _measures(result: Evaluation) -> str:
    return f"held-out loss {result.loss:.3f}, perplexity {result.perplexity:.1f}, accuracy {result.accuracy:.1%}"


def _summary(engine: str, report: TuneReport) -> str:
    seen = f"{report.epochs:.0%} of" if report.epochs < 0.995 else f"{report.epochs:.1f} passes over"
    lines = [
        f"{_ENDINGS[report.ending]} the {engine} on {report.device}.",
        f"It saw {seen} the training articles, which are the oldest 80% of the archive.",
        f"  before: {_measures(report.before)}",
        f"  after:  {_measures(report.after)}",
    ]
    if report.rate_curve:
        lines.insert(1, f"The rate finder chose {report.rate_curve.suggestion:.2g}.")
    if report.after is report.before:
        lines.append("No check was better than the start, so the weights are as they were.")
    elif report.epochs < 0.995:
        lines.append("Tuning again goes on from here, with the articles that it has not seen.")
    return "\n".join(lines)
