"""The transformer as an engine: a prepared decoding model on ONNX Runtime."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from writealike.engines.neural import NeuralEngine, log_softmax
from writealike.engines.protocol import Tuned
from writealike.engines.transformer.architecture import Architecture
from writealike.engines.transformer.codec import MarkdownCodec
from writealike.engines.transformer.lanes import Bookmark, TransformerLanes
from writealike.engines.transformer.prepared import ARCHITECTURE, MODEL, TOKENIZER, prepared_folder
from writealike.engines.transformer.reference import DAMAGED
from writealike.engines.transformer.runtime import open_session
from writealike.errors import EngineError

_SCORED_AT_ONCE = 128  # tokens, each with a row of logits


class TransformerEngine(NeuralEngine):
    name = "transformer"
    window: int

    def __init__(self, folder: Path) -> None:
        self._architecture = Architecture(**json.loads((folder / ARCHITECTURE).read_bytes()))
        self.window = self._architecture.window
        self.codec = MarkdownCodec(folder / TOKENIZER, self._architecture.start_token)
        self._session = open_session(folder / MODEL)

    def lanes(self, count: int) -> TransformerLanes:
        return TransformerLanes(self._session, self._architecture, count)

    def surprisal(self, tokens: Sequence[int]) -> NDArray[np.float32]:
        lanes, costs = self.lanes(1), []
        step = min(_SCORED_AT_ONCE, self.window // 2)
        for at in range(0, len(tokens) - 1, step):
            targets = tokens[at + 1 : at + 1 + step]
            context = 0
            if lanes.bookmark(0).length + len(targets) > self.window:
                lanes.restore(0, Bookmark(0, 0))
                context = self.window // 4
            logits = lanes.read(0, tokens[at - context : at + len(targets)], predict_from=context)
            costs.append(-log_softmax(logits)[np.arange(len(targets)), targets])
        return np.concatenate(costs)


def load(tuned: Tuned) -> TransformerEngine:
    """Prepares the decoding model unless the cache has it. Neither case imports torch."""
    try:
        folder = prepared_folder(tuned)
        try:
            return TransformerEngine(folder)
        except Exception:  # damage in the cache; ONNX Runtime and tokenizers raise no narrower type
            return TransformerEngine(prepared_folder(tuned, afresh=True))
    except (LookupError, TypeError, ValueError) as error:
        raise EngineError(DAMAGED) from error
