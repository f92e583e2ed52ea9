"""The base with a LoRA adapter, as the training loop calls it."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
import transformers
from numpy.typing import NDArray
from peft import LoraConfig, cast_mixed_precision_params, inject_adapter_in_model
from peft.helpers import disable_input_dtype_casting
from safetensors import SafetensorError
from torch import Tensor
from torch.nn.functional import cross_entropy

from writealike.engines.transformer.base import DAMAGED, Base
from writealike.errors import EngineError
from writealike.train.learner import Batch, DistributedState, Outcome

RANK = 16
ALPHA = 32
_CACHE_HEADROOM = 1.4  # for text that reaches higher than the samples did
_LOGITS_AT_ONCE = 150  # rows; larger arrays are mapped afresh from the system at every step, which is slow


class AdaptedModel(torch.nn.Module):
    def __init__(self, base: Base, distributed: DistributedState) -> None:
        super().__init__()
        self._in_bfloat16 = distributed.has_fast_bfloat16
        by_products = self._in_bfloat16 and distributed.device.type == "cpu"
        self.model = _load(base, torch.bfloat16 if self._in_bfloat16 else torch.float32)
        if by_products:
            transformers.AttentionInterface.register("by_products", _attend_by_products)
            self.model.set_attn_implementation("by_products")
        is_transposed = base.architecture.family == "gpt2"
        lora = LoraConfig(r=RANK, lora_alpha=ALPHA, target_modules="all-linear", fan_in_fan_out=is_transposed)
        inject_adapter_in_model(lora, self.model)
        cast_mixed_precision_params(self.model, self.model.dtype)  # the adapter itself learns in 32 bits
        self.adapter: dict[str, Tensor] = {
            name.replace(".default.weight", ""): parameter
            for name, parameter in self.model.base_model.named_parameters()
            if parameter.requires_grad
        }

    def forward(self, batch: Batch, carried: None = None) -> Outcome:
        hidden = self._trunk(batch, use_cache=False).last_hidden_state
        hidden, targets = hidden.flatten(0, 1).to(self.model.dtype), batch.targets.flatten()
        nats, correct = hidden.new_zeros((), dtype=torch.float32), 0
        for rows, wanted in zip(hidden.split(_LOGITS_AT_ONCE), targets.split(_LOGITS_AT_ONCE), strict=True):
            logits = self.model.lm_head(rows).float()  # (rows, vocabulary)
            nats = nats + cross_entropy(logits, wanted, reduction="sum")
            if not self.training:
                correct += int((logits.argmax(-1) == wanted).sum())
        return Outcome(nats, correct)

    def arrays(self, samples: Sequence[Batch]) -> dict[str, NDArray[Any]]:
        """The adapter, and what else decoding needs that only torch can work out."""
        arrays = {name: weight.detach().cpu().numpy().astype(np.float16) for name, weight in self.adapter.items()}
        peaks = np.max([self._cache_peaks(batch) for batch in samples], axis=0)
        if rotary := getattr(self.model.base_model, "rotary_emb", None):
            # Further along a text, rotation turns each channel of a key into its partner in the other half.
            peaks[::2] = np.maximum(peaks[::2], np.roll(peaks[::2], peaks.shape[-1] // 2, axis=-1))
            arrays["rotary.frequencies"] = rotary.inv_freq.float().cpu().numpy()
            arrays["rotary.scale"] = np.array([rotary.attention_scaling], np.float32)
        return arrays | {"cache.scales": np.maximum(peaks, 1e-6) * _CACHE_HEADROOM / 127}

    @torch.no_grad()
    def load_adapter(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        for name, weight in self.adapter.items():
            if name not in arrays or arrays[name].shape != weight.shape:
                raise EngineError(DAMAGED)
            weight.copy_(torch.tensor(arrays[name]))

    @torch.no_grad()
    def _cache_peaks(self, batch: Batch) -> NDArray[np.float32]:
        """(2 × layers, key heads, head size): the largest key, and then value, in each channel."""
        layers = self.eval()._trunk(batch.to(self.model.device), use_cache=True).cache.layers
        peaks = [held.abs().amax(dim=(0, 2)) for layer in layers for held in (layer.keys, layer.values)]
        return torch.stack(peaks).float().cpu().numpy()

    def _trunk(self, batch: Batch, use_cache: bool) -> Any:
        autocast = torch.autocast(batch.inputs.device.type, torch.bfloat16, enabled=self._in_bfloat16)
        with autocast, disable_input_dtype_casting(self.model):
            return self.model.base_model(batch.inputs, use_cache=use_cache)


def _load(base: Base, dtype: torch.dtype) -> Any:
    try:
        with _silence():
            loaded: Any = transformers.AutoModelForCausalLM.from_pretrained(
                base.folder,
                dtype=dtype,
                trust_remote_code=False,
                use_safetensors=True,
                output_loading_info=True,
            )
        model, loading = loaded
        if loading["missing_keys"]:
            raise ValueError(f"{min(loading['missing_keys'])} is missing")
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        raise EngineError(
            f"The weights of {base.name} are damaged, or do not fit its config.json. "
            "Download it again, or choose another --base."
        ) from error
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
