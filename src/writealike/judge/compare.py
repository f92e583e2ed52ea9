"""One judge for all engines: the same held-out text to predict, and the same lengths to write."""

import math
import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from writealike.article import Article, Block
from writealike.engines.archive import Archive
from writealike.engines.protocol import Engine, size_in_bytes
from writealike.errors import CannotWriteError
from writealike.judge.copies import find_copies
from writealike.judge.report import Comparison, Row
from writealike.segmentation import split_words
from writealike.text.style import LIMIT
from writealike.text.traits import Prose
from writealike.train.progress import OnProgress, Progress
from writealike.train.split import TEST_WORDS, Split
from writealike.write.guards.repetition import repetition_rate
from writealike.write.tasks.article import ArticleTask, WriteOptions
from writealike.write.tasks.sentence import SayOptions, say
from writealike.write.writer import Writer

FEWEST_WORDS = 1_000

# These keep a comparison to about two minutes on two cores.
_WORDS_WRITTEN, _LONGEST_ARTICLE, _MOST_ARTICLES = 12_000, 800, 300
_WORDS_FOR_A_LARGE_BASE, _NEURAL_WRITING_SECONDS = 4_000, 50
_SHORTEST_OPENING = 400
_LARGE_ENGINES_WORDS = 400  # an article, which takes such an engine a minute or two
_NEURAL_COST = 15  # times a count engine's

Advance = Callable[[float], object]
"""It is told how much of one step is done, from 0 to 1."""


def compare(
    archive: Archive,
    split: Split,
    neural: Mapping[str, Engine],
    seed: int,
    on_progress: OnProgress | None = None,
) -> Comparison:
    """The count engines are fitted anew to the training part. The neural ones never saw the rest."""
    learned = archive.part(split.train)
    test = _openings(split.test, _WORDS_FOR_A_LARGE_BASE if any(e.is_large for e in neural.values()) else TEST_WORDS)
    # The author's row is measured at the lengths that the engines write, since longer texts repeat more.
    models = _models(test)
    writer, archive_words = Writer(learned), learned.corpus.words()

    def measure(articles: Sequence[Article]) -> Row:
        deviations = learned.style.deviations(Prose.of_articles(articles, archive.settings.splitting))
        return Row(
            style=_as_distance(float(np.median(deviations))) if len(deviations) else None,
            repetition=repetition_rate(articles),
            longest_copy=find_copies([article.text() for article in articles], archive_words, split.train).longest,
            words=_words(articles),
            sample=articles[0],
        )

    rows = {}
    engines: dict[str, Engine] = {"markov": learned.markov, "ngram": learned.ngram, **neural}
    steps = _Steps(engines, on_progress or (lambda progress: None))
    for name, engine in engines.items():
        bits_per_byte, coverage = _predict(test, engine, steps.begin(f"{name} is predicting the newest posts", name))
        try:
            budget, advance = _NEURAL_WRITING_SECONDS / max(1, len(neural)), steps.begin(f"{name} is writing", name)
            written, seconds = _write_like(models, writer, engine, seed, budget, advance)
            row = replace(measure(written), words_per_second=_words(written) / seconds)
        except CannotWriteError as error:
            row = Row(problem=str(error))
        rows[name] = replace(row, bits_per_byte=bits_per_byte, coverage=coverage)

    rng = np.random.default_rng(seed)
    author = measure(models)
    return Comparison(
        engines=rows,
        author=author,
        shuffled=measure([_shuffled(article, rng) for article in models]),
        style_limit=_as_distance(LIMIT),
        train_words=_words(split.train),
        test_words=_words(test),
        test_articles=len(test),
        seed=seed,
    )


class _Steps:
    """Each engine predicts and then writes. A neural one takes far longer over both."""

    def __init__(self, engines: Mapping[str, Engine], on_progress: OnProgress) -> None:
        costs = {name: _NEURAL_COST if engine.family == "neural" else 1 for name, engine in engines.items()}
        self._sizes = {name: cost / sum(costs.values()) / 2 for name, cost in costs.items()}
        self._on_progress, self._end = on_progress, 0.0

    def begin(self, activity: str, engine: str) -> Advance:
        start, size = self._end, self._sizes[engine]
        self._end += size
        return lambda share: self._on_progress(Progress(activity, start + size * min(1, share)))


