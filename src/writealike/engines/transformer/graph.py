"""Builds a base's decoding model: an ONNX graph with integer weights, and a key-value cache that it writes in place.

It holds nothing of any voice. The adapter is among its inputs, so one copy serves all voices, with or without theirs.
The operators in the com.microsoft domain are described in ONNX Runtime's docs/ContribOperators.md.
"""

import functools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx_ir as ir
from numpy.typing import NDArray

from writealike.engines.transformer.base import Architecture
from writealike.engines.transformer.weights import BLOCK, HADAMARD, Floats, Weights, quantize_blocks, quantize_rows

_CONTRIB = "com.microsoft"
_IN_8_BITS = 4  # MatMulNBits' accuracy_level: activations are quantized by block too, for integer kernels


def save_graph(architecture: Architecture, weights: Weights, path: Path) -> None:
    graph = _Graph(architecture, weights)
    hidden = (_gpt2 if architecture.family == "gpt2" else _llama)(graph)
    ir.save(graph.finish(hidden), path, external_data=f"{path.stem}.weights")


def read_quantized(path: Path, layer: str) -> tuple[NDArray[np.int8], Floats]:
    """What `quantize_rows` made of one of a large base's layers."""
    codes, scales = (_initializers(path)[f"{layer}.{part}"].const_value for part in ("codes", "scales"))
    return np.frombuffer(_take(codes), np.int8).reshape(codes.shape.numpy()), np.frombuffer(_take(scales), np.float32)


@functools.lru_cache(maxsize=1)
def _initializers(path: Path) -> Any:
    return ir.load(path).graph.initializers


def _take(tensor: Any) -> bytearray:
    data = bytearray(tensor.tobytes())
    if isinstance(tensor, ir.ExternalTensor):
        tensor.release()  # or its pages would stay mapped
    return data


