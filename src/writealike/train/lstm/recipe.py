"""ULMFiT's recipe: an LSTM and a batch sized to the archive and the budget, read in windows and tuned in stages."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from writealike.article import Article
from writealike.engines.lstm.model import Sizes
from writealike.engines.lstm.tokenizer import RESERVED, WordTemplate, choose_vocabulary
from writealike.engines.neural import Template, encode_article
from writealike.engines.protocol import Tuned
from writealike.errors import OptionError, TooLittleTextError
from writealike.train.learner import IGNORED, Batch, DistributedState, Stage, TrainingPlan
from writealike.train.loop import find_rate, train
from writealike.train.lstm.network import Network
from writealike.train.lstm.pretrained import Start, find_start, transfer
from writealike.train.options import LstmOptions
from writealike.train.progress import Progress, TuneReport
from writealike.train.run import PORTION_WORDS, Deadline, TuningRun

_FEWEST_WORDS_KNOWN = 10
_RATE_ON_A_BASE = 1e-3
_RATE_FROM_SCRATCH = 0.08  # over the root of the hidden size: a wide network stalls at the rate that suits a narrow one
_WORDS_A_SECOND = 2_000  # about what a laptop trains on
_SHARE_TO_FIND_RATE = 0.2  # of the time budget, at most


def tune(run: TuningRun) -> tuple[Tuned, TuneReport]:
    options = run.options
    run.on_progress(Progress("counting the author's words"))
    portions, distributed = run.portions, DistributedState()
    counted = _portions_to_count(run, distributed)
    vocabulary = choose_vocabulary(chain(*portions[:counted]), options.min_count, options.max_vocabulary)
    if (known := len(vocabulary) - len(RESERVED)) < min(_FEWEST_WORDS_KNOWN, options.max_vocabulary):
        raise TooLittleTextError(
            f"Only {known} words occur {options.min_count} times or more. Lower --min-count, or add articles."
        )
    start = find_start(run)
    template = WordTemplate(vocabulary)
    texts = cache(lambda number: encode(template, portions[number]))
    workload = Workload(sum(map(len, texts(0))) * len(portions), len(vocabulary), options, distributed)
    sizes = _sizes(start, workload)
    rows = options.batch_size or workload.batch_size(sizes)

    torch.manual_seed(options.seed)
    network = Network(vocabulary, sizes, options, distributed.has_fast_bfloat16)
    if start.model:
        network.load(transfer(start.model, vocabulary))
    else:
        # Starting from each word's frequency spares the layers their first, slowest stretch of learning.
        counts = torch.bincount(torch.cat(texts(0)), minlength=len(vocabulary)) + 1
        network.bias.data = (counts / counts.float().mean()).log()

    rate = options.learning_rate or (_RATE_ON_A_BASE if start.is_pretrained else _RATE_FROM_SCRATCH / sizes.hidden**0.5)
    plan = TrainingPlan(
        network=network,
        portion=lambda number, rng: training_batches(texts(number), rows, options.window, rng),
        portions=len(portions),
        held_out=held_out_batches(encode(template, run.validation)),
        stages=_stages(network, start, options, rate),
        max_gradient_norm=options.max_gradient_norm,
        epochs_before=start.epochs,
    )
    curve = None
    if options.find_lr:
        run.on_progress(Progress("finding the learning rate"))
        curve = find_rate(plan, plan.stages[-1], options.seed, Deadline(_SHARE_TO_FIND_RATE * options.seconds))
        rate = curve.suggestion / max(_multiples(start, options))  # the suggestion is for the fastest group
        plan = replace(plan, stages=_stages(network, start, options, rate))

    def tuned(epochs: float) -> Tuned:
        settings = {"base": start.base, "digest": start.digest, "epochs": start.epochs + epochs}
        return network.model().to_tuned(settings | ({"portions_counted": counted} if counted < len(portions) else {}))

    report = train(plan, run, lambda epochs: run.keep(tuned(epochs)))
    return tuned(report.after.epochs), replace(report, rate_curve=curve)


def _portions_to_count(run: TuningRun, distributed: DistributedState) -> int:
    """A word of the text that the budget cannot reach would never be learned. Going on counts no less than before."""
    everything, options = len(run.portions), run.options
    before = run.previous.settings.get("portions_counted", everything) if run.previous else 1
    words = options.seconds * _WORDS_A_SECOND * distributed.size if distributed.device.type == "cpu" else math.inf
    (reached,) = distributed.mean(
        min(everything, options.epochs * everything if options.epochs else words / PORTION_WORDS)
    )
    return max(before if isinstance(before, int) else everything, math.ceil(reached))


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


_SIZES = (Sizes(64, 128), Sizes(128, 256), Sizes(192, 384), Sizes(256, 512), Sizes(320, 768), Sizes(400, 1152))
_MOST_WEIGHTS_A_TOKEN = 20  # of the archive, in the layers: a larger network only memorizes sooner
_FEWEST_TOKENS_A_WEIGHT = 1.5  # read within the budget: a larger network is left half-trained
_MOST_ROWS = 52
_FEATURES_A_ROW = 64  # with fewer rows, most of a step goes to passing over the weights
_STEPS_A_PASS, _STEPS_IN_ALL = 100, 3000
# Weights × tokens trained in a second. Nominal figures, since a timing would choose differently from run to run.
_SPEED_OF_A_CORE, _SPEED_OF_A_CORE_IN_BFLOAT16, _SPEED_OF_A_GPU = 1.5e10, 4e10, 1e12


@dataclass(frozen=True)
class Workload:
    tokens: int
    vocabulary: int
    options: LstmOptions
    distributed: DistributedState

    def sizes(self) -> Sizes:
        """The largest network that there is text and time for."""

        def suits(sizes: Sizes) -> bool:
            weights = _weights(sizes, vocabulary=0)
            has_text = weights <= _MOST_WEIGHTS_A_TOKEN * self.tokens
            has_time = bool(self.options.epochs) or self._tokens_read(sizes) >= _FEWEST_TOKENS_A_WEIGHT * weights
            return has_text and has_time

        return max(filter(suits, _SIZES), default=_SIZES[0])

    def batch_size(self, sizes: Sizes) -> int:
        """Many small steps learn more than a few large ones."""
        a_step = min(self.tokens / _STEPS_A_PASS, self._tokens_read(sizes) / _STEPS_IN_ALL) / self.distributed.size
        return min(_MOST_ROWS, math.ceil(max(a_step / self.options.window, sizes.hidden / _FEATURES_A_ROW)))

    def _tokens_read(self, sizes: Sizes) -> float:
        if self.options.epochs:
            return self.options.epochs * self.tokens
        speed = _SPEED_OF_A_GPU
        if self.distributed.device.type == "cpu":
            a_core = _SPEED_OF_A_CORE_IN_BFLOAT16 if self.distributed.has_fast_bfloat16 else _SPEED_OF_A_CORE
            speed = a_core * torch.get_num_threads()
        (speed,) = self.distributed.mean(speed)  # unlike machines must still build the same network
        return self.options.seconds * speed * self.distributed.size / _weights(sizes, self.vocabulary)


def _weights(sizes: Sizes, vocabulary: int) -> int:
    return sum(math.prod(shape) for _, shape in sizes.shapes(vocabulary))


_HALVED = 0.05  # the share of windows that are about half as long
_SPREAD, _SHORTEST = 5, 5
_HELD_OUT_ROWS, _HELD_OUT_WINDOW, _HELD_OUT_WINDOWS = 32, 64, 20


def encode(template: Template, articles: Iterable[Article]) -> list[Tensor]:
    """Each article's tokens, less the mark that it shares with the next one."""
    return [torch.from_numpy(np.array(encode_article(template, article)[:-1], np.int64)) for article in articles]


