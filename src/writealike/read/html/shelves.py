"""Parsed pages, held by this process and, for a large site, by helper processes on the other cores.

A page stays where it was parsed, since sending it would cost half as much as parsing it. The helpers are plain child
processes: `multiprocessing` would run the user's script again in each, or fork a process that has threads.
"""

import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO, Any, Concatenate

from writealike.errors import ReadError
from writealike.read.html.page import Page, read_page
from writealike.read.post import UnreadableError, WebPage
from writealike.threads import cores

Batch = dict[int, WebPage]

WORTH_HELPERS = 6_000_000
"""Bytes of pages. Fewer are read before a helper has paid for its start."""
BATCH_LENGTH = 200_000

_MOST_HELPERS = 3  # one process reads the files, and could not feed more
_START = "import sys; sys.path[:] = sys.argv[1:]; from writealike.read.html.shelves import serve; serve()"
_READY = b"ready"


class Shelf:
    """One process's pages, by their numbers."""

    def __init__(self) -> None:
        self._pages: dict[int, Page] = {}
        self._failures: dict[int, str] = {}

    def add(self, batch: Batch) -> None:
        for number, page in batch.items():
            try:
                self._pages[number] = read_page(page.markup, page.source)
            except UnreadableError as error:
                self._failures[number] = str(error)

    def failures(self) -> dict[int, str]:
        return self._failures

    def map[T](self, work: Callable[..., T], *arguments: Any) -> dict[int, T]:
        return {number: work(page, *arguments) for number, page in self._pages.items()}


class Shelves:
    def __init__(self, expected_bytes: int) -> None:
        self._own, self._waiting, self._count = Shelf(), SimpleQueue[Batch | None](), 0
        self._batch: Batch = {}
        self._length = 0
        self._helpers: list[_Helper] = []
        self._working: list[_Helper] = []
        # A frozen or embedding program has no Python to start.
        is_python = Path(sys.executable or "").name.lower().startswith("python") and not hasattr(sys, "frozen")
        for _ in range(min(cores() - 1, _MOST_HELPERS) if is_python and expected_bytes >= WORTH_HELPERS else 0):
            with suppress(OSError):
                self._helpers.append(_Helper(self._waiting))

    def add(self, page: WebPage) -> int:
        """Returns the page's number."""
        self._batch[self._count] = page
        self._count, self._length = self._count + 1, self._length + len(page.markup)
        if self._length >= BATCH_LENGTH:
            self._hand_out()
        return self._count - 1

    def finish(self) -> dict[int, str]:
        """Ends the adding, and returns why some pages could not be parsed."""
        self._own.add(self._batch)
        with suppress(Empty):
            while batch := self._waiting.get_nowait():
                self._own.add(batch)
        # One that is still starting will find nothing left, so it is not waited for.
        self._working = [helper for helper in self._helpers if helper.is_ready]
        self._stop_feeding()
        for helper in self._working:
            helper.feeder.join()
        return self._ask(Shelf.failures)

    def map[**P, T](self, work: Callable[Concatenate[Page, P], T], *arguments: P.args, **_: P.kwargs) -> dict[int, T]:
        """For each page in order, the result of a function that a module defines."""
        return self._ask(Shelf.map, work, *arguments)

    def close(self) -> None:
        self._stop_feeding()
        for helper in self._helpers:
            helper.close()

    def _hand_out(self) -> None:
        if self._waiting.qsize() < 2 * len(self._helpers):
            self._waiting.put(self._batch)
        else:
            self._own.add(self._batch)
        self._batch, self._length = {}, 0

    def _stop_feeding(self) -> None:
        for _ in self._helpers:
            self._waiting.put(None)

    def _ask[T](self, method: Callable[..., dict[int, T]], *arguments: Any) -> dict[int, T]:
        try:
            for helper in self._working:
                helper.send(method, *arguments)
            answers = method(self._own, *arguments)
            for helper in self._working:
                answers = answers | pickle.load(helper.answers)
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            raise ReadError(
                "A process that was reading pages stopped, perhaps for lack of memory; try again"
            ) from error
        return dict(sorted(answers.items()))


class _Helper:
    """One that fails to start is given no pages."""

    def __init__(self, waiting: SimpleQueue[Batch | None]) -> None:
        command = [sys.executable, "-P", "-c", _START, *map(str, sys.path)]
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        assert self._process.stdin and self._process.stdout
        self._requests, self.answers = self._process.stdin, self._process.stdout
        self.is_ready = False
        self.feeder = Thread(target=self._feed, args=(waiting,), daemon=True)
        self.feeder.start()

    def send(self, method: Callable[..., Any], *arguments: Any) -> None:
        _send((method, arguments), self._requests)

    def close(self) -> None:
        self._process.kill()
        self.feeder.join()
        with suppress(OSError), self._process:  # closes the pipes, and waits
            pass

    def _feed(self, waiting: SimpleQueue[Batch | None]) -> None:
        with suppress(OSError):  # the next request finds that it has stopped
            self.is_ready = self.answers.read(len(_READY)) == _READY
            while self.is_ready and (batch := waiting.get()):
                self.send(Shelf.add, batch)


def serve() -> None:
    """A helper's whole life. It ends with an error when its input does."""
    shelf, answers = Shelf(), sys.stdout.buffer
    answers.write(_READY)
    answers.flush()
    while True:
        method, arguments = pickle.load(sys.stdin.buffer)
        if (answer := method(shelf, *arguments)) is not None:
            _send(answer, answers)


def _send(message: object, stream: IO[bytes]) -> None:
    stream.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
    stream.flush()
