"""Pretrained bases: what decoding needs to know of one, and finding the one that a user or a voice names.

No code or pickle of a base is read.
"""

import hashlib
import json
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import xxhash

from writealike.engines import neural
from writealike.engines.protocol import Tuned
from writealike.errors import EngineError

_LLAMA_FAMILY = ("llama", "mistral", "qwen2", "qwen3")
LARGE_WIDTH = 1024
_SMALL_WINDOW, _LARGE_WINDOW = 1024, 2048  # a slot's cache grows with it, and a small model makes little use of more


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
    is_large: bool
    """On a CPU, such a base is run and tuned in integers."""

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
        widths = [config.get(name, 0) for name in ("hidden_size", "intermediate_size")]
        widths.append(heads * (config.get("head_dim") or widths[0] // heads))
        is_large = kind != "gpt2" and min(widths) >= LARGE_WIDTH and not any(width % 64 for width in widths)
        return cls(
            family="gpt2" if kind == "gpt2" else "llama",
            layers=setting_of("num_hidden_layers", "n_layer"),
            heads=heads,
            key_heads=config.get("num_key_value_heads") or heads,
            head_size=config.get("head_dim") or setting_of("hidden_size", "n_embd") // heads,
            window=min(_LARGE_WINDOW if is_large else _SMALL_WINDOW, reach),
            norm_epsilon=setting_of("rms_norm_eps", "layer_norm_epsilon"),
            start_token=int(config["eos_token_id"] if start is None else start),
            is_large=is_large,
        )


_USUAL_SETTINGS = {
    "hidden_act": "silu",
    "activation_function": "gelu_new",
    "scale_attn_weights": True,
    "scale_attn_by_inverse_layer_idx": False,
}


OUR_BASES = {
    "HuggingFaceTB/SmolLM2-1.7B-Instruct": 3_425_000_000,
    "HuggingFaceTB/SmolLM2-360M-Instruct": 726_000_000,
    "HuggingFaceTB/SmolLM2-135M-Instruct": 271_000_000,
}
"""The defaults, best first, and the bytes of each."""
KNOWN_BASES = (*OUR_BASES, "HuggingFaceTB/SmolLM2-135M", "HuggingFaceTB/SmolLM2-360M")
"""They know English, and a voice may fetch one unasked."""
_CONFIG, _TOKENIZER, _WEIGHTS = "config.json", "tokenizer.json", "model*.safetensors"
_SETTINGS, _CHAT = "tokenizer_config.json", "chat_template.jinja"


@dataclass(frozen=True)
class Base:
    name: str
    """A name on the hub, or an absolute path."""
    revision: str | None
    """The hub's commit."""
    folder: Path

    @cached_property
    def architecture(self) -> Architecture:
        return _read_architecture(self.name, self.folder / _CONFIG)

    @property
    def tokenizer_file(self) -> Path:
        return self.folder / _TOKENIZER

    @property
    def weight_files(self) -> list[Path]:
        return sorted(self.folder.glob(_WEIGHTS))

    @cached_property
    def follows_instructions(self) -> bool:
        """Whether it was trained to chat, which its template for that shows."""
        with suppress(OSError, ValueError, TypeError):
            return (self.folder / _CHAT).is_file() or "chat_template" in json.loads(
                (self.folder / _SETTINGS).read_bytes()
            )
        return False

    def misfit(self) -> EngineError:
        return EngineError(
            f"The weights of {self.name} are damaged, or do not fit its config.json. "
            "Download it again, or choose another --base."
        )

    @property
    def has_its_files(self) -> bool:
        return bool(self.weight_files) and all(path.is_file() for path in self._files)

    @property
    def _files(self) -> list[Path]:
        return [self.folder / _CONFIG, self.tokenizer_file, *self.weight_files]

    @cached_property
    def digest(self) -> str:
        digest = xxhash.xxh3_128()
        for path in self._files:
            with path.open("rb") as file:
                hashlib.file_digest(file, lambda: digest)
        return digest.hexdigest()


def find_base(
    name: str,
    on_download: Callable[[float], object] = lambda share: None,
    approve: Callable[[int], object] = lambda size: None,
) -> Base:
    """The base that the user names. Before any weights are fetched, `approve` is told their size in bytes."""
    folder = Path(name).expanduser()
    if folder.is_dir():
        base = Base(str(folder.resolve()), None, folder)
    elif folder.is_absolute() or name.startswith("."):
        raise EngineError(f"The base {name} is not a folder. Put the model there, or tune with another --base.")
    else:
        folder = _download(name, on_download, approve)
        base = Base(name, folder.name, folder)
    if not (base.architecture and base.has_its_files):
        raise EngineError(
            f"The base {name} lacks {_TOKENIZER} or model.safetensors. "
            "Save it with Transformers' save_pretrained, or choose another --base."
        )
    return base


def _read_architecture(name: str, config_file: Path) -> Architecture:
    try:
        return Architecture.from_config(json.loads(config_file.read_bytes()))
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        reason = error if type(error) is ValueError else f"its {_CONFIG} is missing or not understood"
        raise EngineError(
            f"Cannot use {name} as a base: {reason}. Give --base a causal model, such as {min(OUR_BASES)}."
        ) from error


def _download(name: str, on_download: Callable[[float], object], approve: Callable[[int], object]) -> Path:
    """The hub's client falls back on its cache when it is offline."""
    from huggingface_hub import hf_hub_download, snapshot_download
    from huggingface_hub.errors import HFValidationError, RepositoryNotFoundError

    from writealike.engines.transformer.hub import download_options

    options = download_options(on_download)
    try:
        config_file = Path(hf_hub_download(name, _CONFIG, **options))
        _read_architecture(name, config_file)  # a model that cannot be used is refused before its weights come
        patterns = [_CONFIG, _TOKENIZER, _SETTINGS, _CHAT, _WEIGHTS, "model.safetensors.index.json"]
        commit = config_file.parent.name
        if not any(config_file.parent.glob(_WEIGHTS)):
            files = snapshot_download(name, revision=commit, allow_patterns=patterns, dry_run=True, **options)
            approve(sum(file.file_size or 0 for file in files))
        return Path(snapshot_download(name, revision=commit, allow_patterns=patterns, **options))
    except (HFValidationError, RepositoryNotFoundError) as error:
        raise EngineError(
            f"The base {name} is neither a folder nor a model that huggingface.co lets you read. "
            "Check the name, or log in with `hf auth login` if the model is gated."
        ) from error
    except EngineError:
        raise
    except Exception as error:  # the client lets the errors of its HTTP library through
        raise EngineError(
            f"The base {name} is not in the cache, and could not be downloaded ({type(error).__name__}). "
            "Check the name and the connection to huggingface.co, or give --base a local folder."
        ) from error


DAMAGED = neural.DAMAGED.format("transformer")

_ON_THE_HUB = re.compile(r"(?:\w[\w.-]*/)?\w[\w.-]* [0-9a-f]{40}", re.ASCII)
_NETWORK_PATH = re.compile(r"[\\/]{2}")  # Windows logs in to the host if one is so much as looked at


@dataclass(frozen=True)
class Reference:
    name: str
    revision: str | None
    digest: str

    @classmethod
    def of(cls, tuned: Tuned) -> Reference:
        name, revision, digest = map(tuned.settings.get, ("base", "revision", "digest"))
        if not (isinstance(name, str) and name.isprintable() and isinstance(digest, str)):
            raise EngineError(DAMAGED)
        scale, epochs = tuned.settings.get("adapter_scale"), tuned.settings.get("epochs")
        if not all(isinstance(number, int | float) and 0 <= number < 1e6 for number in (scale, epochs)):
            raise EngineError(DAMAGED)
        if revision is not None and not _ON_THE_HUB.fullmatch(f"{name} {revision}"):
            raise EngineError(DAMAGED)
        return cls(name, revision, digest)

    @property
    def is_a_folder_here(self) -> bool:
        with suppress(OSError):
            is_local = self.revision is None and not _NETWORK_PATH.match(self.name)
            return is_local and Path(self.name).is_absolute() and Path(self.name).is_dir()
        return False

    def base(self) -> Base:
        """Files are parsed only if they are the very ones that the voice was tuned on."""
        if self.revision:
            return self._from_the_hub()
        if not self.is_a_folder_here:
            raise EngineError(
                f"The base {self.name} is not a folder here. Put the model there, or tune anew with --base and --force."
            )
        if not self._is(base := Base(self.name, None, Path(self.name))):
            raise EngineError(
                f"The base {self.name} has changed since this voice was tuned on it. "
                "Put the old files back, or tune anew by giving --base and --force."
            )
        return base

    def _is(self, base: Base) -> bool:
        with suppress(OSError):
            return base.has_its_files and base.digest == self.digest
        return False

    def _from_the_hub(self) -> Base:
        from huggingface_hub import try_to_load_from_cache

        with suppress(OSError, ValueError):
            config = try_to_load_from_cache(self.name, "config.json", revision=self.revision)
            if isinstance(config, str) and self._is(base := Base(self.name, self.revision, Path(config).parent)):
                return base
        # Not at the voice's revision: anyone can make one, by proposing a change to the model.
        if self.name in KNOWN_BASES and self._is(base := find_base(self.name)):
            return base
        raise EngineError(
            f"This voice was tuned on {self.name}, whose files are missing here or have changed. "
            f"If you trust the voice, fetch them with: hf download {self.name} --revision {self.revision}"
        )
