"""Whether a text sounds like the author, and where it differs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from writealike.article import Article
from writealike.engines.archive import Archive
from writealike.errors import counted
from writealike.judge.copies import Copies
from writealike.judge.reasons import reasons_for
from writealike.text.style import LIMIT
from writealike.text.traits import Prose

FEWEST_WORDS = 100
_ARCHIVE_WORDS, _ARCHIVE_SENTENCES = 2_000, 50
_STEEPNESS = 0.8  # puts the author's typical post at 0.9


@dataclass(frozen=True)
class Likeness:
    sounds_like: bool | None
    """None where the text or the archive is too short to tell."""
    likeness: float
    """From 0 to 1. A text sounds like the author from 0.5, which is also the figure for one that is not judged."""
    reasons: list[str]
    """Sentences for the writer, the largest difference first."""


@dataclass(frozen=True)
class Check(Likeness, Copies):
    """What a text copies from the archive, and whether it sounds like it."""


def judge_likeness(articles: Sequence[Article], archive: Archive) -> Likeness:
    text = Prose.of_articles(articles, archive.settings.splitting)
    if text.words < FEWEST_WORDS:
        return _undecided(
            f"This text has {counted(text.words, 'word')} outside its headings and quotes. "
            f"Give {FEWEST_WORDS} or more, and 500 for a surer answer."
        )
    own = archive.style.own
    for unit, has, needs in (
        ("word", own.words, _ARCHIVE_WORDS),
        ("sentence", len(own.sentence_words), _ARCHIVE_SENTENCES),
    ):
        if has < needs:
            return _undecided(f"The voice has {counted(has, unit)} of your prose. Add posts until it has {needs:,}.")
    margin = LIMIT - float(archive.style.deviations(text).mean())
    likeness = (1 + math.tanh(_STEEPNESS * margin)) / 2
    return Likeness(margin >= 0, likeness, reasons_for(text, archive, margin >= 0))


def _undecided(reason: str) -> Likeness:
    return Likeness(None, 0.5, [reason])
