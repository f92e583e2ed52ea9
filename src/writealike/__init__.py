"""Write new sentences and whole articles in an author's voice.

>>> voice = writealike.learn("posts/")
>>> print(voice.write(title="On meetings").markdown())
"""

from writealike.api.drafts import split_draft
from writealike.api.options import EvidenceOptions, NextOptions, RoundOptions
from writealike.api.voice import Blend, Voice, blend, learn, learn_text, load, read_sources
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
from writealike.read import Reading, ReadOptions
from writealike.read.markdown_blocks import SourceBlock
from writealike.sample import sample_paths
from writealike.write.tasks.article import WriteOptions
from writealike.write.tasks.rewrite import RewriteOptions
from writealike.write.tasks.sentence import SayOptions

__all__ = [
    "Article", "Blend", "Block", "CannotWriteError", "EngineError", "EvidenceOptions", "NextOptions", "OptionError",
    "Options", "ReadError", "ReadOptions", "Reading", "RewriteOptions", "RoundOptions", "SavedElsewhereError",
    "SayOptions", "SourceBlock", "TooLittleTextError", "Voice", "VoiceFileError", "WouldDropEnginesError",
    "WriteOptions", "WritealikeError", "blend", "learn", "learn_text", "load", "read_sources", "sample_paths",
    "split_draft",
]  # fmt: skip
