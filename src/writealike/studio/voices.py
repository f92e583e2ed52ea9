"""The voices that the studio can switch between, and the one that is open."""

import hashlib
import os
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

import writealike
from writealike import OptionError, Voice, VoiceFileError, WritealikeError

_LONGEST_NAME = 60
_NAME = re.compile(r"""[^.\s/\\:*?"<>|-][^/\\:*?"<>|]*""")
_KEPT_BY_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


class StaleVoiceError(WritealikeError):
    """A page asked for another voice than the one that is open."""


def key_of(path: Path) -> str:
    """How a page names a voice, since no request holds a path."""
    return hashlib.sha256(os.fsencode(path)).hexdigest()[:16]


def edition_of(path: Path) -> str | None:
    """It differs whenever the file was saved again."""
    with suppress(OSError):
        facts = path.stat()
        return f"{facts.st_mtime_ns}-{facts.st_size}"
    return None


class OpenVoice:
    """One edition of a voice, and what is worth working out only once for it."""

    def __init__(self, path: Path, voice: Voice | None = None) -> None:
        self.path, self.key, self.edition = path, key_of(path), edition_of(path)
        self.voice = voice or writealike.load(path)
        self._comparing = threading.Lock()
        self._comparison: Any = None
        threading.Thread(target=self._warm_up, daemon=True).start()

    @cached_property
    def info(self) -> dict[str, Any]:
        return self.voice.info()

    @cached_property
    def description(self) -> dict[str, Any]:
        return {
            "key": self.key,
            "edition": self.edition,
            "name": self.path.stem,
            "posts": len(self.voice.articles),
            "temperatures": self.voice.default_temperatures(),
            "tuned": self.voice.tuned_engines,
            "default": self.voice.default_engine(),
            "can_rewrite": self.voice.can_rewrite,
        }

    def comparison(self, on_progress: Callable[[Any], object] | None = None) -> Any:
        with self._comparing:
            self._comparison = self._comparison or self.voice.compare(on_progress=on_progress)
            return self._comparison

    def _warm_up(self) -> None:
        for engine in self.voice.engines:
            with suppress(WritealikeError):  # the first request for that engine will show it
                self.voice.next("", engine=engine, top=1)


class Voices:
    """Those in one folder, and the one that `serve` was given, wherever that is."""

    def __init__(self, folder: Path, given: OpenVoice | None, being_tuned: Callable[[], Path | None]) -> None:
        self.folder = folder
        self.given = given.path if given else None
        self._open = given
        self._lock, self._naming = threading.Lock(), threading.Lock()
        self._being_tuned = being_tuned

    def paths(self) -> list[Path]:
        in_folder = sorted(self.folder.glob("*.voice"), key=lambda path: path.name.casefold())
        return list(dict.fromkeys(filter(None, (self.given, *in_folder))))

    def current(self) -> OpenVoice | None:
        """As its file is now, so that what is written here is what a command would write."""
        with self._lock:
            # A tuning saves often, and each edition would be another model to load beside it.
            if (opened := self._open) and opened.path != self._being_tuned():
                with suppress(VoiceFileError):  # what is in memory is better than nothing
                    self._open = opened if edition_of(opened.path) == opened.edition else OpenVoice(opened.path)
            return self._open

    def expected(self, key: str | None) -> OpenVoice:
        """A page says which voice it shows. A program need not."""
        if not (opened := self.current()):
            raise OptionError("No voice is open. Make one on the page, or give one to writealike serve.")
        if key not in (None, opened.key):
            raise StaleVoiceError(f"The studio has changed to the voice “{opened.path.stem}”. Ask again.")
        return opened

    def switch(self, key: str) -> None:
        if not (path := next((path for path in self.paths() if key_of(path) == key), None)):
            raise OptionError(f"That voice is no longer in {self.folder}. Choose another.")
        opened = OpenVoice(path)
        _ = opened.description  # a damaged one is refused now, while the page can still choose another
        with self._lock:
            self._open = opened

    def free_name(self, wanted: str) -> str:
        stem = " ".join(re.findall(r"[^\W_]+", wanted))[: _LONGEST_NAME - 6].strip()
        stem = stem if _is_a_name(stem) else "my voice"
        return next(name for n in count(1) if not self._is_taken(name := stem if n == 1 else f"{stem} {n}"))

    @contextmanager
    def new_path(self, name: str) -> Iterator[Path]:
        """Where a new voice may be saved. No other request gets that name meanwhile."""
        if not _is_a_name(name):
            raise OptionError(f"That cannot be a voice's name. Give up to {_LONGEST_NAME} letters, digits and spaces.")
        with self._naming:
            if self._is_taken(name):
                raise OptionError(f"There is a voice called “{name}” already. Choose another name.")
            try:
                self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            except OSError as error:
                raise OptionError(f"Cannot make {self.folder}: {error.strerror}. Give serve other --voices.") from error
            yield self.folder / f"{name}.voice"

    def _is_taken(self, name: str) -> bool:
        return any(path.stem.casefold() == name.casefold() for path in self.paths())


def _is_a_name(name: str) -> bool:
    is_short = len(name) <= _LONGEST_NAME and name.isprintable()
    return is_short and bool(_NAME.fullmatch(name)) and not _KEPT_BY_WINDOWS.fullmatch(name)
