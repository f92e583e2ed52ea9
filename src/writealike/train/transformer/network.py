"""The base with a LoRA adapter, as the training loop calls it."""

import functools
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
import transformers
from accelerate import init_empty_weights
from numpy.typing import NDArray
from safetensors import SafetensorError
from torch import Tensor
from torch.nn.functional import cross_entropy, linear
from transformers.pytorch_utils import Conv1D

from writealike.engines.transformer.base import DAMAGED, Base
from writealike.engines.transformer.prepared import MODEL, prepared_folder
from writealike.engines.transformer.weights import Weights
from writealike.errors import EngineError
from writealike.train.learner import IGNORED, Batch, DistributedState, Outcome
from writealike.train.transformer.integers import IntegerLinear, SharedInput

RANK = 16
ADAPTER_SCALE = 2.0
_CACHE_HEADROOM = 1.4  # for text that reaches higher than the samples did
_LOGITS_AT_ONCE = 150  # rows; larger arrays are mapped afresh from the system at every step, which is slow


class Lora(torch.nn.Module):
    """A frozen layer, and a low-rank update to it (Hu et al., 2021), which learns in 32 bits."""

    def __init__(self, frozen: torch.nn.Module, outputs: int, inputs: int) -> None:
        super().__init__()
        self.frozen, self.is_on = frozen, True
        self.lora_A = torch.nn.Parameter(torch.empty(RANK, inputs).uniform_(-(inputs**-0.5), inputs**-0.5))
        self.lora_B = torch.nn.Parameter(torch.zeros(outputs, RANK))

    def forward(self, x: Tensor) -> Tensor:
        y: Tensor = self.frozen(x)
        return y.add(linear(linear(x, self.lora_A), self.lora_B), alpha=ADAPTER_SCALE) if self.is_on else y


