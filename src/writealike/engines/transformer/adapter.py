"""A voice's arrays, as the inputs that the decoding model takes them in."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from writealike.engines.protocol import Tuned
from writealike.engines.transformer.base import DAMAGED, Architecture
from writealike.errors import EngineError

Floats = NDArray[np.float32]

_HIGHEST_RANK = 256


def voice_inputs(tuned: Tuned, architecture: Architecture, shapes: Mapping[str, list[int]]) -> dict[str, Floats]:
    """`shapes` are the model's, by input. An array of any other shape could ask for any amount of memory."""

    def array(name: str, *shape: int) -> Floats:
        if name not in tuned.arrays or (found := tuned.arrays[name]).shape != shape or not np.isfinite(found).all():
            raise EngineError(DAMAGED)
        return found.astype(np.float32)

    size = architecture.head_size
    scales = array("cache.scales", 2 * architecture.layers, architecture.key_heads, size)
    inputs = {f"cache.scales.{number}": each[None, :, None] for number, each in enumerate(scales)}
    if "rotary.cos" in shapes:
        angles = np.outer(np.arange(architecture.window, dtype=np.float32), array("rotary.frequencies", size // 2))
        inputs |= {f"rotary.{wave.__name__}": wave(angles) * array("rotary.scale", 1) for wave in (np.cos, np.sin)}

    inputs |= without_adapter(shapes)
    for group in (name.removesuffix(".lora_A") for name in shapes if name.endswith(".lora_A")):
        # Layers that share an input are one product, so their updates lie along a diagonal.
        layers = group.split("+")
        if any(f"{layer}.lora_{part}" in tuned.arrays for layer in layers for part in "AB"):
            sizes = [np.shape(tuned.arrays.get(f"{layer}.lora_B", ())) for layer in layers]
            outputs = shapes[f"{group}.lora_B"][1]
            if any(len(s) != 2 or not 0 < s[1] <= _HIGHEST_RANK for s in sizes) or sum(s[0] for s in sizes) != outputs:
                raise EngineError(DAMAGED)
            downs, up, column = list[Floats](), np.zeros((sum(s[1] for s in sizes), outputs), np.float32), 0
            for layer, (width, rank) in zip(layers, sizes, strict=True):
                row = sum(map(len, downs))
                downs.append(array(f"{layer}.lora_A", rank, shapes[f"{group}.lora_A"][0]))
                up[row : row + rank, column : column + width] = array(f"{layer}.lora_B", width, rank).T
                column += width
            inputs[f"{group}.lora_A"] = np.concatenate(downs).T * np.float32(tuned.settings["adapter_scale"])
            inputs[f"{group}.lora_B"] = up
    return {name: np.ascontiguousarray(value) for name, value in inputs.items()}


def without_adapter(shapes: Mapping[str, list[int]]) -> dict[str, Floats]:
    """Updates of rank 1 that change nothing."""
    downs = {name: np.zeros((shape[0], 1), np.float32) for name, shape in shapes.items() if name.endswith(".lora_A")}
    return downs | {name: np.zeros((1, s[1]), np.float32) for name, s in shapes.items() if name.endswith(".lora_B")}
