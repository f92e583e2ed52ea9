"""Keeps each base's decoding model in the user's cache folder, where it appears whole or not at all."""

import json
import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

import xxhash
from safetensors import SafetensorError

from writealike.engines.cache import cache_folder
from writealike.engines.transformer.base import Base
from writealike.errors import EngineError

MODEL, TOKENIZER, ARCHITECTURE = "decoder.onnx", "tokenizer.json", "architecture.json"
_LAYOUT = 4  # raise it when the graph or the files change
_KEPT = 4  # the models used most recently; the others are made again when they are wanted


def prepared_folder(digest: str, find_base: Callable[[], Base], afresh: bool = False) -> Path:
    """The base with that digest is looked for only if the cache lacks its model."""
    folder = cache_folder() / "bases" / xxhash.xxh3_128_hexdigest(f"{_LAYOUT} {digest}".encode(errors="replace"))
    if afresh or not folder.is_dir():
        try:
            _prepare(find_base(), folder, afresh)
        except (KeyError, StopIteration, ValueError, SafetensorError) as error:
            raise find_base().misfit() from error
        except OSError as error:
            raise EngineError(
                f"Cannot keep the decoding model in {cache_folder()}: {error.strerror or error}. "
                "Make room there, or set WRITEALIKE_CACHE to another folder."
            ) from error
    with suppress(OSError):  # a read-only cache is still good to read
        folder.touch()
    return folder


def _prepare(base: Base, folder: Path, afresh: bool) -> None:
    from filelock import FileLock

    from writealike.engines.transformer.graph import save_graph
    from writealike.engines.transformer.weights import Weights

    folder.parent.mkdir(parents=True, exist_ok=True)
    # Under the lock, one scratch folder serves everyone, so killed runs leave no pile of them behind.
    scratch = folder.parent / "scratch"
    with FileLock(folder.parent / "lock"):
        if folder.is_dir() and not afresh:
            return
        others = sorted((p for p in folder.parent.glob("?" * len(folder.name)) if p != folder), key=_last_used)
        for old in (folder, *others[: 1 - _KEPT]):
            shutil.rmtree(scratch, ignore_errors=True)
            with suppress(OSError):  # it is missing, or in use on Windows
                old.rename(scratch)
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir()
        save_graph(base.architecture, Weights(base), scratch / MODEL)
        shutil.copyfile(base.tokenizer_file, scratch / TOKENIZER)
        (scratch / ARCHITECTURE).write_text(json.dumps(asdict(base.architecture)))
        scratch.rename(folder)


def _last_used(folder: Path) -> float:
    return folder.stat().st_mtime
