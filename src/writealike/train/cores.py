"""Keeps torch to the cores that other programs leave free.

Its threads wait for one another at every operation, so one that shares its core holds up all of the rest.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import psutil
import torch

_SECONDS_TO_TELL = 2.0


def _clocks() -> tuple[float, float]:
    """The time, and the seconds of all cores together that were ours or nobody's."""
    return time.monotonic(), time.process_time() + psutil.cpu_times().idle


@contextmanager
def sharing_cores() -> Iterator[Callable[[], None]]:
    """Gives a function to call between steps."""
    most, before = torch.get_num_threads(), _clocks()

    def adjust() -> None:
        nonlocal before
        now = _clocks()
        if (seconds := now[0] - before[0]) >= _SECONDS_TO_TELL:
            torch.set_num_threads(min(most, max(1, round((now[1] - before[1]) / seconds))))
            before = now

    try:
        yield adjust
    finally:
        torch.set_num_threads(most)
