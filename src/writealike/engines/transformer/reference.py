"""Finds the base that a voice names. The voice may be a stranger's, so it has little say in what is fetched or read."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from writealike.engines.protocol import Tuned
from writealike.engines.transformer.base import DEFAULT_BASE, Base, find_base
from writealike.errors import EngineError

DAMAGED = "The voice's transformer is damaged. Tune it anew by giving --base and --force."

_FETCHED_UNASKED = (DEFAULT_BASE, "HuggingFaceTB/SmolLM2-360M")
_ON_THE_HUB = re.compile(r"(?:\w[\w.-]*/)?\w[\w.-]* [0-9a-f]{40}", re.ASCII)
_NETWORK_PATH = re.compile(r"[\\/]{2}")  # Windows logs in to the host if one is so much as looked at


@dataclass(frozen=True)
class Reference:
    name: str
    revision: str | None
    digest: str

    @classmethod
    def of(cls, tuned: Tuned) -> Reference:
        name, revision, digest = map(tuned.settings.get, ("base", "revision", "digest"))
        if not (isinstance(name, str) and name.isprintable() and isinstance(digest, str)):
            raise EngineError(DAMAGED)
        scale, epochs = tuned.settings.get("adapter_scale"), tuned.settings.get("epochs")
        if not all(isinstance(number, int | float) and 0 <= number < 1e6 for number in (scale, epochs)):
            raise EngineError(DAMAGED)
        if revision is not None and not _ON_THE_HUB.fullmatch(f"{name} {revision}"):
            raise EngineError(DAMAGED)
        return cls(name, revision, digest)

    @property
    def is_a_folder_here(self) -> bool:
        with suppress(OSError):
            is_local = self.revision is None and not _NETWORK_PATH.match(self.name)
            return is_local and Path(self.name).is_absolute() and Path(self.name).is_dir()
        return False

    def base(self) -> Base:
        """Files are parsed only if they are the very ones that the voice was tuned on."""
        if self.revision:
            return self._from_the_hub()
        if not self.is_a_folder_here:
            raise EngineError(
                f"The base {self.name} is not a folder here. Put the model there, or tune anew with --base and --force."
            )
        if not self._is(base := Base(self.name, None, Path(self.name))):
            raise EngineError(
                f"The base {self.name} has changed since this voice was tuned on it. "
                "Put the old files back, or tune anew by giving --base and --force."
            )
        return base

    def _is(self, base: Base) -> bool:
        with suppress(OSError):
            return base.has_its_files and base.digest == self.digest
        return False

    def _from_the_hub(self) -> Base:
        from huggingface_hub import try_to_load_from_cache

        with suppress(OSError, ValueError):
            config = try_to_load_from_cache(self.name, "config.json", revision=self.revision)
            if isinstance(config, str) and self._is(base := Base(self.name, self.revision, Path(config).parent)):
                return base
        # Not at the voice's revision: anyone can make one, by proposing a change to the model.
        if self.name in _FETCHED_UNASKED and self._is(base := find_base(self.name)):
            return base
        raise EngineError(
            f"This voice was tuned on {self.name}, whose files are missing here or have changed. "
            f"If you trust the voice, fetch them with: hf download {self.name} --revision {self.revision}"
        )
