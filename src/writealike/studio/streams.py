"""Long work, followed from a request: its progress as lines of JSON, and its end when the client leaves."""

import asyncio
import json
import threading
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, aclosing
from typing import Any, NamedTuple

from fastapi import Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse, Response, StreamingResponse

from writealike import WritealikeError

JSON_LINES = "application/x-ndjson"

Json = dict[str, Any]
OnProgress = Callable[[Any], None]


class Work(NamedTuple):
    run: Callable[[OnProgress], Json]
    """It gives the whole reply."""
    show: Callable[[Any], Json]
    """It gives the line for some progress."""
    turn: AbstractAsyncContextManager[object]


class _AbandonedError(Exception):
    pass


def line_of(event: Json) -> str:
    return json.dumps(event) + "\n"


async def respond(work: Work, connection: Request, stream: bool = True) -> Response:
    events = _follow(work)
    # The status waits for the first event, so that a bad option is a 4xx whether or not the reply streams.
    event, is_last = await anext(events)
    if stream:
        return StreamingResponse(_lines(event, events), media_type=JSON_LINES)
    async with aclosing(events):
        while not is_last and not await connection.is_disconnected():
            event, is_last = await anext(events)
    return JSONResponse(event)


async def _lines(first: Json, rest: AsyncGenerator[tuple[Json, bool]]) -> AsyncIterator[str]:
    async with aclosing(rest):
        yield line_of(first)
        try:
            async for event, _ in rest:
                yield line_of(event)
        except WritealikeError as error:
            yield line_of({"error": str(error)})


async def _follow(work: Work) -> AsyncGenerator[tuple[Json, bool]]:
    """Each event, and whether it is the last. Cancelling this stops the work when it next reports."""
    loop, abandoned, changed = asyncio.get_running_loop(), threading.Event(), asyncio.Event()
    latest = shown = None

    def on_progress(progress: Any) -> None:
        nonlocal latest
        if abandoned.is_set():
            raise _AbandonedError
        latest = progress
        loop.call_soon_threadsafe(changed.set)

    async def run() -> Json:
        # The turn is held until the work has really stopped.
        async with work.turn:
            if abandoned.is_set():
                raise _AbandonedError
            return await run_in_threadpool(work.run, on_progress)

    def on_done(job: asyncio.Task[Json]) -> None:
        if not job.cancelled():
            job.exception()  # an abandoned job's is of no interest, but asyncio wants it seen
        changed.set()

    job = asyncio.create_task(run())
    job.add_done_callback(on_done)
    try:
        while not job.done():
            await changed.wait()
            changed.clear()
            # A reader that has fallen behind gets only the latest state.
            if latest != shown and not job.done():
                yield await run_in_threadpool(work.show, shown := latest), False
        yield job.result(), True
    finally:
        abandoned.set()
