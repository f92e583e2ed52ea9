"""A base's weights with a voice's adapter merged in, read without torch."""

from __future__ import annotations

import ml_dtypes  # noqa: F401  (teaches NumPy the bfloat16 that most bases are stored in)
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from writealike.engines.protocol import Tuned
from writealike.engines.transformer.base import Base

Floats = NDArray[np.float32]


class MergedWeights:
    def __init__(self, base: Base, tuned: Tuned) -> None:
        self._tuned = tuned
        self._is_transposed = base.architecture.family == "gpt2"
        # Checkpoints differ in whether their names start with the name of the model's trunk.
        self._places = {
            key.removeprefix("model.").removeprefix("transformer."): (path, key)
            for path in base.weight_files
            for key in safe_open(path, "numpy").keys()  # noqa: SIM118  (it is no dict)
        }

    @property
    def ties_output_to_embedding(self) -> bool:
        return "lm_head.weight" not in self

    def __contains__(self, name: str) -> bool:
        return name in self._places

    def __getitem__(self, name: str) -> Floats:
        path, key = self._places[name]
        return np.asarray(safe_open(path, "numpy").get_tensor(key), np.float32)

    def tuned(self, name: str, *shape: int) -> Floats:
        """One of the voice's own arrays. One of another shape could ask for any amount of memory."""
        array = self._tuned.arrays[name]
        if array.shape != shape or not np.isfinite(array).all():
            raise ValueError(name)
        return array.astype(np.float32)

    def matrix(self, layer: str) -> Floats:
        """(outputs, inputs), however the family stores it."""
        stored = self[f"{layer}.weight"].T if self._is_transposed else self[f"{layer}.weight"]
        (outputs, inputs), rank = stored.shape, len(self._tuned.arrays[f"{layer}.lora_A"])
        update = self.tuned(f"{layer}.lora_B", outputs, rank) @ self.tuned(f"{layer}.lora_A", rank, inputs)
        update *= self._tuned.settings["adapter_scale"]
        update += stored
        return update
