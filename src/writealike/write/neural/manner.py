"""Measures how a tuned engine's writing differs from the author's, so that sampling can make up for it."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from writealike.article import Article
from writealike.engines.neural import Logits, Manner, NeuralEngine, front_matter, spell_part
from writealike.text.habits import Habits
from writealike.write.neural.batch import Batch, Job
from writealike.write.neural.brief import Brief
from writealike.write.neural.echoes import Echoes
from writealike.write.neural.page import Page
from writealike.write.neural.sampler import NEVER, Sampler
from writealike.write.neural.sentence import SentenceWriter
from writealike.write.rules import Rules
from writealike.write.sampling import DEFAULTS

_STRENGTH = 0.7
_DOUBT = 2.0  # a count added to both sides, so that a token seen a few times is hardly tilted
_TOKENS = 16_000
_LANES = 16
_SENTENCES_A_TITLE = 8
_MOST_WORDS_COUNTED = 500_000
_PLAIN_WORD = re.compile(r" ?[^\W_]+")


def measure_tilt(
    engine: NeuralEngine, articles: Sequence[Article], habits: Habits, repetition: float, time_is_up: Callable[[], bool]
) -> Logits:
    """Lets the engine write under the author's titles, and compares how often each of them uses each token."""
    rng = np.random.default_rng(0)
    articles = _sample(articles, rng)
    vocabulary = engine.lanes(1).feed({0: [engine.codec.start]}).shape[1]
    prose = [engine.codec.encode("paragraph", block.text) for article in articles for block in article.blocks]
    counts = np.bincount(np.fromiter(itertools.chain(*prose), np.intp), minlength=vocabulary)
    untilted = Manner(_foreign_signs(engine, articles, vocabulary), repetition)
    engine.manner = untilted

    sampler = Sampler(DEFAULTS[engine.name], rng)
    sampler.expected = written = np.zeros(vocabulary)
    writer = SentenceWriter(engine, Rules(habits, guard=None), sampler)

    enough = min(_TOKENS, counts.sum() / 4)  # a small archive's own rates are too rough to deserve more

    def write() -> Job[None]:
        for article in itertools.islice(itertools.cycle(articles), int(rng.integers(len(articles))), None):
            page = Page.under(engine, [part for part in front_matter(engine.codec, article) if part[0] == "title"])
            page.open("paragraph")
            brief = Brief(admit=lambda _: True, echoes=Echoes(repetition))
            for _ in range(_SENTENCES_A_TITLE):
                if written.sum() >= enough or time_is_up():
                    return
                sentence = yield from writer.write(page, brief, attempts=1)
                brief.refused.clear()
                if sentence and sentence.ends_block:
                    page.open("paragraph")

    Batch(engine, _LANES).finish(*(write() for _ in range(_LANES)))
    wanted = counts * written.sum() / counts.sum()
    tilt = _STRENGTH * np.log((wanted + _DOUBT) / (written + _DOUBT))
    return np.asarray(untilted.tilt + tilt, np.float32)


def _sample(articles: Sequence[Article], rng: np.random.Generator) -> list[Article]:
    shuffled = [articles[at] for at in rng.permutation(len(articles))]
    return shuffled[: np.searchsorted(np.cumsum([a.words for a in shuffled]), _MOST_WORDS_COUNTED) + 1]


def _foreign_signs(engine: NeuralEngine, articles: Sequence[Article], vocabulary: int) -> NDArray[np.float32]:
    """Rules out the punctuation, markup and spacing that the base knows and the author never uses."""
    codec = engine.codec
    used = {token for article in articles for part in article.parts() for token in spell_part(codec, *part)}
    used.add(codec.start)
    is_foreign = [
        token not in used and not _PLAIN_WORD.fullmatch(codec.decode("paragraph", [token]))
        for token in range(vocabulary)
    ]
    return np.where(is_foreign, np.float32(-NEVER), np.float32(0))