class AdaptedModel(torch.nn.Module):
    def __init__(
        self, base: Base, distributed: DistributedState, previous: Mapping[str, NDArray[Any]] | None = None
    ) -> None:
        super().__init__()
        in_integers = base.architecture.is_large and distributed.device.type == "cpu"
        self._in_bfloat16 = distributed.has_fast_bfloat16
        self.model = _load_in_integers(base) if in_integers else _load(base, self._in_bfloat16)
        if self._in_bfloat16 and distributed.device.type == "cpu":
            transformers.AttentionInterface.register("by_products", _attend_by_products)
            self.model.set_attn_implementation("by_products")

        # No gradient need pass through the layers below the adapter, which saves a quarter of a slow step.
        lowest = base.architecture.layers // 2 if in_integers else 0
        trunk = self.model.requires_grad_(False).base_model
        for name, layer in list(trunk.named_modules()):
            if isinstance(layer, IntegerLinear | torch.nn.Linear | Conv1D) and (
                int(name.split(".")[1]) >= lowest or f"{name}.lora_A" in (previous or {})
            ):
                shape = layer.shape if isinstance(layer, IntegerLinear) else layer.weight.shape
                trunk.set_submodule(name, Lora(layer, *(shape[::-1] if isinstance(layer, Conv1D) else shape)))
        self.adapter: dict[str, Tensor] = {name: p for name, p in trunk.named_parameters() if p.requires_grad}
        with torch.no_grad():
            for name, weight in self.adapter.items():
                if previous and name in previous:
                    if previous[name].shape != weight.shape:
                        raise EngineError(DAMAGED)
                    weight.copy_(torch.tensor(previous[name]))

    def forward(self, batch: Batch, carried: None = None) -> Outcome:
        scored = batch.targets != IGNORED
        hidden = self._trunk(batch, use_cache=False).last_hidden_state.to(self._dtype)
        hidden, targets = hidden.flatten(0, 1), batch.targets.flatten()
        if scored.float().mean() < 0.75:  # otherwise fewer shapes, for which kernels are compiled, are worth more
            hidden, targets = hidden[scored.flatten()], targets[scored.flatten()]
        nats, correct = hidden.new_zeros((), dtype=torch.float32), 0
        for rows, wanted in zip(hidden.split(_LOGITS_AT_ONCE), targets.split(_LOGITS_AT_ONCE), strict=True):
            logits = self.model.lm_head(rows).float()  # (rows, vocabulary)
            nats = nats + cross_entropy(logits, wanted, reduction="sum")
            if not self.training:
                correct += int((logits.argmax(-1) == wanted).sum())
        return Outcome(nats, correct)

    @property
    def _dtype(self) -> torch.dtype:
        return torch.bfloat16 if self._in_bfloat16 else torch.float32

    @contextmanager
    def without_adapter(self) -> Iterator[None]:
        updates = [module for module in self.modules() if isinstance(module, Lora)]
        for update in updates:
            update.is_on = False
        try:
            yield
        finally:
            for update in updates:
                update.is_on = True

    def weights(self) -> dict[str, NDArray[Any]]:
        return {name: weight.detach().cpu().numpy().astype(np.float16) for name, weight in self.adapter.items()}

    def decoding_arrays(self, samples: Sequence[Batch]) -> dict[str, NDArray[Any]]:
        """What decoding needs, beside the adapter, that only torch can work out."""
        arrays = {}
        peaks = np.max([self._cache_peaks(batch) for batch in samples], axis=0)
        if rotary := getattr(self.model.base_model, "rotary_emb", None):
            # Further along a text, rotation turns each channel of a key into its partner in the other half.
            peaks[::2] = np.maximum(peaks[::2], np.roll(peaks[::2], peaks.shape[-1] // 2, axis=-1))
            arrays["rotary.frequencies"] = rotary.inv_freq.float().cpu().numpy()
            arrays["rotary.scale"] = np.array([rotary.attention_scaling], np.float32)
        return arrays | {"cache.scales": np.maximum(peaks, 1e-6) * _CACHE_HEADROOM / 127}

    @torch.no_grad()
    def _cache_peaks(self, batch: Batch) -> NDArray[np.float32]:
        """(2 × layers, key heads, head size): the largest key, and then value, in each channel."""
        layers = self.eval()._trunk(batch.to(next(iter(self.adapter.values())).device), use_cache=True).cache.layers
        peaks = [held.abs().amax(dim=(0, 2)) for layer in layers for held in (layer.keys, layer.values)]
        return torch.stack(peaks).float().cpu().numpy()

    def _trunk(self, batch: Batch, use_cache: bool) -> Any:
        autocast = torch.autocast(batch.inputs.device.type, torch.bfloat16, enabled=self._in_bfloat16)
        with autocast:
            return self.model.base_model(batch.inputs, use_cache=use_cache)


def _load(base: Base, in_bfloat16: bool) -> Any:
    try:
        with _silence():
            loaded: Any = transformers.AutoModelForCausalLM.from_pretrained(
                base.folder,
                dtype=torch.bfloat16 if in_bfloat16 else torch.float32,
                trust_remote_code=False,
                use_safetensors=True,
                output_loading_info=True,
            )
        model, loading = loaded
        if loading["missing_keys"]:
            raise ValueError(f"{min(loading['missing_keys'])} is missing")
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        raise base.misfit() from error
    return model


def _load_in_integers(base: Base) -> Any:
    """The weights are never all in memory as floats."""
    weights, decoder, shared = Weights(base), prepared_folder(base.digest, lambda: base) / MODEL, SharedInput()
    with init_empty_weights():
        model: Any = transformers.AutoModelForCausalLM.from_config(
            transformers.AutoConfig.from_pretrained(base.folder, trust_remote_code=False), dtype=torch.float32
        )
    for name, layer in list(model.named_modules()):
        short = name.removeprefix("model.")
        if isinstance(layer, torch.nn.Linear):
            bias = torch.from_numpy(weights[f"{short}.bias"]) if f"{short}.bias" in weights else None
            model.set_submodule(name, IntegerLinear(decoder, short, layer.weight.shape, bias, shared))
        elif isinstance(getattr(layer, "weight", None), Tensor):
            layer.weight = torch.nn.Parameter(torch.from_numpy(weights[f"{short}.weight"]))
    return model


@contextmanager
def _silence() -> Iterator[None]:
    logging: Any = transformers.utils.logging
    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()


def _attend_by_products(
    module: torch.nn.Module, query: Tensor, key: Tensor, value: Tensor, *_: Any, **options: Any
) -> tuple[Tensor, None]:
    """Causal attention as two products. On a CPU in bfloat16, torch's fused kernel takes 3× as long."""
    heads, time, size = query.shape[1:]
    keys, values = key.flatten(0, 1), value.flatten(0, 1)  # (rows × key heads, time, size)
    queries = query.reshape(len(keys), -1, size)  # the heads that share a key lie end to end
    mask = _causal_mask(time, heads // key.shape[1])
    scores = torch.baddbmm(mask, queries, keys.mT, alpha=options.get("scaling") or size**-0.5)
    return (scores.softmax(-1) @ values).view(query.shape).transpose(1, 2), None


@functools.lru_cache(maxsize=1)
def _causal_mask(time: int, repeats: int) -> Tensor:
    return torch.full((time, time), -torch.inf, dtype=torch.bfloat16).triu(1).repeat(repeats, 1)
