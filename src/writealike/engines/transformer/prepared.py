"""Keeps each voice's decoding model in the user's cache folder, where it appears whole or not at all."""

from __future__ import annotations

import errno
import json
import os
import shutil
import tempfile
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

import xxhash

from writealike.engines.cache import cache_folder
from writealike.engines.protocol import Tuned
from writealike.engines.transformer.base import Base, Reference
from writealike.errors import EngineError

MODEL, TOKENIZER, ARCHITECTURE = "decoder.onnx", "tokenizer.json", "architecture.json"
_LAYOUT = 2  # raise it when the graph or the files change
_KEPT = 8  # the models used most recently; the others take a few seconds to make again


def prepared_folder(tuned: Tuned, afresh: bool = False) -> Path:
    if (reference := Reference.of(tuned)).is_a_folder_here:
        reference.base()  # a folder can change under a voice, which a commit on the hub cannot
    folder = cache_folder() / "transformer" / _key(tuned)
    if afresh or not folder.is_dir():
        try:
            _prepare(tuned, folder, afresh)
        except OSError as error:
            raise _no_room(error) from error
    with suppress(OSError):  # a read-only cache is still good to read
        folder.touch()
    return folder


def check_room(base: Base) -> None:
    """Raises now what preparing a model on this base would raise after the tuning."""
    try:
        (folder := cache_folder() / "transformer").mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        if shutil.disk_usage(folder).free < sum(path.stat().st_size for path in base.weight_files):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    except OSError as error:
        raise _no_room(error) from error


def _no_room(error: OSError) -> EngineError:
    return EngineError(
        f"Cannot keep the decoding model in {cache_folder()}: {error.strerror or error}. "
        "Make room there, or set WRITEALIKE_CACHE to another folder."
    )


def _key(tuned: Tuned) -> str:
    digest = xxhash.xxh3_128(f"{_LAYOUT} {tuned.settings['digest']} {tuned.settings['adapter_scale']}".encode())
    for name in sorted(tuned.arrays):
        digest.update(tuned.arrays[name].tobytes())
    return digest.hexdigest()


def _prepare(tuned: Tuned, folder: Path, afresh: bool) -> None:
    from filelock import FileLock

    from writealike.engines.transformer.graph import MergedWeights, save_graph

    base = Reference.of(tuned).base()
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
        scratch.mkdir(mode=0o700)  # it may have learned private posts
        save_graph(base.architecture, MergedWeights(base, tuned), scratch / MODEL)
        shutil.copyfile(base.tokenizer_file, scratch / TOKENIZER)
        (scratch / ARCHITECTURE).write_text(json.dumps(asdict(base.architecture)))
        scratch.rename(folder)


def _last_used(folder: Path) -> float:
    return folder.stat().st_mtime
