"""Fetches fastai's published WikiText-103 model, once."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from writealike.atomic import replacing
from writealike.engines.cache import cache_folder
from writealike.engines.training import OnProgress, Progress
from writealike.errors import EngineError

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
