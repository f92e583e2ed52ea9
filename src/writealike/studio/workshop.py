"""What the endpoints share: the voices, the records, the work under way, and what `serve` was told."""

import asyncio
import secrets
import shlex
from collections.abc import Mapping, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext, suppress
from pathlib import Path
from typing import Annotated, Any

from fastapi import Depends, Header, Request

from writealike import WritealikeError
from writealike.studio.records import Records
from writealike.studio.tuning import Tuning
from writealike.studio.upload import Upload
from writealike.studio.voices import OpenVoice, Voices


class Workshop:
    def __init__(self, folder: Path, given: OpenVoice | None, base: str | None, standing: Mapping[str, Any]) -> None:
        self.voices, self.records = Voices(folder, given, self.being_tuned), Records(folder / "desk.sqlite")
        self.base, self.standing = base, standing
        self.upload: Upload | None = None
        self.tuning: Tuning | None = None
        self._neural_turn = asyncio.Semaphore(1)  # one request keeps every core busy, and each holds a large cache
        with suppress(WritealikeError):  # it has gone, and the page opens on making one anyway
            if not given and (last := self.records.setting("voice")):
                self.voices.switch(last)

    def being_tuned(self) -> Path | None:
        return self.tuning.path if self.tuning and self.tuning.is_running else None

    def switch(self, key: str) -> None:
        self.voices.switch(key)
        self.records.save_setting("voice", key)

    def replace_upload(self, upload: Upload | None) -> None:
        old, self.upload = self.upload, upload
        if old:
            old.close()

    def close(self) -> None:
        self.replace_upload(None)
        if self.tuning:
            self.tuning.stop()

    def turn(self, opened: OpenVoice, engine: str) -> AbstractAsyncContextManager[object]:
        return self._neural_turn if engine in opened.voice.tuned_engines else nullcontext()

    def settled(self, keywords: dict[str, Any], engine: str) -> dict[str, Any]:
        """With an engine, a seed, and the server's own ban file and allowed words. No request can name a file."""
        allow = [*_listed(self.standing.get("allow", ())), *_listed(keywords.get("allow", ()))]
        ban_file = (path := self.standing.get("ban_file")) and Path(path).absolute()
        filters = {name: value for name, value in (("ban_file", ban_file), ("allow", allow)) if value}
        return {"engine": engine, "seed": secrets.randbits(31)} | keywords | filters


def write_command(opened: OpenVoice, options: Mapping[str, Any]) -> str:
    """The command that writes an article again, from any folder."""
    words = ["writealike", "write", str(opened.path)]
    for name, values in options.items():
        flag = f"--{name.replace('_', '-')}"
        for value in values if isinstance(values, list) else [values]:
            words += [flag] * value if isinstance(value, bool) else [flag, "-" if name == "notes" else str(value)]
    piped = f"printf %s {shlex.quote(options['notes'])} | " if "notes" in options else ""
    return piped + shlex.join(words)


def _listed(words: str | Sequence[str]) -> Sequence[str]:
    return [words] if isinstance(words, str) else words


async def _workshop(connection: Request) -> Workshop:
    return connection.app.state.workshop


TheWorkshop = Annotated[Workshop, Depends(_workshop)]


def _open_voice(workshop: TheWorkshop, x_voice: Annotated[str | None, Header()] = None) -> OpenVoice:
    return workshop.voices.expected(x_voice)


TheVoice = Annotated[OpenVoice, Depends(_open_voice)]
