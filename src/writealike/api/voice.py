"""Voices, and the ways to get one. What each method needs is imported when it is called, so that `say` starts soon."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from writealike import store
from writealike.api import options as api
from writealike.api.imitator import Imitator
from writealike.api.learning import gather, new_archive, read_pasted
from writealike.engines.archive import Archive
from writealike.engines.cache import forget_tuned_models
from writealike.engines.count.engine import CountEngine
from writealike.engines.protocol import NEURAL_ENGINES, Engine, Score
from writealike.errors import EngineError, OptionError, ReadError, SavedElsewhereError, WouldDropEnginesError
from writealike.options import FilePath, checked, takes
from writealike.read import Reading, ReadOptions, Sources, read, read_text
from writealike.text.corpus import Corpus, Joined
from writealike.text.habits import Habits
from writealike.text.spacing import tidy
from writealike.threads import in_threads
from writealike.train.options import TuneOptions

if TYPE_CHECKING:
    from writealike.api.editing import Change
    from writealike.judge.evidence import Evidence
    from writealike.judge.game import Game, Round
    from writealike.judge.likeness import Check
    from writealike.judge.report import Comparison
    from writealike.train.progress import TuneReport
    from writealike.train.split import Split

# Or two threads would each load a model of some gigabytes.
_LOADING = {name: threading.Lock() for name in NEURAL_ENGINES}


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
    def tuned_engines(self) -> list[str]:
        return list(self._contents.tuned)

    @property
    def can_rewrite(self) -> bool:
        """Whether an engine has learned to say a draft or notes in this voice."""
        return any(tuned.rewrites for tuned in self._contents.tuned.values())

    @property
    def private(self) -> bool:
        """Whether it holds a post that was not published to all."""
        return any(article.private for article in self.articles)

    def reading_options(self, given: ReadOptions) -> ReadOptions:
        """A voice that was learned from tokenized text reads other text in the same way."""
        inherits = self._archive.settings.splitting.pretokenized and not given.lines
        return replace(given.part(ReadOptions), pretokenized=given.pretokenized or inherits)

    @takes(api.CheckOptions)
    def check(self, options: api.CheckOptions) -> Check:
        """Whether `text` sounds like the author, and the runs of its words that the archive has too."""
        from writealike.judge.copies import find_copies
        from writealike.judge.likeness import Check, judge_likeness

        if isinstance(options.text, str):
            articles, texts = read_pasted(options.text), [tidy(options.text)]
        else:
            articles, _ = gather(options.text, ReadOptions())
            texts = [" ".join(part for _, part in article.parts()) for article in articles]
        copies = find_copies(texts, self._archive.corpus_of_words.words(), self.articles)
        return Check(**vars(copies), **vars(judge_likeness(articles, self._archive)))

    @takes(api.EvidenceOptions)
    def evidence(self, options: api.EvidenceOptions) -> Evidence:
        """The archive's passages that give `word` its probability after `words`, on a count engine."""
        from writealike.judge.evidence import find_evidence

        engine = self._engine(options.engine or "markov")
        if not isinstance(engine, CountEngine):
            raise OptionError(f"The {engine.name} engine counts nothing. Ask markov or ngram for their passages.")
        words, at_start = options.context(engine.splitting)
        return find_evidence(engine, self.articles, words, options.word, at_start, options.most)

    @takes(api.ScoreOptions)
    def score(self, options: api.ScoreOptions) -> Score:
        """How well an engine predicts the text of paths or Articles."""
        articles, _ = gather(options.sources, replace(self.reading_options(options), include_private=True))
        if not any(char.isalnum() for article in articles for _, text in article.parts() for char in text):
            raise ReadError("There are no words to score. Give a source that holds some text.")
        return self._engine(options.engine or self.default_engine("ngram")).score(articles)

    def split(self) -> Split:
        """The articles that engines are trained, validated and tested on."""
        from writealike.train.split import split_archive

        return split_archive(self._archive, self._contents.split)

    @takes(api.CompareOptions)
    def compare(self, options: api.CompareOptions) -> Comparison:
        """Judges every engine on held-out articles."""
        from writealike.judge.compare import FEWEST_WORDS, compare
        from writealike.train.split import check_size

        check_size(self._archive, FEWEST_WORDS)
        neural = {name: self._engine(name) for name in self.tuned_engines}
        return compare(self._archive, self.split(), neural, options.seed, options.on_progress)

    @takes(api.RoundOptions)
    def real_or_imitation(self, options: api.RoundOptions) -> Round:
        """One of the author's paragraphs and a new one of the same shape, in random order."""
        engine = options.engine or self.default_engine()
        return self._game.deal(options.seed, lambda real: self.paragraph(real, engine=engine, seed=options.seed))

    @cached_property
    def _game(self) -> Game:
        from writealike.judge.game import Game

        return Game(self.articles)

    @takes(TuneOptions)
    def tune(self, options: TuneOptions) -> TuneReport:
        """Adds a neural engine, or goes on tuning it."""
        from writealike.train.tuning import tune

        if save_to := options.save_to:
            store.check_voice_output(Path(save_to), force=False)
        start, split, diversions = self._contents, self.split(), list[SavedElsewhereError]()
        others = {engine: tuned for engine, tuned in start.tuned.items() if engine != options.engine}

        def keep(**changes: Any) -> None:
            self._become(replace(self._contents, **changes))
            try:
                if save_to:
                    self.save(diversions[0].path if diversions else save_to, force=bool(diversions))
            except SavedElsewhereError as error:
                diversions.append(error)  # no reason to stop learning

        report = tune(
            start,
            split,
            options,
            keep=lambda tuned: keep(tuned=others | {options.engine: tuned}, split=split.ids()),
            keep_pairs=lambda pairs: keep(pairs=[*start.pairs, *pairs]),
        )
        if diversions:
            raise diversions[0]
        return report

    @takes(api.AddOptions)
    def add(self, options: api.AddOptions) -> Change:
        """Learns more articles. One that is in the voice already, edited or not, takes its old version's place."""
        from writealike.api.editing import add

        articles, self.notes = gather(options.sources, self.reading_options(options))
        contents, change = add(self._contents, articles)
        self._become(contents)
        return change

    @takes(api.RemoveOptions)
    def remove(self, options: api.RemoveOptions) -> Change:
        """Forgets articles, leaving no trace. Neural engines that learned from them go too, if `drop_engines`."""
        from writealike.api.editing import remove

        reading = replace(self.reading_options(options), include_private=True)
        contents, change = remove(self._contents, options.sources, options.title, reading)
        if change.dropped and not options.drop_engines:
            raise WouldDropEnginesError(change.dropped)
        self._become(contents)
        if "transformer" in change.dropped:
            forget_tuned_models()
        return change

    def info(self) -> dict[str, Any]:
        self._contents.verify()
        archive, summary = self._archive, self._archive.summary
        return {
            "articles": len(summary.article_words),
            "words": summary.words,
            "engines": self.engines,
            "format_version": self._contents.format_version,
            "private_posts": summary.private if summary.private or summary.public else None,
            "first_date": summary.dates[0],
            "last_date": summary.dates[1],
            "short_posts": bool(len(archive.habits.post_sentences)),
            "order": archive.settings.order,
            "ngram_order": archive.settings.ngram_order,
            **asdict(archive.settings.splitting),
            "discounts": [{"order": n, **asdict(d)} for n, d in enumerate(archive.ngram.model.tallies.discounts, 1)],
        }

    @takes(api.SaveOptions)
    def save(self, options: api.SaveOptions) -> None:
        """Writes one file, which holds the archive's full text. A voice already there is replaced atomically.

        Its tuned engines become this voice's if they are good for it, and are dropped only by `force`.
        """
        from writealike.api.editing import carry_over

        archive = self._archive
        # What `say` and `info` need is built now, so that a new process has only to map it.
        _ = archive.habits, archive.summary, self._writer.copy_guard()
        archive.markov.prose.keep()
        archive.ngram.prose.keep()
        self._contents = store.save(Path(options.path), self._contents, options.force, carry_over)

    @takes(api.ExportOptions)
    def export(self, options: api.ExportOptions) -> None:
        """Writes the ngram engine as an ARPA file."""
        from writealike.engines.count.arpa import arpa_lines

        def pieces() -> Iterator[bytes]:  # the model is not estimated until the path has been checked
            yield from map(str.encode, arpa_lines(self._archive.ngram.model))

        store.write_output(Path(options.arpa), pieces(), force=options.force, private=self.private)

    def _become(self, contents: store.Contents) -> None:
        if contents.archive is not self._archive:
            super().__init__(contents.archive)
            vars(self).pop("_game", None)
        self._contents, self._neural = contents, {}

    def _engine(self, name: str) -> Engine:
        if name not in NEURAL_ENGINES:
            return super()._engine(name)
        if name not in self._contents.tuned:
            raise EngineError(
                f"This voice has no {name} engine yet. Add it with: writealike tune ME.voice --engine {name}"
            )
        if name not in self._neural:
            from writealike.engines.neural import load_engine

            with _LOADING[name]:
                if name not in self._neural:
                    self._neural[name] = load_engine(name, self._contents.tuned[name])
        return self._neural[name]


