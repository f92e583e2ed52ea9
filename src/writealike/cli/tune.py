"""`writealike tune`, and its progress."""

import os
import shlex
from pathlib import Path
from typing import Any

import click
from tqdm import tqdm

import writealike
from writealike.cli.flags import flags, voice_argument
from writealike.cli.shared import Given, note
from writealike.errors import counted
from writealike.store import check_output, write_output
from writealike.train.options import TuneOptions
from writealike.train.progress import Evaluation, Progress, TuneReport, draw

_PLOT_SUFFIXES = (".png", ".svg", ".pdf")
_ENDINGS = {
    "finished": "Tuned",
    "stopped early": "Stopped early, since the held-out loss no longer fell. Tuned",
    "interrupted": "Interrupted, and kept what was learned. Tuned",
}


@click.command()
@voice_argument
@flags("options", TuneOptions)
@click.option("--plot", type=Path, metavar="PATH", help="Save the loss curves as .png, .svg or .pdf.")
def tune(voice_path: str, options: Given, plot: Path | None) -> None:
    """Add a neural engine to a voice, or go on tuning it. Ctrl-C keeps what was learned."""
    voice = writealike.load(voice_path)
    if plot and plot.suffix.lower() not in _PLOT_SUFFIXES:
        raise click.BadParameter(f"end the name in one of {', '.join(_PLOT_SUFFIXES)}.", param_hint="--plot")
    force = options.get("force", False)
    if plot:
        check_output(plot, force)

    display = _Display()
    try:
        report = voice.tune(save_to=voice_path, on_progress=display.show, **options)
    finally:
        display.close()
    if not report.is_main_process:
        return
    note(_summary(voice.default_engine(), report))
    if plot:
        write_output(plot, [draw(report, plot.suffix[1:].lower())], force=force)
    name = shlex.quote(voice_path)
    rewriting = f"\n  writealike rewrite {name} DRAFT.md" if report.pairs else ""
    note(f'Try next:{rewriting}\n  writealike write {name} --title "Your title"')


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
    material = "the training articles" if not report.pairs else f"{counted(report.pairs, 'pair')} for rewriting"
    lines = [
        f"{_ENDINGS[report.ending]} the {engine} on {report.device}.",
        f"It saw {seen} {material}. The newest posts are held out, to judge it by.",
        f"  before: {_measures(report.before)}",
        f"  after:  {_measures(report.after)}",
    ]
    if report.rate_curve:
        lines.insert(1, f"The rate finder chose {report.rate_curve.suggestion:.2g}.")
    if report.after is report.before:
        lines.append("No check was better than the start, so the weights are as they were.")
    elif report.pairs is not None:
        lines.append("Tuning again makes more pairs, and goes on from here.")
    elif report.epochs < 0.995:
        lines.append("Tuning again goes on from here, with the articles that it has not seen.")
    return "\n".join(lines)
