"""A round of "real or imitation?"."""

import random
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from writealike.article import Article
from writealike.errors import TooLittleTextError
from writealike.judge.lineation import set_like
from writealike.segmentation import split_words
from writealike.text.sentences import Ending, ending_of
from writealike.write.guards.brackets import is_closed
from writealike.write.guards.safety import is_safe

_FAIR_LENGTHS = (range(35, 100), range(15, 200), range(1, 1_000))  # in words; the first that the archive has
_PARAGRAPHS_SAMPLED = 2_000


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

    @cached_property
    def _common_words(self) -> set[str]:
        sample = self._paragraphs[:: len(self._paragraphs) // _PARAGRAPHS_SAMPLED + 1]
        return {word for text, _ in sample for word in re.findall(r"\w[\w'’]*", text) if word.islower()}

    def deal(self, seed: int | None, imitate: Callable[[str], str]) -> Round:
        rng = random.Random(seed)
        for text, source in rng.sample(self._paragraphs, min(200, len(self._paragraphs))):
            if is_closed(text) and is_safe(text):
                passages = [set_like(text, imitate(text), self._common_words)]
                passages.insert(real := rng.randrange(2), text)
                return Round(passages, real, source)
        raise TooLittleTextError("The archive has no paragraph that would make a fair round. Add more text.")