def _llama(graph: _Graph) -> ir.Value:
    weights, size = graph.weights, graph.architecture.head_size
    rotary = [graph.input(f"rotary.{wave}", ["window", size // 2]) for wave in ("cos", "sin")]

    def norm(x: ir.Value, name: str) -> ir.Value:
        scale = graph.constant(weights[f"{name}.weight"])
        return graph.op("SimplifiedLayerNormalization", x, scale, epsilon=graph.architecture.norm_epsilon)

    def norm_each_head(x: ir.Value, name: str) -> ir.Value:
        heads = graph.op("Reshape", x, graph.constant(np.array([0, 0, -1, size])))
        return graph.op("Reshape", norm(heads, name), graph.constant(np.array([0, 0, -1])))

    x = graph.look_up(weights["embed_tokens.weight"], graph.tokens)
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
    return norm(x, "norm")


def _gpt2(graph: _Graph) -> ir.Value:
    weights = graph.weights

    def norm(x: ir.Value, name: str) -> ir.Value:
        scale, bias = (graph.constant(weights[f"{name}.{part}"]) for part in ("weight", "bias"))
        return graph.op("LayerNormalization", x, scale, bias, epsilon=graph.architecture.norm_epsilon)

    places = graph.look_up(weights["wpe.weight"], graph.positions)
    x = graph.op("Add", graph.look_up(weights["wte.weight"], graph.tokens), places)
    for number in range(graph.architecture.layers):
        layer = f"h.{number}"
        packed = graph.linear(norm(x, f"{layer}.ln_1"), f"{layer}.attn.c_attn")
        x = graph.op("Add", x, graph.linear(graph.attend(packed), f"{layer}.attn.c_proj"))
        wide = graph.op("FastGelu", graph.linear(norm(x, f"{layer}.ln_2"), f"{layer}.mlp.c_fc"), domain=_CONTRIB)
        x = graph.op("Add", x, graph.linear(wide, f"{layer}.mlp.c_proj"))
    return norm(x, "ln_f")


class _Graph:
    """The inputs, outputs and layers that the families share."""

    def __init__(self, architecture: Architecture, weights: Weights) -> None:
        self.architecture, self.weights = architecture, weights
        self._tape = ir.tape.Tape()
        self.tokens = ir.val("tokens", ir.DataType.INT32, ["slots", "time"])
        self.positions = ir.val("positions", ir.DataType.INT32, ["slots", "time"])
        self._last_positions = ir.val("last_positions", ir.DataType.INT32, ["slots"])
        self._longest = ir.val("longest", ir.DataType.INT32, [1])
        self._predict_from = ir.val("predict_from", ir.DataType.INT32, [1])
        self._inputs = [self.tokens, self.positions, self._last_positions, self._longest, self._predict_from]
        self._quantized: dict[ir.Value, tuple[ir.Value, ir.Value]] = {}
        # Each large matrix is read as it is saved, so that they are never all in memory.
        self._quantize = functools.lru_cache(maxsize=1)(lambda layer: quantize_rows(weights.matrix(layer)))
        self._caches_in: list[ir.Value] = []
        self._caches_out: list[ir.Value] = []

    def op(self, name: str, *inputs: ir.Value, domain: str = "", **attributes: Any) -> ir.Value:
        return self._tape.op(name, inputs, attributes, domain=domain)

    def constant(self, array: NDArray[Any]) -> ir.Value:
        name = f"constant.{len(self._tape.initializers)}"
        return self._tape.initializer(ir.tensor(np.asarray(array, order="C"), name=name))

    def _lazy(self, name: str, kind: ir.DataType, shape: list[int], make: Callable[[], NDArray[Any]]) -> ir.Value:
        return self._tape.initializer(ir.LazyTensor(lambda: ir.tensor(make()), kind, ir.Shape(shape), name=name))

    def input(self, name: str, shape: Sequence[Any]) -> ir.Value:
        """One that `voice_inputs` supplies."""
        self._inputs.append(ir.val(name, ir.DataType.FLOAT, shape))
        return self._inputs[-1]

    def look_up(self, table: Floats, indices: ir.Value) -> ir.Value:
        rows = self.op("Gather", self.constant(table.astype(np.float16)), indices)
        return self.op("Cast", rows, to=ir.DataType.FLOAT)

    def linear(self, x: ir.Value, *layers: str) -> ir.Value:
        """One product for all of the layers, whose outputs lie side by side."""
        name, shapes = "+".join(layers), list(map(self.weights.shape, layers))
        down = self.input(f"{name}.lora_A", [shapes[0][1], f"{name}.rank"])
        up = self.input(f"{name}.lora_B", [f"{name}.rank", sum(outputs for outputs, _ in shapes)])
        y = self.op("Add", self._multiply(x, *layers), self.op("MatMul", self.op("MatMul", x, down), up))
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
        scales = [self.input(f"cache.scales.{number}", [1, shape[1], 1, shape[3]]) for number in numbers]
        return self._tape.op_multi_out(
            "GroupQueryAttention",
            [packed, None, None, *past, self._last_positions, self._longest, *rotary, None, None, None, *scales],
            {**heads, **in_8_bits, "do_rotary": int(rotary[0] is not None)},
            domain=_CONTRIB,
            outputs=[ir.Value(), *present],
        )[0]

    def finish(self, hidden: ir.Value) -> ir.Model:
        end, time_axis = (self.constant(np.array([n], np.int32)) for n in (self.architecture.window, 1))
        logits = self._multiply(self.op("Slice", hidden, self._predict_from, end, time_axis), "lm_head")
        logits.name, logits.dtype = "logits", ir.DataType.FLOAT
        logits.shape = ir.Shape(["slots", "predicted", self.weights.shape("lm_head")[0]])
        graph = ir.Graph(
            self._inputs + self._caches_in,
            [logits, *self._caches_out],
            nodes=self._tape.nodes,
            initializers=self._tape.initializers,
            opset_imports={"": 21, _CONTRIB: 1},
            name="decoder",
        )
        return ir.Model(graph, ir_version=10)

    def _multiply(self, x: ir.Value, *layers: str) -> ir.Value:
        if self.architecture.is_large:
            products = [self._multiply_rows(x, layer) for layer in layers]
            return self.op("Concat", *products, axis=-1) if len(products) > 1 else products[0]
        # A small model's products are so short that the fewest operators win.
        outputs, inputs = (matrix := np.concatenate(list(map(self.weights.matrix, layers)))).shape
        sizes = {"K": inputs, "N": outputs, "bits": 8, "block_size": BLOCK, "accuracy_level": _IN_8_BITS}
        codes, scales = quantize_blocks(matrix)
        return self._tape.op("MatMulNBits", [x, self.constant(codes), self.constant(scales)], sizes, domain=_CONTRIB)

    def _multiply_rows(self, x: ir.Value, layer: str) -> ir.Value:
        step, zero = self.constant(np.array(1 / 127, np.float32)), self.constant(np.array(128, np.uint8))
        if x not in self._quantized:
            blocks = self.op("Reshape", x, self.constant(np.array([-1, BLOCK])))
            turned = self.op(
                "Reshape", self.op("MatMul", blocks, self.constant(HADAMARD)), self.op("Shape", x), allowzero=1
            )
            largest = self.op("ReduceMax", self.op("Abs", turned), self.constant(np.array([-1])))
            largest = self.op("Max", largest, self.constant(np.array(1e-20, np.float32)))
            self._quantized[x] = self.op("QuantizeLinear", self.op("Div", turned, largest), step, zero), largest
        integers, largest = self._quantized[x]
        outputs, inputs = self.weights.shape(layer)
        codes = self._lazy(f"{layer}.codes", ir.DataType.INT8, [inputs, outputs], lambda: self._quantize(layer)[0])
        scales = self._lazy(f"{layer}.scales", ir.DataType.FLOAT, [outputs], lambda: self._quantize(layer)[1])
        product = self.op("MatMulIntegerToFloat", integers, codes, step, scales, zero, domain=_CONTRIB)
        return self.op("Mul", product, largest)
