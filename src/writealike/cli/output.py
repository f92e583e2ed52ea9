"""Results go to standard output, and notes to standard error."""

import json
import os
from collections.abc import Sequence
from textwrap import shorten
from typing import Any

import click

from writealike import Article
from writealike.api.imitator import Imitator
from writealike.text.tokens import UNTIDY

_MOST_NAMED = 50


def note(text: str) -> None:
    click.echo(text, err=True)


def list_articles(heading: str, articles: Sequence[Article]) -> None:
    for article in articles[:_MOST_NAMED]:
        name = article.title or shorten(article.blocks[0].text, 60, placeholder="…")
        note(UNTIDY.sub("?", f'{heading} "{name}"' + (f" ({article.source})" if article.source else "")))
    if len(articles) > _MOST_NAMED:
        note(f"{heading} {len(articles) - _MOST_NAMED:,} more")


def print_json(value: Any) -> None:
    click.echo(json.dumps(value, ensure_ascii=False))


def settle_engine_and_seed(voice: Imitator, options: dict[str, Any]) -> str:
    """Fills in the two options that a run needs in order to be repeated, and returns a note that names them."""
    options["engine"] = options["engine"] or voice.default_engine()
    if options["seed"] is None:
        options["seed"] = int.from_bytes(os.urandom(4)) >> 1
    return f"engine {options['engine']}, seed {options['seed']}"
