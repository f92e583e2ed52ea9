"""The part of the Python API that writes, which a voice and a blend of voices have in common."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Unpack

from writealike.api.learning import read_draft
from writealike.article import Article
from writealike.engines.archive import Archive
from writealike.engines.protocol import COUNT_ENGINES, Engine, Prediction
from writealike.errors import OptionError
from writealike.read import Source, tidy
from writealike.store.output import say_anew
from writealike.write.guards.constraints import Constraints
from writealike.write.tasks.article import Commission
from writealike.write.writer import Controls, Writer

LONGEST_TYPED = 20_000


class Imitator:
    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._writer = Writer(archive)

    @property
    def articles(self) -> Sequence[Article]:
        return self._archive.articles

    @property
    def engines(self) -> list[str]:
        return list(COUNT_ENGINES)

    def default_engine(self, untuned: str = "markov") -> str:
        """The last engine tuned, or else `untuned`."""
        return untuned if self.engines[-1] in COUNT_ENGINES else self.engines[-1]

    def say(
        self,
        n: int = 1,
        *,
        engine: str | None = None,
        start: str | None = None,
        include: str | None = None,
        end: str | None = None,
        min_words: int | None = None,
        max_words: int | None = None,
        max_chars: int | None = None,
        history: str | os.PathLike[str] | None = None,
        **controls: Unpack[Controls],
    ) -> list[str]:
        """`n` different sentences, or whole posts where the archive is made of short posts.

        With `history`, none is in that file yet, and all are added to it.
        """
        constraints = Constraints(
            start=_typed(start),
            include=_typed(include),
            end=_typed(end),
            min_words=min_words,
            max_words=max_words,
            max_chars=max_chars,
        )
        chosen = self._engine(engine or self.default_engine())
        if history:
            splitting = self._archive.settings.splitting
            return say_anew(
                Path(history), splitting, lambda said: self._writer.say(chosen, n, constraints, said, **controls)
            )
        return self._writer.say(chosen, n, constraints, **controls)

    def write(
        self,
        *,
        engine: str | None = None,
        title: str | None = None,
        start: str | None = None,
        about: str | None = None,
        heading: str | Iterable[str] = (),
        continue_: Source | Article | None = None,
        words: int | None = None,
        on_progress: Callable[[Article], None] | None = None,
        **controls: Unpack[Controls],
    ) -> Article:
        """A new article. `on_progress` is shown its opening part each time that more of it is settled."""
        commission = Commission(
            title=_typed(title),
            start=_typed(start),
            about=_typed(about),
            headings=[_typed(text) for text in ([heading] if isinstance(heading, str) else heading)],
            draft=read_draft(continue_) if continue_ else None,
            words=words,
        )
        return self._writer.write(self._engine(engine or self.default_engine()), commission, on_progress, **controls)

    def paragraph(self, like: str, *, engine: str | None = None, **controls: Unpack[Controls]) -> str:
        """A new paragraph with the length and shape of `like`, and none of its subject."""
        commission = Commission(like=tidy(like), words=len(like.split()))
        return self._writer.write(self._engine(engine or self.default_engine()), commission, **controls).blocks[0].text

    def next(
        self, words: str, *, engine: str | None = None, at_start: bool = False, top: int | None = None
    ) -> Prediction:
        """What may follow `words`, likeliest first: all of it, or the `top` few. The end of the sentence is ""."""
        if top is not None and top < 1:
            raise OptionError("--top must be 1 or more.")
        return self._engine(engine or "markov").next(_typed(words), at_start, top)

    def _engine(self, name: str) -> Engine:
        if name not in COUNT_ENGINES:
            raise OptionError(f"There is no {name} engine here. Choose from {', '.join(self.engines)}.")
        return self._archive.markov if name == "markov" else self._archive.ngram


def _typed(text: str | None) -> str:
    if text and len(text) > LONGEST_TYPED:
        raise OptionError(f"A typed text can be at most {LONGEST_TYPED:,} characters. For more, use write --continue.")
    return tidy(text).replace("\n", " ") if text else ""
