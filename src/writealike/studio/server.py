"""Serving the studio on loopback."""

import asyncio
import socket
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import uvicorn
from platformdirs import user_data_path

from writealike import OptionError, Voice
from writealike.studio.app import make_app
from writealike.studio.voices import OpenVoice
from writealike.studio.workshop import Workshop

_HOST = "127.0.0.1"


class Studio:
    """Listens from the moment that it is made, so a browser may be sent to `address` before `run`."""

    def __init__(
        self,
        voice: Voice | None,
        voice_path: str | None,
        port: int,
        voices: Path | None = None,
        base: str | None = None,
        **standing: Any,
    ) -> None:
        """`standing` holds `history`, `ban_file` and `allow`, which apply to every request that can take them."""
        try:
            self._socket = socket.create_server((_HOST, port))
        except OSError as error:
            raise OptionError(f"Cannot listen on port {port}: {error.strerror}. Choose another --port.") from error
        # Or each small reply would wait 40 ms for the client's acknowledgement. Connections inherit it.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.address = f"http://{_HOST}:{self._socket.getsockname()[1]}/"
        folder = (voices or user_data_path("writealike") / "voices").resolve()
        given = OpenVoice(Path(voice_path).resolve(), voice) if voice_path else None
        self._workshop, self._closed = Workshop(folder, given, base, standing), asyncio.Event()
        app = make_app(self._workshop, self._closed)
        config = uvicorn.Config(app, log_level="warning", lifespan="off", timeout_graceful_shutdown=2)
        self._server = _Server(config, self._close)

    @property
    def is_tuning(self) -> bool:
        return bool(self._workshop.being_tuned())

    def run(self) -> None:
        """Work that cannot be stopped at once is left behind in daemon threads."""
        with self._socket, suppress(KeyboardInterrupt):
            self._server.run([self._socket])

    def stop(self) -> None:
        self._server.should_exit = True

    def _close(self) -> None:
        self._closed.set()
        self._workshop.close()


class _Server(uvicorn.Server):
    """Its own hook comes only after it has waited for the requests that are under way."""

    def __init__(self, config: uvicorn.Config, before_shutdown: Callable[[], None]) -> None:
        super().__init__(config)
        self._before_shutdown = before_shutdown

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._before_shutdown()
        await super().shutdown(sockets)
