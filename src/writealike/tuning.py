"""The one seam between a voice and the neural engines, each of which is imported only when it is used."""

from __future__ import annotations

from importlib import import_module
from typing import Any

from writealike.engines.protocol import Engine, Tuned
from writealike.engines.training import OnProgress, TuneOptions, TuneReport
from writealike.judge.split import Split


def tune(
    engine: str, split: Split, previous: Tuned | None, on_progress: OnProgress | None, **options: Any
) -> tuple[Tuned, TuneReport]:
    module = import_module(f"writealike.engines.{engine}")
    result: tuple[Tuned, TuneReport] = module.tune(
        split.train,
        split.validation,
        previous,
        TuneOptions(**options),
        on_progress or (lambda progress: None),
    )
    return result


def load(engine: str, tuned: Tuned) -> Engine:
    loaded: Engine = import_module(f"writealike.engines.{engine}").load(tuned)
    return loaded