class Blend(Imitator):
    """Has `say`, `write`, `paragraph` and `next`, on the count engines. It copies none of its archives."""


@takes(ReadOptions)
def read_sources(sources: Sources, options: ReadOptions) -> Reading:
    """The articles that `learn` would take from paths, and an account of all that it would leave out."""
    return read(sources, options)


@takes(api.LearnOptions)
def learn(sources: api.Material, options: api.LearnOptions) -> Voice:
    """Learns from a path, several paths, or Articles."""
    articles, notes = gather(checked("sources", sources, api.Material), options.part(ReadOptions))
    return Voice(store.Contents(new_archive(articles, options)), notes)


@takes(api.LearnOptions)
def learn_text(text: str, options: api.LearnOptions) -> Voice:
    """Learns from plain text that is already in memory."""
    return Voice(store.Contents(new_archive(read_text(checked("text", text, str), options), options)))


def load(path: FilePath) -> Voice:
    return Voice(store.load(Path(checked("path", path, FilePath))))


@takes(api.BlendOptions)
def blend(voices: Sequence[Voice], options: api.BlendOptions) -> Blend:
    """Shares are of probability, whatever the archives' sizes. They are equal by default, and need not sum to 1."""
    voices = checked("voices", voices, Sequence[Voice])
    share = [1.0] * len(voices) if options.share is None else options.share
    if not voices or len(share) != len(voices):
        raise OptionError(f"--share has {len(share)} numbers for {len(voices)} voices. Give one for each.")
    archives = [voice._archive for voice in voices]
    settings = [archive.settings for archive in archives]
    if len({(each.splitting.fold, each.splitting.pretokenized) for each in settings}) > 1:
        raise OptionError(
            "These voices differ in --fold or --pretokenized, so their words do not match. Learn them alike."
        )

    blended = Archive(
        lambda: [article for archive in archives for article in archive.articles],
        replace(settings[0], order=min(s.order for s in settings), ngram_order=min(s.ngram_order for s in settings)),
        blended=[(n / sum(share), archive) for n, archive in zip(share, archives, strict=True)],
    )
    blended.cache.get("corpus", Corpus, lambda: Joined(in_threads(lambda archive: archive.corpus, archives)))
    blended.cache.get("habits", Habits, lambda: Habits.in_common([archive.habits for archive in archives]))
    return Blend(blended)
