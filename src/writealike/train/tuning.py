"""A whole tuning: an engine's recipe, and then its calibration, within one budget."""

import gc
import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from importlib import import_module

from writealike.engines.archive import Archive
from writealike.engines.neural import load_engine
from writealike.engines.protocol import Pair, Tuned
from writealike.engines.transformer.base import KNOWN_BASES
from writealike.errors import OptionError, needing_extra
from writealike.store import Contents
from writealike.text.languages import is_foreign_to_english, sample_of
from writealike.train.calibration import calibrate
from writealike.train.options import TuneOptions
from writealike.train.progress import Progress, TuneReport
from writealike.train.run import Deadline, TuningRun, deferred_interrupt
from writealike.train.split import Split

_SECONDS_TO_LOAD = 3.0
_SHARE_TO_CALIBRATE, _MOST_SECONDS_TO_CALIBRATE = 0.04, 30.0
_SECONDS_AFTER_INTERRUPT = 5.0
_ENGLISH_BASES = {"transformer": KNOWN_BASES, "lstm": ("wt103",)}


def tune(
    contents: Contents,
    split: Split,
    options: TuneOptions,
    keep: Callable[[Tuned], None],
    keep_pairs: Callable[[Sequence[Pair]], None],
) -> TuneReport:
    archive, previous = contents.archive, contents.tuned.get(options.engine)
    if options.base or not previous:
        _check_language(archive, options)
    # By default torch's threads spin so long for one another that one other busy program slows them tenfold.
    os.environ.setdefault("GOMP_SPINCOUNT", "5000")
    seconds_after = options.seconds
    if not options.epochs:
        wanted = _SECONDS_TO_LOAD + min(_SHARE_TO_CALIBRATE * options.seconds, _MOST_SECONDS_TO_CALIBRATE)
        seconds_after = min(wanted, options.seconds / 3)
        options = replace(options, minutes=(options.seconds - seconds_after) / 60)
    budget = Deadline(options.seconds)

    def on_progress(progress: Progress) -> None:
        left = None if options.epochs or budget.is_paused else max(0, budget.seconds_left + seconds_after)
        if options.on_progress:
            options.on_progress(replace(progress, seconds_left=left))

    run = TuningRun(
        archive=archive,
        articles=split.train,
        validation=split.validation,
        options=options,
        deadline=budget,
        previous=previous,
        on_progress=on_progress,
        keep=keep,
        pairs=contents.pairs,
        keep_pairs=keep_pairs,
    )
    with needing_extra("neural", f"The {options.engine} engine"):
        tuned, report = import_module(f"writealike.train.{options.engine}.recipe").tune(run)
    if not report.is_main_process:
        return report

    deadline = Deadline(_SECONDS_AFTER_INTERRUPT if report.ending == "interrupted" else seconds_after)
    with deferred_interrupt() as interrupt:
        keep(tuned)
        run.on_progress(Progress("preparing to write"))
        gc.collect()  # or the network and the decoding model would be in memory together
        engine = load_engine(options.engine, tuned)
        run.on_progress(Progress("comparing its word rates with the author's"))
        calibration = calibrate(engine, archive, split.train, lambda: interrupt.is_set() or deadline.seconds_left < 0)
        keep(replace(tuned, calibration=calibration))
    return report


def _check_language(archive: Archive, options: TuneOptions) -> None:
    """The default bases know English. For another language they are used only if named."""
    default, *_ = bases = _ENGLISH_BASES[options.engine]
    if (base := os.fspath(options.base or default)) in bases and is_foreign_to_english(sample_of(archive.articles)):
        cause = f"{base} knows English, and this archive is in another language"
        if not options.base:
            other = "--base none to learn from scratch" if options.engine == "lstm" else "a --base that knows it"
            raise OptionError(f"{cause}. Give {other}, or --base {base} to tune it all the same.")
        if options.on_progress:
            options.on_progress(Progress(f"{cause}; going on, as --base names it"))
