"""Decodes several texts in one batch, over a key-value cache that ONNX Runtime writes in place."""

from __future__ import annotations

import math
import mmap
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from writealike.engines.neural import Logits
from writealike.engines.transformer.architecture import Architecture

if TYPE_CHECKING:
    import onnxruntime


class Bookmark(NamedTuple):
    """Going back only shortens a lane: what lies past its end is overwritten in time."""

    lane: int
    length: int


class TransformerLanes:
    def __init__(self, session: onnxruntime.InferenceSession, architecture: Architecture, count: int) -> None:
        self._session = session
        self._lengths = [0] * count
        shape = (
            2 * architecture.layers,
            count,
            architecture.key_heads,
            architecture.window,
            architecture.head_size,
        )
        # Mapped in small pages, the cache takes memory only as far as the lanes are filled.
        self._cache = np.frombuffer(mmap.mmap(-1, math.prod(shape)), np.int8).reshape(shape)
        self._bindings: dict[range, onnxruntime.IOBinding] = {}

    def feed(self, tokens: Mapping[int, Sequence[int]]) -> Logits:
        if len(tokens) == 1:
            [(lane, fed)] = tokens.items()
            return self.read(lane, fed, predict_from=len(fed) - 1)
        # The attention operator takes many tokens for one lane, or one token for many.
        for lane, fed in tokens.items():
            if len(fed) > 1:
                self.read(lane, fed[:-1], predict_from=len(fed) - 1)
        # A batch is a contiguous run of lanes. An idle one in between takes a token that it does not keep.
        lanes = range(min(tokens), max(tokens) + 1)
        logits = self._run(lanes, [[tokens[lane][-1] if lane in tokens else 0] for lane in lanes], 0)[:, 0]
        for lane in tokens:
            self._lengths[lane] += 1
        return logits if list(tokens) == list(lanes) else logits[[lane - lanes.start for lane in tokens]]

    def read(self, lane: int, tokens: Sequence[int], predict_from: int) -> Logits:
        """Feed one lane, for the logits after each of `tokens[predict_from:]`."""
        logits: Logits = self._run(range(lane, lane + 1), [tokens], predict_from)[0]
        self._lengths[lane] += len(tokens)
        return logits

    def bookmark(self, lane: int) -> Bookmark:
        return Bookmark(lane, self._lengths[lane])

    def restore(self, lane: int, bookmark: Bookmark) -> None:
        source, length = bookmark
        if source != lane:
            self._cache[:, lane, :, :length] = self._cache[:, source, :, :length]
        self._lengths[lane] = length

    def _run(self, lanes: range, tokens: Sequence[Sequence[int]], predict_from: int) -> Logits:
        """Returns (lanes, time - predict_from, vocabulary)."""
        positions = np.add.outer(self._lengths[lanes.start : lanes.stop], np.arange(len(tokens[0])))
        inputs = {
            "tokens": tokens,
            "positions": positions,
            "last_positions": positions[:, -1],
            "longest": [positions.max() + 1],
            "predict_from": [predict_from],
        }
        # The binding refers to these arrays without copying them, so they have to outlive the run.
        arrays = {name: np.array(value, np.int32) for name, value in inputs.items()}
        logits = np.empty((len(lanes), len(tokens[0]) - predict_from, self._vocabulary), np.float32)
        binding = self._binding(lanes)
        for name, array in arrays.items():
            binding.bind_cpu_input(name, array)
        binding.bind_output("logits", "cpu", 0, np.float32, logits.shape, logits.ctypes.data)
        self._session.run_with_iobinding(binding)
        return logits

    @property
    def _vocabulary(self) -> int:
        return int(self._session.get_outputs()[0].shape[-1])

    def _binding(self, lanes: range) -> onnxruntime.IOBinding:
        if lanes not in self._bindings:
            binding = self._bindings[lanes] = self._session.io_binding()
            for number, cache in enumerate(self._cache[:, lanes.start : lanes.stop]):
                place = ("cpu", 0, np.int8, cache.shape, cache.ctypes.data)
                binding.bind_input(f"past.{number}", *place)
                binding.bind_output(f"present.{number}", *place)
        return self._bindings[lanes]
