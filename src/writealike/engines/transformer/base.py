"""Finds a pretrained base, on the Hugging Face hub or in a folder. No code or pickle of its is read."""

from __future__ import annotations

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import xxhash

from writealike.engines.training import OnProgress, Progress
from writealike.engines.transformer.architecture import Architecture
from writealike.errors import EngineError

DEFAULT_BASE = "HuggingFaceTB/SmolLM2-135M"
_CONFIG, _TOKENIZER, _WEIGHTS = "config.json", "tokenizer.json", "model*.safetensors"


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


def find_base(name: str, on_progress: OnProgress | None = None) -> Base:
    """The base that the user names."""
    folder = Path(name).expanduser()
    if folder.is_dir():
        base = Base(str(folder.resolve()), None, folder)
    elif folder.is_absolute() or name.startswith("."):
        raise EngineError(f"The base {name} is not a folder. Put the model there, or tune with another --base.")
    else:
        folder = _download(name, on_progress)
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
            f"Cannot use {name} as a base: {reason}. Give --base a causal model, such as {DEFAULT_BASE}."
        ) from error


def _download(name: str, on_progress: OnProgress | None) -> Path:
    """The hub's client falls back on its cache when it is offline."""
    from huggingface_hub import hf_hub_download, snapshot_download
    from huggingface_hub.errors import HFValidationError, RepositoryNotFoundError
    from tqdm.asyncio import tqdm

    class Reporter(tqdm):  # type: ignore[type-arg]
        """Takes the place of the client's own bars, since the library never prints."""

        def __init__(self, *_: Any, **options: Any) -> None:
            self._counts_bytes = options.get("unit") == "B"
            super().__init__(total=options.get("total"), disable=True)

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            if on_progress and self._counts_bytes and self.total and self.total > 1e6:
                on_progress(Progress(f"downloading {name}", min(1, self.n / self.total)))

    try:
        config_file = Path(hf_hub_download(name, _CONFIG, tqdm_class=Reporter))
        _read_architecture(name, config_file)  # a model that cannot be used is refused before its weights come
        patterns = [_CONFIG, _TOKENIZER, _WEIGHTS, "model.safetensors.index.json"]
        commit = config_file.parent.name
        return Path(snapshot_download(name, revision=commit, allow_patterns=patterns, tqdm_class=Reporter))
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
