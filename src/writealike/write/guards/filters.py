"""The user's own say in what is filtered: words to ban, from flags and a file, and words to allow."""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from writealike.errors import OptionError
from writealike.options import FilePath, Options, option
from writealike.text.bans import Bans
from writealike.text.spacing import tidy

_LARGEST_BAN_FILE = 2**21


def _phrase(text: str) -> str:
    if not (phrase := tidy(text)):
        raise OptionError("--ban and --allow each need a word or phrase.")
    return phrase


def banned_phrase(text: str) -> str:
    phrase = _phrase(text)
    if phrase.startswith("*") and re.match(r"\*\w", phrase):
        raise OptionError(f'The ban "{phrase}" opens with *, which can only stand for an ending. Ban the whole word.')
    return phrase


class Filters(Options):
    ban_file: FilePath | None = option("A file with one --ban a line.", "FILE", default=None)
    allow: Sequence[str] = option("Let this word through the safety filter.", "WORD", default=(), convert=_phrase)

    def bans(self, phrases: Sequence[str] = ()) -> Bans | None:
        """`phrases`, and those in the file as it is now."""
        listed = _read(Path(self.ban_file)) if self.ban_file is not None else b""
        return _bans(tuple(phrases), listed) if phrases or listed else None


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(_LARGEST_BAN_FILE + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise OptionError(f"Cannot read --ban-file {path}: {reason}. Give a text file with one ban a line.") from error
    if len(data) > _LARGEST_BAN_FILE:
        raise OptionError(f"--ban-file {path} is over {_LARGEST_BAN_FILE >> 20} MB. Shorten it, with * for endings.")
    return data


@lru_cache(8)
def _bans(phrases: tuple[str, ...], listed: bytes) -> Bans:
    """A bot asks again and again with the same list."""
    lines = []
    if listed:
        import chardet

        if not (encoding := chardet.detect(listed, max_bytes=len(listed) + 1, prefer_superset=True)["encoding"]):
            raise OptionError("--ban-file is a binary file. Give a text file with one ban a line.")
        lines = tidy(listed.decode(encoding, errors="replace")).splitlines()
    return Bans([*phrases, *map(banned_phrase, lines)])
