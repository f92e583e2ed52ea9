"""The recipe: how an LSTM is tuned on an author's articles."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from writealike.article import Article
from writealike.engines.lstm.codec import WordCodec
from writealike.engines.lstm.model import Sizes
from writealike.engines.lstm.network import Network
from writealike.engines.lstm.options import LstmOptions
from writealike.engines.lstm.sizing import Workload
from writealike.engines.lstm.start import Start
from writealike.engines.lstm.transfer import transfer
from writealike.engines.lstm.windows import encode, held_out_batches, training_batches
from writealike.engines.protocol import Tuned
from writealike.engines.training import Deadline, OnProgress, Progress, TuneReport
from writealike.engines.training.course import Course, Stage
from writealike.engines.training.loop import train
from writealike.engines.training.rate_finder import find_rate
from writealike.engines.training.team import Team
from writealike.errors import OptionError

_RATE_ON_A_BASE = 1e-3
_RATE_FROM_SCRATCH = 0.08  # over the root of the hidden size: a wide network stalls at the rate that suits a narrow one
_SHARE_TO_FIND_RATE = 0.2  # of the time budget, at most


def tune_model(
    start: Start,
    vocabulary: Sequence[str],
    articles: Sequence[Article],
    validation: Sequence[Article],
    options: LstmOptions,
    deadline: Deadline,
    on_progress: OnProgress,
    keep: Callable[[Tuned], None],
) -> tuple[Tuned, TuneReport]:
    codec, team = WordCodec(vocabulary), Team()
    texts = encode(codec, articles)
    workload = Workload(sum(map(len, texts)), len(vocabulary), options, team)
    sizes = _sizes(start, workload)
    rows = options.batch_size or workload.batch_size(sizes)

    torch.manual_seed(options.seed)
    network = Network(vocabulary, sizes, options, team.has_fast_bfloat16)
    if start.model:
        network.load(transfer(start.model, vocabulary))
    else:
        # Starting from each word's frequency spares the layers their first, slowest stretch of learning.
        counts = torch.bincount(torch.cat(texts), minlength=len(vocabulary)) + 1
        network.bias.data = (counts / counts.float().mean()).log()

    rate = options.learning_rate or (_RATE_ON_A_BASE if start.is_pretrained else _RATE_FROM_SCRATCH / sizes.hidden**0.5)
    course = Course(
        network=network,
        epoch=lambda rng: training_batches(texts, rows, options.window, rng),
        held_out=held_out_batches(encode(codec, validation)),
        stages=_stages(network, start, options, rate),
        max_gradient_norm=options.max_gradient_norm,
        epochs_before=start.epochs,
    )
    curve = None
    if options.find_lr:
        on_progress(Progress("finding the learning rate"))
        curve = find_rate(course, course.stages[-1], options.seed, Deadline(_SHARE_TO_FIND_RATE * options.seconds))
        rate = curve.suggestion / max(_multiples(start, options))  # the suggestion is for the fastest group
        course = replace(course, stages=_stages(network, start, options, rate))

    def tuned(epochs: float) -> Tuned:
        return network.model().to_tuned({"base": start.base, "digest": start.digest, "epochs": start.epochs + epochs})

    report = train(course, options, deadline, on_progress, lambda epochs: keep(tuned(epochs)))
    return tuned(report.after.epochs), replace(report, rate_curve=curve)


def triangle(peak_at: float, floor: float) -> Callable[[float], float]:
    """A schedule that rises from `floor` to 1, and falls back."""
    return lambda done: float(np.interp(done, (0, peak_at, 1), (floor, 1, floor)))


def _sizes(start: Start, workload: Workload) -> Sizes:
    asked = workload.options.sizes and Sizes(*workload.options.sizes)
    if not start.model:
        return asked or workload.sizes()
    if asked and asked != start.model.sizes:
        raise OptionError(
            f"The weights to go on from have the sizes {tuple(start.model.sizes)}. "
            "Drop sizes, or tune a new voice from scratch."
        )
    return start.model.sizes


def _multiples(start: Start, options: LstmOptions) -> Sequence[float]:
    """Of the rate, by depth. A base's lower layers hold what is most general, so they change least."""
    return options.rates_by_depth if start.is_pretrained else (1, 1, 1, 1)


def _stages(network: Network, start: Start, options: LstmOptions, rate: float) -> list[Stage]:
    def adam(groups: Sequence[Sequence[Tensor]], multiples: Sequence[float]) -> torch.optim.Adam:
        rated = [{"params": group, "lr": rate * times} for group, times in zip(groups, multiples, strict=True)]
        return torch.optim.Adam(rated, betas=options.betas, weight_decay=options.weight_decay, fused=True)

    groups = network.parameters_by_depth
    every_layer = adam(groups, _multiples(start, options))
    stages = [
        Stage("tuning every layer", every_layer, triangle(peak_at=0.1, floor=1 / 20)),
        # Reached only if that stage stops early, with its rate still high and the gain of lowering it still to come.
        Stage("settling", every_layer, lambda done: (1 - done) / 10),
    ]
    if start.is_pretrained and not start.epochs and options.frozen_share:
        # New words all start as the mean row. They find their places before their errors can upset the layers.
        optimizer, schedule = adam(groups[-1:], [1 / 2]), triangle(peak_at=0.5, floor=1 / 32)
        stages.insert(0, Stage("tuning the embedding", optimizer, schedule, until=options.frozen_share))
    return stages
