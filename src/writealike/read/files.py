"""A file to read, whether it is on disk, in a zip or piped in."""

import codecs
import io
import os
import posixpath
import re
from abc import ABC, abstractmethod
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, TYPE_CHECKING

from writealike.read.post import UnreadableError

if TYPE_CHECKING:
    from zipfile import ZipFile, ZipInfo

MAX_FILE_BYTES = 1 << 30

_NOT_CONTROLS = b"\t\n\r\f" + bytes(range(32, 127)) + bytes(range(128, 256))
_UTF7_LETTERS = re.compile(rb"\+[A-Za-z0-9+/]{3}")


class Directory:
    """A folder on disk or in a zip. `path` leads to it from the top of that, and `names` has hidden files too."""

    def __init__(self, parent: Directory | None = None, name: str = "") -> None:
        self._parent = parent
        self.path: tuple[str, ...] = (*parent.path, name) if parent else ()
        self._children: dict[str, Directory] = {}
        self.members: dict[str, File] = {}

    @cached_property
    def names(self) -> Collection[str]:
        return {*self._children, *self.members}

    def child(self, *names: str) -> Directory:
        folder = self
        for name in names:
            if name not in folder._children:
                folder._children[name] = type(self)(folder, name)
            folder = folder._children[name]
        return folder

    def lineage(self) -> list[Directory]:
        """The folders that lead to this one, and itself."""
        folders = [self]
        while (parent := folders[-1]._parent) and parent.path:
            folders.append(parent)
        return folders[::-1]

    def file(self, relative: str) -> File | None:
        *folders, name = posixpath.normpath(relative).split("/")
        folder: Directory | None = self
        for each in folders:
            folder = folder and (folder._parent if each == ".." else folder._children.get(each))
        return folder.members.get(name) if folder else None


class DiskDirectory(Directory):
    @cached_property
    def names(self) -> Collection[str]:
        with suppress(OSError):
            return set(os.listdir(Path(*self.path)))  # noqa: PTH208 (names alone are faster)
        return ()

    def file(self, relative: str) -> File | None:
        path = Path(*self.path, relative)
        return OnDisk.at(path, (), self) if os.path.isfile(path) else None  # noqa: PTH113 (never raises)


@dataclass(frozen=True, eq=False, repr=False)
class File(ABC):
    """`source` names the file for people. `folders` lie between it and the folder or zip that was given."""

    source: str
    folders: tuple[str, ...] | None
    folder: Directory

    @property
    def is_named(self) -> bool:
        """Whether the user gave this very file."""
        return self.folders is None

    @property
    def name(self) -> str:
        return posixpath.basename(self.source).lower()

    @property
    def suffix(self) -> str:
        return posixpath.splitext(self.name)[1]

    @property
    @abstractmethod
    def size(self) -> int: ...

    @abstractmethod
    def read(self, limit: int | None = None) -> bytes:
        """The file's bytes, or the first `limit` of them."""

    def beside(self, relative: str) -> File | None:
        """The file at a path relative to this one's folder, if there is one."""
        return self.folder.file(relative)

    def seekable(self) -> Path | IO[bytes]:
        return io.BytesIO(self.read())


@dataclass(frozen=True, eq=False, repr=False)
class Piped(File):
    data: bytes

    @property
    def size(self) -> int:
        return len(self.data)

    def read(self, limit: int | None = None) -> bytes:
        return self.data[:limit]


@dataclass(frozen=True, eq=False, repr=False)
class OnDisk(File):
    path: Path

    @classmethod
    def at(cls, path: Path, folders: tuple[str, ...] | None, folder: Directory) -> OnDisk:
        # A name that is not valid UTF-8 could not be printed or stored.
        return cls(path.as_posix().encode(errors="replace").decode(), folders, folder, path)

    @property
    def size(self) -> int:
        return self.path.stat().st_size if self.path.exists() else 0

    def read(self, limit: int | None = None) -> bytes:
        try:
            if limit is None:
                _check_size(self.size)
            with self.path.open("rb") as stream:
                return stream.read(limit)
        except OSError as error:
            raise UnreadableError(f"{error.strerror}; check that you can open it") from error

    def beside(self, relative: str) -> File | None:
        path = Path(os.path.normpath(self.path.parent / relative))
        return OnDisk.at(path, self.folders, self.folder) if os.path.isfile(path) else None  # noqa: PTH113 (never raises)

    def seekable(self) -> Path:
        return self.path


@dataclass(frozen=True, eq=False, repr=False)
class Zipped(File):
    member: ZipInfo
    archive: ZipFile
    container: File

    @property
    def size(self) -> int:
        return self.member.file_size

    def read(self, limit: int | None = None) -> bytes:
        import zipfile
        import zlib

        if self.member.flag_bits & 1:
            raise UnreadableError("it is locked with a password; unzip it yourself and give the folder")
        if limit is None:
            _check_size(self.size)
        try:
            with self.archive.open(self.member) as stream:
                # Never more than the declared size, which is what the limits were checked against.
                return stream.read(self.member.file_size + 1 if limit is None else limit)
        except (zipfile.BadZipFile, zlib.error, EOFError, OSError, NotImplementedError) as error:
            raise UnreadableError(f"it cannot be unzipped ({error}); download the zip again") from error


def decode(data: bytes, declared: str | None = None) -> str:
    """Bytes to text. `declared` is the encoding that a message's header gives."""
    return data.decode(declared or encoding_of(data), errors="replace")


def encoding_of(data: bytes) -> str:
    if _is_plainly_utf8(data):
        return "utf-8"
    import chardet

    encoding = chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=True)["encoding"]
    if encoding is None:
        raise UnreadableError("it is a binary file, not text; give text, Markdown, HTML or an export")
    return encoding


def _is_plainly_utf8(data: bytes) -> bool:
    """Nearly every file is, and detection would take longer than parsing it."""
    if data.startswith((codecs.BOM_UTF8, b"%PDF")) or data.translate(None, _NOT_CONTROLS):
        return False
    if data.isascii():
        return b"~{" not in data and not _UTF7_LETTERS.search(data)  # as HZ and UTF-7 spell other letters
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True


def _check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise UnreadableError(f"it is larger than the limit of {MAX_FILE_BYTES >> 30} GB; split it")
