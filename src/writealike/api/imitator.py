"""The part of the Python API that writes, which a voice and a blend of voices have in common."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from writealike.api.learning import read_draft
from writealike.api.options import NextOptions
from writealike.article import Article
from writealike.engines.archive import Archive
from writealike.engines.prediction import Prediction
from writealike.engines.protocol import COUNT_ENGINES, Engine
from writealike.errors import OptionError
from writealike.options import takes
from writealike.segmentation import split_words
from writealike.store.output import say_anew
from writealike.write.request import Controls
from writealike.write.sampling import DEFAULTS
from writealike.write.tasks.article import ArticleTask, WriteOptions
from writealike.write.tasks.continuation import ContinuationTask
from writealike.write.tasks.paragraph import ParagraphOptions, ParagraphTask
from writealike.write.tasks.rewrite import RewriteOptions
from writealike.write.tasks.sentence import Lines, SayOptions, say
from writealike.write.writer import Writer

if TYPE_CHECKING:
    from writealike.api.rewriting import Rewrite


class Imitator:
    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._writer = Writer(archive)

    @property
    def articles(self) -> Sequence[Article]:
        return self._archive.articles

    @property
    def tuned_engines(self) -> list[str]:
        """The neural ones, the last tuned last."""
        return []

    @property
    def engines(self) -> list[str]:
        return [*COUNT_ENGINES, *self.tuned_engines]

    def default_engine(self, untuned: str = "markov") -> str:
        """The last engine tuned, or else `untuned`."""
        return [untuned, *self.tuned_engines][-1]

    def default_temperatures(self) -> dict[str, float]:
        return {engine: DEFAULTS[engine].temperature or 1 for engine in self.engines}

    @takes(SayOptions)
    def say(self, options: SayOptions) -> Lines:
        """`n` different sentences, or whole posts where the archive is made of short posts."""
        engine, splitting = self._engine(options.engine or self.default_engine()), self._archive.settings.splitting
        if options.history:
            return say_anew(Path(options.history), splitting, lambda said: say(self._writer, engine, options, said))
        return say(self._writer, engine, options)

    @takes(WriteOptions)
    def write(self, options: WriteOptions) -> Article:
        """A new article, one that says what the `notes` say, or the draft that `continue_` gives, finished."""
        if options.notes is not None:
            from writealike.api.given import open_notes
            from writealike.write.tasks.notes import check_notes, write_from_notes

            check_notes(notes := open_notes(options.notes), options, self._archive.settings.splitting.language)
            return write_from_notes(self._writer, self._engine(self._rewriting_engine(options)), options, notes)
        task = ContinuationTask(options, read_draft(options.continue_)) if options.continue_ else ArticleTask(options)
        return task.run(self._writer, self._engine(options.engine or self.default_engine()))

    @takes(RewriteOptions)
    def rewrite(self, options: RewriteOptions) -> Rewrite:
        """The same text in the author's voice. `draft` is Markdown text, a `Path`, or an `Article`."""
        from writealike.api.rewriting import rewrite_draft

        return rewrite_draft(self._writer, self._rewriting_engine(options), self._engine, options)

    @takes(ParagraphOptions)
    def paragraph(self, options: ParagraphOptions) -> str:
        """A new paragraph with the length and shape of `like`, and none of its subject."""
        shape = replace(WriteOptions(words=len(split_words(options.like)), direct=True), **vars(options.part(Controls)))
        engine = self._engine(options.engine or self.default_engine())
        return ParagraphTask(shape, options.like).run(self._writer, engine).blocks[0].text

    @takes(NextOptions)
    def next(self, options: NextOptions) -> Prediction:
        """What may follow `words`, likeliest first: all of it, or the `top` few. The end of the sentence is ""."""
        words, at_start = options.context(self._archive.settings.splitting)
        return self._engine(options.engine or "markov").next(words, at_start, options.top, options.explain)

    def _rewriting_engine(self, options: Controls) -> str:
        return options.engine or ("transformer" if "transformer" in self.engines else self.default_engine())

    def _engine(self, name: str) -> Engine:
        if name not in COUNT_ENGINES:
            raise OptionError(f"There is no {name} engine here. Choose from {', '.join(self.engines)}.")
        return self._archive.markov if name == "markov" else self._archive.ngram
