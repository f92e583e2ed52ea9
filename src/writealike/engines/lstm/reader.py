"""Runs a tuned LSTM in NumPy, so that writing starts without importing torch."""

from __future__ import annotations

import itertools

import numpy as np
from numpy.typing import NDArray

from writealike.engines.lstm.model import LAYER_PARTS, LAYERS, Floats, Model


class Reader:
    """A text's state is (2, features): the outputs of all layers side by side, and their cells."""

    def __init__(self, model: Model) -> None:
        self._embedding, self._bias = model.weights["embedding"], model.weights["bias"]
        self._layers = [[model.weights[f"layers.{n}.{part}"] for part in LAYER_PARTS] for n in range(LAYERS)]
        edges = [0, *itertools.accumulate(outputs for _, outputs in model.sizes.layers)]
        self._features = list(itertools.starmap(slice, itertools.pairwise(edges)))
        self.blank: Floats = np.zeros((2, edges[-1]), np.float32)

    def read(self, tokens: NDArray[np.intp], states: Floats) -> Floats:
        """Advances `states` (texts, 2, features) over `tokens` (time, texts). Returns (time, texts, embedding)."""
        x = self._embedding[tokens]
        for (weight, recurrent, bias, recurrent_bias), features in zip(self._layers, self._features, strict=True):
            output, cell = states[:, 0, features], states[:, 1, features]
            from_below = _multiply(x, weight) + (bias + recurrent_bias)  # for all of the time at once
            x = np.empty((*tokens.shape, output.shape[1]), np.float32)
            for time, gates in enumerate(from_below):
                admit, keep, candidate, emit = np.split(gates + _multiply(output, recurrent), 4, axis=1)
                cell[:] = _sigmoid(keep) * cell + _sigmoid(admit) * np.tanh(candidate)
                x[time] = output[:] = _sigmoid(emit) * np.tanh(cell)
        return x

    def logits(self, outputs: Floats) -> Floats:
        return _multiply(outputs, self._embedding) + self._bias


def _multiply(x: Floats, weight: Floats) -> Floats:
    return (x.reshape(-1, x.shape[-1]) @ weight.T).reshape(*x.shape[:-1], -1)


def _sigmoid(x: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(0.5 * x)  # unlike the usual form, it cannot overflow
