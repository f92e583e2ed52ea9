"""Writing in a worker thread, for only as long as somebody is waiting for it."""

import asyncio
import threading
from collections.abc import AsyncGenerator, Callable
from contextlib import AbstractAsyncContextManager

from writealike import Article

Progress = Callable[[Article], None]


class _AbandonedError(Exception):
    pass


async def follow(
    write: Callable[[Progress], Article], turn: AbstractAsyncContextManager[object]
) -> AsyncGenerator[tuple[Article, bool], None]:
    """The article as it grows, and whether it is finished. Cancelling this stops the writing at its next sentence."""
    loop, abandoned, changed = asyncio.get_running_loop(), threading.Event(), asyncio.Event()
    latest = shown = Article()

    def on_progress(article: Article) -> None:
        nonlocal latest
        if abandoned.is_set():
            raise _AbandonedError
        latest = article
        loop.call_soon_threadsafe(changed.set)

    def on_done(job: asyncio.Future[Article]) -> None:
        job.exception()  # an abandoned job's is of no interest, but asyncio wants it seen
        changed.set()

    async with turn:
        job = loop.run_in_executor(None, write, on_progress)
        job.add_done_callback(on_done)
        try:
            while not job.done():
                await changed.wait()
                changed.clear()
                # A reader that has fallen behind gets only the latest state.
                if latest != shown and not job.done():
                    yield (shown := latest), False
            yield job.result(), True
        finally:
            abandoned.set()
