"""A round of "real or imitation?"."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from writealike.article import Article
from writealike.errors import TooLittleTextError
from writealike.segmentation import split_words
from writealike.text.sentences import Ending, ending_of
from writealike.write.guards.brackets import is_closed
from writealike.write.guards.safety import is_safe

_FAIR_LENGTHS = (range(35, 100), range(15, 200), range(1, 1_000))  # in words; the first that the archive has


@dataclass(frozen=True)
class Round:
    passages: list[str]
    real: int
    """Which of the two is the author's."""
    source: str | None


class Game:
    def __init__(self, articles: Sequence[Article]) -> None:
        # Paragraphs that nothing but their words could give away, each with its article's name.
        fair = [(b.text, a.title or a.source) for a in articles for b in a.blocks if b.kind == "paragraph"]
        finished = [entry for entry in fair if ending_of(entry[0]) is Ending.STOP] or fair
        self._paragraphs = next(
            (found for sizes in _FAIR_LENGTHS if (found := [e for e in finished if len(split_words(e[0])) in sizes])),
            [],
        )

    def deal(self, seed: int | None, imitate: Callable[[str], str]) -> Round:
        rng = random.Random(seed)
        for text, source in rng.sample(self._paragraphs, min(200, len(self._paragraphs))):
            if is_closed(text) and is_safe(text):
                passages = [imitate(text)]
                passages.insert(real := rng.randrange(2), text)
                return Round(passages, real, source)
        raise TooLittleTextError("The archive has no paragraph that would make a fair round. Add more text.")
