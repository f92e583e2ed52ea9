"""Serving the studio on loopback."""

import socket
import threading
from contextlib import suppress
from typing import Any

import uvicorn

from writealike import OptionError, Voice, WritealikeError
from writealike.studio.app import make_app

_HOST = "127.0.0.1"


class Studio:
    """Listens from the moment that it is made, so a browser may be sent to `address` before `run`."""

    def __init__(self, voice: Voice, voice_path: str, port: int, **standing: Any) -> None:
        """`standing` holds `history`, `ban_file` and `allow`, which apply to every request that can take them."""
        try:
            self._socket = socket.create_server((_HOST, port))
        except OSError as error:
            raise OptionError(f"Cannot listen on port {port}: {error.strerror}. Choose another --port.") from error
        # Or each small reply would wait 40 ms for the client's acknowledgement. Connections inherit it.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.address = f"http://{_HOST}:{self._socket.getsockname()[1]}/"
        self._voice = voice
        config = uvicorn.Config(make_app(voice, voice_path, standing), log_level="warning", timeout_graceful_shutdown=2)
        self._server = uvicorn.Server(config)

    def run(self) -> None:
        threading.Thread(target=self._warm_up, daemon=True).start()
        with self._socket, suppress(KeyboardInterrupt):
            self._server.run([self._socket])

    def stop(self) -> None:
        self._server.should_exit = True

    def _warm_up(self) -> None:
        for engine in self._voice.engines:
            with suppress(WritealikeError):  # the first request for that engine will show it
                self._voice.next("", engine=engine)
