"""The voice file. docs/formats.md describes it."""

from writealike.store.container import FORMAT_VERSION, is_voice
from writealike.store.contents import Contents, load, save
from writealike.store.text_files import write_text

__all__ = ["FORMAT_VERSION", "Contents", "is_voice", "load", "save", "write_text"]
