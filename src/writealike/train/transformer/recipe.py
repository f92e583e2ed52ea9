"""The recipe: how an adapter is tuned on an author's articles and, where the base can make them, on pairs."""

import gc
import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice
from typing import Any

import numpy as np
import torch

from writealike.article import Article
from writealike.engines.protocol import Pair, Tuned, pairs_from
from writealike.engines.transformer import entailment
from writealike.engines.transformer.base import Base, Reference
from writealike.engines.transformer.model import load
from writealike.engines.transformer.prepared import prepared_folder
from writealike.engines.transformer.template import MarkdownTemplate
from writealike.train.learner import Batch, DistributedState, Stage, TrainingPlan
from writealike.train.loop import train
from writealike.train.progress import Progress, TuneReport
from writealike.train.run import TuningRun, deferred_interrupt
from writealike.train.transformer.choice import choose_base
from writealike.train.transformer.examples import Example, alone, batches, cut, from_pair
from writealike.train.transformer.network import ADAPTER_SCALE, AdaptedModel
from writealike.train.transformer.pairs import Prompts, make_pairs

WINDOW = 448  # tokens an example, and a step: on a CPU, many small steps learn more than a few large ones
_WINDOW_AMONG_PAIRS = 192
_PAIRS_TO_AN_ARTICLE_WINDOW = 16
_LEARNING_RATE, _RATE_AMONG_PAIRS = 7e-4, 4e-4  # a step on one pair is noisier
_HELD_OUT_BATCHES, _HELD_OUT_PAIRS = 12, 8
_SECONDS_FOR_SAMPLES = 1.0


def tune(run: TuningRun) -> tuple[Tuned, TuneReport]:
    """Goes on from the previous tuning, unless a base is forced."""
    options, base = run.options, _find_base(run)
    if run.previous and (run.previous.settings.get("digest") != base.digest or (options.force and options.base)):
        options.check_may_replace("transformer")
        run = replace(run, previous=None)
    previous = run.previous
    run.on_progress(Progress(f"loading {base.name}"))
    prepared_folder(base.digest, lambda: base)  # now, so that a cache with no room costs no training
    torch.manual_seed(options.seed)
    network = AdaptedModel(base, DistributedState(), previous.arrays if previous else None)
    epochs_before = previous.settings["epochs"] if previous else 0.0
    settings: dict[str, Any] = {
        "base": base.name,
        "revision": base.revision,
        "digest": base.digest,
        "adapter_scale": ADAPTER_SCALE,
    }

    window = min(_WINDOW_AMONG_PAIRS if base.follows_instructions else WINDOW, base.architecture.window)
    portions = run.portions
    examples = cache(lambda number: _examples(base, portions[number], window))
    samples = batches(examples(0), window, np.random.default_rng(0))[:2]
    decoding = network.decoding_arrays(samples)

    def tuned(epochs: float) -> Tuned:
        return Tuned(settings | {"epochs": epochs_before + epochs}, network.weights() | decoding)

    rate = options.learning_rate or (_RATE_AMONG_PAIRS if base.follows_instructions else _LEARNING_RATE)
    optimizer = torch.optim.AdamW(network.adapter.values(), rate, betas=(0.9, 0.99), fused=True)
    plan = TrainingPlan(
        network=network,
        portion=lambda number, rng: batches(examples(number), window, rng),
        portions=len(portions),
        held_out=held_out(base, run.validation, window),
        stages=[Stage("tuning", optimizer, schedule=lambda done: 1 - done, warmup_steps=10)],
        max_gradient_norm=1.0,
        epochs_before=epochs_before,
    )
    pairs = None
    if base.follows_instructions:
        settings["chat"] = list((prompts := Prompts(base)).form)
        with deferred_interrupt(run.interrupt):
            new = make_pairs(run, prompts, network, lambda: load(tuned(0)))
        gc.collect()  # frees the decoding model
        plan, pairs = _on_pairs(plan, run, prompts, new)
        settings["pairs"] = pairs

    run.deadline.reserve(_SECONDS_FOR_SAMPLES)
    report = train(plan, run, lambda epochs: run.keep(tuned(epochs)))
    decoding |= network.decoding_arrays(samples)
    return tuned(report.after.epochs), replace(report, pairs=pairs)


def _find_base(run: TuningRun) -> Base:
    with run.deadline.paused():
        if run.previous and not run.options.base:
            base = Reference.of(run.previous).base()
        else:
            base = choose_base(run.options.base, run.on_progress)
        if base.revision and base.follows_instructions and run.archive.settings.splitting.language == "en":
            stage = f"downloading {entailment.NAME} ({entailment.MEGABYTES} MB), which checks meaning"
            entailment.fetch(lambda share: run.on_progress(Progress(stage, share)))
        return base


def _on_pairs(plan: TrainingPlan, run: TuningRun, prompts: Prompts, new: Sequence[Pair]) -> tuple[TrainingPlan, int]:
    """A pass is the new pairs and then the old, with a little of the articles that `say`, `next` and `score` need."""

    def batched(pairs: Iterable[Pair]) -> list[Batch]:
        examples = (from_pair(prompts.chat, pair) for pair in pairs)
        return [alone(example) for example in examples if len(example.tokens) <= prompts.window]

    def usable(pairs: Sequence[Pair], articles: Sequence[Article]) -> list[Pair]:
        return [pair for pair in pairs_from(articles, pairs) if pair.given]

    groups = [usable(pairs, run.articles) for pairs in (new, run.pairs)]
    if not (count := sum(map(len, groups))):
        return plan, 0

    def portion(number: int, rng: np.random.Generator) -> list[Batch]:
        articles, ordered = iter(plan.portion(number, rng)), []
        for group in groups:
            mixed = batched(group)
            mixed += islice(articles, math.ceil(len(mixed) / _PAIRS_TO_AN_ARTICLE_WINDOW))
            ordered += [mixed[at] for at in rng.permutation(len(mixed))]
        return ordered

    held_out = batched(usable([*run.pairs, *new], run.validation)[:_HELD_OUT_PAIRS]) or plan.held_out
    return replace(plan, portion=portion, portions=1, held_out=held_out, epochs_before=0), count


def held_out(base: Base, validation: Sequence[Article], window: int = WINDOW) -> list[Batch]:
    """The same sample in every run, so that their losses can be compared."""
    return batches(_examples(base, validation, window), window, np.random.default_rng(0))[:_HELD_OUT_BATCHES]


def _examples(base: Base, articles: Sequence[Article], window: int) -> list[Example]:
    template = MarkdownTemplate(base.tokenizer_file, base.architecture.start_token)
    return [example for article in articles for example in cut(template, article, window)]
