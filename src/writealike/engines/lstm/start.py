"""Finds the weights that a tuning run starts from."""

from __future__ import annotations

import math
import os
from dataclasses import dataclass
from pathlib import Path

from writealike.engines.lstm.download import fetch_wt103
from writealike.engines.lstm.model import DAMAGED, MisfitError, Model
from writealike.engines.protocol import Tuned
from writealike.engines.training import Deadline, OnProgress, Progress, TuneOptions
from writealike.errors import EngineError

PUBLISHED, SCRATCH = "wt103", "none"


@dataclass(frozen=True)
class Start:
    base: str
    digest: str | None = None
    """Of the base's vocabulary and weights."""
    model: Model | None = None
    """None from scratch."""
    epochs: float = 0.0
    """Passes that earlier runs made over this archive."""

    @property
    def is_pretrained(self) -> bool:
        return self.digest is not None


def find_start(
    options: TuneOptions, base_voice: Tuned | None, previous: Tuned | None, deadline: Deadline, on_progress: OnProgress
) -> Start:
    """Goes on from `previous`, unless a base is forced."""
    if previous and not options.base:
        return _resume(previous)
    start = _open(os.fspath(options.base or PUBLISHED), base_voice, deadline, on_progress)
    if previous and previous.settings.get("digest") != start.digest:
        options.check_may_replace("lstm")
    return _resume(previous) if previous and not options.force else start


def _resume(previous: Tuned) -> Start:
    settings = previous.settings
    try:
        if not 0 <= settings["epochs"] < math.inf:
            raise ValueError(settings["epochs"])
        return Start(settings["base"], settings["digest"], Model.from_tuned(previous), settings["epochs"])
    except (KeyError, TypeError, ValueError) as error:
        raise EngineError(DAMAGED) from error


def _open(name: str, base_voice: Tuned | None, deadline: Deadline, on_progress: OnProgress) -> Start:
    if name == SCRATCH:
        return Start(name)
    if name == PUBLISHED:
        with deadline.paused():
            path = fetch_wt103(on_progress)
        remedy = f"Delete {path} to download it again, or train from scratch with --base none."
    elif (path := Path(name).expanduser()).exists():
        name = path.resolve().name  # a voice may be shared, so it does not say where its owner keeps things
        remedy = "Give --base a fastai language model with its own vocabulary, a voice that has an lstm, or none."
    else:
        raise EngineError(
            f"The base {name} does not exist. Give --base {PUBLISHED}, {SCRATCH}, "
            "or the path of a fastai checkpoint or of a voice that has an lstm."
        )
    on_progress(Progress(f"loading {name}"))
    from writealike.engines.lstm.checkpoint import read_checkpoint

    try:
        model = Model.from_tuned(base_voice) if base_voice else read_checkpoint(path)
    except MisfitError as error:
        raise EngineError(f"Cannot use {name} as a base: {error}. {remedy}") from error
    return Start(name, model.digest, model)
