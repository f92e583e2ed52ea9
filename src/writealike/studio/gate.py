"""Who may talk to the studio. The voice holds the whole archive, so no other site may read it through a browser."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from writealike.studio.upload import LARGEST_UPLOAD

LARGEST_BODY = 1_000_000

_UPLOADING = "/api/voices/upload"
_OUR_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?", re.IGNORECASE)
_RESPONSE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; "
    "frame-ancestors 'self'; base-uri 'none'; form-action 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Gate:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_RESPONSE_HEADERS)
            await send(message)

        refusal = _refusal(Headers(scope=scope), scope["path"]) if scope["type"] == "http" else None
        await (JSONResponse({"error": refusal[1]}, refusal[0]) if refusal else self._app)(
            scope, receive, send_with_headers
        )


def _refusal(headers: Headers, path: str) -> tuple[int, str] | None:
    host = headers.get("host", "")
    if not _OUR_HOST.fullmatch(host):
        return 403, "The studio answers only as 127.0.0.1 or localhost."
    # A link from elsewhere may open the page, which holds nothing, but may start no work.
    from_elsewhere = headers.get("sec-fetch-site") in ("cross-site", "same-site") and path != "/"
    if from_elsewhere or headers.get("origin", f"http://{host}") != f"http://{host}":
        return 403, "The studio answers only its own page, and programs on this computer."
    if "transfer-encoding" in headers:
        return 411, "Send the request with a Content-Length."
    if int(headers.get("content-length", 0)) > (largest := LARGEST_UPLOAD if path == _UPLOADING else LARGEST_BODY):
        return 413, f"A request can be at most {largest:,} bytes."
    return None
