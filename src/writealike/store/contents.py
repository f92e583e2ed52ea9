"""What a voice file holds: the durable record, and tables that can be derived from it again."""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, astuple, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from writealike.article import Article
from writealike.engines.archive import Archive, Settings
from writealike.engines.array_cache import ArrayCache
from writealike.engines.protocol import NEURAL_ENGINES, Calibration, Pair, Tuned
from writealike.errors import OptionError, SavedElsewhereError, VoiceFileError
from writealike.store.atomic import locked, real_path
from writealike.store.container import FORMAT_VERSION, Folder, Origin, StoredArrays, is_signed, origin_now, write_arrays
from writealike.store.output import check_output
from writealike.store.soundness import is_sound
from writealike.text.corpus import Splitting
from writealike.text.tokens import UNTIDY

# Raise this number with any change to tokens, hashes or tables. Older ones are then passed over and rebuilt.
_DERIVED = "derived3/"

_SPLIT = ("train", "validation", "test", "cut")
_PAIRS = "pairs.jsonl"
_LOGIT_BIAS, _REPETITION = "manner.tilt", "manner.repetition"  # format 1's names for a calibration's fields


@dataclass(frozen=True)
class Contents:
    archive: Archive
    tuned: Mapping[str, Tuned] = field(default_factory=dict)
    """By engine, the last one tuned last."""
    split: Mapping[str, list[str]] | None = None
    """The ids of the articles on each side, fixed when an engine is first tuned."""
    pairs: Sequence[Pair] = ()
    """What the transformer learns rewriting from. They outlive a tuning, but not their articles."""
    file: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    origin: Origin | None = None
    format_version: int = FORMAT_VERSION

    def verify(self) -> None:
        """Checks the parts of the file that have not been used, too."""
        for name in self.file:
            self.file[name]


class _Derived(Folder):
    def __init__(self, file: StoredArrays) -> None:
        super().__init__(file, _DERIVED)
        self._file, self._sizes = file, {name: file.size(_DERIVED + name) for name in self}

    def __getitem__(self, name: str) -> NDArray[Any]:
        array = super().__getitem__(name)
        with suppress(KeyError):
            if is_sound(name, array, self._sizes):
                return array
        raise self._file.damaged()


def check_voice_output(path: Path, force: bool) -> None:
    """Whether a voice can be saved there at all."""
    try:
        check_output(path, force, may_replace=is_signed)
    except OptionError as error:
        raise VoiceFileError(str(error)) from error


def save(
    path: Path,
    contents: Contents,
    force: bool,
    carry_over: Callable[[Contents, Contents], Contents] = lambda old, new: new,
) -> Contents:
    """`carry_over(old, new)` gives `new` with those of another voice's tuned engines that are good for it."""
    check_voice_output(path, force)
    with locked(path):
        if force or not path.is_file() or not path.stat().st_size or origin_now(path) == contents.origin:
            return _write(path, contents)
        if contents.origin and contents.origin.path == real_path(path):
            cause, remedy = f"Something else changed {path} in the meantime", "run the command again"
        else:
            there = load(path)
            contents = carry_over(there, contents)
            lost = [name for name, tuned in there.tuned.items() if not _is_same(tuned, contents.tuned.get(name))]
            if not lost:
                return _write(path, contents)
            cause, remedy = f"{path} has a tuned {' and '.join(lost)} that would be lost", "add --force to replace it"
            if not contents.tuned:
                raise VoiceFileError(
                    f"{cause}: it learned from posts that are not among these. "
                    f"Use `writealike add` to keep it, choose another path, or {remedy}."
                )
    # Both are work that took time.
    beside = path.with_name(f"{path.stem}-{os.urandom(3).hex()}.voice")
    _write(beside, contents)
    raise SavedElsewhereError(
        f"{cause}, so this work was saved as {beside}. Keep the one that you want, or {remedy}.", beside
    )


