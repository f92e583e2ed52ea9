"""Finds the files in folders and zips, within limits. Nothing is written, and media is never unpacked."""

from __future__ import annotations

import io
import os
import posixpath
import re
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TYPE_CHECKING

from writealike.errors import ReadError
from writealike.read.post import UnreadableError
from writealike.read.suffixes import is_opened

if TYPE_CHECKING:
    from zipfile import ZipFile, ZipInfo

MAX_FILE_BYTES = 1 << 30
MAX_UNPACKED_BYTES = 2 << 30
MAX_ZIP_DEPTH = 3
# Prose shrinks to a third, and the most repetitive export to about a thirtieth.
MAX_ZIP_RATIO = 500
_RATIO_APPLIES_FROM = 64 << 20

_ADDRESS = re.compile(r"(?:https?|feed|ftp):/|www\.", re.IGNORECASE)
_TOOL_FOLDERS = {"__MACOSX", "node_modules", "__pycache__", "_layouts", "_includes", "_sass", "archetypes"}


@dataclass(frozen=True, eq=False, repr=False)
class File(ABC):
    """`source` names the file for people. `folders` lie between it and the folder or zip that was given."""

    source: str
    folders: tuple[str, ...] | None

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
        return None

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
        return _on_disk(path, self.folders) if os.path.isfile(path) else None  # noqa: PTH113 (never raises)

    def seekable(self) -> Path:
        return self.path


@dataclass(frozen=True, eq=False, repr=False)
class Zipped(File):
    member: ZipInfo
    archive: ZipFile
    fellows: Mapping[str, File]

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

    def beside(self, relative: str) -> File | None:
        return self.fellows.get(posixpath.normpath(posixpath.join(self.source, "..", relative)))


class Finder:
    """Lists the files of sources. Zips stay open until `close`."""

    def __init__(self) -> None:
        self.unreadable: list[tuple[str, UnreadableError]] = []
        self._archives: list[ZipFile] = []
        self._unpacked_bytes = 0

    def files(self, source: str) -> Iterator[File]:
        for file in self._outer_files(source):
            yield from self._unzipped(file, depth=1)

    def close(self) -> None:
        for archive in self._archives:
            archive.close()

    def _outer_files(self, source: str) -> Iterator[File]:
        path = Path(source)
        if source == "-":
            yield _piped("standard input", sys.stdin.buffer)
        elif not os.path.exists(source):  # noqa: PTH110 (never raises, and "" is not the current folder)
            if _ADDRESS.match(source):
                raise ReadError(
                    f"{source} is an address, and writealike never uses the network; save the site's feed "
                    "(curl -o feed.xml FEED_ADDRESS) or download its export, and give that file"
                )
            raise ReadError(f"{source} does not exist; check the path")
        elif path.is_dir():
            yield from self._walk(path)
        elif path.is_file():
            yield _on_disk(path, None)
        else:  # A pipe can be read only once.
            with path.open("rb") as stream:
                yield _piped(source, stream)

    def _walk(self, root: Path) -> Iterator[File]:
        def report(error: OSError) -> None:
            reason = UnreadableError(f"{error.strerror}; check that you can open it")
            self.unreadable.append((error.filename, reason))

        for folder, subfolders, names in os.walk(root, onerror=report):
            subfolders[:] = sorted(name for name in subfolders if not _is_passed_over(name))
            folders = Path(folder).relative_to(root).parts
            for path in (Path(folder, name) for name in sorted(names) if not _is_passed_over(name)):
                if not (path.is_fifo() or path.is_socket() or path.is_char_device()):
                    yield _on_disk(path, folders)

    def _unzipped(self, file: File, depth: int) -> Iterator[File]:
        """The file itself, or what is in it if it is a zip."""
        try:
            archive = self._open_zip(file, depth)
        except UnreadableError as error:
            self.unreadable.append((file.source, error))
            return
        if archive is None:
            yield file
            return
        members: list[Zipped] = []
        by_source: dict[str, File] = {}
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            # Some Windows tools part folders with a backslash.
            parts = [part for part in re.split(r"[/\\]", member.filename) if part not in ("", ".", "..")]
            if parts and not member.is_dir() and not any(map(_is_passed_over, parts)):
                folders = (*(file.folders or ()), *parts[:-1])
                members.append(
                    Zipped(posixpath.normpath("/".join([file.source, *parts])), folders, member, archive, by_source)
                )
        by_source.update((each.source, each) for each in members)
        self._check_unpacked_size(file, [each.member for each in members if is_opened(each.suffix)])
        for each in members:
            yield from self._unzipped(each, depth + 1)

    def _open_zip(self, file: File, depth: int) -> ZipFile | None:
        if not (is_opened(file.suffix) and file.read(4) in (b"PK\x03\x04", b"PK\x05\x06")):
            return None
        import zipfile

        if depth > MAX_ZIP_DEPTH:
            raise ReadError(f"{file.source} is a zip nested more than {MAX_ZIP_DEPTH} deep; unzip it first")
        try:
            self._archives.append(zipfile.ZipFile(file.seekable()))
        except (zipfile.BadZipFile, NotImplementedError, OSError, ValueError) as error:
            raise UnreadableError("the zip is damaged or incomplete; download it again") from error
        return self._archives[-1]

    def _check_unpacked_size(self, file: File, members: list[ZipInfo]) -> None:
        size = sum(member.file_size for member in members)
        self._unpacked_bytes += size
        if self._unpacked_bytes > MAX_UNPACKED_BYTES:
            limit = f"{MAX_UNPACKED_BYTES >> 30} GB"
        elif size > max(_RATIO_APPLIES_FROM, MAX_ZIP_RATIO * sum(each.compress_size for each in members)):
            limit = f"{MAX_ZIP_RATIO} times its size"
        else:
            return
        raise ReadError(f"{file.source} unpacks past the limit of {limit}; give only the posts inside it")


def decode(data: bytes, declared: str | None = None) -> str:
    """Bytes to text. `declared` is the encoding that a message's header gives."""
    import chardet

    encoding = declared or chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=True)["encoding"]
    if encoding is None:
        raise UnreadableError("it is a binary file, not text; give text, Markdown, HTML or an export")
    return data.decode(encoding, errors="replace")


def _is_passed_over(name: str) -> bool:
    return name.startswith((".", "~$")) or name in _TOOL_FOLDERS


def _on_disk(path: Path, folders: tuple[str, ...] | None) -> OnDisk:
    # A name that is not valid UTF-8 could not be printed or stored.
    return OnDisk(path.as_posix().encode(errors="replace").decode(), folders, path)


def _piped(source: str, stream: IO[bytes]) -> Piped:
    data = bytearray()
    while piece := stream.read(1 << 20):
        data += piece
        if len(data) > MAX_FILE_BYTES:
            raise ReadError(f"{source} is longer than the limit of {MAX_FILE_BYTES >> 30} GB; give less")
    return Piped(source, None, bytes(data))


def _check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise UnreadableError(f"it is larger than the limit of {MAX_FILE_BYTES >> 30} GB; split it")
