"""What every engine offers. An engine only predicts: shapes, rules and sampling belong to `write`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol

import numpy as np
import xxhash
from numpy.typing import NDArray

from writealike.article import Article, Block, Role
from writealike.engines.prediction import Prediction
from writealike.options import Options, option

COUNT_ENGINES = ("markov", "ngram")
NEURAL_ENGINES = ("transformer", "lstm")

Mark = Role | Literal["contents"]
"""What a piece of text is to its article. "contents" is a heading as it is listed ahead of the body."""


class EngineChoice(Options):
    engine: str | None = option("Which engine to use.", choices=COUNT_ENGINES + NEURAL_ENGINES, default=None)


@dataclass(frozen=True)
class Score:
    """How well an engine predicted some articles."""

    engine: str
    bits_per_byte: float | None
    """The cost of the whole text, structure included, over `size_in_bytes`. Comparable between engines."""
    perplexity: float | None
    """Per token of this engine, so not comparable between engines."""
    unknown_rate: float
    tokens: int
    coverage: float | None = None
    """For an unsmoothed engine, which has no finite cost: the share of tokens that it could have written."""


def size_in_bytes(articles: Iterable[Article]) -> int:
    """The denominator that all engines share: the text as UTF-8, and one byte to end each part."""
    return sum(len(text.encode()) + 1 for article in articles for _, text in article.parts())


class Engine(Protocol):
    name: str
    family: str
    """"count" or "neural": the package of `write` that has its generator."""
    is_large: bool
    """Whether it reads only some dozens of words a second."""
    rewrites: bool
    """Whether it has learned to say a given text in the author's voice."""

    def next(self, words: str, at_start: bool, top: int | None = None, explain: bool = False) -> Prediction:
        """What may follow `words`, which open a sentence if `at_start`. With `top`, only the likeliest few."""

    def score(self, articles: Sequence[Article]) -> Score: ...


@dataclass(frozen=True)
class Pair:
    """A passage of the author's, and the same said plainly, to learn rewriting from."""

    source: str
    """The digest that `pair_sources` gives its block."""
    before: str
    given: str
    """The plain side. It is empty if the base's attempt was of no use."""
    text: str


def pair_sources(article: Article) -> Iterator[tuple[str, str, Block]]:
    """Each block, after a digest of it and the text before it, and that text."""
    for before, block in zip((article.title or "", *(b.text for b in article.blocks)), article.blocks, strict=False):
        yield xxhash.xxh3_64_hexdigest(f"{before}\0{block.text}".encode()), before, block


def pairs_from(articles: Iterable[Article], pairs: Sequence[Pair]) -> list[Pair]:
    """Those whose text is still in one of the articles."""
    present = {source for article in articles for source, _, _ in pair_sources(article)} if pairs else set()
    return [pair for pair in pairs if pair.source in present]


class Calibration(NamedTuple):
    """How to sample a neural engine so that it sounds like the author. It is measured after each tuning."""

    logit_bias: NDArray[np.float32] | np.float32 = np.float32(0)
    repetition: float = 0.01
    """The share of the author's four-word runs that repeat an earlier one in the same article."""


@dataclass(frozen=True)
class Tuned:
    """All that a voice keeps of a neural engine."""

    settings: Mapping[str, Any]
    """Anything that JSON can hold."""
    arrays: Mapping[str, NDArray[Any]]
    calibration: Calibration | None = None

    @property
    def rewrites(self) -> bool:
        return bool(self.settings.get("pairs") and self.settings.get("chat"))
