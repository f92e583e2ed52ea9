"""The lstm engine: an AWD-LSTM over words, tuned by ULMFiT's recipe with torch and run without it."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from writealike.article import Article
from writealike.engines.lstm.codec import RESERVED, choose_vocabulary
from writealike.engines.lstm.engine import load
from writealike.engines.lstm.options import LstmOptions
from writealike.engines.protocol import Tuned
from writealike.engines.training import Deadline, OnProgress, Progress, TuneReport
from writealike.errors import TooLittleTextError

__all__ = ["LstmOptions", "load", "tune"]

_FEWEST_WORDS_KNOWN = 10


def tune(
    train: Sequence[Article],
    validation: Sequence[Article],
    previous: Tuned | None,
    options: LstmOptions,
    on_progress: OnProgress,
    keep: Callable[[Tuned], None],
    base_voice: Tuned | None = None,
) -> tuple[Tuned, TuneReport]:
    """Goes on from `previous`, unless `options` names another base. If that is a voice, `base_voice` is its lstm."""
    from writealike.engines.lstm.start import find_start

    deadline = Deadline(options.seconds)
    on_progress(Progress("counting the author's words"))
    vocabulary = choose_vocabulary(train, options.min_count, options.max_vocabulary)
    if (known := len(vocabulary) - len(RESERVED)) < min(_FEWEST_WORDS_KNOWN, options.max_vocabulary):
        raise TooLittleTextError(
            f"Only {known} words occur {options.min_count} times or more. Lower --min-count, or add articles."
        )
    start = find_start(options, base_voice, previous, deadline, on_progress)
    from writealike.engines.lstm.recipe import tune_model

    return tune_model(start, vocabulary, train, validation, options, deadline, on_progress, keep)
