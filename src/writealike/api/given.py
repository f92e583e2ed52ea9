"""A draft or notes, as a caller gives them.

A `str` is the text itself, so that a program that passes on a stranger's words never has a file read.
"""

import os
import re
from pathlib import Path
from tempfile import TemporaryDirectory

from writealike.api.learning import read_draft
from writealike.api.manuscript import Manuscript
from writealike.article import Article
from writealike.errors import OptionError, ReadError
from writealike.options import FilePath
from writealike.read.files import decode
from writealike.read.notes import read_notes

_LARGEST = 5_000_000  # bytes
_FILE_NAME = re.compile(r"\S+\.(?:md|markdown|mdx|txt|html?|docx)", re.IGNORECASE)
_DOCUMENTS = (".docx", ".html", ".htm", ".rst", ".epub", ".odt", ".pdf", ".doc", ".rtf")


def open_draft(draft: FilePath | Article) -> Manuscript:
    if isinstance(draft, os.PathLike):
        manuscript = Manuscript(_checked_path(draft))
        return manuscript if manuscript.text is not None else open_draft(manuscript.article)
    text = _checked_text(draft if isinstance(draft, str) else draft.markdown(), "The draft is")
    with TemporaryDirectory() as folder:
        (path := Path(folder, "draft.md")).write_text(text, encoding="utf-8", errors="replace")
        return open_draft(path)


def open_notes(notes: FilePath) -> Article:
    if isinstance(notes, str):
        return read_notes(_checked_text(notes, "The notes are"))
    if (path := _checked_path(notes)).suffix.lower() in _DOCUMENTS:
        return open_notes(read_draft(path).markdown())
    try:
        return open_notes(decode(path.read_bytes() or b" ") + "\n")
    except OSError as error:
        raise ReadError(f"Cannot read {path}: {error.strerror or error}. Give the file with the notes.") from error


def _checked_path(given: os.PathLike[str]) -> Path:
    if (path := Path(given)).is_file() and path.stat().st_size > _LARGEST and path.suffix.lower() != ".docx":
        raise OptionError(f"{path} is over the limit of {_LARGEST // 10**6} MB. Give it in parts.")
    return path


def _checked_text(text: str, subject: str) -> str:
    if not text.strip():
        raise OptionError(f"{subject} empty. Give some text to work from.")
    if len(text) > _LARGEST:
        raise OptionError(f"{subject} over the limit of {_LARGEST // 10**6} MB. Give the text in parts.")
    if _FILE_NAME.fullmatch(text):
        raise OptionError(f'{subject} only a file\'s name. Give its text, or Path("{text}").')
    return text
