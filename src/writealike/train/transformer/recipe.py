"""The recipe: how an adapter is tuned on an author's articles."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import torch

from writealike.article import Article
from writealike.engines.protocol import Tuned
from writealike.engines.transformer.base import DEFAULT_BASE, Base, Reference, find_base
from writealike.engines.transformer.prepared import check_room
from writealike.engines.transformer.template import MarkdownTemplate
from writealike.train.learner import Batch, DistributedState, Stage, TrainingPlan
from writealike.train.loop import train
from writealike.train.progress import Progress, TuneReport
from writealike.train.run import TuningRun
from writealike.train.transformer.examples import Example, batches, cut
from writealike.train.transformer.network import ALPHA, RANK, AdaptedModel

WINDOW = 448  # tokens an example, and a step: on a CPU, many small steps learn more than a few large ones
_LEARNING_RATE = 7e-4
_HELD_OUT_BATCHES = 12
_SECONDS_FOR_SAMPLES = 1.0


def tune(run: TuningRun) -> tuple[Tuned, TuneReport]:
    """Goes on from the previous tuning, unless a base is forced."""
    options, previous = run.options, run.previous
    with run.deadline.paused():
        if previous and not options.base:
            base = Reference.of(previous).base()
        else:
            base = find_base(str(options.base or DEFAULT_BASE), lambda *state: run.on_progress(Progress(*state)))
    if previous and (previous.settings.get("digest") != base.digest or (options.force and options.base)):
        options.check_may_replace("transformer")
        previous = None
    check_room(base)
    run.on_progress(Progress(f"loading {base.name}"))
    torch.manual_seed(options.seed)
    network = AdaptedModel(base, DistributedState())
    if previous:
        network.load_adapter(previous.arrays)
    epochs_before = previous.settings["epochs"] if previous else 0.0
    examples = _examples(base, run.articles)
    rate = options.learning_rate or _LEARNING_RATE
    optimizer = torch.optim.AdamW(network.adapter.values(), rate, betas=(0.9, 0.99), fused=True)
    plan = TrainingPlan(
        network=network,
        epoch=lambda rng: batches(examples, _window(base), rng),
        held_out=held_out(base, run.validation),
        stages=[Stage("tuning", optimizer, schedule=lambda done: 1 - done, warmup_steps=10)],
        max_gradient_norm=1.0,
        epochs_before=epochs_before,
    )
    samples = plan.epoch(np.random.default_rng(0))[:2]

    def tuned(epochs: float) -> Tuned:
        settings = {"base": base.name, "revision": base.revision, "digest": base.digest, "adapter_scale": ALPHA / RANK}
        return Tuned(settings | {"epochs": epochs_before + epochs}, network.arrays(samples))

    run.deadline.reserve(_SECONDS_FOR_SAMPLES)
    report = train(plan, options, run.deadline, run.on_progress, lambda epochs: run.keep(tuned(epochs)))
    return tuned(report.after.epochs), report


def held_out(base: Base, validation: Sequence[Article]) -> list[Batch]:
    """The same sample in every run, so that their losses can be compared."""
    return batches(_examples(base, validation), _window(base), np.random.default_rng(0))[:_HELD_OUT_BATCHES]


def _examples(base: Base, articles: Sequence[Article]) -> list[Example]:
    template = MarkdownTemplate(base.tokenizer_file, base.architecture.start_token)
    return [example for article in articles for example in cut(template, article, _window(base))]


def _window(base: Base) -> int:
    return min(WINDOW, base.architecture.window)
