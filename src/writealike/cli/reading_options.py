"""The flags that every command that reads an archive shares, and the progress and notes that go with them."""

import dataclasses
import functools
import sys
from collections.abc import Callable
from typing import Any

import click

from writealike.read import Reading, ReadOptions, Sources, read

_OPTIONS = [
    click.option("--lines", is_flag=True, help="Take each line of a text as one short post."),
    click.option("--pretokenized", is_flag=True, help="Take each line as a sentence of tokens, and change nothing."),
    click.option("--include-paid", is_flag=True, help="Also take published posts for paying readers."),
    click.option("--include-private", is_flag=True, help="Also take paid posts, drafts and restricted posts."),
    click.option("--author", metavar="NAME", help="Take only this author's posts."),
    click.option("--since", metavar="DATE", help="Take posts from this year, month or day on."),
    click.option("--until", metavar="DATE", help="Take posts up to the end of this year, month or day."),
    click.option("--column", metavar="NAME", help="The column of a CSV or JSON file that holds the text."),
    click.option(
        "--exclude",
        metavar="PATTERN",
        multiple=True,
        help="Leave out posts whose path, title or text holds this. * stands for anything. Repeatable.",
    ),
]


def reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the reading flags to a command, which receives them as one argument, `reading`."""

    @functools.wraps(command)
    def with_options(*arguments: Any, **options: Any) -> None:
        flags = {field.name: options.pop(field.name) for field in dataclasses.fields(ReadOptions)}
        command(*arguments, reading=ReadOptions(**flags), **options)

    decorated: Callable[..., None] = with_options
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated


def read_sources(sources: Sources, reading: ReadOptions) -> Reading:
    """Reads with a bar on a terminal, then prints the notes on standard error."""
    result = _read_with_bar(sources, reading) if sys.stderr.isatty() else read(sources, reading)
    for note in result.notes():
        click.echo(note, err=True)
    return result


def _read_with_bar(sources: Sources, options: ReadOptions) -> Reading:
    from tqdm import tqdm

    with tqdm(desc="Reading", bar_format="{l_bar}{bar}| {remaining}", leave=False, delay=0.3) as bar:

        def advance(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        return read(sources, options, advance)
