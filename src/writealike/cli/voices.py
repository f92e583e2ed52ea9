"""Getting a voice from the arguments: a saved one, or one learned on the spot."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

import writealike
from writealike.api.imitator import Imitator
from writealike.cli.reading_options import read_sources
from writealike.read import ReadOptions
from writealike.store import is_voice

_LEARNING = ("order", "ngram_order", "fold", "language")


def take_learning_options(options: dict[str, Any]) -> dict[str, Any]:
    """Removes the learning flags from a command's options, and returns those that were given."""
    return {name: value for name in _LEARNING if (value := options.pop(name)) is not None}


def learn_sources(sources: Sequence[str], reading: ReadOptions, learning: dict[str, Any]) -> writealike.Voice:
    if voice := next((source for source in sources if is_voice(Path(source))), None):
        raise click.UsageError(f"{voice} is a voice, not an archive. Give only voices, or only sources.")
    return writealike.learn(read_sources(sources, reading), pretokenized=reading.pretokenized, **learning)


def open_voice(sources: Sequence[str], reading: ReadOptions, options: dict[str, Any]) -> Imitator:
    """Takes the flags that it uses out of `options`."""
    learning, share = take_learning_options(options), options.pop("share")
    if not all(is_voice(path) or (path.suffix == ".voice" and not path.exists()) for path in map(Path, sources)):
        if share:
            raise click.UsageError("--share blends saved voices. Run `writealike learn` on each source first.")
        return learn_sources(sources, reading, learning)
    if learning or reading != ReadOptions():
        raise click.UsageError(
            f"{sources[0]} is learned already. Give reading and learning flags to `writealike learn`."
        )
    voices = [writealike.load(source) for source in sources]
    return writealike.blend(voices, share) if share or len(voices) > 1 else voices[0]


def for_voice(reading: ReadOptions, voice: writealike.Voice) -> ReadOptions:
    """A voice that was learned from tokenized text reads other text in the same way."""
    return replace(reading, pretokenized=True) if voice.pretokenized and not reading.lines else reading
