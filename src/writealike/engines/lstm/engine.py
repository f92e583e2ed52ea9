"""The LSTM as an engine."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from writealike.article import Article
from writealike.engines.lstm.codec import RESERVED, UnknownWord, WordCodec
from writealike.engines.lstm.model import DAMAGED, Floats, MisfitError, Model
from writealike.engines.lstm.reader import Reader
from writealike.engines.neural import Logits, NeuralEngine, log_softmax, spell
from writealike.engines.protocol import Tuned
from writealike.engines.spelling import Speller
from writealike.errors import EngineError
from writealike.text.tokens import GLUE, UNTIDY

_SCORED_AT_ONCE = 256  # tokens, each with a row of logits


class LstmEngine(NeuralEngine):
    name = "lstm"

    def __init__(self, model: Model) -> None:
        if tuple(model.vocabulary[: len(RESERVED)]) != RESERVED:
            raise MisfitError("its vocabulary lacks the marks")
        if UNTIDY.search("".join(model.vocabulary).replace(GLUE, "")):
            raise MisfitError("its vocabulary holds control characters")
        self.codec = WordCodec(model.vocabulary)
        self._words = model.vocabulary[len(RESERVED) :]
        self._reader = Reader(model)

    def lanes(self, count: int) -> LstmLanes:
        return LstmLanes(self._reader, count)

    def surprisal(self, tokens: Sequence[int]) -> Floats:
        ids, state, costs = np.array(tokens), self._reader.blank[None].copy(), []
        for at in range(0, len(ids) - 1, _SCORED_AT_ONCE):
            targets = ids[at + 1 : at + 1 + _SCORED_AT_ONCE]
            logits = self._reader.logits(self._reader.read(ids[at : at + len(targets), None], state)[:, 0])
            costs.append(-log_softmax(logits)[np.arange(len(targets)), targets])
        return np.concatenate(costs)

    def unknown_words(self, article: Article) -> tuple[int, float]:
        words = [token.spelling for token in spell(self.codec, article) if isinstance(token, UnknownWord)]
        return len(words), float(self._speller.bits(words).sum() * np.log(2))

    @cached_property
    def _speller(self) -> Speller:
        return Speller(self._words)


class LstmLanes:
    """A state is replaced and never changed, so it is its own bookmark."""

    def __init__(self, reader: Reader, count: int) -> None:
        self._reader = reader
        self._states = [reader.blank] * count

    def feed(self, tokens: Mapping[int, Sequence[int]]) -> Logits:
        by_length = defaultdict(list)
        for lane, fed in tokens.items():
            by_length[len(fed)].append(lane)
        outputs = {}
        for lanes in by_length.values():
            states = np.stack([self._states[lane] for lane in lanes])
            last = self._reader.read(np.array([tokens[lane] for lane in lanes]).T, states)[-1]
            for lane, state, output in zip(lanes, states, last, strict=True):
                self._states[lane], outputs[lane] = state, output
        return self._reader.logits(np.stack([outputs[lane] for lane in tokens]))

    def bookmark(self, lane: int) -> Floats:
        return self._states[lane]

    def restore(self, lane: int, bookmark: Floats) -> None:
        self._states[lane] = bookmark


def load(tuned: Tuned) -> LstmEngine:
    try:
        return LstmEngine(Model.from_tuned(tuned))
    except MisfitError as error:
        raise EngineError(DAMAGED) from error