def _is_same(one: Tuned, other: Tuned | None) -> bool:
    if not other or one.settings != other.settings or one.arrays.keys() != other.arrays.keys():
        return False
    return all(np.array_equal(one.arrays[name], other.arrays[name]) for name in one.arrays)


def _write(path: Path, contents: Contents) -> Contents:
    archive = contents.archive
    record = {
        "settings": asdict(archive.settings),
        "split": contents.split,
        "tuned": {engine: _stored_settings(tuned) for engine, tuned in contents.tuned.items()},
    }
    articles = (a.to_dict() | {"private": a.private, "place": a.place} for a in archive.articles)
    arrays = {"voice.json": _json_lines([record]), "articles.jsonl": _json_lines(articles)}
    arrays |= {_DERIVED + name: array for name, array in archive.cache.arrays().items()}
    for engine, tuned in contents.tuned.items():
        arrays |= {f"tuned/{engine}/{name}": array for name, array in tuned.arrays.items()}
        if tuned.calibration:
            arrays[f"tuned/{engine}/{_LOGIT_BIAS}"] = np.asarray(tuned.calibration.logit_bias)
    if contents.pairs:
        arrays[_PAIRS] = _json_lines(map(asdict, contents.pairs))
    origin = write_arrays(path, arrays, private=any(article.private for article in archive.articles))
    return replace(contents, origin=origin, format_version=FORMAT_VERSION)


def load(path: Path) -> Contents:
    file = StoredArrays(path)
    with _refusing(file):
        record = json.loads(file["voice.json"].tobytes())
        settings = Settings(**record["settings"] | {"splitting": Splitting(**record["settings"]["splitting"])})
        tuned = {name: _tuned(dict(saved), file, f"tuned/{name}/") for name, saved in record["tuned"].items()}
        pairs = [_pair(json.loads(line)) for line in file[_PAIRS].tobytes().splitlines()] if _PAIRS in file else []
        split = record["split"] and {side: list(map(str, record["split"][side])) for side in _SPLIT}
        types = [*map(type, astuple(settings.splitting))]
        if types != [str, bool, bool] or not tuned.keys() <= set(NEURAL_ENGINES) or (tuned and not split):
            raise file.damaged()
        if UNTIDY.search(settings.splitting.language):
            raise file.damaged()
    archive = Archive(lambda: _articles(file), settings, ArrayCache(_Derived(file)))
    return Contents(archive, tuned, split, pairs, file, file.origin, file.format_version)


def _stored_settings(tuned: Tuned) -> dict[str, Any]:
    return {**tuned.settings, **({_REPETITION: tuned.calibration.repetition} if tuned.calibration else {})}


def _tuned(settings: dict[str, Any], file: StoredArrays, prefix: str) -> Tuned:
    repetition = settings.pop(_REPETITION, None)
    calibration = Calibration(file[prefix + _LOGIT_BIAS], repetition) if prefix + _LOGIT_BIAS in file else None
    return Tuned(settings, Folder(file, prefix, without=_LOGIT_BIAS), calibration)


def _articles(file: StoredArrays) -> list[Article]:
    with _refusing(file):
        articles = [_article(json.loads(line)) for line in file["articles.jsonl"].tobytes().splitlines()]
    texts = (text for article in articles for _, text in article.parts())
    if any(not text or text.isspace() or (not text.isprintable() and UNTIDY.search(text)) for text in texts):
        raise file.damaged()
    starts = _DERIVED + "corpus.article_starts"
    if not any(article.blocks for article in articles) or (starts in file and file.size(starts) != len(articles) + 1):
        raise file.damaged()
    return articles


def _pair(record: Any) -> Pair:
    if not all(isinstance(value, str) for value in record.values()):
        raise ValueError(record)
    return Pair(**record)


def _article(record: Any) -> Article:
    article, private, place = Article.from_dict(record), record.get("private"), record.get("place")
    if not (isinstance(private, bool | None) and isinstance(place, str | None)):
        raise ValueError(record)
    return replace(article, private=private, place=place)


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
