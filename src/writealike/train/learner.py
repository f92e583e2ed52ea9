"""A network in training: the plan that a recipe hands over, the processes that share it, and one step."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import torch
from accelerate import PartialState
from accelerate.utils import gather_object, reduce
from torch import Tensor

from writealike.train.run import Deadline

IGNORED = -100
"""A target that is not scored. It is also the default `ignore_index` of torch's losses."""


class Batch(NamedTuple):
    inputs: Tensor  # (rows, time)
    targets: Tensor  # (rows, time): the token that follows each input, or IGNORED

    @property
    def tokens(self) -> int:
        return int((self.targets != IGNORED).sum())

    def to(self, device: torch.device) -> Batch:
        return Batch(self.inputs.to(device), self.targets.to(device))


class Outcome(NamedTuple):
    """What a network makes of a batch."""

    nats: Tensor
    """The cross-entropy, summed over the targets."""
    correct: Tensor | int = 0
    """How many targets were its first guess. Read only in evaluation mode."""
    penalty: Tensor | float = 0.0
    """Added to the mean loss for the gradient, and never reported."""
    carried: Any = None
    """Detached state for the next batch, such as an LSTM's."""


@dataclass(frozen=True)
class Stage:
    """A stretch of training. Only the optimizer's parameters learn, and each group's `lr` is its peak."""

    name: str
    optimizer: torch.optim.Optimizer
    schedule: Callable[[float], float]
    """From the share of the stage that is done to the share of the peak rate."""
    until: float = 1.0
    """The share of the whole budget at which the stage ends."""
    warmup_steps: int = 1

    @property
    def parameters(self) -> list[Tensor]:
        return [parameter for group in self.optimizer.param_groups for parameter in group["params"]]


@dataclass(frozen=True, kw_only=True)
class TrainingPlan:
    network: torch.nn.Module
    """Called as `network(batch, carried) -> Outcome`, with None carried into the first batch of a pass."""
    portion: Callable[[int, np.random.Generator], Sequence[Batch]]
    """One portion of a pass over the training text, by its number. Each process takes a contiguous share of it."""
    portions: int = 1
    """A large text has many, so that only what training reaches is prepared."""
    held_out: Sequence[Batch]
    """A very short budget uses only the first of these."""
    stages: Sequence[Stage]
    max_gradient_norm: float
    epochs_before: float = 0.0
    """Passes made by earlier runs, so that this one goes on with text that they did not reach."""


class DistributedState:
    def __init__(self) -> None:
        # Accelerate joins several CPU processes only when it is told that there is no GPU.
        state = PartialState(cpu=not torch.accelerator.is_available())
        self.device: torch.device = state.device
        self.size: int = state.num_processes
        self.rank: int = state.process_index

    @property
    def has_fast_bfloat16(self) -> bool:
        """Where the hardware lacks it, 16-bit arithmetic is emulated and far slower than 32-bit."""
        if self.device.type == "cuda":
            return bool(torch.cuda.is_bf16_supported(including_emulation=False))
        return self.device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))

    def share[T](self, items: Sequence[T]) -> list[T]:
        """This process's contiguous share. All shares are equally long, so that the processes keep step."""
        each = -(-len(items) // self.size)
        return [items[(self.rank * each + i) % len(items)] for i in range(each)]

    def gather[T](self, items: list[T]) -> list[T]:
        """Every process's items, in the same order in each."""
        return list(gather_object(items))

    def mean(self, *figures: float) -> list[float]:
        """Each figure averaged over the processes, so that all of them decide alike."""
        if self.size == 1:
            return list(figures)
        return list(reduce(torch.tensor(figures, device=self.device), "mean").tolist())

    def average_gradients(self, parameters: Sequence[Tensor]) -> None:
        # DistributedDataParallel would fix the set of trained parameters, which changes between stages.
        if self.size > 1:
            gradients = [parameter.grad for parameter in parameters if parameter.grad is not None]
            flat = reduce(torch.cat([gradient.flatten() for gradient in gradients]), "mean")
            for gradient, mean in zip(gradients, flat.split([g.numel() for g in gradients]), strict=True):
                gradient.copy_(mean.view_as(gradient))


class Learner:
    def __init__(self, plan: TrainingPlan, seed: int) -> None:
        self.distributed = DistributedState()
        self.epochs = 0.0
        self.tokens = 0
        self._plan = plan
        self._network = plan.network.to(self.distributed.device)
        self._trained = list({id(p): p for stage in plan.stages for p in stage.parameters}.values())
        self._batches = self._endless_batches(seed)
        self._carried: Any = None

    def begin(self, stage: Stage) -> None:
        self._network.requires_grad_(False)
        for parameter in stage.parameters:
            parameter.requires_grad_(True)
        for group in stage.optimizer.param_groups:
            group.setdefault("peak_lr", group["lr"])

    def step(self, stage: Stage, share_of_peak_rate: float) -> float:
        """Learn from the next batch, and return its mean loss."""
        batch = next(self._batches)
        outcome: Outcome = self._network.train()(batch.to(self.distributed.device), self._carried)
        self._carried = outcome.carried
        self.tokens += batch.tokens * self.distributed.size
        loss = outcome.nats / batch.tokens
        torch.autograd.backward(loss + outcome.penalty)
        self.distributed.average_gradients(stage.parameters)
        torch.nn.utils.clip_grad_norm_(stage.parameters, self._plan.max_gradient_norm)
        for group in stage.optimizer.param_groups:
            group["lr"] = group["peak_lr"] * share_of_peak_rate
        stage.optimizer.step()
        stage.optimizer.zero_grad()
        return self.distributed.mean(loss.item())[0]

    @torch.no_grad()
    def measure(self, batches: Sequence[Batch], seconds: float = math.inf) -> tuple[float, float, int]:
        """The mean loss, the accuracy, and how many of the batches there was time for."""
        deadline = Deadline(seconds)
        nats = correct = tokens = used = 0
        carried = None
        for batch in batches:
            outcome = self._network.eval()(batch.to(self.distributed.device), carried)
            nats, correct, carried = (
                nats + outcome.nats.item(),
                correct + int(outcome.correct),
                outcome.carried,
            )
            tokens, used = tokens + batch.tokens, used + 1
            if self.distributed.mean(deadline.seconds_left)[0] < 0:
                break
        loss, accuracy = self.distributed.mean(nats / tokens, correct / tokens)
        return loss, accuracy, used

    def weights(self) -> list[torch.Tensor]:
        return [parameter.detach().clone() for parameter in self._trained]

    @torch.no_grad()
    def restore(self, weights: Sequence[torch.Tensor]) -> None:
        for parameter, weight in zip(self._trained, weights, strict=True):
            parameter.copy_(weight)

    def _endless_batches(self, seed: int) -> Iterator[Batch]:
        portions = self._plan.portions
        first, share_done = divmod(self._plan.epochs_before * portions, 1)
        for number in itertools.count(int(first)):
            batches = self.distributed.share(
                self._plan.portion(number % portions, np.random.default_rng([seed, number]))
            )
            self._carried = None
            for batch in batches[int(share_done * len(batches)) :]:
                self.epochs = round(self.epochs + 1 / len(batches) / portions, 12)
                yield batch
            share_done = 0
