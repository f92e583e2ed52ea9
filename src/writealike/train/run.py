"""What a recipe is given: the text, the options, a time limit, and whom to tell as it goes."""

import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from writealike.article import Article
from writealike.engines.archive import Archive
from writealike.engines.protocol import Pair, Tuned
from writealike.train.options import TuneOptions
from writealike.train.progress import OnProgress

PORTION_WORDS = 200_000


class Deadline:
    """The end of a time budget that starts now."""

    def __init__(self, seconds: float) -> None:
        self._end = time.monotonic() + seconds
        self.is_paused = False

    @property
    def seconds_left(self) -> float:
        return self._end - time.monotonic()

    def reserve(self, seconds: float) -> None:
        """Set time aside for work that follows the training."""
        self._end -= seconds

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Time spent inside does not count, as for a download."""
        started, self.is_paused = time.monotonic(), True
        yield
        self._end, self.is_paused = self._end + time.monotonic() - started, False


@dataclass(frozen=True, kw_only=True)
class TuningRun:
    archive: Archive
    articles: Sequence[Article]
    validation: Sequence[Article]
    options: TuneOptions
    deadline: Deadline
    previous: Tuned | None = None
    on_progress: OnProgress = lambda progress: None
    keep: Callable[[Tuned], None] = lambda tuned: None
    """It is given the engine as it improves, so that a later failure costs little."""
    pairs: Sequence[Pair] = ()
    """Those that earlier runs made."""
    keep_pairs: Callable[[Sequence[Pair]], None] = lambda pairs: None
    """It is given all that this run has made so far."""
    interrupt: threading.Event = field(default_factory=threading.Event)

    @property
    def portions(self) -> list[Sequence[Article]]:
        """The articles in portions of about a second's preparing, each of which spans the archive's years."""
        count = min(len(self.articles), max(1, round(self.archive.summary.words / PORTION_WORDS)))
        return [self.articles[first::count] for first in range(count)]


@contextmanager
def deferred_interrupt(interrupt: threading.Event | None = None) -> Iterator[threading.Event]:
    """The first Ctrl-C only sets the event. A second one aborts as usual."""
    interrupt = interrupt or threading.Event()
    if threading.current_thread() is not threading.main_thread():
        yield interrupt
        return

    def defer(*_: object) -> None:
        interrupt.set()
        signal.signal(signal.SIGINT, previous)

    previous = signal.signal(signal.SIGINT, defer)
    try:
        yield interrupt
    finally:
        signal.signal(signal.SIGINT, previous)
