"""Work on several cores, for functions that spend their time in NumPy or the like, outside Python's lock."""

import os
from collections.abc import Callable, Sequence

_MOST_THREADS = 4  # more would mostly wait for the lock


def cores() -> int:
    """How many this process may use."""
    return os.process_cpu_count() or 1


def in_threads[T, R](work: Callable[[T], R], items: Sequence[T]) -> list[R]:
    if (threads := min(cores(), len(items), _MOST_THREADS)) < 2:
        return list(map(work, items))
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, items))
