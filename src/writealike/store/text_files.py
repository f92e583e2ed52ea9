"""Saving articles, reports and exports."""

from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path

from writealike.atomic import replacing
from writealike.errors import OptionError
from writealike.store.container import is_voice


def write_text(path: Path, pieces: Iterable[str]) -> None:
    """Writes UTF-8, whole or not at all, and never over a voice."""
    if is_voice(path):
        raise OptionError(f"{path} is a voice, so it is left alone. Choose another path.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        # A device or a pipe, such as /dev/stdout, is written to and not replaced.
        target = nullcontext(path) if path.exists() and not path.is_file() else replacing(path)
        with target as place, place.open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(pieces)
    except OSError as error:
        raise OptionError(f"Cannot write {path}: {error.strerror}. Choose a file that can be written.") from error
