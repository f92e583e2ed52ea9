"""The page and its endpoints, put together."""

import asyncio
import json
from pathlib import Path

import jinja2
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, Response
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from writealike import WritealikeError
from writealike.studio import requests, upload
from writealike.studio.closing import Closing
from writealike.studio.endpoints import desk, keeping, programs, voices
from writealike.studio.gate import Gate
from writealike.studio.voices import StaleVoiceError
from writealike.studio.workshop import Workshop

_HERE = Path(__file__).parent


def make_app(workshop: Workshop, closed: asyncio.Event) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.state.workshop = workshop
    app.add_middleware(Closing, closed=closed)
    app.add_middleware(Gate)
    app.mount("/static", StaticFiles(directory=_HERE / "static"))
    app.get("/", response_class=HTMLResponse)(_page)
    for endpoints in (programs, voices, desk, keeping):
        app.include_router(endpoints.router)
    for kind in (WritealikeError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, _explain)
    return app


def _page() -> str:
    # The page is set in the same type as the articles that it shows.
    files = jinja2.FileSystemLoader([_HERE, _HERE.parent / "render" / "templates"])
    template = jinja2.Environment(loader=files, autoescape=True, trim_blocks=True).get_template("studio.html")
    return template.render(requests=requests, upload=upload)


def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        status, message = error.status_code, error.detail
    elif isinstance(error, RequestValidationError):
        problem = error.errors()[0]
        place = next(
            (part for part in problem["loc"][1:] if isinstance(part, str)),
            "Send a JSON object, with Content-Type: application/json",
        )
        status, message = 422, f"{place}: {problem['msg']}."
    elif isinstance(error, WritealikeError):
        status, message = 409 if isinstance(error, StaleVoiceError) else 400, str(error)
    else:
        status, message = 500, "The studio failed at that. Its terminal says why."
    # As ASCII, since a message may quote text that is not valid Unicode.
    return Response(json.dumps({"error": message}), status, media_type="application/json")
