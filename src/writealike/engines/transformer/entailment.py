"""Whether one English text follows from another, by a small DeBERTa-v3 (He et al., 2021) that runs on NumPy.

Words alone cannot show that "fewer" has become "more", or that two names have changed places.
"""

import functools
import json
from collections.abc import Callable
from pathlib import Path

import numpy as np
from safetensors import safe_open
from tokenizers import Tokenizer

from writealike.engines.neural import Inference, log_softmax
from writealike.engines.transformer.weights import Floats
from writealike.errors import EngineError

NAME, MEGABYTES = "cross-encoder/nli-deberta-v3-xsmall", 290
_REVISION = "a150876415327c80daeff35ca6f68f5ed8cf5c24"
_FILES = _CONFIG, _TOKENIZER, _WEIGHTS = "config.json", "tokenizer.json", "model.safetensors"
_WORDS = "deberta.embeddings.word_embeddings.weight"


def fetch(on_download: Callable[[float], object] = lambda share: None) -> Path:
    """Files that the hub's cache has at this revision cost no request."""
    from huggingface_hub import hf_hub_download

    from writealike.engines.transformer.hub import download_options

    try:
        paths = [hf_hub_download(NAME, file, revision=_REVISION, **download_options(on_download)) for file in _FILES]
    except Exception as error:  # the client lets the errors of its HTTP library through
        raise EngineError(
            f"{NAME} ({MEGABYTES} MB), which checks the meaning of rewrites, is not in the cache and could not be "
            f"downloaded ({type(error).__name__}). Check the connection to huggingface.co, and the room on the disk."
        ) from error
    return Path(paths[0]).parent


@functools.cache
def pretrained() -> Entailment:
    return Entailment(fetch())


class Entailment:
    def __init__(self, folder: Path) -> None:
        self._config = json.loads((folder / _CONFIG).read_bytes())
        self._tokenizer = Tokenizer.from_file(str(folder / _TOKENIZER))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(self._config["max_position_embeddings"])
        self._tokenizer.encode_special_tokens = True
        file = safe_open(folder / _WEIGHTS, "numpy")
        self._words = file.get_slice(_WORDS)  # most of the file, and few of its rows are ever read
        self._weights = {key.removeprefix("deberta."): file.get_tensor(key) for key in set(file.keys()) - {_WORDS}}
        self._layers = [f"encoder.layer.{number}" for number in range(self._config["num_hidden_layers"])]
        distances = self._norm(self._weights["encoder.rel_embeddings.weight"], "encoder")
        self._distances = {
            layer: [self._heads(distances, layer, part) for part in ("query", "key")] for layer in self._layers
        }

    def __call__(self, premise: str, hypothesis: str) -> Inference:
        tokens = self._tokenizer.encode(premise, hypothesis).ids
        x = self._norm(np.concatenate([self._words[token : token + 1] for token in tokens]), "embeddings")
        buckets = self._buckets(len(tokens))
        for layer in self._layers:
            attended = self._linear(self._attend(x, layer, buckets), f"{layer}.attention.output.dense")
            x = self._norm(x + attended, f"{layer}.attention.output")
            wide = _gelu(self._linear(x, f"{layer}.intermediate.dense"))
            x = self._norm(x + self._linear(wide, f"{layer}.output.dense"), f"{layer}.output")
        chances = np.exp(log_softmax(self._linear(_gelu(self._linear(x[0], "pooler.dense")), "classifier")))
        return Inference(*(float(chances[self._config["label2id"][label]]) for label in Inference._fields))

    def _buckets(self, time: int) -> np.ndarray:
        """(time, time): a row of the distances' table. Near ones have a row each, and far ones share."""
        span, distance = self._config["position_buckets"], np.subtract.outer(np.arange(time), np.arange(time))
        near, farthest = span // 2, self._config["max_position_embeddings"] - 1
        far = near + np.ceil(np.log(np.maximum(abs(distance), near) / near) / np.log(farthest / near) * (near - 1))
        return np.where(abs(distance) <= near, distance, np.sign(distance) * far).astype(np.intp) + span

    def _attend(self, x: Floats, layer: str, buckets: np.ndarray) -> Floats:
        """Each score is of content to content, content to distance, and distance to content."""
        query, key, value = (self._heads(x, layer, part) for part in ("query", "key", "value"))
        used, places = slice(buckets.min(), buckets.max() + 1), np.arange(len(x))
        distance_query, distance_key = (table[:, used] for table in self._distances[layer])
        scores = query @ key.mT + (query @ distance_key.mT)[:, places[:, None], buckets - used.start]
        scores += (key @ distance_query.mT)[:, places, buckets - used.start]
        mixed: Floats = np.exp(log_softmax(scores / (3 * query.shape[-1]) ** 0.5)) @ value
        return mixed.swapaxes(0, 1).reshape(x.shape)

    def _heads(self, x: Floats, layer: str, part: str) -> Floats:
        projected = self._linear(x, f"{layer}.attention.self.{part}_proj")
        return projected.reshape(len(x), self._config["num_attention_heads"], -1).swapaxes(0, 1)

    def _linear(self, x: Floats, name: str) -> Floats:
        y: Floats = x @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]
        return y

    def _norm(self, x: Floats, name: str) -> Floats:
        x = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + self._config["layer_norm_eps"])
        y: Floats = x * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"]
        return y


def _gelu(x: Floats) -> Floats:
    y: Floats = 0.5 * x * (1 + np.tanh(0.7978846 * x * (1 + 0.044715 * x * x)))
    return y
