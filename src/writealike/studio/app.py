"""The endpoints. docs/studio.md describes them."""

import asyncio
import json
import secrets
import shlex
import threading
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, aclosing, nullcontext
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse, Response, StreamingResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from writealike import Article, OptionError, Voice, WritealikeError
from writealike.studio import requests
from writealike.studio.gate import Gate

_HERE = Path(__file__).parent


def make_app(voice: Voice, voice_path: str, standing: Mapping[str, Any]) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.add_middleware(Gate)
    app.mount("/static", StaticFiles(directory=_HERE / "static"))
    for kind in (WritealikeError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _explain)
    comparing = threading.Lock()
    neural_turn = asyncio.Semaphore(1)  # one request keeps every core busy, and each holds a large cache

    def turn(engine: str) -> AbstractAsyncContextManager[object]:
        return neural_turn if engine in voice.tuned_engines else nullcontext()

    def settled(request: requests.JsonBody, *without: str) -> dict[str, Any]:
        return {"engine": voice.default_engine(), "seed": secrets.randbits(31)} | request.keywords(*without)

    def filtered(options: dict[str, Any]) -> dict[str, Any]:
        """With the server's own ban file and allowed words. No request can name a file."""
        allow = [*_listed(standing.get("allow", ())), *_listed(options.get("allow", ()))]
        return options | {
            name: value for name, value in (("ban_file", standing.get("ban_file")), ("allow", allow)) if value
        }

    @app.get("/", response_class=HTMLResponse)
    def page() -> str:
        # The page is set in the same type as the articles that it shows.
        files = jinja2.FileSystemLoader([_HERE, _HERE.parent / "render" / "templates"])
        template = jinja2.Environment(loader=files, autoescape=True, trim_blocks=True).get_template("studio.html")
        return template.render(
            name=Path(voice_path).stem,
            engines=voice.default_temperatures(),
            tuned=voice.tuned_engines,
            default=voice.default_engine(),
            most_words=requests.MOST_WORDS,
        )

    @app.get("/api/info")
    @cache
    def info() -> dict[str, Any]:
        return voice.info()

    @app.post("/api/say")
    async def say(request: requests.Say) -> dict[str, Any]:
        options = filtered(settled(request))
        if options["engine"] in voice.tuned_engines and request.n > requests.MOST_NEURAL_SENTENCES:
            raise OptionError(f"n can be at most {requests.MOST_NEURAL_SENTENCES} on a neural engine.")
        async with turn(options["engine"]):
            sentences = await asyncio.to_thread(lambda: voice.say(history=standing.get("history"), **options))
        return {"sentences": sentences, "notes": sentences.notes, "engine": options["engine"], "seed": options["seed"]}

    def finished(article: Article, options: dict[str, Any]) -> dict[str, Any]:
        return {
            "article": article.to_dict(),
            "html": article.html(fragment=True),
            "markdown": article.markdown(),
            "page": article.html(),
            "runs": asdict(voice.check(article))["runs"],
            "command": _command(voice_path, options),
            "engine": options["engine"],
            "seed": options["seed"],
        }

    async def events(options: dict[str, Any]) -> AsyncGenerator[dict[str, Any], None]:
        writing = follow(lambda on_progress: voice.write(on_progress=on_progress, **options), turn(options["engine"]))
        async with aclosing(writing):
            async for article, is_finished in writing:
                if is_finished:
                    yield await asyncio.to_thread(finished, article, options)
                else:
                    yield {"html": article.html(fragment=True)}

    @app.post("/api/write")
    async def write(request: requests.Write, connection: Request) -> Response:
        stream = events(filtered(settled(request, "stream")))
        # The status waits for the first event, so that a bad option is a 4xx whether or not the reply streams.
        event = await anext(stream)
        if request.stream:
            return StreamingResponse(_lines(event, stream), media_type="application/x-ndjson")
        async with aclosing(stream):
            while "article" not in event and not await connection.is_disconnected():
                event = await anext(stream)
        return JSONResponse(event)

    @app.post("/api/rewrite")
    async def rewrite(request: requests.Rewrite) -> dict[str, Any]:
        options = filtered({"seed": secrets.randbits(31)} | request.keywords())
        async with neural_turn:
            result = await asyncio.to_thread(lambda: voice.rewrite(**options))
        return {"markdown": result.markdown(), "notes": result.notes, "seed": options["seed"]}

    @app.post("/api/next")
    def next_words(request: requests.Next) -> dict[str, Any]:
        prediction = voice.next(**request.keywords())
        return {"next": list(prediction.items()), "context": prediction.context}

    @app.post("/api/evidence")
    def evidence(request: requests.Why) -> dict[str, Any]:
        return asdict(voice.evidence(**request.keywords()))

    @app.post("/api/check")
    def check(request: requests.Check) -> dict[str, Any]:
        return asdict(voice.check(**request.keywords()))

    @app.post("/api/round")
    async def deal(request: requests.Deal) -> dict[str, Any]:
        options = settled(request)
        async with turn(options["engine"]):
            dealt = await asyncio.to_thread(lambda: voice.real_or_imitation(**options))
        return asdict(dealt) | {"engine": options["engine"]}

    compare_once = cache(voice.compare)

    def comparison() -> Any:
        with comparing:
            return compare_once()

    @app.get("/api/compare")
    def compare() -> dict[str, Any]:
        return comparison().to_dict()

    @app.get("/report", response_class=HTMLResponse)
    def report() -> str:
        return comparison().html()

    return app


async def _lines(first: dict[str, Any], rest: AsyncGenerator[dict[str, Any], None]) -> AsyncIterator[str]:
    async with aclosing(rest):
        yield json.dumps(first) + "\n"
        try:
            async for event in rest:
                yield json.dumps(event) + "\n"
        except WritealikeError as error:
            yield json.dumps({"error": str(error)}) + "\n"


def _listed(words: str | Sequence[str]) -> Sequence[str]:
    return [words] if isinstance(words, str) else words


def _command(voice_path: str, options: dict[str, Any]) -> str:
    words = ["writealike", "write", voice_path]
    for name, values in options.items():
        for value in values if isinstance(values, list) else [values]:
            words += [f"--{name.replace('_', '-')}", str(value)]
    return shlex.join(words)


def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code)
    if isinstance(error, RequestValidationError):
        problem = error.errors()[0]
        place = next(
            (part for part in problem["loc"][1:] if isinstance(part, str)),
            "Send a JSON object, with Content-Type: application/json",
        )
        return Response(json.dumps({"error": f"{place}: {problem['msg']}."}), 422, media_type="application/json")
    return Response(json.dumps({"error": str(error)}), 400, media_type="application/json")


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
