"""The transformer engine: a LoRA adapter on a pretrained model, tuned with torch and decoded without it."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from writealike.article import Article
from writealike.engines.protocol import Tuned
from writealike.engines.training import Deadline, OnProgress, Progress, TuneOptions, TuneReport
from writealike.engines.transformer.base import DEFAULT_BASE, find_base
from writealike.engines.transformer.engine import load
from writealike.engines.transformer.prepared import check_room
from writealike.engines.transformer.reference import Reference

__all__ = ["load", "tune"]


def tune(
    train: Sequence[Article],
    validation: Sequence[Article],
    previous: Tuned | None,
    options: TuneOptions,
    on_progress: OnProgress,
    keep: Callable[[Tuned], None],
) -> tuple[Tuned, TuneReport]:
    """Goes on from `previous`, unless `options` names another base."""
    deadline = Deadline(options.seconds)
    with deadline.paused():
        if previous and not options.base:
            base = Reference.of(previous).base()
        else:
            base = find_base(str(options.base or DEFAULT_BASE), on_progress=on_progress)
    if previous and (previous.settings.get("digest") != base.digest or (options.force and options.base)):
        options.check_may_replace("transformer")
        previous = None
    check_room(base)
    on_progress(Progress(f"loading {base.name}"))
    from writealike.engines.transformer.recipe import tune_adapter

    return tune_adapter(base, train, validation, previous, options, deadline, on_progress, keep)
