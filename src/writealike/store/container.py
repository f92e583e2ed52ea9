"""Named arrays in a safetensors file, mapped into memory and checked as each is first used."""

import json
import mmap
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import xxhash
from numpy.typing import NDArray

from writealike.errors import VoiceFileError
from writealike.store.atomic import real_path, replacing

FORMAT_VERSION = 1

_KEY = "writealike"
_SIGNATURE = b'{"__metadata__":{"' + _KEY.encode()
_LONGEST_HEADER = 10_000_000
_TYPES = {"BOOL": "?"} | {f"{kind}{8 * size}": f"<{kind.lower()}{size}" for kind in "FIU" for size in (1, 2, 4, 8)}


def is_voice(path: Path) -> bool:
    """Whether a file is meant as a voice, whole or not."""
    try:
        return path.is_file() and (path.suffix.lower() == ".voice" or is_signed(path))
    except OSError:
        return False


def is_signed(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(8 + len(_SIGNATURE))[8:] == _SIGNATURE


class Origin(NamedTuple):
    """Where a voice was opened or last saved, and a digest of that file's header, which holds every checksum."""

    path: Path
    digest: str


def _origin(path: Path, start: bytes | memoryview) -> Origin:
    return Origin(real_path(path), xxhash.xxh3_64_hexdigest(start[: 8 + int.from_bytes(start[:8], "little")]))


def origin_now(path: Path) -> Origin:
    with path.open("rb") as file:
        return _origin(path, file.read(_LONGEST_HEADER))


def write_arrays(path: Path, arrays: Mapping[str, NDArray[Any]], private: bool = False) -> Origin:
    from safetensors import SafetensorError
    from safetensors.numpy import save_file

    arrays = {name: np.require(array, requirements="C") for name, array in arrays.items()}
    manifest = {"format_version": FORMAT_VERSION, "checksums": {name: _checksum(a) for name, a in arrays.items()}}
    try:
        with replacing(path, private) as temporary:
            save_file(arrays, temporary, metadata={_KEY: json.dumps(manifest, sort_keys=True)})
        return origin_now(path)
    except (OSError, SafetensorError) as error:
        reason = getattr(error, "strerror", None) or error
        raise VoiceFileError(
            f"Cannot save {path}: {reason}. Choose a folder that can be written and has room."
        ) from error


class StoredArrays(Mapping[str, NDArray[Any]]):
    """safetensors' own reader copies each array, where `say` needs only a few pages of it."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._checked: dict[str, NDArray[Any]] = {}
        try:
            if not is_signed(path):
                raise VoiceFileError(
                    f"{path} is not a voice, or is damaged. Make one with: writealike learn SOURCE -o NEW.voice"
                )
            with path.open("rb") as file:
                # Windows cannot replace a file while it is mapped.
                data = memoryview(
                    file.read() if os.name == "nt" else mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
                )
        except OSError as error:
            raise VoiceFileError(
                f"Cannot open {path}: {error.strerror}. Check the path, or make a voice with writealike learn."
            ) from error
        self.origin = _origin(path, data)
        try:
            self._parse(data)
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            raise self.damaged() from error

    def _parse(self, data: memoryview) -> None:
        header_size = int.from_bytes(data[:8], "little")
        header = json.loads(bytes(data[8 : 8 + min(header_size, _LONGEST_HEADER)]))
        manifest = json.loads(header.pop("__metadata__")[_KEY])
        self.format_version: int = manifest["format_version"]
        if self.format_version > FORMAT_VERSION:
            raise VoiceFileError(
                f"{self._path} is a voice of format {self.format_version}, and this writealike reads up to "
                f"{FORMAT_VERSION}. Upgrade writealike."
            )
        body = data[8 + header_size :]
        self._checksums = manifest["checksums"]
        self._arrays = {
            name: np.frombuffer(body[slice(*entry["data_offsets"])], _TYPES[entry["dtype"]]).reshape(entry["shape"])
            for name, entry in header.items()
        }
        if self._arrays.keys() != self._checksums.keys() or sum(a.nbytes for a in self._arrays.values()) != len(body):
            raise ValueError("the header does not describe the file")

    def damaged(self) -> VoiceFileError:
        return VoiceFileError(
            f"{self._path} is damaged or cut short. Restore it from a copy, or learn it again with --force."
        )

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name not in self._checked:
            if _checksum(self._arrays[name]) != self._checksums[name]:
                raise self.damaged()
            self._checked[name] = self._arrays[name]
        return self._checked[name]

    def size(self, name: str) -> int:
        return self._arrays[name].size

    def __contains__(self, name: object) -> bool:
        return name in self._arrays

    def __iter__(self) -> Iterator[str]:
        return iter(self._arrays)

    def __len__(self) -> int:
        return len(self._arrays)


class Folder(Mapping[str, NDArray[Any]]):
    """The arrays whose names start with a prefix, by the rest of their names."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]], prefix: str, without: str = "") -> None:
        self._arrays, self._prefix, self._without = arrays, prefix, without

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self._arrays[self._prefix + name]

    def __contains__(self, name: object) -> bool:
        return name != self._without and f"{self._prefix}{name}" in self._arrays

    def __iter__(self) -> Iterator[str]:
        names = (name.removeprefix(self._prefix) for name in self._arrays if name.startswith(self._prefix))
        return (name for name in names if name != self._without)

    def __len__(self) -> int:
        return sum(1 for _ in self)


def _checksum(array: NDArray[Any]) -> str:
    digest = xxhash.xxh3_64(f"{array.dtype.str}{array.shape}".encode())
    digest.update(array.reshape(-1).view(np.uint8).data)
    return digest.hexdigest()
