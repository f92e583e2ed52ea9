"""The Python API. Keyword arguments match the command line's flags, and docs/python.md describes them."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from writealike import store
from writealike.article import Article
from writealike.engines.protocol import COUNT_ENGINES, NEURAL_ENGINES, Engine, Prediction, Score
from writealike.errors import EngineError, OptionError, ReadError
from writealike.learning import Material, gather, new_archive
from writealike.read import ReadOptions, read_text, tidy
from writealike.write.writer import Controls, Writer

if TYPE_CHECKING:
    from writealike.engines.training import OnProgress, TuneReport
    from writealike.judge.comparison import Comparison
    from writealike.judge.copies import Copies
    from writealike.judge.split import Split


class Voice:
    """An author's archive, and the engines that imitate it. Make one with `learn`, `learn_text` or `load`."""

    def __init__(self, contents: store.Contents, notes: Sequence[str] = ()) -> None:
        self._contents = contents
        self._writer = Writer(contents.archive)
        self._neural: dict[str, Engine] = {}
        self.notes = list(notes)
        """What was left out when the sources were read, a line for each reason."""

    def __repr__(self) -> str:
        return f"<Voice of {len(self.articles):,} articles: {', '.join(self.engines)}>"

    @property
    def articles(self) -> Sequence[Article]:
        return self._contents.archive.articles

    @property
    def engines(self) -> list[str]:
        return [*COUNT_ENGINES, *self._contents.tuned]

    def default_engine(self, untuned: str = "markov") -> str:
        """The last engine tuned, or else `untuned`."""
        return next(reversed(list(self._contents.tuned)), untuned)

    def say(
        self,
        n: int = 1,
        *,
        engine: str | None = None,
        start: str | None = None,
        max_chars: int | None = None,
        **controls: Unpack[Controls],
    ) -> list[str]:
        """`n` different sentences, or whole posts where the archive is made of short posts."""
        return self._writer.say(self._engine(engine or self.default_engine()), n, _typed(start), max_chars, **controls)

    def write(
        self,
        *,
        engine: str | None = None,
        title: str | None = None,
        start: str | None = None,
        words: int | None = None,
        on_progress: Callable[[Article], None] | None = None,
        **controls: Unpack[Controls],
    ) -> Article:
        """A new article. `on_progress` is shown its opening part each time that more of it is settled."""
        chosen = self._engine(engine or self.default_engine())
        return self._writer.write(chosen, _typed(title), _typed(start), words, on_progress, **controls)

    def next(self, words: str, *, engine: str | None = None, at_start: bool = False) -> Prediction:
        """What may follow `words`, likeliest first. The end of the sentence is ""."""
        return self._engine(engine or "markov").next(_typed(words), at_start)

    def check(self, text: str | Article | Sequence[Article]) -> Copies:
        """The runs of words in `text` that the archive has too."""
        from writealike.judge.copies import find_copies

        texts = [tidy(text)] if isinstance(text, str) else [a.text() for a in gather(text, ReadOptions())[0]]
        return find_copies(texts, self._contents.archive.corpus.words(), self.articles)

    def score(self, sources: Material, *, engine: str | None = None, **reading: Any) -> Score:
        """How well an engine predicts the text of paths or Articles."""
        reading.setdefault("pretokenized", self.pretokenized)
        articles, _ = gather(sources, ReadOptions(**reading))
        if not any(char.isalnum() for article in articles for _, text in article.parts() for char in text):
            raise ReadError("There are no words to score. Give a source that holds some text.")
        return self._engine(engine or self.default_engine("ngram")).score(articles)

    @property
    def pretokenized(self) -> bool:
        return self._contents.archive.settings.splitting.pretokenized

    def split(self) -> Split:
        """The articles that engines are trained, validated and tested on."""
        from writealike.judge.split import split_archive

        return split_archive(self.articles, self._contents.archive.settings.splitting, self._contents.split)

    def compare(self, *, seed: int = 0, on_progress: Callable[[str], None] | None = None) -> Comparison:
        """Judges every engine on held-out articles. `on_progress` is told each engine's name as its turn comes."""
        from writealike.judge.compare import FEWEST_WORDS, compare
        from writealike.judge.split import check_size

        check_size(self.articles, FEWEST_WORDS)
        neural = {name: self._engine(name) for name in self._contents.tuned}
        return compare(self._contents.archive, self.split(), neural, seed, on_progress)

    def tune(self, engine: str | None = None, *, on_progress: OnProgress | None = None, **options: Any) -> TuneReport:
        """Adds a neural engine, or goes on tuning it. `options` are the fields of `TuneOptions`."""
        from writealike import tuning

        engine = engine or "transformer"
        if engine not in NEURAL_ENGINES:
            raise OptionError(f"{engine} is not an engine that can be tuned. Choose {' or '.join(NEURAL_ENGINES)}.")
        split, habits, others = self.split(), self._contents.archive.habits, dict(self._contents.tuned)
        tuned, report = tuning.tune(engine, split, habits, others.pop(engine, None), on_progress, **options)
        self._contents = replace(self._contents, tuned=others | {engine: tuned}, split=split.ids())
        self._neural.pop(engine, None)
        return report

    def info(self) -> dict[str, Any]:
        self._contents.verify()
        archive = self._contents.archive
        dates = sorted(article.date for article in self.articles if article.date)
        return {
            "articles": len(self.articles),
            "words": sum(article.words for article in self.articles),
            "engines": self.engines,
            "format_version": store.FORMAT_VERSION,
            "first_date": dates[0] if dates else None,
            "last_date": dates[-1] if dates else None,
            "short_posts": bool(len(archive.habits.post_sentences)),
            "order": archive.settings.order,
            "ngram_order": archive.settings.ngram_order,
            **asdict(archive.settings.splitting),
            "discounts": [{"order": n, **asdict(d)} for n, d in enumerate(archive.ngram.prose.discounts, 1)],
        }

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes one file, which holds the archive's full text. A voice already there is replaced atomically."""
        archive = self._contents.archive
        # What `say` needs is built now, so that a new process has only to map it.
        _ = (archive.habits, archive.markov.prose.ngrams, archive.markov.prose.tickets, self._writer.copy_index())
        store.save(Path(path), self._contents)

    def export(self, *, arpa: str | os.PathLike[str]) -> None:
        """Writes the ngram engine as an ARPA file."""
        from writealike.engines.arpa import arpa_lines

        store.write_text(Path(arpa), arpa_lines(self._contents.archive.ngram.prose))

    def _engine(self, name: str) -> Engine:
        if name == "markov":
            return self._contents.archive.markov
        if name == "ngram":
            return self._contents.archive.ngram
        if name not in NEURAL_ENGINES:
            raise OptionError(f"There is no engine called {name}. Choose from {', '.join(self.engines)}.")
        if name not in self._contents.tuned:
            raise EngineError(
                f"This voice has no {name} engine yet. Add it with: writealike tune ME.voice --engine {name}"
            )
        if name not in self._neural:
            from writealike import tuning

            self._neural[name] = tuning.load(name, self._contents.tuned[name])
        return self._neural[name]


def _typed(text: str | None) -> str:
    return tidy(text).replace("\n", " ") if text else ""


def learn(
    sources: Material,
    *,
    order: int = 2,
    ngram_order: int = 5,
    fold: bool = False,
    language: str | None = None,
    **reading: Any,
) -> Voice:
    """Learns from a path, several paths, or Articles. `reading` holds the fields of `ReadOptions`."""
    options = ReadOptions(**reading)
    articles, notes = gather(sources, options)
    return Voice(store.Contents(new_archive(articles, order, ngram_order, fold, options.pretokenized, language)), notes)


def learn_text(
    text: str, *, order: int = 2, ngram_order: int = 5, fold: bool = False, language: str | None = None, **reading: Any
) -> Voice:
    """Learns from plain text that is already in memory."""
    options = ReadOptions(**reading)
    archive = new_archive(read_text(text, options), order, ngram_order, fold, options.pretokenized, language)
    return Voice(store.Contents(archive))


def load(path: str | os.PathLike[str]) -> Voice:
    return Voice(store.load(Path(path)))
