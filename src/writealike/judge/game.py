"""A round of "real or imitation?"."""

import random
from functools import cached_property
from typing import Any

from writealike import TooLittleTextError, Voice
from writealike.text.sentences import Ending, ending_of
from writealike.write.guards.brackets import is_closed
from writealike.write.guards.safety import is_safe

_FAIR_LENGTHS = (range(35, 100), range(15, 200), range(1, 1_000))  # in words; the first that the archive has


class Game:
    def __init__(self, voice: Voice) -> None:
        self._voice = voice

    @cached_property
    def _paragraphs(self) -> list[tuple[str, str | None]]:
        """Those that nothing but their words could give away, each with its article's name."""
        fair = [
            (block.text, article.title or article.source)
            for article in self._voice.articles
            for block in article.blocks
            if block.kind == "paragraph"
        ]
        finished = [entry for entry in fair if ending_of(entry[0]) is Ending.STOP] or fair
        return next(
            (found for sizes in _FAIR_LENGTHS if (found := [e for e in finished if len(e[0].split()) in sizes])), []
        )

    def deal(self, engine: str, seed: int) -> dict[str, Any]:
        rng = random.Random(seed)
        shuffled = rng.sample(self._paragraphs, min(200, len(self._paragraphs)))
        for text, source in shuffled:
            if is_closed(text) and is_safe(text):
                passages = [self._voice.paragraph(text, engine=engine, seed=seed)]
                passages.insert(real := rng.randrange(2), text)
                return {"passages": passages, "real": real, "source": source, "engine": engine}
        raise TooLittleTextError("The archive has no paragraph that would make a fair round. Add more text.")
