"""The AWD-LSTM as it writes: its weights, a forward pass in NumPy, and the engine over them. It needs no torch."""

import itertools
import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import xxhash
from numpy.typing import NDArray

from writealike.article import Article
from writealike.engines import neural
from writealike.engines.count.spelling import Speller
from writealike.engines.lstm.tokenizer import RESERVED, UnknownWord, WordTemplate
from writealike.engines.neural import Logits, NeuralEngine, encode_article, log_softmax
from writealike.engines.protocol import Calibration, Tuned
from writealike.errors import EngineError
from writealike.text.tokens import GLUE, UNTIDY

LAYERS = 3
LAYER_PARTS = ("weight_ih_l0", "weight_hh_l0", "bias_ih_l0", "bias_hh_l0")
"""torch's names. Each holds the input, forget, candidate and output gates, in that order."""

DAMAGED = neural.DAMAGED.format("lstm")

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


class NumpyLstm:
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


_SCORED_AT_ONCE = 256  # tokens, each with a row of logits


class LstmEngine(NeuralEngine):
    name = "lstm"

    def __init__(self, model: Model, calibration: Calibration | None = None) -> None:
        if tuple(model.vocabulary[: len(RESERVED)]) != RESERVED:
            raise MisfitError("its vocabulary lacks the marks")
        if UNTIDY.search("".join(model.vocabulary).replace(GLUE, "")):
            raise MisfitError("its vocabulary holds control characters")
        super().__init__(WordTemplate(model.vocabulary), len(model.vocabulary), calibration)
        self._words = model.vocabulary[len(RESERVED) :]
        self._network = NumpyLstm(model)

    def slots(self, count: int) -> LstmSlots:
        return LstmSlots(self._network, count)

    def surprisal(self, tokens: Sequence[int]) -> Floats:
        ids, state, costs = np.array(tokens), self._network.blank[None].copy(), []
        for at in range(0, len(ids) - 1, _SCORED_AT_ONCE):
            targets = ids[at + 1 : at + 1 + _SCORED_AT_ONCE]
            logits = self._network.logits(self._network.read(ids[at : at + len(targets), None], state)[:, 0])
            costs.append(-log_softmax(logits)[np.arange(len(targets)), targets])
        return np.concatenate(costs)

    def unknown_words(self, article: Article) -> tuple[int, float]:
        words = [token.spelling for token in encode_article(self.template, article) if isinstance(token, UnknownWord)]
        return len(words), float(self._speller.bits(words).sum() * np.log(2))

    @cached_property
    def _speller(self) -> Speller:
        return Speller(self._words)


class LstmSlots:
    """A state is replaced and never changed, so it is its own snapshot."""

    rewinds = False

    def __init__(self, network: NumpyLstm, count: int) -> None:
        self._network = network
        self._states = [network.blank] * count

    def feed(self, tokens: Mapping[int, Sequence[int]]) -> Logits:
        by_length = defaultdict(list)
        for slot, fed in tokens.items():
            by_length[len(fed)].append(slot)
        outputs = {}
        for slots in by_length.values():
            states = np.stack([self._states[slot] for slot in slots])
            last = self._network.read(np.array([tokens[slot] for slot in slots]).T, states)[-1]
            for slot, state, output in zip(slots, states, last, strict=True):
                self._states[slot], outputs[slot] = state, output
        return self._network.logits(np.stack([outputs[slot] for slot in tokens]))

    def snapshot(self, slot: int) -> Floats:
        return self._states[slot]

    def restore(self, slot: int, snapshot: Floats) -> None:
        self._states[slot] = snapshot


def load(tuned: Tuned) -> LstmEngine:
    try:
        return LstmEngine(Model.from_tuned(tuned), tuned.calibration)
    except MisfitError as error:
        raise EngineError(DAMAGED) from error
