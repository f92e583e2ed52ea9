"""Every output file is written here, so that nothing of the user's is replaced unless they force it.

A file may be replaced if it is empty, or is still just what writealike last put there. To tell, a digest of each
output is kept in the user's state folder. Voices say for themselves what they hold, and `contents.save` asks them.
"""

import errno
import hashlib
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

import xxhash

from writealike.article import Article
from writealike.errors import OptionError
from writealike.store.atomic import locked, real_path, replacing
from writealike.store.container import is_voice
from writealike.text.corpus import Splitting
from writealike.text.words import mask_punctuation

_LONGEST_STEM = 60
# A site keeps "index" for itself, and Windows keeps the rest.
_RESERVED = {"index", "con", "prn", "aux", "nul"} | {f"{port}{n}" for port in ("com", "lpt") for n in range(10)}


def file_names(
    articles: Iterable[Article], suffix: str, is_free: Callable[[str, int], bool] = lambda name, number: True
) -> list[str]:
    """A different name for each article, made of the words of its title. `suffix` includes its dot.

    `is_free` says whether the article of some number may have a name.
    """
    taken = set(_RESERVED)
    copies: dict[str, int] = {}
    names = []
    for number, article in enumerate(articles):
        words = re.findall(r"[^-+#. ]+", mask_punctuation(re.sub("['’]", "", article.title or "").casefold()))
        stem = name = "-".join(words)[:_LONGEST_STEM].rstrip("-") or "article"
        while name in taken or not is_free(name + suffix, number):
            copies[stem] = copies.get(stem, 1) + 1
            name = f"{stem}-{copies[stem]}"
        taken.add(name)
        names.append(name + suffix)
    return names


def check_output(path: Path, force: bool, may_replace: Callable[[Path], bool] | None = None) -> None:
    """Raises what writing there would, so that it can be known before long work."""
    with _explaining(path):
        if path.is_dir():
            raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR))
        if path.exists() and not path.is_file():
            return
        if not os.access(next(folder for folder in real_path(path).parents if folder.exists()), os.W_OK | os.X_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        if force or not path.exists() or not path.stat().st_size or (may_replace or _is_our_output)(path):
            return
    what = "is a voice" if is_voice(path) and not may_replace else "may be your own work"
    raise OptionError(f"{path} {what}, so it is left alone. Choose another path, or add --force to replace it.")


def write_output(
    path: Path, pieces: Iterable[bytes], *, force: bool = False, private: bool = False, is_users: bool = False
) -> None:
    """Whole or not at all. What `is_users` holds their own writing, and is not ours to replace later."""
    check_output(path, force)
    with _explaining(path):
        if path.exists() and not path.is_file():  # a device or a pipe, such as /dev/stdout
            with path.open("wb") as stream:
                stream.writelines(pieces)
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path, private) as temporary:
            with temporary.open("wb") as file:
                file.writelines(pieces)
            check_output(path, force)  # under the lock, and after however long the pieces took
            _record(path, [] if is_users else [_digest(temporary)])


def write_folder(
    folder: Path, files: Mapping[str, str], *, force: bool = False, private: bool = False, is_users: bool = False
) -> None:
    """If one file would be refused, none is written."""
    changed = {folder / name: text.encode() for name, text in files.items() if not holds(folder / name, text)}
    for path in changed:
        if path.is_symlink() and not force:  # the user did not choose these names, nor where they lead
            raise OptionError(f"{path} is a link, so it is left alone. Choose another folder, or add --force.")
        check_output(path, force)
    for path, content in changed.items():
        write_output(path, [content], force=force, private=private, is_users=is_users)


def holds(path: Path, text: str) -> bool:
    with _explaining(path):
        return path.is_file() and path.stat().st_size == len(data := text.encode()) and path.read_bytes() == data


@contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OptionError(f"Cannot write {path}: {error.strerror}. Choose a file that can be written.") from error


def _is_our_output(path: Path) -> bool:
    with suppress(OSError):
        recorded = _record_of(path).read_bytes().split()
        return _digest(path) in recorded
    return False


def _record(path: Path, digests: list[bytes]) -> None:
    """The present content stays on record too, in case a crash keeps the new one from taking its place."""
    with suppress(OSError):  # without a record, the file is only kept more carefully
        digests = [*digests, _digest(path)] if digests and _is_our_output(path) else digests
        (record := _record_of(path)).parent.mkdir(parents=True, exist_ok=True)
        record.write_bytes(b" ".join(digests))


def _record_of(path: Path) -> Path:
    from platformdirs import user_state_path

    return user_state_path("writealike") / "written" / xxhash.xxh3_128_hexdigest(os.fsencode(real_path(path)))


def _digest(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, xxhash.xxh3_128).hexdigest().encode()


def say_anew[Said: list[str]](path: Path, splitting: Splitting, say: Callable[[set[str]], Said]) -> Said:
    """Calls `say` with all that is in the file, and adds the lines that it returns before anyone sees them."""
    if is_voice(path):
        raise OptionError(f"{path} is a voice, so it is left alone. Give --history a text file of its own.")
    try:
        # Two runs at once take turns, or both could say the same thing.
        with locked(path), path.open("a+", encoding="utf-8") as file:
            file.seek(0)
            text = file.read().removeprefix("\ufeff")
            said = {
                part.strip() for line in text.splitlines() for part in (line, *splitting.sentences_as_written(line))
            }
            lines = say(said)
            file.write("\n" * (text[-1:] not in "\n") + "".join(line + "\n" for line in lines))
            file.flush()
            os.fsync(file.fileno())
    except UnicodeError as error:
        raise OptionError(f"{path} is not UTF-8 text, so it is left alone. Save it as UTF-8.") from error
    except OSError as error:
        raise OptionError(f"Cannot keep the history in {path}: {error.strerror}. Choose another file.") from error
    return lines
