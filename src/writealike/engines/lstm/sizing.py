"""Fits the network and the batch to the archive and the budget."""

from __future__ import annotations

import math
from dataclasses import dataclass

import torch

from writealike.engines.lstm.model import Sizes
from writealike.engines.lstm.options import LstmOptions
from writealike.engines.training.team import Team

_SIZES = (Sizes(64, 128), Sizes(128, 256), Sizes(192, 384), Sizes(256, 512), Sizes(320, 768), Sizes(400, 1152))
_MOST_WEIGHTS_A_TOKEN = 20  # of the archive, in the layers: a larger network only memorizes sooner
_FEWEST_TOKENS_A_WEIGHT = 1.5  # read within the budget: a larger network is left half-trained
_MOST_ROWS = 52
_FEATURES_A_ROW = 64  # with fewer rows, most of a step goes to passing over the weights
_STEPS_A_PASS, _STEPS_IN_ALL = 100, 3000
# Weights × tokens trained in a second. Nominal figures, since a timing would choose differently from run to run.
_SPEED_OF_A_CORE, _SPEED_OF_A_CORE_IN_BFLOAT16, _SPEED_OF_A_GPU = 1.5e10, 4e10, 1e12


@dataclass(frozen=True)
class Workload:
    tokens: int
    vocabulary: int
    options: LstmOptions
    team: Team

    def sizes(self) -> Sizes:
        """The largest network that there is text and time for."""

        def suits(sizes: Sizes) -> bool:
            weights = _weights(sizes, vocabulary=0)
            has_text = weights <= _MOST_WEIGHTS_A_TOKEN * self.tokens
            has_time = bool(self.options.epochs) or self._tokens_read(sizes) >= _FEWEST_TOKENS_A_WEIGHT * weights
            return has_text and has_time

        return max(filter(suits, _SIZES), default=_SIZES[0])

    def batch_size(self, sizes: Sizes) -> int:
        """Many small steps learn more than a few large ones."""
        a_step = min(self.tokens / _STEPS_A_PASS, self._tokens_read(sizes) / _STEPS_IN_ALL) / self.team.size
        return min(_MOST_ROWS, math.ceil(max(a_step / self.options.window, sizes.hidden / _FEATURES_A_ROW)))

    def _tokens_read(self, sizes: Sizes) -> float:
        if self.options.epochs:
            return self.options.epochs * self.tokens
        speed = _SPEED_OF_A_GPU
        if self.team.device.type == "cpu":
            a_core = _SPEED_OF_A_CORE_IN_BFLOAT16 if self.team.has_fast_bfloat16 else _SPEED_OF_A_CORE
            speed = a_core * torch.get_num_threads()
        (speed,) = self.team.mean(speed)  # unlike machines must still build the same network
        return self.options.seconds * speed * self.team.size / _weights(sizes, self.vocabulary)


def _weights(sizes: Sizes, vocabulary: int) -> int:
    return sum(math.prod(shape) for _, shape in sizes.shapes(vocabulary))
