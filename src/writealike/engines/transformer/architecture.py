"""The facts in a base's config.json that decoding needs."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

_LLAMA_FAMILY = ("llama", "mistral", "qwen2", "qwen3")
_LONGEST_WINDOW = 1024  # a lane's cache grows with it, and a small model makes little use of more


@dataclass(frozen=True, kw_only=True)
class Architecture:
    family: str
    """"gpt2" or "llama"."""
    layers: int
    heads: int
    key_heads: int
    head_size: int
    window: int
    norm_epsilon: float
    start_token: int

    @classmethod
    def from_config(cls, config: Mapping[str, Any]) -> Self:
        """Raises ValueError, with the reason, for a model that cannot be decoded."""
        kind = config["model_type"]
        classes = config.get("architectures") or ["CausalLM"]
        if not any(name.endswith(("CausalLM", "LMHeadModel")) for name in classes):
            raise ValueError(f"it is a {classes[0]}, not a causal language model")
        if kind not in ("gpt2", *_LLAMA_FAMILY):
            raise ValueError(f"its type is {kind}, and the known ones are gpt2, {', '.join(_LLAMA_FAMILY)}")
        for setting, usual in _USUAL_SETTINGS.items():
            if config.get(setting, usual) != usual:
                raise ValueError(f"its {setting} is {config[setting]}, and only {usual} is supported")

        def setting_of(llama: str, gpt2: str) -> Any:
            return config[gpt2 if kind == "gpt2" else llama]

        heads = setting_of("num_attention_heads", "n_head")
        reach = config.get("sliding_window") or setting_of("max_position_embeddings", "n_positions")
        start = config.get("bos_token_id")
        return cls(
            family="gpt2" if kind == "gpt2" else "llama",
            layers=setting_of("num_hidden_layers", "n_layer"),
            heads=heads,
            key_heads=config.get("num_key_value_heads") or heads,
            head_size=config.get("head_dim") or setting_of("hidden_size", "n_embd") // heads,
            window=min(_LONGEST_WINDOW, reach),
            norm_epsilon=setting_of("rms_norm_eps", "layer_norm_epsilon"),
            start_token=int(config["eos_token_id"] if start is None else start),
        )


_USUAL_SETTINGS = {
    "hidden_act": "silu",
    "activation_function": "gelu_new",
    "scale_attn_weights": True,
    "scale_attn_by_inverse_layer_idx": False,
}
