"""A vocabulary and its weights: what a base provides, what tuning changes, and what a voice keeps."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import xxhash
from numpy.typing import NDArray

from writealike.engines.protocol import Tuned

LAYERS = 3
LAYER_PARTS = ("weight_ih_l0", "weight_hh_l0", "bias_ih_l0", "bias_hh_l0")
"""torch's names. Each holds the input, forget, candidate and output gates, in that order."""

DAMAGED = "The voice's lstm is damaged. Tune it anew by giving --base and --force."

Floats = NDArray[np.float32]


class Sizes(NamedTuple):
    embedding: int
    hidden: int

    @property
    def layers(self) -> list[tuple[int, int]]:
        """The inputs and outputs of each. The last narrows to the embedding, which is the decoder too."""
        inner = [self.hidden] * (LAYERS - 1)
        return list(zip([self.embedding, *inner], [*inner, self.embedding], strict=True))

    def shapes(self, vocabulary: int) -> Iterator[tuple[str, tuple[int, ...]]]:
        yield from (("embedding", (vocabulary, self.embedding)), ("bias", (vocabulary,)))
        for number, (inputs, outputs) in enumerate(self.layers):
            shapes = ((4 * outputs, inputs), (4 * outputs, outputs), (4 * outputs,), (4 * outputs,))
            yield from zip((f"layers.{number}.{part}" for part in LAYER_PARTS), shapes, strict=True)


class MisfitError(ValueError):
    """The parts of a model do not fit together. Whoever knows where they came from tells the user."""


@dataclass(frozen=True, eq=False)
class Model:
    vocabulary: Sequence[str]
    weights: Mapping[str, Floats]
    """Named as in `Sizes.shapes`."""

    def __post_init__(self) -> None:
        for name in ("embedding", "layers.0.weight_hh_l0"):  # the two that tell the sizes
            if np.ndim(self.weights.get(name, 0)) != 2 or not self.weights[name].size:
                raise MisfitError(f"it has no matrix for {name}")
        if (rows := len(self.weights["embedding"])) != len(self.vocabulary):
            raise MisfitError(f"its vocabulary has {len(self.vocabulary):,} words, and its weights are for {rows:,}")
        shapes = dict(self.sizes.shapes(rows))
        if odd := shapes.keys() ^ self.weights.keys():
            raise MisfitError(f"it is not an AWD-LSTM of {LAYERS} layers (see {min(odd)})")
        for name, shape in shapes.items():
            if self.weights[name].shape != shape:
                raise MisfitError(f"{name} has the shape {self.weights[name].shape}, where {shape} would fit the rest")
            if not np.isfinite(self.weights[name]).all():
                raise MisfitError(f"{name} holds values that are not finite")

    @property
    def sizes(self) -> Sizes:
        return Sizes(self.weights["embedding"].shape[1], self.weights["layers.0.weight_hh_l0"].shape[1])

    @property
    def digest(self) -> str:
        digest = xxhash.xxh3_128(json.dumps(self.vocabulary).encode())
        for name in sorted(self.weights):
            digest.update(self.weights[name].tobytes())
        return digest.hexdigest()

    def to_tuned(self, settings: Mapping[str, Any]) -> Tuned:
        """In 16 bits, which halves the voice."""
        arrays = {name: weight.astype(np.float16) for name, weight in self.weights.items()}
        vocabulary = np.frombuffer(json.dumps(self.vocabulary).encode(), np.uint8)
        return Tuned(settings, {**arrays, "vocabulary": vocabulary})

    @classmethod
    def from_tuned(cls, tuned: Tuned) -> Model:
        try:
            vocabulary = json.loads(tuned.arrays["vocabulary"].tobytes())
        except (KeyError, ValueError, RecursionError) as error:
            raise MisfitError("its vocabulary cannot be read") from error
        weights = {name: tuned.arrays[name].astype(np.float32) for name in tuned.arrays if name != "vocabulary"}
        return cls(as_vocabulary(vocabulary), weights)


def as_vocabulary(value: object) -> list[str]:
    if not (isinstance(value, list) and all(isinstance(word, str) for word in value)):
        raise MisfitError("its vocabulary is not a list of words")
    return value
