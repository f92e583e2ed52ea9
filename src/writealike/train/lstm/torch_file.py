"""Reads a file that `torch.save` wrote, so that no code in it can run."""

import io
import math
import pickle
import warnings
from collections import OrderedDict
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

# The optimizer state that fastai saves beside the weights names these. It is not needed, so they are never built.
_IN_OPTIMIZER_STATE = (
    "fastcore.foundation.L",
    "numpy.dtype",
    "numpy.core.multiarray.scalar",
    "numpy._core.multiarray.scalar",
)
_STORAGES = {"HalfStorage": "<f2", "FloatStorage": "<f4", "DoubleStorage": "<f8", "LongStorage": "<i8"}


class _Ignored:
    def __init__(self, *arguments: object) -> None: ...

    def __setstate__(self, state: object) -> None: ...


def read_torch_file(data: bytes) -> Any:
    """A damaged file can raise almost anything."""
    if not data.startswith(b"PK"):
        return _read_unzipped(io.BytesIO(data))
    with (
        torch.serialization.safe_globals([(_Ignored, name) for name in _IN_OPTIMIZER_STATE]),
        warnings.catch_warnings(action="ignore"),  # the library never prints
    ):
        return torch.load(io.BytesIO(data), map_location="cpu", weights_only=True)


def _read_unzipped(file: io.BytesIO) -> Any:
    """The format before torch 1.6, which fastai's published models have, and torch reads only if code may run.

    It is three pickles of header, the object's, one that lists its storages, and then each one's length and bytes.
    """
    kinds: dict[str, str] = {}

    def skim() -> Any:
        return _Unpickler(file, kinds.setdefault, _Ignored).load()

    for _ in range(3):
        skim()
    start, storages = file.tell(), {}
    skim()
    for key in skim():
        kind, length = np.dtype(kinds[key]), int.from_bytes(file.read(8), "little")
        storages[key] = np.frombuffer(file.read(length * kind.itemsize), kind, length)
    file.seek(start)
    return _Unpickler(file, lambda key, kind: storages[key], _tensor).load()


def _tensor(storage: NDArray[Any], offset: int, shape: Sequence[int], strides: Sequence[int], *_: object) -> Any:
    """NumPy refuses a view that reaches outside its storage."""
    if math.prod(shape) > len(storage):
        raise ValueError("a tensor is larger than its storage")
    size = storage.itemsize
    return torch.tensor(np.ndarray(shape, storage.dtype, storage, offset * size, [step * size for step in strides]))


class _Unpickler(pickle.Unpickler):
    def __init__(self, file: io.BytesIO, storage: Callable[[str, str], Any], tensor: Callable[..., Any]) -> None:
        super().__init__(file)
        self._storage = storage
        self._allowed = {
            "collections.OrderedDict": OrderedDict,
            "torch._utils._rebuild_parameter": lambda data, *_: data,
            **dict.fromkeys(("torch._utils._rebuild_tensor", "torch._utils._rebuild_tensor_v2"), tensor),
            **dict.fromkeys((*_IN_OPTIMIZER_STATE, "_codecs.encode"), _Ignored),
            **{f"{module}.{name}": kind for module in ("torch", "torch.cuda") for name, kind in _STORAGES.items()},
        }

    def find_class(self, module: str, name: str) -> Any:
        return self._allowed[f"{module}.{name}"]

    def persistent_load(self, pid: Any) -> Any:
        _, kind, key, _, _, view = pid
        return self._storage(key, kind)[view[1] if view else 0 :]
