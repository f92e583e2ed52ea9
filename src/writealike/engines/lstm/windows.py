"""Joins articles into one stream, and cuts it into rows that are read side by side, a window at a time."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from writealike.article import Article
from writealike.engines.neural import Codec, spell
from writealike.engines.training.course import IGNORED, Batch

_HALVED = 0.05  # the share of windows that are about half as long
_SPREAD, _SHORTEST = 5, 5
_HELD_OUT_ROWS, _HELD_OUT_WINDOW, _HELD_OUT_WINDOWS = 32, 64, 20


def encode(codec: Codec, articles: Iterable[Article]) -> list[Tensor]:
    """Each article's tokens, less the mark that it shares with the next one."""
    return [torch.from_numpy(np.array(spell(codec, article)[:-1], np.int64)) for article in articles]


def training_batches(articles: Sequence[Tensor], rows: int, window: int, rng: np.random.Generator) -> list[Batch]:
    """One pass. Windows vary in length, so that the gradient is not cut at the same tokens in every pass."""
    inputs, targets = _in_rows([articles[at] for at in rng.permutation(len(articles))], rows)
    ends = [0]
    while ends[-1] < inputs.shape[1]:
        usual = window / 2 if rng.random() < _HALVED else window
        ends.append(ends[-1] + max(_SHORTEST, int(rng.normal(usual, _SPREAD))))
    # A step on the few tokens left over would be all noise, so they join the window before.
    cuts = [end for end in ends[1:] if end + _SHORTEST <= inputs.shape[1]]
    return list(map(Batch, inputs.tensor_split(cuts, dim=1), targets.tensor_split(cuts, dim=1)))


def held_out_batches(articles: Sequence[Tensor]) -> list[Batch]:
    """The same in every run: each token once or, of a long text, the opening of each row."""
    rows = min(_HELD_OUT_ROWS, 1 + sum(map(len, articles)) // (4 * _HELD_OUT_WINDOW))
    inputs, targets = (side.split(_HELD_OUT_WINDOW, dim=1) for side in _in_rows(articles, rows))
    return list(map(Batch, inputs, targets))[:_HELD_OUT_WINDOWS]


def _in_rows(articles: Sequence[Tensor], rows: int) -> Batch:
    """Both (rows, time). The stream's last target is its first token, the mark between articles."""
    stream = torch.cat(list(articles))
    spare = (0, -len(stream) % rows)
    return Batch(pad(stream, spare).view(rows, -1), pad(stream.roll(-1), spare, value=IGNORED).view(rows, -1))
