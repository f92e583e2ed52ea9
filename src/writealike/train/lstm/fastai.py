"""Reads fastai's language model checkpoints, of 2018 and since, so that no code in them can run."""

import gzip
import io
import pickle
import re
import tarfile
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath
from typing import Any, NoReturn

import numpy as np
import torch

from writealike.engines.lstm.model import Floats, MisfitError, Model, as_vocabulary
from writealike.engines.lstm.tokenizer import (
    ALL_CAPITALS,
    ARTICLE,
    CAPITAL,
    PADDING,
    REPEAT_CHARACTER,
    REPEAT_WORD,
    UNKNOWN,
)
from writealike.train.lstm.torch_file import read_torch_file

_WEIGHTS, _VOCABULARY = (".pth", ".h5"), (".pkl",)  # the .h5 of 2018 is a torch file too
OUR_MARKERS = {
    **dict.fromkeys(("xxunk", "_unk_"), UNKNOWN),
    **dict.fromkeys(("xxpad", "_pad_"), PADDING),
    **dict.fromkeys(("xxbos", "xbos"), ARTICLE),
    **dict.fromkeys(("xxup", "t_up"), ALL_CAPITALS),
    **dict.fromkeys(("xxrep", "tk_rep"), REPEAT_CHARACTER),
    **dict.fromkeys(("xxwrep", "tk_wrep"), REPEAT_WORD),
    "xxmaj": CAPITAL,
}
_LAYER_KEY = re.compile(r"0\.rnns\.(\d+)\.(?:module\.)?(\w+?)(_raw)?")


def read_checkpoint(path: Path) -> Model:
    """`path` is a folder or a .tgz that holds weights and a vocabulary, or weights with one beside them."""
    try:
        weights, vocabulary = _read_files(path)
    except (OSError, EOFError, tarfile.TarError, zlib.error) as error:
        raise MisfitError(getattr(error, "strerror", None) or "it is cut short, or is no checkpoint") from error
    return Model(_read_vocabulary(vocabulary), _our_weights(_read_state(weights)))


def _read_files(path: Path) -> tuple[bytes, bytes]:
    if path.is_dir():
        weights = path / _only([file.name for file in path.iterdir()], _WEIGHTS)
    elif path.suffix in _WEIGHTS:
        weights = path
    else:
        return _read_archive(path)
    vocabulary = weights.with_suffix(*_VOCABULARY)
    if not vocabulary.exists():
        vocabulary = weights.with_name(_only([file.name for file in weights.parent.iterdir()], _VOCABULARY))
    return weights.read_bytes(), vocabulary.read_bytes()


def _read_archive(path: Path) -> tuple[bytes, bytes]:
    """Nothing is unpacked onto the disk. tarfile's own unzipping would stop short of gzip's checksum."""
    with tarfile.open(fileobj=io.BytesIO(gzip.decompress(path.read_bytes()))) as archive:
        files = {member.name: file for member in archive if member.isfile() and (file := archive.extractfile(member))}
        return files[_only(files, _WEIGHTS)].read(), files[_only(files, _VOCABULARY)].read()


def _only(names: Iterable[str], suffixes: tuple[str, ...]) -> str:
    """Hidden files do not count, such as the "._" twins that macOS adds to an archive."""
    found = [name for name in names if name.endswith(suffixes) and not PurePosixPath(name).name.startswith(".")]
    if len(found) != 1:
        raise MisfitError(f"it needs one {' or '.join(suffixes)} file, and has {len(found)}")
    return found[0]


class _PlainUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> NoReturn:
        raise pickle.UnpicklingError(f"{module}.{name} is code")


def _read_vocabulary(data: bytes) -> list[str]:
    try:
        words = _PlainUnpickler(io.BytesIO(data)).load()
    except Exception as error:  # a damaged pickle can raise almost anything
        raise MisfitError("its vocabulary is damaged, or holds more than a list of words") from error
    return [OUR_MARKERS.get(word, word) for word in as_vocabulary(words)]


def _read_state(data: bytes) -> Any:
    try:
        return read_torch_file(data)
    except Exception as error:  # as above
        raise MisfitError("its weights are damaged, or hold code that would have to run") from error


def _our_weights(state: Any) -> dict[str, Floats]:
    if isinstance(state, Mapping):
        state = state.get("model", state)
    if not isinstance(state, Mapping) or not {"0.encoder.weight", "1.decoder.weight"} <= state.keys():
        raise MisfitError("its weights are not those of an AWD-LSTM language model")
    arrays = {str(key): value.detach().float().numpy() for key, value in state.items() if torch.is_tensor(value)}
    embedding = arrays.get("0.encoder.weight", np.empty(0))
    if not np.array_equal(embedding, arrays.get("1.decoder.weight", ()), equal_nan=True):
        raise MisfitError("its decoder is not tied to its embedding")
    weights = {"embedding": embedding, "bias": arrays.get("1.decoder.bias", np.zeros(embedding.shape[:1], np.float32))}
    for key, array in arrays.items():
        if match := _LAYER_KEY.fullmatch(key):
            number, part, is_raw = match.groups()
            if is_raw or part != "weight_hh_l0":  # that one is a working copy, with dropout applied
                weights[f"layers.{number}.{part}"] = array
    return weights
