"""The voice file, which docs/formats.md describes, and the other files that are written."""

from writealike.store.container import is_voice
from writealike.store.contents import Contents, check_voice_output, load, save
from writealike.store.output import check_output, write_folder, write_output

__all__ = ["Contents", "check_output", "check_voice_output", "is_voice", "load", "save", "write_folder", "write_output"]
