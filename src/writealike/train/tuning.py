"""The one seam between a voice and the neural engines, each of which is imported only when it is used."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields, replace
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from writealike import store
from writealike.engines.neural import Calibration, NeuralEngine
from writealike.engines.protocol import Tuned
from writealike.errors import EngineError, OptionError
from writealike.text.habits import Habits
from writealike.train.loop import deferred_interrupt
from writealike.train.options import Deadline, TuneOptions
from writealike.train.progress import OnProgress, Progress, TuneReport
from writealike.train.split import Split
from writealike.write.guards.repetition import repetition

_TILT, _REPETITION = "manner.tilt", "manner.repetition"
_SECONDS_TO_LOAD = 3.0
_SHARE_FOR_MANNER, _MOST_SECONDS_FOR_MANNER = 0.04, 30.0
_SECONDS_AFTER_INTERRUPT = 5.0


def tune(
    engine: str,
    split: Split,
    habits: Habits,
    previous: Tuned | None,
    on_progress: OnProgress | None,
    keep: Callable[[Tuned], None],
    **given: Any,
) -> TuneReport:
    """Trains the engine, and then measures its manner. One budget covers both.

    `keep` is given the engine as it improves, so that a later failure costs little, and last as it ends.
    """
    from writealike.train.calibration import measure_logit_bias

    # By default torch's threads spin so long for one another that one other busy program slows them tenfold.
    os.environ.setdefault("GOMP_SPINCOUNT", "5000")
    options, on_progress = _options(engine, given), on_progress or (lambda progress: None)
    seconds_after = options.seconds
    if not options.epochs:
        wanted = _SECONDS_TO_LOAD + min(_SHARE_FOR_MANNER * options.seconds, _MOST_SECONDS_FOR_MANNER)
        seconds_after = min(wanted, options.seconds / 3)
        options = replace(options, minutes=(options.seconds - seconds_after) / 60)

    with _needing_the_extra(engine):
        if not find_spec("torch"):  # an engine imports it only after its download
            raise ModuleNotFoundError(name="torch")
        module = import_module(f"writealike.train.{engine}.recipe")
        base = _base_voice(engine, options)
        tuned, report = module.tune(split.train, split.validation, _bare(previous), options, on_progress, keep, **base)
    if not report.is_main_process:
        return report

    deadline = Deadline(_SECONDS_AFTER_INTERRUPT if report.ending == "interrupted" else seconds_after)
    with deferred_interrupt() as interrupt:
        keep(tuned)
        on_progress(Progress("preparing to write"))
        loaded, rate = load(engine, tuned), repetition(split.train)
        on_progress(Progress("comparing its word rates with the author's"))
        tilt = measure_logit_bias(
            loaded, split.train, habits, rate, lambda: interrupt.is_set() or deadline.seconds_left < 0
        )
        keep(Tuned({**tuned.settings, _REPETITION: rate}, {**tuned.arrays, _TILT: tilt}))
    return report


def load(engine: str, tuned: Tuned) -> NeuralEngine:
    with _needing_the_extra(engine):
        loaded: NeuralEngine = import_module(f"writealike.engines.{engine}.model").load(_bare(tuned))
    if _TILT in tuned.arrays:
        tilt, rate = tuned.arrays[_TILT], tuned.settings.get(_REPETITION)
        fits = tilt.shape == (loaded.vocabulary_size,) and tilt.dtype == np.float32 and np.isfinite(tilt).all()
        if not (fits and isinstance(rate, float) and 0 <= rate <= 1):
            raise EngineError(f"The voice's {engine} is damaged. Tune it again.")
        loaded.manner = Calibration(tilt, rate)
    return loaded


def _options(engine: str, given: dict[str, Any]) -> TuneOptions:
    kind = TuneOptions
    if engine == "lstm":
        with _needing_the_extra(engine):
            from writealike.train.options import LstmOptions
        kind = LstmOptions
    if unknown := given.keys() - {field.name for field in fields(kind)}:
        raise OptionError(
            f"Tuning the {engine} has no option called {min(unknown)}. See {kind.__name__} for those it has."
        )
    return kind(**given)


def _base_voice(engine: str, options: TuneOptions) -> dict[str, Tuned | None]:
    """An lstm can start from another voice's. Engines know nothing of voice files, so it is opened here."""
    if engine != "lstm" or not options.base or not store.is_voice(path := Path(options.base).expanduser()):
        return {}
    if engine not in (tuned := store.load(path).tuned):
        raise EngineError(f"The base {path} has no lstm. Add one with: writealike tune {path} --engine lstm")
    return {"base_voice": _bare(tuned[engine])}


def _bare(tuned: Tuned | None) -> Tuned | None:
    """What the engine itself returned."""
    return tuned and Tuned(
        {name: value for name, value in tuned.settings.items() if name != _REPETITION},
        {name: tuned.arrays[name] for name in tuned.arrays if name != _TILT},
    )


@contextmanager
def _needing_the_extra(engine: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise EngineError(
            f"The {engine} engine needs {error.name}, which is not installed. "
            "In your writealike checkout, run: pip install '.[neural]'"
        ) from error
