"""Changing a file so that writers take turns, and a crash at any moment leaves either the old one or the new one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import xxhash


def real_path(path: Path) -> Path:
    """Where a path leads, whether or not anything is there yet. A loop of links is an OSError, as elsewhere."""
    with suppress(FileNotFoundError):
        path.stat()
    return Path(os.path.realpath(path))


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """The lock is a file in the temporary folder, so nothing is left beside `path`. It may be taken again inside."""
    from tempfile import gettempdir

    from filelock import FileLock

    name = xxhash.xxh3_64_hexdigest(os.fsencode(f"{real_path(path)} {Path.home()}"))
    with FileLock(Path(gettempdir(), f"writealike-{name}.lock"), is_singleton=True):
        yield


@contextmanager
def replacing(path: Path, private: bool = False) -> Iterator[Path]:
    """Yields a path to write to. It takes the place of `path`, with its permissions, if the block succeeds.

    Only its owner may read a `private` file.
    """
    from shutil import rmtree

    path = real_path(path)
    # A folder, since some libraries make temporary files of their own beside the one that they are given.
    folder = path.with_name(f".{path.name[:60]}.writealike-partial")
    temporary = folder / path.name
    with locked(path):
        rmtree(folder, ignore_errors=True)  # what a killed run left
        folder.mkdir(mode=0o700)
        try:
            temporary.touch()
            mode = (path if path.exists() else temporary).stat().st_mode
            yield temporary
            with temporary.open("r+b") as file:
                os.fsync(file.fileno())
            temporary.chmod(mode & ~0o077 if private else mode)
            temporary.replace(path)
        finally:
            rmtree(folder, ignore_errors=True)
