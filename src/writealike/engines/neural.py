"""What the writing layer sees of a neural engine: a codec, and lanes that turn tokens into logits."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, Literal, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from writealike.article import ROLES, Article, Role
from writealike.engines.protocol import Prediction, Score, size_in_bytes

Mark = Role | Literal["contents"]
"""What a piece of text is to its article. "contents" is a heading as it is listed ahead of the body."""

Logits = NDArray[np.float32]


class Codec(Protocol):
    """Spells an article as `start`, then a mark and the text for each part, then `start` again."""

    start: int
    stops: Sequence[int]
    """The first token of every mark, and `start`. To predict one is to end the block."""
    unwritable: Sequence[int]
    """Tokens that never stand in written text, such as padding and the unknown word."""
    lists_contents: bool
    """Whether the headings are listed ahead of the body. If not, "contents" is never asked for."""

    def mark(self, role: Mark) -> list[int]: ...

    def encode(self, role: Mark, text: str) -> list[int]:
        """The text of a block, from its start and without its mark. Never holds one of `stops`."""

    def decode(self, role: Mark, tokens: Sequence[int]) -> str:
        """The inverse of `encode`. Also takes an unfinished block, whose last marker may await its word."""


class Lanes(Protocol):
    """Texts in progress, numbered from 0, which advance side by side. Each starts empty."""

    def feed(self, tokens: Mapping[int, Sequence[int]]) -> Logits:
        """Append one or more tokens to each lane named. Returns (lanes named, vocabulary), in their order."""

    def bookmark(self, lane: int) -> Any:
        """The lane's present state. It is taken at every token, so it must be cheap."""

    def restore(self, lane: int, bookmark: Any) -> None:
        """Put a lane in a bookmarked state, its own or another lane's.

        A bookmark lapses once the lane that it came from is restored to an earlier or a foreign one.
        """


class Manner(NamedTuple):
    """How to sample an engine so that it sounds like the author. It is measured after each tuning."""

    tilt: Logits | np.float32 = np.float32(0)
    """What to add to each token's logit."""
    repetition: float = 0.01
    """The share of the author's four-word runs that repeat an earlier one in the same article."""


class NeuralEngine(ABC):
    """An `Engine` over tokens. `next` and `score` follow from the codec and the two abstract methods."""

    name: str
    codec: Codec
    window: int | None = None
    """The most tokens that a lane can hold, if there is a limit."""
    manner = Manner()
    """Only the writing layer reads it: predictions and scores are the model's own."""

    @abstractmethod
    def lanes(self, count: int) -> Lanes: ...

    @abstractmethod
    def surprisal(self, tokens: Sequence[int]) -> NDArray[np.float32]:
        """The cost in nats of each token after the first, for a text of any length."""

    @cached_property
    def vocabulary_size(self) -> int:
        return int(self.lanes(1).feed({0: [self.codec.start]}).shape[1])

    def unknown_words(self, article: Article) -> tuple[int, float]:
        """How many of the article's words the codec loses, and the nats that it takes to spell them."""
        return 0, 0.0

    def score(self, articles: Sequence[Article]) -> Score:
        costs = np.concatenate([self.surprisal(spell(self.codec, article)) for article in articles])
        nats = float(costs.sum(dtype=np.float64))
        unknown, spelling = np.sum([self.unknown_words(article) for article in articles], axis=0).tolist()
        return Score(
            engine=self.name,
            bits_per_byte=(nats + spelling) / math.log(2) / size_in_bytes(articles),
            perplexity=math.exp(nats / len(costs)),
            unknown_rate=unknown / len(costs),
            tokens=len(costs),
        )

    def next(self, words: str, at_start: bool, top: int | None = None) -> Prediction:
        """The likeliest words only, so the probabilities sum to less than one."""
        from writealike.engines.next_words import next_words

        return Prediction(next_words(self, words.strip(), at_start).items(), context=len(words.split()), top=top)


def front_matter(codec: Codec, article: Article) -> Iterator[tuple[Mark, str]]:
    """The parts that come before the body."""
    if article.title:
        yield "title", article.title
    if article.subtitle:
        yield "subtitle", article.subtitle
    if codec.lists_contents:
        yield from (("contents", block.text) for block in article.blocks if block.kind == "heading")


def into_other_marks(codec: Codec, role: Mark) -> list[int]:
    """Where one mark begins with another: the tokens that would turn an empty block of `role` into another kind."""
    own = codec.mark(role)
    marks = [codec.mark(other) for other in ROLES] + ([codec.mark("contents")] if codec.lists_contents else [])
    return [mark[len(own)] for mark in marks if mark != own == mark[: len(own)]]


def spell_part(codec: Codec, role: Mark, text: str) -> list[int]:
    return codec.mark(role) + codec.encode(role, text)


def spell(codec: Codec, article: Article) -> list[int]:
    parts = [*front_matter(codec, article), *((block.kind, block.text) for block in article.blocks)]
    return [codec.start, *(token for part in parts for token in spell_part(codec, *part)), codec.start]


def log_softmax(logits: Logits) -> Logits:
    shifted: Logits = logits - logits.max(axis=-1, keepdims=True)
    shifted -= np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    return shifted
