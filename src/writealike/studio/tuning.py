"""Tuning, in a process of its own: the page stays quick, and the memory is given back at the end.

The process writes a line of JSON for each event. It stops as Ctrl-C would stop `tune` when its input is closed, so it
keeps what it has learned even if the studio is killed.
"""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from _thread import interrupt_main
from contextlib import suppress
from pathlib import Path
from typing import Any

import writealike
from writealike import WritealikeError

_NICENESS = 10
_ENDINGS = {
    "finished": "Tuned.",
    "stopped early": "Tuned. It stopped early, since it was learning no more.",
    "interrupted": "Stopped, and kept what was learned.",
}


class Tuning:
    def __init__(self, path: Path, engine: str, minutes: float, base: str | None) -> None:
        self.path, self._seconds = path, 60 * minutes
        self._state: dict[str, Any] = {"name": path.stem, "activity": "starting", "losses": [], "is_stopping": False}
        self._heard_at = time.monotonic()
        options = json.dumps({"engine": engine, "minutes": minutes, "base": base})
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, path, options],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # Out of the terminal's reach: a second interrupt would throw away what it has learned.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    @property
    def is_running(self) -> bool:
        return self._listener.is_alive()

    def state(self) -> dict[str, Any]:
        state = {"is_running": self.is_running} | self._state
        if left := state.get("seconds_left"):
            left = max(0, left - (time.monotonic() - self._heard_at))
            state |= {"seconds_left": left, "fraction": max(0, 1 - left / self._seconds)}
        return state

    def stop(self) -> None:
        assert self._process.stdin
        self._state["is_stopping"] = True
        self._process.stdin.close()

    def _listen(self) -> None:
        with self._process as process:
            for line in process.stdout or ():
                self._state.update(json.loads(line))
                self._heard_at = time.monotonic()
        if not self._state.keys() & {"outcome", "error"}:
            self._state["error"] = "Tuning broke off, perhaps for want of memory. What it had saved is kept."


def _tune(path: str, options: dict[str, Any]) -> None:
    # What a library prints must not pass for an event.
    events, losses = os.dup(sys.stdout.fileno()), dict[float, float]()
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())

    def tell(**event: Any) -> None:
        with suppress(OSError):  # the studio is gone, and the voice is still to be saved
            os.write(events, json.dumps(event).encode() + b"\n")

    def on_progress(progress: Any) -> None:
        if progress.evaluation:
            losses[progress.evaluation.seconds] = progress.evaluation.loss
        told = {name: getattr(progress, name) for name in ("activity", "fraction", "seconds_left")}
        tell(**told, losses=sorted(losses.items()))

    try:
        signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job inherits it ignored
        threading.Thread(target=_interrupt_when_input_ends, daemon=True).start()
        report = writealike.load(path).tune(save_to=path, on_progress=on_progress, **options)
        tell(outcome=_ENDINGS[report.ending], losses=[(each.seconds, each.loss) for each in report.evaluations])
    except KeyboardInterrupt:
        tell(outcome="Stopped. What it had saved is kept." if losses else "Stopped before it had learned anything.")
    except WritealikeError as error:
        tell(error=str(error))


def _interrupt_when_input_ends() -> None:
    os.read(sys.stdin.fileno(), 1)
    if hasattr(signal, "pthread_kill"):  # only a real signal wakes a thread that is waiting for a download
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
    else:
        interrupt_main()


if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    _tune(sys.argv[1], json.loads(sys.argv[2]))
    os._exit(0)  # without waiting for the threads of a download that was stopped
