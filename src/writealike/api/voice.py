"""The Python API. Keyword arguments match the command line's flags, and docs/python.md describes them."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from writealike import store
from writealike.api.imitator import Imitator
from writealike.api.learning import Material, gather, new_archive
from writealike.article import Article
from writealike.engines.archive import Archive
from writealike.engines.cache import forget_tuned_models
from writealike.engines.count.blending import Shares
from writealike.engines.count.engine import CountEngine
from writealike.engines.protocol import COUNT_ENGINES, NEURAL_ENGINES, Engine, Score, Tuned
from writealike.errors import EngineError, OptionError, ReadError, SavedElsewhereError, WouldDropEnginesError
from writealike.read import ReadOptions, read_text, tidy
from writealike.text.corpus import Corpus, concatenate
from writealike.text.habits import Habits

if TYPE_CHECKING:
    from writealike.api.editing import Change
    from writealike.judge.copies import Copies
    from writealike.judge.evidence import Evidence
    from writealike.judge.report import Comparison
    from writealike.train.progress import OnProgress, TuneReport
    from writealike.train.split import Split


class Voice(Imitator):
    """An author's archive, and the engines that imitate it. Make one with `learn`, `learn_text` or `load`."""

    def __init__(self, contents: store.Contents, notes: Sequence[str] = ()) -> None:
        super().__init__(contents.archive)
        self._contents = contents
        self._neural: dict[str, Engine] = {}
        self.notes = list(notes)
        """What was left out when the sources were read, a line for each reason."""

    def __repr__(self) -> str:
        return f"<Voice of {len(self.articles):,} articles: {', '.join(self.engines)}>"

    @property
    def engines(self) -> list[str]:
        return [*COUNT_ENGINES, *self._contents.tuned]

    def check(self, text: str | Article | Sequence[Article]) -> Copies:
        """The runs of words in `text` that the archive has too."""
        from writealike.judge.copies import find_copies

        texts = (
            [tidy(text)]
            if isinstance(text, str)
            else [" ".join(part for _, part in a.parts()) for a in gather(text, ReadOptions())[0]]
        )
        return find_copies(texts, self._archive.corpus.words(), self.articles)

    def evidence(
        self, words: str, word: str, *, engine: str | None = None, at_start: bool = False, most: int = 8
    ) -> Evidence:
        """The archive's passages that give `word` its probability after `words`, on a count engine."""
        from writealike.judge.evidence import find_evidence

        chosen = self._engine(engine or "markov")
        if not isinstance(chosen, CountEngine):
            raise OptionError(f"The {chosen.name} engine counts nothing. Ask markov or ngram for their passages.")
        return find_evidence(chosen, self.articles, tidy(words), word, at_start, most)

    def score(self, sources: Material, *, engine: str | None = None, **reading: Any) -> Score:
        """How well an engine predicts the text of paths or Articles."""
        articles, _ = gather(sources, replace(self._reading(reading), include_private=True))
        if not any(char.isalnum() for article in articles for _, text in article.parts() for char in text):
            raise ReadError("There are no words to score. Give a source that holds some text.")
        return self._engine(engine or self.default_engine("ngram")).score(articles)

    @property
    def pretokenized(self) -> bool:
        return self._archive.settings.splitting.pretokenized

    @property
    def private(self) -> bool:
        """Whether it holds a post that was not published to all."""
        return any(article.private for article in self.articles)

    def split(self) -> Split:
        """The articles that engines are trained, validated and tested on."""
        from writealike.train.split import split_archive

        return split_archive(self._archive, self._contents.split)

    def compare(self, *, seed: int = 0, on_progress: Callable[[str], None] | None = None) -> Comparison:
        """Judges every engine on held-out articles. `on_progress` is told each engine's name as its turn comes."""
        from writealike.judge.compare import FEWEST_WORDS, compare
        from writealike.train.split import check_size

        check_size(self.articles, FEWEST_WORDS)
        neural = {name: self._engine(name) for name in self._contents.tuned}
        return compare(self._archive, self.split(), neural, seed, on_progress)

    def tune(
        self,
        engine: str | None = None,
        *,
        save_to: str | os.PathLike[str] | None = None,
        on_progress: OnProgress | None = None,
        **options: Any,
    ) -> TuneReport:
        """Adds a neural engine, or goes on tuning it. `options` are the fields of `TuneOptions`.

        With `save_to`, the voice is saved there as it improves, and at the end.
        """
        from writealike.train import tuning

        engine = engine or "transformer"
        if engine not in NEURAL_ENGINES:
            raise OptionError(f"{engine} is not an engine that can be tuned. Choose {' or '.join(NEURAL_ENGINES)}.")
        if save_to:
            store.check_voice_output(Path(save_to), force=False)
        split, habits, others = self.split(), self._archive.habits, dict(self._contents.tuned)
        ids, diversions = split.ids(), list[SavedElsewhereError]()

        def keep(tuned: Tuned) -> None:
            self._become(replace(self._contents, tuned=others | {engine: tuned}, split=ids))
            try:
                if save_to:
                    self.save(diversions[0].path if diversions else save_to, force=bool(diversions))
            except SavedElsewhereError as error:
                diversions.append(error)  # no reason to stop learning

        report = tuning.tune(engine, split, habits, others.pop(engine, None), on_progress, keep, **options)
        if diversions:
            raise diversions[0]
        return report

    def add(self, sources: Material, **reading: Any) -> Change:
        """Learns more articles. One that is in the voice already, edited or not, takes its old version's place."""
        from writealike.api.editing import add

        articles, self.notes = gather(sources, self._reading(reading))
        contents, change = add(self._contents, articles)
        self._become(contents)
        return change

    def remove(
        self, sources: Material = (), *, title: str | Iterable[str] = (), drop_engines: bool = False, **reading: Any
    ) -> Change:
        """Forgets articles, leaving no trace. Neural engines that learned from them go too, if `drop_engines`."""
        from writealike.api.editing import remove

        titles = [title] if isinstance(title, str) else list(title)
        options = replace(self._reading(reading), include_private=True)
        contents, change = remove(self._contents, sources, titles, options)
        if change.dropped and not drop_engines:
            raise WouldDropEnginesError(change.dropped)
        self._become(contents)
        if "transformer" in change.dropped:
            forget_tuned_models()
        return change

    def _reading(self, given: dict[str, Any]) -> ReadOptions:
        return replace(ReadOptions(pretokenized=self.pretokenized), **given)

    def _become(self, contents: store.Contents) -> None:
        if contents.archive is not self._archive:
            super().__init__(contents.archive)
        self._contents, self._neural = contents, {}

    def info(self) -> dict[str, Any]:
        self._contents.verify()
        archive = self._archive
        dates = sorted(article.date for article in self.articles if article.date)
        known = [article.private for article in self.articles if article.private is not None]
        return {
            "articles": len(self.articles),
            "words": sum(article.words for article in self.articles),
            "engines": self.engines,
            "format_version": self._contents.format_version,
            "private_posts": sum(known) if known else None,
            "first_date": dates[0] if dates else None,
            "last_date": dates[-1] if dates else None,
            "short_posts": bool(len(archive.habits.post_sentences)),
            "order": archive.settings.order,
            "ngram_order": archive.settings.ngram_order,
            **asdict(archive.settings.splitting),
            "discounts": [{"order": n, **asdict(d)} for n, d in enumerate(archive.ngram.model.discounts, 1)],
        }

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Writes one file, which holds the archive's full text. A voice already there is replaced atomically.

        Its tuned engines become this voice's if they are good for it, and are dropped only by `force`.
        """
        from writealike.api.editing import carry_over

        archive = self._archive
        # What `say` needs is built now, so that a new process has only to map it.
        _ = (archive.habits, archive.markov.prose.ngrams, archive.markov.prose.transitions, self._writer.copy_index())
        self._contents = store.save(Path(path), self._contents, force, carry_over)

    def export(self, *, arpa: str | os.PathLike[str], force: bool = False) -> None:
        """Writes the ngram engine as an ARPA file."""
        from writealike.engines.count.arpa import arpa_lines

        def pieces() -> Iterator[bytes]:  # the model is not estimated until the path has been checked
            yield from map(str.encode, arpa_lines(self._archive.ngram.model))

        store.write_output(Path(arpa), pieces(), force=force, private=self.private)

    def _engine(self, name: str) -> Engine:
        if name not in NEURAL_ENGINES:
            return super()._engine(name)
        if name not in self._contents.tuned:
            raise EngineError(
                f"This voice has no {name} engine yet. Add it with: writealike tune ME.voice --engine {name}"
            )
        if name not in self._neural:
            from writealike.train import tuning

            self._neural[name] = tuning.load(name, self._contents.tuned[name])
        return self._neural[name]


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


class Blend(Imitator):
    """Has `say`, `write` and `next`. It copies none of its archives."""


def blend(voices: Sequence[Voice], share: Sequence[float] | None = None) -> Blend:
    """Shares are of probability, whatever the archives' sizes. They are equal by default, and need not sum to 1."""
    share = [1.0] * len(voices) if share is None else share
    if not voices or len(share) != len(voices):
        raise OptionError(f"--share has {len(share)} numbers for {len(voices)} voices. Give one for each.")
    if not all(0 < number < math.inf for number in share):
        raise OptionError("Each --share must be above 0. To give a voice none, leave it out.")
    archives = [voice._archive for voice in voices]
    settings = [archive.settings for archive in archives]
    if len({(each.splitting.fold, each.splitting.pretokenized) for each in settings}) > 1:
        raise OptionError(
            "These voices differ in --fold or --pretokenized, so their words do not match. Learn them alike."
        )

    blended = Archive(
        lambda: [article for archive in archives for article in archive.articles],
        replace(settings[0], order=min(s.order for s in settings), ngram_order=min(s.ngram_order for s in settings)),
        shares=Shares([n / sum(share) for n in share], [len(a.corpus.article_starts) - 1 for a in archives]),
    )
    blended.cache.get("corpus", Corpus, lambda: concatenate([archive.corpus for archive in archives]))
    blended.cache.get("habits", Habits, lambda: Habits.in_common([archive.habits for archive in archives]))
    return Blend(blended)
