"""Blends of voices, on the count engines."""

import math
from collections.abc import Sequence
from dataclasses import replace

from writealike.archive import Archive
from writealike.engines.blending import Shares
from writealike.errors import OptionError
from writealike.imitator import Imitator
from writealike.text.corpus import Corpus
from writealike.text.habits import Habits
from writealike.text.splicing import concatenate
from writealike.voice import Voice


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
    blended.shelf.get("corpus", Corpus, lambda: concatenate([archive.corpus for archive in archives]))
    blended.shelf.get("habits", Habits, lambda: Habits.in_common([archive.habits for archive in archives]))
    return Blend(blended)
