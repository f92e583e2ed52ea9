"""Files that were dropped on the page, kept in a temporary folder until a voice is made of them."""

import re
import secrets
import shutil
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from textwrap import shorten
from typing import IO, Any, Self

import writealike
from writealike import Article, OptionError, ReadError, Reading, Voice

LARGEST_UPLOAD = 2 << 30  # bytes, as much as the readers unpack
MOST_FILES = 50_000

_MOST_NAMED = 50
_LABEL_WIDTH = 90


class Upload:
    """Its files are spoken of by the names that the user knows, as if a command were run in their folder."""

    def __init__(self, name: str, sources: Sequence[Path], temporary: TemporaryDirectory[str] | None = None) -> None:
        self.id, self.name = secrets.token_hex(8), name
        self._sources, self._temporary = sources, temporary
        self._folder = f"{sources[0].parent.as_posix()}/"
        self._reading: tuple[str, list[Article], dict[str, Any]] = "", [], {}

    @classmethod
    def sample(cls) -> Self:
        return cls("allotment", writealike.sample_paths())

    @classmethod
    def of(cls, files: Iterable[tuple[str, IO[bytes]]]) -> Self:
        temporary, sources = TemporaryDirectory(prefix="writealike-"), dict[Path, None]()
        try:
            for name, content in files:
                sources[_save(Path(temporary.name), name, content)] = None
            if not sources:
                raise ReadError("No file came with that. Give a zip, a folder or files.")
        except ReadError:
            temporary.cleanup()
            raise
        return cls(next(iter(sources)).stem if len(sources) == 1 else "", list(sources), temporary)

    def read(self, options: dict[str, Any]) -> dict[str, Any]:
        try:
            reading = writealike.read_sources(self._sources, **options)
        except ReadError as error:
            raise ReadError(self._as_known(str(error))) from error
        articles = [replace(a, source=self._as_known(a.source or ""), place=None) for a in reading.articles]
        self._reading = (token := secrets.token_hex(8)), articles, options
        return {
            "reading": token,
            "posts": [_post(article) for article in articles],
            "left_out": self._left_out(reading),
            "notes": list(map(self._as_known, reading.notes())),
            "authors": [name for name, _ in reading.authors.most_common(_MOST_NAMED)],
        }

    def learn(self, reading: str, without: Collection[int]) -> Voice:
        """`without` counts among the posts of that very reading, or the wrong ones would be learned."""
        token, articles, options = self._reading
        if reading != token:
            raise OptionError("Those files have been read again since. Give them once more.")
        if not (chosen := [article for at, article in enumerate(articles) if at not in without]):
            raise OptionError("No post is ticked. Tick those to learn from.")
        return writealike.learn(chosen, **options)

    def close(self) -> None:
        if self._temporary:
            self._temporary.cleanup()

    def _as_known(self, text: str) -> str:
        return text.replace(self._folder, "")

    def _left_out(self, reading: Reading) -> list[dict[str, Any]]:
        groups = defaultdict(list)
        for each in reading.left_out:
            groups[each.kind, each.reason].append(each)
        return [
            {
                "kind": kind,
                "reason": self._as_known(reason),
                "count": len(group),
                "named": [[self._as_known(each.source), each.sample] for each in group[:_MOST_NAMED]],
            }
            for (kind, reason), group in groups.items()
        ]


def _save(folder: Path, name: str, content: IO[bytes]) -> Path:
    """Returns the file or the outermost folder that it is in, which is what the user gave."""
    parts = re.split(r"[/\\]", name)
    if any(not part.strip(". ") or "\0" in part or PureWindowsPath(part).drive for part in parts):
        raise ReadError(f"{name!r} cannot be an uploaded file's name. Rename it, or give it in a zip.")
    try:
        (path := folder.joinpath(*parts)).parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            shutil.copyfileobj(content, file)
    except OSError as error:
        raise ReadError(f"Cannot take {name}: {error.strerror}. Rename it, or check that there is room.") from error
    return folder / parts[0]


def _post(article: Article) -> dict[str, Any]:
    opening = " ".join(block.text[: 2 * _LABEL_WIDTH] for block in article.blocks[:1])
    label = article.title or shorten(opening, _LABEL_WIDTH, placeholder="…")
    return {"label": label, "date": article.date, "words": article.words, "source": article.source}
