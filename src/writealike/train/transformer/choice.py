"""Choosing a base that the machine has room for, before it is downloaded."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

import psutil
from huggingface_hub import constants

from writealike.engines.cache import cache_folder
from writealike.engines.transformer.base import OUR_BASES, Base, find_base
from writealike.errors import EngineError
from writealike.options import FilePath
from writealike.train.progress import OnProgress, Progress

_CONTAINER_LIMITS = (Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"))


def choose_base(named: FilePath | None, on_progress: OnProgress) -> Base:
    """The one that is named, or else the largest of ours that can be tuned here."""
    memory = memory_here()
    fitting = [name for name, size in OUR_BASES.items() if memory_to_tune(size) <= memory]
    name = os.fspath(named or next(iter(fitting), list(OUR_BASES)[-1]))

    def approve(size: int) -> None:
        _check_memory(name, size, memory)
        _check_disk(name, size)
        on_progress(Progress(f"downloading {name} ({size / 1e9:.2g} GB)"))

    return find_base(name, lambda share: on_progress(Progress(f"downloading {name}", share)), approve)


def memory_here() -> int:
    """What each tuning process may have. Other programs give way, so it is not only what is free."""
    memory: int = psutil.virtual_memory().total
    for limit in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):  # there is no container, or no limit
            memory = min(memory, int(limit.read_text()))
    return memory // int(os.environ.get("LOCAL_WORLD_SIZE", 1))


def memory_to_tune(size: int) -> float:
    """For a base of so many bytes, with some left for the system."""
    return 2.2e9 + 1.5 * size


def _check_memory(name: str, size: int, memory: int) -> None:
    if memory_to_tune(size) > memory:
        raise EngineError(
            f"Tuning {name} needs {memory_to_tune(size) / 1e9:.1f} GB of memory, and there is {memory / 1e9:.1f}. "
            "Choose a smaller --base, or --engine lstm."
        )


def _check_disk(name: str, size: int) -> None:
    """The decoding model takes about 0.6 of the download again, perhaps on the same disk."""
    needs: dict[int, float] = {}
    for folder, share, variable in (
        (Path(constants.HF_HUB_CACHE), 1, "HF_HOME"),
        (cache_folder(), 0.6, "WRITEALIKE_CACHE"),
    ):
        existing = next(path for path in (folder.absolute(), *folder.absolute().parents) if path.exists())
        need = needs[existing.stat().st_dev] = needs.get(existing.stat().st_dev, 0) + share * size
        if (free := shutil.disk_usage(existing).free) < need:
            raise EngineError(
                f"{name} needs {need / 1e9:.1f} GB in {existing}, which has {free / 1e9:.1f}. "
                f"Make room, set {variable} to another disk, or choose a smaller --base."
            )
