"""A saved markovify text model. Only its sentences are read, so it does not matter whether it was compiled."""

from typing import Any

from writealike.article import Block
from writealike.read.post import Body, Post, UnreadableError
from writealike.read.spacing import tidy


def read_model(sentences: Any, source: str) -> Post:
    if not sentences:
        raise UnreadableError(
            "this markovify model was saved without its sentences, so there is nothing to check copies against; "
            "learn from the original text, or save a Text that was made with retain_original=True"
        )
    blocks = [Block("paragraph", text) for words in sentences if (text := tidy(" ".join(words)))]
    return Post(source=source, body=Body(blocks=blocks), verbatim=True)
