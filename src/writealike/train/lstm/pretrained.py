"""The weights that an LSTM's tuning starts from, and moving them onto the author's vocabulary."""

import hashlib
import math
import os
from collections.abc import Sequence
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

import numpy as np

from writealike import store
from writealike.engines.cache import cache_folder
from writealike.engines.lstm.model import DAMAGED, MisfitError, Model
from writealike.engines.protocol import Tuned
from writealike.errors import EngineError
from writealike.store.atomic import replacing
from writealike.text.tokens import GLUE
from writealike.train.lstm.fastai import read_checkpoint
from writealike.train.progress import OnProgress, Progress
from writealike.train.run import TuningRun

PUBLISHED, SCRATCH = "wt103", "none"


@dataclass(frozen=True)
class Start:
    base: str
    digest: str | None = None
    """Of the base's vocabulary and weights."""
    model: Model | None = None
    """None from scratch."""
    epochs: float = 0.0
    """Passes that earlier runs made over this archive."""

    @property
    def is_pretrained(self) -> bool:
        return self.digest is not None


def find_start(run: TuningRun) -> Start:
    """Goes on from the previous tuning, unless a base is forced."""
    options, previous = run.options, run.previous
    if previous and not options.base:
        return _resume(previous)
    start = _open(os.fspath(options.base or PUBLISHED), run)
    if previous and previous.settings.get("digest") != start.digest:
        options.check_may_replace("lstm")
    return _resume(previous) if previous and not options.force else start


def _resume(previous: Tuned) -> Start:
    settings = previous.settings
    try:
        if not 0 <= settings["epochs"] < math.inf:
            raise ValueError(settings["epochs"])
        return Start(settings["base"], settings["digest"], Model.from_tuned(previous), settings["epochs"])
    except (KeyError, TypeError, ValueError) as error:
        raise EngineError(DAMAGED) from error


def _open(name: str, run: TuningRun) -> Start:
    if name == SCRATCH:
        return Start(name)
    if name == PUBLISHED:
        with run.deadline.paused():
            path = fetch_wt103(run.on_progress)
        remedy = f"Delete {path} to download it again, or train from scratch with --base none."
    elif (path := Path(name).expanduser()).exists():
        name = path.resolve().name  # a voice may be shared, so it does not say where its owner keeps things
        remedy = "Give --base a fastai language model with its own vocabulary, a voice that has an lstm, or none."
    else:
        raise EngineError(
            f"The base {name} does not exist. Give --base {PUBLISHED}, {SCRATCH}, "
            "or the path of a fastai checkpoint or of a voice that has an lstm."
        )
    run.on_progress(Progress(f"loading {name}"))
    engines = store.load(path).tuned if store.is_voice(path) else None
    if engines is not None and "lstm" not in engines:
        raise EngineError(f"The base {path} has no lstm. Add one with: writealike tune {path} --engine lstm")
    try:
        model = Model.from_tuned(engines["lstm"]) if engines else read_checkpoint(path)
    except MisfitError as error:
        raise EngineError(f"Cannot use {name} as a base: {error}. {remedy}") from error
    return Start(name, model.digest, model)


_HASHED_BYTES = 2**20
_TIMEOUT_SECONDS = 30


@dataclass(frozen=True)
class Published:
    url: str
    size: int
    md5: str
    """Of the first mebibyte, which is all that fastai publishes. gzip's own checksum covers the rest."""

    def is_in(self, path: Path) -> bool:
        if not path.is_file() or path.stat().st_size != self.size:
            return False
        with path.open("rb") as file:
            return hashlib.md5(file.read(_HASHED_BYTES), usedforsecurity=False).hexdigest() == self.md5


WT103 = Published(
    "https://s3.amazonaws.com/fast-ai-modelzoo/wt103-fwd.tgz", 105_067_061, "7d1114cd9684bf9d1ca3c9f6a54da6f9"
)


def fetch_wt103(on_progress: OnProgress) -> Path:
    """The archive appears in the cache whole and checked, or not at all."""
    path = cache_folder() / "lstm" / "wt103-fwd.tgz"
    try:
        if not WT103.is_in(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as partial:
                _download(WT103, partial, on_progress)
    except (OSError, HTTPException) as error:
        reason = " ".join(str(getattr(error, "reason", error)).split())
        raise EngineError(
            f"Could not download wt103: {reason}. Try again, train from scratch with --base none, "
            f"or fetch {WT103.url} yourself and give --base PATH/{path.name}"
        ) from error
    return path


def _download(published: Published, path: Path, on_progress: OnProgress) -> None:
    with urlopen(published.url, timeout=_TIMEOUT_SECONDS) as response, path.open("wb") as file:
        while file.tell() <= published.size and (chunk := response.read(2**18)):
            file.write(chunk)
            on_progress(Progress("downloading wt103", min(1, file.tell() / published.size)))
    if (size := path.stat().st_size) < published.size:
        raise OSError(f"it stopped after {size:,} of {published.size:,} bytes")
    if not published.is_in(path):
        raise OSError("what came is not the published file")


_TYPEWRITTEN = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "…": "..."})


def transfer(base: Model, vocabulary: Sequence[str]) -> Model:
    """A word that the base knows keeps its row, any other gets the mean row, and the rest of the rows go."""
    known = _rows_by_spelling(base.vocabulary)
    mean_row = len(base.vocabulary)
    rows = [next((known[s] for s in _spellings(token) if s in known), mean_row) for token in vocabulary]
    moved = {}
    for name in ("embedding", "bias"):
        old = base.weights[name]
        moved[name] = np.concatenate([old, old.mean(axis=0, keepdims=True)])[rows]
    return Model(vocabulary, {**base.weights, **moved})


def _spellings(token: str) -> tuple[str, str, str]:
    """Ever plainer. The last is as fastai would have it: "’s" finds the row of "'s", and "I" that of "i"."""
    typewritten = token.translate(_TYPEWRITTEN)
    return token, typewritten, typewritten.strip(GLUE).lower()


def _rows_by_spelling(vocabulary: Sequence[str]) -> dict[str, int]:
    """Where tokens share a spelling, it goes to the one that is closest to it, and then to the commonest."""
    rows: dict[str, int] = {}
    for spellings in zip(*map(_spellings, vocabulary), strict=True):
        for row, spelling in enumerate(spellings):
            rows.setdefault(spelling, row)
    return rows
