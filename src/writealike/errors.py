"""Errors meant for users. Each message is one line: the cause, then the remedy."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class WritealikeError(Exception):
    """Base of every error that a user can cause and mend."""


class OptionError(WritealikeError, ValueError):
    """An option is out of range, or does not suit the voice."""


class ReadError(WritealikeError):
    """A source cannot be read, or holds nothing to learn from."""


class VoiceFileError(WritealikeError):
    """A voice cannot be opened or saved."""


class SavedElsewhereError(VoiceFileError):
    """Saving would have replaced other work, so the voice was saved beside it, at `path`."""

    def __init__(self, message: str, path: Path) -> None:
        super().__init__(message)
        self.path = path


class EngineError(WritealikeError):
    """An engine is missing, or cannot be tuned or run."""


class TooLittleTextError(WritealikeError):
    """The archive is too small for what was asked."""


class CannotWriteError(WritealikeError):
    """The request cannot be met without breaking a rule."""


class WouldDropEnginesError(WritealikeError):
    """Removing these articles would cost a tuned engine, and that was not agreed to."""

    def __init__(self, engines: list[str]) -> None:
        super().__init__(
            f"The {' and the '.join(engines)} engine learned from these articles, and would be dropped with them. "
            "To agree, add --yes (in Python, drop_engines=True)."
        )
        self.engines = engines


@contextmanager
def needing_extra(extra: str, user: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise EngineError(
            f"{user} needs {error.name}, which is not installed. "
            f"In your writealike checkout, run: pip install '.[{extra}]'"
            + " (on Python 3.14, the latest that ONNX Runtime is built for)"
            * (extra == "neural")
        ) from error


def counted(count: int, noun: str) -> str:
    """A phrase for a message."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: list[str], conjunction: str = "and") -> str:
    return f" {conjunction} ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))
