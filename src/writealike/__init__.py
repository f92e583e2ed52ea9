"""Write new sentences and whole articles in an author's voice.

>>> voice = writealike.learn("posts/")
>>> print(voice.write(title="On meetings").markdown())
"""

from writealike.api.options import EvidenceOptions, NextOptions, RoundOptions
from writealike.api.voice import Blend, Voice, blend, learn, learn_text, load
from writealike.article import Article, Block
from writealike.errors import (
    CannotWriteError,
    EngineError,
    OptionError,
    ReadError,
    SavedElsewhereError,
    TooLittleTextError,
    VoiceFileError,
    WouldDropEnginesError,
    WritealikeError,
)
from writealike.options import Options
from writealike.write.tasks.article import WriteOptions
from writealike.write.tasks.rewrite import RewriteOptions
from writealike.write.tasks.sentence import SayOptions

__all__ = [
    "Article", "Blend", "Block", "CannotWriteError", "EngineError", "EvidenceOptions", "NextOptions",
    "OptionError", "Options", "ReadError", "RewriteOptions",
    "RoundOptions", "SavedElsewhereError", "SayOptions", "TooLittleTextError",
    "Voice", "VoiceFileError", "WouldDropEnginesError", "WriteOptions", "WritealikeError", "blend", "learn",
    "learn_text", "load",
]  # fmt: skip
