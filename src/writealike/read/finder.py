"""Finds the files in folders and zips, within limits. Nothing is written, and media is never unpacked."""

import os
import posixpath
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import IO, TYPE_CHECKING

from writealike.errors import ReadError
from writealike.read.files import MAX_FILE_BYTES, Directory, DiskDirectory, File, OnDisk, Piped, Zipped
from writealike.read.formats.recognise import is_opened
from writealike.read.post import UnreadableError

if TYPE_CHECKING:
    from zipfile import ZipFile, ZipInfo

MAX_UNPACKED_BYTES = 2 << 30
MAX_ZIP_DEPTH = 3
# Prose shrinks to a third, and the most repetitive export to about a thirtieth.
MAX_ZIP_RATIO = 500
STANDARD_INPUT = "standard input"

_RATIO_APPLIES_FROM = 64 << 20

_ADDRESS = re.compile(r"(?:https?|feed|ftp):/|www\.", re.IGNORECASE)
_TOOL_FOLDERS = {"__MACOSX", "node_modules", "__pycache__", "_layouts", "_includes", "_sass", "archetypes"}


class Finder:
    """Lists the files of sources. Zips stay open until `close`."""

    def __init__(self) -> None:
        self.unreadable: list[tuple[str, UnreadableError]] = []
        self._archives: list[ZipFile] = []
        self._unpacked_bytes = 0
        self._disk = DiskDirectory()

    def files(self, source: str) -> Iterator[File]:
        for file in self._outer_files(source):
            yield from self._unzipped(file, depth=1)

    def close(self) -> None:
        for archive in self._archives:
            archive.close()

    def _outer_files(self, source: str) -> Iterator[File]:
        path = Path(source)
        if source == "-":
            yield _piped(STANDARD_INPUT, sys.stdin.buffer)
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
            yield OnDisk.at(path, None, self._folder(path.parent))
        else:  # A pipe can be read only once.
            with path.open("rb") as stream:
                yield _piped(source, stream)

    def _folder(self, path: Path) -> Directory:
        return self._disk.child(*Path(os.path.abspath(path)).parts)  # noqa: PTH100 (links stay as they were given)

    def _walk(self, root: Path) -> Iterator[File]:
        def report(error: OSError) -> None:
            reason = UnreadableError(f"{error.strerror}; check that you can open it")
            self.unreadable.append((error.filename, reason))

        for folder, subfolders, names in os.walk(root, onerror=report):
            subfolders[:] = sorted(name for name in subfolders if not _is_passed_over(name))
            folders, here = Path(folder).relative_to(root).parts, self._folder(Path(folder))
            for path in (Path(folder, name) for name in sorted(names) if not _is_passed_over(name)):
                if not (path.is_fifo() or path.is_socket() or path.is_char_device()):
                    yield OnDisk.at(path, folders, here)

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
        top = Directory().child(file.source)
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            # Some Windows tools part folders with a backslash.
            parts = [part for part in re.split(r"[/\\]", member.filename) if part not in ("", ".", "..")]
            if parts and not member.is_dir():
                source, folder = posixpath.normpath("/".join([file.source, *parts])), top.child(*parts[:-1])
                each = Zipped(source, (*(file.folders or ()), *parts[:-1]), folder, member, archive, file)
                folder.members[parts[-1]] = each
                if not any(map(_is_passed_over, parts)):
                    members.append(each)
            elif parts:
                top.child(*parts)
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


def _is_passed_over(name: str) -> bool:
    return name.startswith((".", "~$")) or name in _TOOL_FOLDERS


def _piped(source: str, stream: IO[bytes]) -> Piped:
    data = bytearray()
    while piece := stream.read(1 << 20):
        data += piece
        if len(data) > MAX_FILE_BYTES:
            raise ReadError(f"{source} is longer than the limit of {MAX_FILE_BYTES >> 30} GB; give less")
    return Piped(source, None, Directory(), bytes(data))