def training_batches(articles: Sequence[Tensor], rows: int, window: int, rng: np.random.Generator) -> list[Batch]:
    """One pass. Windows vary in length, so that the gradient is not cut at the same tokens in every pass."""
    inputs, targets = _in_rows([articles[at] for at in rng.permutation(len(articles)).tolist()], rows)
    ends = [0]
    while ends[-1] < inputs.shape[1]:
        usual = window / 2 if rng.random() < _HALVED else window
        ends.append(ends[-1] + max(_SHORTEST, int(rng.normal(usual, _SPREAD))))
    # A step on the few tokens left over would be all noise, so they join the window before.
    cuts = [end for end in ends[1:] if end + _SHORTEST <= inputs.shape[1]]
    return list(map(Batch, inputs.tensor_split(cuts, dim=1), targets.tensor_split(cuts, dim=1), strict=True))


def held_out_batches(articles: Sequence[Tensor]) -> list[Batch]:
    """The same in every run: each token once or, of a long text, the opening of each row."""
    rows = min(_HELD_OUT_ROWS, 1 + sum(map(len, articles)) // (4 * _HELD_OUT_WINDOW))
    inputs, targets = (side.split(_HELD_OUT_WINDOW, dim=1) for side in _in_rows(articles, rows))
    return list(map(Batch, inputs, targets, strict=True))[:_HELD_OUT_WINDOWS]


def _in_rows(articles: Sequence[Tensor], rows: int) -> Batch:
    """Both (rows, time). The stream's last target is its first token, the mark between articles."""
    stream = torch.cat(list(articles))
    spare = (0, -len(stream) % rows)
    return Batch(pad(stream, spare).view(rows, -1), pad(stream.roll(-1), spare, value=IGNORED).view(rows, -1))
