"""A base's weights, read without torch, and the integers that stand for a large one's in writing and in tuning.

Whole rows of integers multiply about twice as fast as blocks that each have a scale, but a few channels of a
transformer's activations are huge, and would leave no precision for the rest. So the weights and the activations are
both turned by a Hadamard matrix, which spreads each channel over its block and leaves their product as it was
(Ashkboos et al., 2024).
"""

import functools

import ml_dtypes  # noqa: F401  (teaches NumPy the bfloat16 that most bases are stored in)
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from writealike.engines.transformer.base import Base

Floats = NDArray[np.float32]

BLOCK = 64
HADAMARD: Floats = functools.reduce(np.kron, [np.array([[1, 1], [1, -1]], np.float32)] * 6) / np.float32(BLOCK**0.5)
"""(BLOCK, BLOCK), and its own inverse."""
_LARGEST_WEIGHT = 63  # 7 bits: without VNNI, x86 adds pairs of products in 16 bits, which 8 would overflow


class Weights:
    def __init__(self, base: Base) -> None:
        self._is_transposed = base.architecture.family == "gpt2"
        # Checkpoints differ in whether their names start with the name of the model's trunk.
        self._places = {
            key.removeprefix("model.").removeprefix("transformer."): (path, key)
            for path in base.weight_files
            for key in safe_open(path, "numpy").keys()  # noqa: SIM118  (it is no dict)
        }

    def __contains__(self, name: str) -> bool:
        return name in self._places

    def __getitem__(self, name: str) -> Floats:
        path, key = self._places[name]
        return np.asarray(safe_open(path, "numpy").get_tensor(key), np.float32)

    def matrix(self, layer: str) -> Floats:
        """(outputs, inputs), however the family stores it."""
        name, is_transposed = self._stored(layer)
        return self[name].T if is_transposed else self[name]

    def shape(self, layer: str) -> list[int]:
        name, is_transposed = self._stored(layer)
        path, key = self._places[name]
        return list(safe_open(path, "numpy").get_slice(key).get_shape())[:: -1 if is_transposed else 1]

    def _stored(self, layer: str) -> tuple[str, bool]:
        if layer == "lm_head":  # it may be tied to the embedding
            return next(name for name in ("lm_head.weight", "embed_tokens.weight", "wte.weight") if name in self), False
        return f"{layer}.weight", self._is_transposed


def quantize_rows(matrix: Floats) -> tuple[NDArray[np.int8], Floats]:
    """Integers (inputs, outputs) for inputs that have been turned by HADAMARD, and their scales (outputs)."""
    turned = (matrix.reshape(-1, BLOCK) @ HADAMARD).reshape(matrix.shape)
    scales = np.maximum(np.maximum(turned.max(axis=1), -turned.min(axis=1)), 1e-30) / _LARGEST_WEIGHT
    turned /= scales[:, None]
    codes = np.rint(turned, out=turned).astype(np.int8)
    # In bands, since a whole matrix is transposed several times more slowly than what fits in the cache.
    return np.concatenate(
        [np.ascontiguousarray(band.T) for band in np.array_split(codes, len(codes) // 128 + 1)], 1
    ), scales


def quantize_blocks(matrix: Floats) -> tuple[NDArray[np.uint8], Floats]:
    """Bytes (outputs, blocks, BLOCK), in which 128 stands for zero, and their scales (outputs, blocks)."""
    blocks = np.pad(matrix, ((0, 0), (0, -matrix.shape[1] % BLOCK))).reshape(len(matrix), -1, BLOCK)
    scales = np.maximum(np.abs(blocks).max(axis=-1), 1e-30) / 127
    blocks /= scales[..., None]
    blocks += 128.5
    return blocks.astype(np.uint8), scales
