"""The devices and processes that train together, through Accelerate. Usually it is one of each."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

import torch
from accelerate import PartialState
from accelerate.utils import reduce
from torch import Tensor

T = TypeVar("T")


class Team:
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

    def share(self, items: Sequence[T]) -> list[T]:
        """This process's contiguous share. All shares are equally long, so that the processes keep step."""
        each = -(-len(items) // self.size)
        return [items[(self.rank * each + i) % len(items)] for i in range(each)]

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
