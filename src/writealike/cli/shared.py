"""What commands share. Results go to standard output, and notes and progress to standard error."""

import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

import writealike
from writealike.api.options import LearnOptions
from writealike.read import Reading, ReadOptions, Sources, read
from writealike.store import is_voice

_MOST_PIPED = 10_000_000  # bytes; well past the limit on a draft, which is then named

Given = dict[str, Any]
"""The flags that the user gave, by the names of their options."""


def note(text: str) -> None:
    click.echo(text, err=True)


def print_json(value: Any) -> None:
    click.echo(json.dumps(value, ensure_ascii=False))


def draw_seed() -> int:
    """So that a run can be named, and repeated."""
    return int.from_bytes(os.urandom(4)) >> 1


def text_or_path(argument: str) -> str | Path:
    """The text on standard input for "-"."""
    from writealike.read.files import decode

    return decode(sys.stdin.buffer.read(_MOST_PIPED) or b" ") + "\n" if argument == "-" else Path(argument)


def read_sources(sources: Sources, reading: ReadOptions) -> Reading:
    """Reads with a bar on a terminal, then prints the notes."""
    result = _read_with_bar(sources, reading) if sys.stderr.isatty() else read(sources, reading)
    for line in result.notes():
        note(line)
    return result


def _read_with_bar(sources: Sources, options: ReadOptions) -> Reading:
    from tqdm import tqdm

    with tqdm(desc="Reading", bar_format="{l_bar}{bar}| {remaining}", leave=False, delay=0.3) as bar:

        def advance(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        return read(sources, options, advance)


def learn_sources(sources: Sequence[str], learning: Given) -> writealike.Voice:
    if voice := next((source for source in sources if is_voice(Path(source))), None):
        raise click.UsageError(f"{voice} is a voice, not an archive. Give only voices, or only sources.")
    return writealike.learn(read_sources(sources, LearnOptions(**learning)), **learning)
