"""A large base's frozen layers in integers, which a CPU multiplies twice as fast and holds in a quarter of the memory.

They are the very numbers that the decoding model has, so the adapter learns on what it will run on.
"""

from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from writealike.engines.transformer.graph import read_quantized
from writealike.engines.transformer.weights import BLOCK, HADAMARD

_HADAMARD = torch.from_numpy(HADAMARD)
_HAS_KERNEL = bool(torch.cpu.get_capabilities().get("avx2"))


class _Matrix:
    """Integers (outputs, inputs), packed for oneDNN where that is fast."""

    def __init__(self, codes: Tensor) -> None:
        self._codes = torch.ops.onednn.qlinear_prepack(codes.contiguous(), None) if _HAS_KERNEL else codes
        self._ones, self._zeros = torch.ones(len(codes)), torch.zeros(len(codes), dtype=torch.long)

    def times(self, x: Tensor) -> Tensor:
        if not _HAS_KERNEL:
            return x @ self._codes.float().T
        least, most = torch.aminmax(x, dim=-1, keepdim=True)
        step = torch.maximum(most, -least).clamp_min_(1e-20) / 127  # for each token
        integers = torch.addcdiv(torch.tensor(128.5), x, step).to(torch.uint8)
        product: Tensor = torch.ops.onednn.qlinear_pointwise(
            integers, 1.0, 128, self._codes, self._ones, self._zeros, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return product.mul_(step)


class IntegerLinear(torch.nn.Module):
    """Each direction's weights are read when it is first used, so layers below the adapter are held only once."""

    def __init__(self, model: Path, layer: str, shape: torch.Size, bias: Tensor | None) -> None:
        super().__init__()
        self._model, self._layer, self.shape, self._bias = model, layer, shape, bias

    @cached_property
    def forward_pass(self) -> tuple[_Matrix, Tensor]:
        codes, scales = map(torch.from_numpy, read_quantized(self._model, self._layer))
        return _Matrix(codes.T), scales

    @cached_property
    def backward_pass(self) -> _Matrix:
        return _Matrix(torch.from_numpy(read_quantized(self._model, self._layer)[0]))

    def forward(self, x: Tensor) -> Tensor:
        y: Tensor = _Product.apply(x, self)  # type: ignore[no-untyped-call]
        return y if self._bias is None else y + self._bias


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, x: Tensor, layer: IntegerLinear) -> Tensor:
        context.layer, (matrix, scales) = layer, layer.forward_pass
        return matrix.times(_turned(x)).mul_(scales)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        layer = context.layer
        return _turned(layer.backward_pass.times(gradients[0] * layer.forward_pass[1])), None


def _turned(x: Tensor) -> Tensor:
    return (x.reshape(-1, BLOCK) @ _HADAMARD).view(x.shape)
