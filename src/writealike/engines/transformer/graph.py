"""Builds the decoding model: an ONNX graph whose weights, and the key-value cache that it writes in place, have 8 bits.

The operators in the com.microsoft domain are described in ONNX Runtime's docs/ContribOperators.md.
"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401  (teaches NumPy the bfloat16 that most bases are stored in)
import numpy as np
import onnx_ir as ir
from numpy.typing import NDArray
from safetensors import safe_open

from writealike.engines.protocol import Tuned
from writealike.engines.transformer.base import Architecture, Base

_CONTRIB = "com.microsoft"
_BLOCK = 64  # weights that share one scale
_IN_8_BITS = 4  # MatMulNBits' accuracy_level: activations are quantized by block too, for integer kernels


def save_graph(architecture: Architecture, weights: MergedWeights, path: Path) -> None:
    graph = _Graph(architecture, weights)
    hidden, embedding = (_gpt2 if architecture.family == "gpt2" else _llama)(graph)
    output_layer = embedding if weights.ties_output_to_embedding else weights["lm_head.weight"]
    ir.save(graph.finish(hidden, output_layer), path, external_data=f"{path.stem}.weights")


def _llama(graph: _Graph) -> tuple[ir.Value, Floats]:
    weights, size = graph.weights, graph.architecture.head_size
    positions = np.arange(graph.architecture.window, dtype=np.float32)
    angles = np.outer(positions, weights.tuned("rotary.frequencies", size // 2))
    rotary = [graph.constant(wave(angles) * weights.tuned("rotary.scale", 1)) for wave in (np.cos, np.sin)]

    def norm(x: ir.Value, name: str) -> ir.Value:
        scale = graph.constant(weights[f"{name}.weight"])
        return graph.op("SimplifiedLayerNormalization", x, scale, epsilon=graph.architecture.norm_epsilon)

    def norm_each_head(x: ir.Value, name: str) -> ir.Value:
        heads = graph.op("Reshape", x, graph.constant(np.array([0, 0, -1, size])))
        return graph.op("Reshape", norm(heads, name), graph.constant(np.array([0, 0, -1])))

    embedding = weights["embed_tokens.weight"]
    x = graph.look_up(embedding, graph.tokens)
    for number in range(graph.architecture.layers):
        layer, attention = f"layers.{number}", f"layers.{number}.self_attn"
        normed = norm(x, f"{layer}.input_layernorm")
        if f"{attention}.q_norm.weight" in weights:
            query, key, value = (graph.linear(normed, f"{attention}.{part}_proj") for part in "qkv")
            query, key = (
                norm_each_head(query, f"{attention}.q_norm"),
                norm_each_head(key, f"{attention}.k_norm"),
            )
            packed = graph.op("Concat", query, key, value, axis=-1)
        else:
            packed = graph.linear(normed, *(f"{attention}.{part}_proj" for part in "qkv"))
        x = graph.op("Add", x, graph.linear(graph.attend(packed, rotary), f"{attention}.o_proj"))
        normed = norm(x, f"{layer}.post_attention_layernorm")
        # QuickGelu is x · sigmoid(alpha · x), which is SiLU when alpha is 1.
        gate = graph.op("QuickGelu", graph.linear(normed, f"{layer}.mlp.gate_proj"), domain=_CONTRIB, alpha=1.0)
        gated = graph.op("Mul", gate, graph.linear(normed, f"{layer}.mlp.up_proj"))
        x = graph.op("Add", x, graph.linear(gated, f"{layer}.mlp.down_proj"))
    return norm(x, "norm"), embedding


def _gpt2(graph: _Graph) -> tuple[ir.Value, Floats]:
    weights = graph.weights

    def norm(x: ir.Value, name: str) -> ir.Value:
        scale, bias = (graph.constant(weights[f"{name}.{part}"]) for part in ("weight", "bias"))
        return graph.op("LayerNormalization", x, scale, bias, epsilon=graph.architecture.norm_epsilon)

    embedding = weights["wte.weight"]
    places = graph.look_up(weights["wpe.weight"], graph.positions)
    x = graph.op("Add", graph.look_up(embedding, graph.tokens), places)
    for number in range(graph.architecture.layers):
        layer = f"h.{number}"
        packed = graph.linear(norm(x, f"{layer}.ln_1"), f"{layer}.attn.c_attn")
        x = graph.op("Add", x, graph.linear(graph.attend(packed), f"{layer}.attn.c_proj"))
        wide = graph.op("FastGelu", graph.linear(norm(x, f"{layer}.ln_2"), f"{layer}.mlp.c_fc"), domain=_CONTRIB)
        x = graph.op("Add", x, graph.linear(wide, f"{layer}.mlp.c_proj"))
    return norm(x, "ln_f"), embedding


class _Graph:
    """The inputs, outputs and layers that the families share."""

    def __init__(self, architecture: Architecture, weights: MergedWeights) -> None:
        self.architecture, self.weights = architecture, weights
        self._tape = ir.tape.Tape()
        self.tokens = ir.val("tokens", ir.DataType.INT32, ["slots", "time"])
        self.positions = ir.val("positions", ir.DataType.INT32, ["slots", "time"])
        self._last_positions = ir.val("last_positions", ir.DataType.INT32, ["slots"])
        self._longest = ir.val("longest", ir.DataType.INT32, [1])
        self._predict_from = ir.val("predict_from", ir.DataType.INT32, [1])
        self._inputs = [self.tokens, self.positions, self._last_positions, self._longest, self._predict_from]
        self._caches_in: list[ir.Value] = []
        self._caches_out: list[ir.Value] = []

    def op(self, name: str, *inputs: ir.Value, domain: str = "", **attributes: Any) -> ir.Value:
        return self._tape.op(name, inputs, attributes, domain=domain)

    def constant(self, array: NDArray[Any]) -> ir.Value:
        name = f"constant.{len(self._tape.initializers)}"
        return self._tape.initializer(ir.tensor(np.ascontiguousarray(array), name=name))

    def look_up(self, table: Floats, indices: ir.Value) -> ir.Value:
        rows = self.op("Gather", self.constant(table.astype(np.float16)), indices)
        return self.op("Cast", rows, to=ir.DataType.FLOAT)

    def linear(self, x: ir.Value, *layers: str) -> ir.Value:
        """One product for all of the layers, whose outputs lie side by side."""
        y = self._multiply(x, np.concatenate([self.weights.matrix(layer) for layer in layers]))
        if f"{layers[0]}.bias" not in self.weights:
            return y
        return self.op("Add", y, self.constant(np.concatenate([self.weights[f"{name}.bias"] for name in layers])))

    def attend(self, packed: ir.Value, rotary: Sequence[ir.Value | None] = (None, None)) -> ir.Value:
        """`packed` holds the queries, keys and values side by side."""
        shape: list[Any] = ["slots", self.architecture.key_heads, "window", self.architecture.head_size]
        numbers = (len(self._caches_in), len(self._caches_in) + 1)  # keys, then values
        past = [ir.val(f"past.{number}", ir.DataType.INT8, shape) for number in numbers]
        present = [ir.val(f"present.{number}", ir.DataType.INT8, shape) for number in numbers]
        self._caches_in += past
        self._caches_out += present
        heads = {"num_heads": self.architecture.heads, "kv_num_heads": self.architecture.key_heads}
        in_8_bits: dict[str, Any] = {
            "k_quant_type": "PER_CHANNEL",
            "v_quant_type": "PER_CHANNEL",
            "kv_cache_bit_width": 8,
        }
        all_scales = self.weights.tuned("cache.scales", 2 * self.architecture.layers, shape[1], shape[3])
        scales = [self.constant(all_scales[number, None, :, None]) for number in numbers]
        return self._tape.op_multi_out(
            "GroupQueryAttention",
            [packed, None, None, *past, self._last_positions, self._longest, *rotary, None, None, None, *scales],
            {**heads, **in_8_bits, "do_rotary": int(rotary[0] is not None)},
            domain=_CONTRIB,
            outputs=[ir.Value(), *present],
        )[0]

    def finish(self, hidden: ir.Value, output_layer: Floats) -> ir.Model:
        end, time_axis = (self.constant(np.array([n], np.int32)) for n in (self.architecture.window, 1))
        logits = self._multiply(self.op("Slice", hidden, self._predict_from, end, time_axis), output_layer)
        logits.name, logits.dtype = "logits", ir.DataType.FLOAT
        logits.shape = ir.Shape(["slots", "predicted", len(output_layer)])
        graph = ir.Graph(
            self._inputs + self._caches_in,
            [logits, *self._caches_out],
            nodes=self._tape.nodes,
            initializers=self._tape.initializers,
            opset_imports={"": 21, _CONTRIB: 1},
            name="decoder",
        )
        return ir.Model(graph, ir_version=10)

    def _multiply(self, x: ir.Value, matrix: Floats) -> ir.Value:
        outputs, inputs = matrix.shape
        codes, scales = _quantize(matrix)
        sizes = {"K": inputs, "N": outputs, "bits": 8, "block_size": _BLOCK, "accuracy_level": _IN_8_BITS}
        return self._tape.op("MatMulNBits", [x, self.constant(codes), self.constant(scales)], sizes, domain=_CONTRIB)


def _quantize(matrix: Floats) -> tuple[NDArray[np.uint8], Floats]:
    """Bytes (outputs, blocks, _BLOCK), in which 128 stands for zero, and their scales (outputs, blocks)."""
    blocks = np.pad(matrix, ((0, 0), (0, -matrix.shape[1] % _BLOCK))).reshape(len(matrix), -1, _BLOCK)
    scales = np.maximum(np.abs(blocks).max(axis=-1), 1e-30) / 127
    blocks /= scales[..., None]
    blocks += 128.5
    return blocks.astype(np.uint8), scales


Floats = NDArray[np.float32]


class MergedWeights:
    def __init__(self, base: Base, tuned: Tuned) -> None:
        self._tuned = tuned
        self._is_transposed = base.architecture.family == "gpt2"
        # Checkpoints differ in whether their names start with the name of the model's trunk.
        self._places = {
            key.removeprefix("model.").removeprefix("transformer."): (path, key)
            for path in base.weight_files
            for key in safe_open(path, "numpy").keys()  # noqa: SIM118  (it is no dict)
        }

    @property
    def ties_output_to_embedding(self) -> bool:
        return "lm_head.weight" not in self

    def __contains__(self, name: str) -> bool:
        return name in self._places

    def __getitem__(self, name: str) -> Floats:
        path, key = self._places[name]
        return np.asarray(safe_open(path, "numpy").get_tensor(key), np.float32)

    def tuned(self, name: str, *shape: int) -> Floats:
        """One of the voice's own arrays. One of another shape could ask for any amount of memory."""
        array = self._tuned.arrays[name]
        if array.shape != shape or not np.isfinite(array).all():
            raise ValueError(name)
        return array.astype(np.float32)

    def matrix(self, layer: str) -> Floats:
        """(outputs, inputs), however the family stores it."""
        stored = self[f"{layer}.weight"].T if self._is_transposed else self[f"{layer}.weight"]
        (outputs, inputs), rank = stored.shape, len(self._tuned.arrays[f"{layer}.lora_A"])
        update = self.tuned(f"{layer}.lora_B", outputs, rank) @ self.tuned(f"{layer}.lora_A", rank, inputs)
        update *= self._tuned.settings["adapter_scale"]
        update += stored
        return update
