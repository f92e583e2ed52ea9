"""The lines that a bot has said, in a text file."""

import os
from collections.abc import Callable
from pathlib import Path

from writealike.atomic import locked
from writealike.errors import OptionError
from writealike.store.container import is_voice
from writealike.text.corpus import Splitting


def say_anew(path: Path, splitting: Splitting, say: Callable[[set[str]], list[str]]) -> list[str]:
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