def _predict(test: Sequence[Article], engine: Engine, advance: Advance) -> tuple[float | None, float | None]:
    """Bits per byte and coverage. A neural engine takes an article at a time, so that it can be stopped."""
    advance(0)
    if engine.family != "neural":
        score = engine.score(test)
        return score.bits_per_byte, score.coverage
    bits, done, size = 0.0, 0, size_in_bytes(test)
    for article in test:
        bits += (engine.score([article]).bits_per_byte or 0) * size_in_bytes([article])
        advance((done := done + size_in_bytes([article])) / size)
    return bits / size, None


def _as_distance(deviation: float) -> float:
    """1 for the author's typical passage, and above 0 for any."""
    return 1 + deviation / 4 if deviation > 0 else math.exp(deviation / 4)


def _write_like(
    models: Sequence[Article], writer: Writer, engine: Engine, seed: int, budget: float, advance: Advance
) -> tuple[list[Article], float]:
    """An article as long as each model, while time lasts, and the seconds that they took once the engine was warm."""
    with suppress(CannotWriteError):
        say(writer, engine, SayOptions(seed=seed))
    written: list[Article] = []
    problem = None
    started = time.perf_counter()

    def report(_: object = None) -> None:
        advance(max(len(written) / len(models), (time.perf_counter() - started) / budget))

    # A count engine is so quick that to follow each sentence would lower its speed.
    on_progress = report if engine.family == "neural" else None
    for number, model in enumerate(models):
        report()
        try:
            words = max(20, min(model.words, _LARGE_ENGINES_WORDS) if engine.is_large else model.words)
            task = ArticleTask(WriteOptions(words=words, seed=seed + number, on_progress=on_progress))
            written.append(task.run(writer, engine))
        except CannotWriteError as error:
            problem = error
        if time.perf_counter() - started > budget * (number + 1) / (number + 2):
            break
    if problem and not written:
        raise problem
    return written, time.perf_counter() - started


def _words(articles: Sequence[Article]) -> int:
    return sum(article.words for article in articles)


def _openings(articles: Sequence[Article], words: int) -> list[Article]:
    """About `words` in all, from as many of the newest articles as can give a fair opening each."""
    if _words(articles) <= words:
        return list(articles)
    each = max(_SHORTEST_OPENING, words // len(articles))
    openings: list[Article] = []
    for article in reversed(articles):
        if words > 0:
            openings.append(_opening(article, each))
            words -= openings[-1].words
    return openings[::-1]


def _models(test: Sequence[Article]) -> list[Article]:
    """The openings of the newest articles and, while more is wanted, their later stretches."""
    models: list[Article] = []
    waiting, words = deque(reversed(test)), 0
    while waiting and words < _WORDS_WRITTEN and len(models) < _MOST_ARTICLES:
        article = waiting.popleft()
        models.append(_opening(article, _LONGEST_ARTICLE))
        words += models[-1].words
        if (rest := Article(blocks=article.blocks[len(models[-1].blocks) :])).words >= _SHORTEST_OPENING:
            waiting.append(rest)
    return models


def _opening(article: Article, words: int) -> Article:
    """Whole blocks to about `words`. Only a block that is itself far longer is cut."""
    blocks: list[Block] = []
    left = words
    for block in article.blocks:
        if left > 0:
            blocks.append(replace(block, text=" ".join(block.text.split(" ")[: 2 * words])))
            left -= len(split_words(blocks[-1].text))
    return replace(article, blocks=tuple(blocks))


def _shuffled(article: Article, rng: np.random.Generator) -> Article:
    """The same words in blocks of the same sizes."""
    words = [word for block in article.blocks for word in split_words(block.text)]
    rng.shuffle(words)
    blocks = tuple(Block(b.kind, " ".join(words.pop() for _ in split_words(b.text))) for b in article.blocks)
    return Article(blocks=blocks)
