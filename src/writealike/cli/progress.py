"""A bar for writing that takes a while. It shows only on a terminal."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from tqdm import tqdm

_TICK_SECONDS = 0.5


class Bar(tqdm):  # type: ignore[type-arg]
    def show(self, share: float) -> None:
        self.update(share - self.n)


@contextmanager
def progress_bar(label: str) -> Iterator[Bar]:
    """Its clock runs from the start, while a model is loaded and before any of the work is done."""
    settings: dict[str, Any] = {"bar_format": "{l_bar}{bar}| {elapsed}<{remaining}", "smoothing": 0, "miniters": 0}
    with Bar(desc=label, total=1, leave=False, disable=None, **settings) as bar:
        over = threading.Event()

        def tick() -> None:
            while not over.wait(_TICK_SECONDS):
                bar.refresh()

        (ticker := threading.Thread(target=tick, daemon=True)).start()
        try:
            yield bar
        finally:
            over.set()
            ticker.join()
