"""Measures how a tuned engine's word rates differ from the author's, so that sampling can make up for it."""

import itertools
import re
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from writealike.article import Article
from writealike.engines.archive import Archive
from writealike.engines.neural import Logits, NeuralEngine, encode_part
from writealike.engines.protocol import Calibration, Mark
from writealike.write.guards.repetition import RepetitionPenalty, repetition_rate
from writealike.write.neural.context import ContextWindow
from writealike.write.neural.logits import NEVER, SentenceSpec
from writealike.write.neural.scheduler import Job, Scheduler
from writealike.write.neural.sentence import SentenceWriter
from writealike.write.request import Controls, Request
from writealike.write.writer import Writer

_STRENGTH = 0.9
_DOUBT = 4.0  # a count added to both sides, so that a token seen only a few times is hardly biased
_TRIAL_TOKENS = 16_000
_SLOTS = 16
_SENTENCES_A_TRIAL = 6
_MOST_WORDS_COUNTED = 500_000
_PLAIN_WORD = re.compile(r" ?[^\W_]+")


def calibrate(
    engine: NeuralEngine, archive: Archive, articles: Sequence[Article], time_is_up: Callable[[], bool]
) -> Calibration:
    """Lets the engine write under the author's titles, and compares how often the two use each token."""
    request, repetition = Writer(archive).request(engine, Controls(seed=0, max_copy="off")), repetition_rate(articles)
    rng = request.rng
    articles = [articles[at] for at in rng.permutation(len(articles)).tolist()]
    articles = articles[: np.searchsorted(np.cumsum([a.words for a in articles]), _MOST_WORDS_COUNTED) + 1]
    size = engine.vocabulary_size
    own = np.array([t for a in articles for block in a.blocks for t in engine.template.encode("paragraph", block.text)])
    first = Calibration(_foreign_signs(engine, articles, size), repetition)

    # A small archive's own rates are too rough to deserve a long trial.
    trial = _write_trial(engine, first, request, articles, min(_TRIAL_TOKENS, len(own) // 4), time_is_up)
    wanted, written = np.bincount(own, minlength=size) * len(trial) / len(own), np.bincount(trial, minlength=size)
    bias = _STRENGTH * _evenness(own, size) * np.log((wanted + _DOUBT) / (written + _DOUBT))
    return Calibration(np.asarray(first.logit_bias + bias, np.float32), repetition)


def _write_trial(
    engine: NeuralEngine,
    calibration: Calibration,
    request: Request,
    articles: Sequence[Article],
    tokens: int,
    time_is_up: Callable[[], bool],
) -> list[int]:
    writer = SentenceWriter(engine, request, calibration)
    openings = itertools.cycle(_openings(articles, request.rng))
    written: list[int] = []

    def write() -> Job[None]:
        for opening in openings:
            window, repetition = ContextWindow.under(engine, opening), RepetitionPenalty(calibration.repetition)
            window.open("paragraph")
            for _ in range(_SENTENCES_A_TRIAL):
                if len(written) >= tokens or time_is_up():
                    return
                if sentence := (
                    yield from writer.write(
                        window, SentenceSpec(admit=lambda _: True, repetition=repetition), attempts=1
                    )
                ):
                    written.extend(sentence.tokens)
                    if sentence.ends_block:
                        window.open("paragraph")

    Scheduler(engine.slots(_SLOTS), _SLOTS).finish(*(write() for _ in range(_SLOTS)))
    return written


def _openings(articles: Sequence[Article], rng: np.random.Generator) -> Iterator[list[tuple[Mark, str]]]:
    """Each title, with one of the headings under it."""
    for article in articles:
        headings = ["", *(block.text for block in article.blocks if block.kind == "heading")]
        parts: list[tuple[Mark, str]] = [("title", article.title or ""), ("heading", str(rng.choice(headings)))]
        yield [(role, text) for role, text in parts if text]


def _evenness(tokens: np.ndarray, size: int) -> np.ndarray:
    """Near 1 for a token that is spread through the archive, as style is, and near 0 for one that marks a topic."""
    counts = np.bincount(tokens, minlength=size)
    pages = np.array_split(tokens, max(1, len(tokens) // 500))
    on_pages = np.bincount(np.concatenate([np.unique(window) for window in pages]), minlength=size)
    by_chance = len(pages) * -np.expm1(-counts / len(pages))
    return np.minimum(1, np.divide(on_pages, by_chance, out=np.zeros(size), where=counts > 0)) ** 4


def _foreign_signs(engine: NeuralEngine, articles: Sequence[Article], size: int) -> Logits:
    """Rules out the punctuation, markup and spacing that the base knows and the author never uses."""
    template = engine.template
    used = {token for article in articles for part in article.parts() for token in encode_part(template, *part)}
    used.add(template.start)
    is_foreign = [
        token not in used and not _PLAIN_WORD.fullmatch(template.decode("paragraph", [token])) for token in range(size)
    ]
    return np.where(is_foreign, np.float32(-NEVER), np.float32(0))
