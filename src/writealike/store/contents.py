"""What a voice file holds: the durable record, and tables that can be derived from it again."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from writealike.archive import Archive, Settings
from writealike.article import Article
from writealike.engines.protocol import Tuned
from writealike.shelf import Shelf
from writealike.store.container import Folder, Origin, StoredArrays, write_arrays
from writealike.text.corpus import Splitting

# Raise this number with any change to tokens, hashes or tables. Older ones are then passed over and rebuilt.
_DERIVED = "derived1/"


@dataclass(frozen=True)
class Contents:
    archive: Archive
    tuned: Mapping[str, Tuned] = field(default_factory=dict)
    """By engine, the last one tuned last."""
    split: Mapping[str, list[str]] | None = None
    """The ids of the articles on each side, fixed when an engine is first tuned."""
    file: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    origin: Origin | None = None

    def verify(self) -> None:
        """Checks the parts of the file that have not been used, too."""
        for name in self.file:
            self.file[name]


def save(path: Path, contents: Contents) -> Contents:
    archive = contents.archive
    record = {
        "settings": asdict(archive.settings),
        "split": contents.split,
        "tuned": {engine: dict(tuned.settings) for engine, tuned in contents.tuned.items()},
    }
    arrays = {"voice.json": _json_lines([record]), "articles.jsonl": _json_lines(a.to_dict() for a in archive.articles)}
    arrays |= {_DERIVED + name: array for name, array in archive.shelf.arrays().items()}
    for engine, tuned in contents.tuned.items():
        arrays |= {f"tuned/{engine}/{name}": array for name, array in tuned.arrays.items()}
    return replace(contents, origin=write_arrays(path, arrays, contents.origin))


def load(path: Path) -> Contents:
    file = StoredArrays(path)

    def articles() -> list[Article]:
        try:
            return [Article.from_dict(json.loads(line)) for line in file["articles.jsonl"].tobytes().splitlines()]
        except (ValueError, KeyError, RecursionError) as error:
            raise file.damaged() from error

    try:
        record = json.loads(file["voice.json"].tobytes())
        settings = Settings(**record["settings"] | {"splitting": Splitting(**record["settings"]["splitting"])})
        tuned = {name: Tuned(saved, Folder(file, f"tuned/{name}/")) for name, saved in record["tuned"].items()}
        return Contents(
            Archive(articles, settings, Shelf(Folder(file, _DERIVED))), tuned, record["split"], file, file.origin
        )
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise file.damaged() from error


def _json_lines(records: Iterable[Any]) -> NDArray[np.uint8]:
    lines = (json.dumps(record, ensure_ascii=False, separators=(",", ":")) + "\n" for record in records)
    # A file name that is not valid Unicode must not stop a voice from being saved.
    return np.frombuffer(b"".join(line.encode(errors="replace") for line in lines), np.uint8)
