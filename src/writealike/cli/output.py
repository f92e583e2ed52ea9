"""Results go to standard output, and notes to standard error."""

import json
import os
from typing import Any

import click

from writealike.imitator import Imitator


def note(text: str) -> None:
    click.echo(text, err=True)


def print_json(value: Any) -> None:
    click.echo(json.dumps(value, ensure_ascii=False))


def settle_engine_and_seed(voice: Imitator, options: dict[str, Any]) -> str:
    """Fills in the two options that a run needs in order to be repeated, and returns a note that names them."""
    options["engine"] = options["engine"] or voice.default_engine()
    if options["seed"] is None:
        options["seed"] = int.from_bytes(os.urandom(4)) >> 1
    return f"engine {options['engine']}, seed {options['seed']}"
