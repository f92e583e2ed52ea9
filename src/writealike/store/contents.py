"""What a voice file holds: the durable record, and tables that can be derived from it again."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, astuple, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from writealike.archive import Archive, Settings
from writealike.article import Article
from writealike.engines.protocol import NEURAL_ENGINES, Tuned
from writealike.shelf import Shelf
from writealike.store.container import Folder, Origin, StoredArrays, write_arrays
from writealike.store.soundness import is_sound
from writealike.text.corpus import Splitting
from writealike.text.tokens import UNTIDY

# Raise this number with any change to tokens, hashes or tables. Older ones are then passed over and rebuilt.
_DERIVED = "derived1/"

_SPLIT = ("train", "validation", "test", "cut")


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


class _Derived(Folder):
    def __init__(self, file: StoredArrays) -> None:
        super().__init__(file, _DERIVED)
        self._file = file

    def __getitem__(self, name: str) -> NDArray[Any]:
        array = super().__getitem__(name)
        with suppress(KeyError):
            if is_sound(name, array, lambda other: self._file.size(_DERIVED + other)):
                return array
        raise self._file.damaged()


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
    with _refusing(file):
        record = json.loads(file["voice.json"].tobytes())
        settings = Settings(**record["settings"] | {"splitting": Splitting(**record["settings"]["splitting"])})
        tuned = {name: Tuned(dict(saved), Folder(file, f"tuned/{name}/")) for name, saved in record["tuned"].items()}
        split = record["split"] and {side: list(map(str, record["split"][side])) for side in _SPLIT}
        types = [*map(type, (settings.order, settings.ngram_order, *astuple(settings.splitting)))]
        if types != [int, int, str, bool, bool] or not tuned.keys() <= set(NEURAL_ENGINES) or (tuned and not split):
            raise file.damaged()
        if UNTIDY.search(settings.splitting.language):
            raise file.damaged()
    return Contents(Archive(lambda: _articles(file), settings, Shelf(_Derived(file))), tuned, split, file, file.origin)


def _articles(file: StoredArrays) -> list[Article]:
    with _refusing(file):
        articles = [Article.from_dict(json.loads(line)) for line in file["articles.jsonl"].tobytes().splitlines()]
    texts = (text for article in articles for _, text in article.parts())
    if any(not text or text.isspace() or (not text.isprintable() and UNTIDY.search(text)) for text in texts):
        raise file.damaged()
    starts = _DERIVED + "corpus.article_starts"
    if not any(article.blocks for article in articles) or (starts in file and file.size(starts) != len(articles) + 1):
        raise file.damaged()
    return articles


@contextmanager
def _refusing(file: StoredArrays) -> Iterator[None]:
    try:
        yield
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise file.damaged() from error


def _json_lines(records: Iterable[Any]) -> NDArray[np.uint8]:
    lines = (json.dumps(record, ensure_ascii=False, separators=(",", ":")) + "\n" for record in records)
    # A file name that is not valid Unicode must not stop a voice from being saved.
    return np.frombuffer(b"".join(line.encode(errors="replace") for line in lines), np.uint8)
