"""When the studio stops, every request that is under way ends at once, with words that its client can show."""

import asyncio

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from writealike.studio.streams import JSON_LINES, line_of

_STOPPED = {"error": "The studio was stopped. Start it again with writealike serve."}


class Closing:
    def __init__(self, app: ASGIApp, closed: asyncio.Event) -> None:
        self._app, self._closed = app, closed

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        has_begun = is_streaming = False

        async def send_and_note(message: Message) -> None:
            nonlocal has_begun, is_streaming
            if message["type"] == "http.response.start":
                has_begun, is_streaming = True, Headers(raw=message["headers"]).get("content-type") == JSON_LINES
            elif not message.get("more_body"):
                is_streaming = False
            await send(message)

        answering = asyncio.ensure_future(self._app(scope, receive, send_and_note))
        closing = asyncio.create_task(self._closed.wait())
        await asyncio.wait([answering, closing], return_when=asyncio.FIRST_COMPLETED)
        closing.cancel()
        if answering.done() or (has_begun and not is_streaming):
            return await answering
        answering.cancel()
        await asyncio.wait([answering])
        if not has_begun:
            await JSONResponse(_STOPPED, 503)(scope, receive, send)
        elif is_streaming:
            await send({"type": "http.response.body", "body": line_of(_STOPPED).encode()})
        return None
