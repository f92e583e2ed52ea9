"""A large base's frozen layers in integers, which a CPU multiplies twice as fast and holds in a quarter of the memory.

They are the very numbers that the decoding model has, so the adapter learns on what it will run on.
"""

from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

import torch
from torch import Tensor

from writealike.engines.transformer.graph import read_quantized
from writealike.engines.transformer.weights import BLOCK, HADAMARD

_HADAMARD = torch.from_numpy(HADAMARD)
_HAS_KERNEL = bool(torch.cpu.get_capabilities().get("avx2"))


class _Rows(NamedTuple):
    """Activations or gradients as bytes in which 128 stands for zero, with a step for each token."""

    integers: Tensor
    step: Tensor

    @classmethod
    def of(cls, x: Tensor) -> Self:
        step = x.abs().amax(dim=-1, keepdim=True).clamp_min_(1e-20) / 127
        return cls((x * step.reciprocal()).add_(128.5).to(torch.uint8), step)


class _Matrix:
    """Integers (outputs, inputs) with a scale for each output, packed for oneDNN where that is fast."""

    def __init__(self, codes: Tensor, scales: Tensor) -> None:
        self._codes = torch.ops.onednn.qlinear_prepack(codes.contiguous(), None) if _HAS_KERNEL else codes
        self.scales, self._zeros = scales, torch.zeros(len(codes), dtype=torch.long)

    def times(self, x: _Rows) -> Tensor:
        if not _HAS_KERNEL:
            return (x.integers - 128.0) @ self._codes.float().T * self.scales * x.step
        product: Tensor = torch.ops.onednn.qlinear_pointwise(
            x.integers, 1.0, 128, self._codes, self.scales, self._zeros, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return product.mul_(x.step)


class SharedInput:
    """Keeps the latest input as it is multiplied, since queries, keys and values all take the same one."""

    _latest: tuple[Tensor, Tensor, _Rows] | None = None

    def __call__(self, x: Tensor) -> tuple[Tensor, _Rows]:
        if not self._latest or self._latest[0] is not x:
            turned = (x.reshape(-1, BLOCK) @ _HADAMARD.to(x.dtype)).view(x.shape)
            self._latest = x, turned, _Rows.of(turned.detach().float())
        return self._latest[1:]


class IntegerLinear(torch.nn.Module):
    """Each direction's weights are read when it is first used, so layers below the adapter are held only once."""

    def __init__(self, model: Path, layer: str, shape: torch.Size, bias: Tensor | None, shared: SharedInput) -> None:
        super().__init__()
        self._model, self._layer, self.shape, self._bias, self._shared = model, layer, shape, bias, shared

    @cached_property
    def forward_pass(self) -> _Matrix:
        codes, scales = map(torch.from_numpy, read_quantized(self._model, self._layer))
        return _Matrix(codes.T, scales)

    @cached_property
    def backward_pass(self) -> _Matrix:
        codes = torch.from_numpy(read_quantized(self._model, self._layer)[0])
        return _Matrix(codes, torch.ones(len(codes)))

    def forward(self, x: Tensor) -> Tensor:
        y: Tensor = _Product.apply(*self._shared(x), self)
        return y if self._bias is None else y + self._bias


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, turned: Tensor, rows: _Rows, layer: IntegerLinear) -> Tensor:
        context.layer = layer
        return layer.forward_pass.times(rows)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        layer = context.layer
        return layer.backward_pass.times(_Rows.of(gradients[0] * layer.forward_pass.scales)), None, None
