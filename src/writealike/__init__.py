"""Write new sentences and whole articles in an author's voice.

>>> voice = writealike.learn("posts/")
>>> print(voice.write(title="On meetings").markdown())
"""

from writealike.article import Article, Block
from writealike.errors import (
    CannotWriteError,
    EngineError,
    OptionError,
    ReadError,
    TooLittleTextError,
    VoiceFileError,
    WritealikeError,
)
from writealike.voice import Voice, learn, learn_text, load

__all__ = [
    "Article",
    "Block",
    "CannotWriteError",
    "EngineError",
    "OptionError",
    "ReadError",
    "TooLittleTextError",
    "Voice",
    "VoiceFileError",
    "WritealikeError",
    "learn",
    "learn_text",
    "load",
]
