"""Write new sentences and whole articles in an author's voice.

>>> voice = writealike.learn("posts/")
>>> print(voice.write(title="On meetings").markdown())
"""

from writealike.api.voice import Blend, Voice, blend, learn, learn_text, load
from writealike.article import Article, Block
from writealike.errors import (
    CannotWriteError,
    EngineError,
    OptionError,
    ReadError,
    TooLittleTextError,
    VoiceFileError,
    WouldDropEnginesError,
    WritealikeError,
)

__all__ = [
    "Article",
    "Blend",
    "Block",
    "CannotWriteError",
    "EngineError",
    "OptionError",
    "ReadError",
    "TooLittleTextError",
    "Voice",
    "VoiceFileError",
    "WouldDropEnginesError",
    "WritealikeError",
    "blend",
    "learn",
    "learn_text",
    "load",
]
