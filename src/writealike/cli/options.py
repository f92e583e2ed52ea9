"""Options that several commands share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from writealike.engines.protocol import COUNT_ENGINES, NEURAL_ENGINES
from writealike.write.guards.copying import DEFAULT_MAX_COPY

Command = TypeVar("Command", bound=Callable[..., Any])


def together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def add(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return add


def _max_copy(context: click.Context, parameter: click.Parameter, value: str) -> int | str:
    if value.lower() == "off":
        return "off"
    if not value.isdecimal():
        raise click.BadParameter('give a number of words, or "off".')
    return int(value)


def _shares(context: click.Context, parameter: click.Parameter, value: str | None) -> list[float] | None:
    try:
        return None if value is None else [float(number) for number in value.split(",")]
    except ValueError:
        raise click.BadParameter("give a number for each voice, as in 0.7,0.3.") from None


voice_argument = click.argument("voice_path", metavar="VOICE")
sources_argument = click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
voice_or_sources_argument = together(
    click.argument("sources", metavar="VOICE...|SOURCE...", nargs=-1, required=True),
    click.option("--share", metavar="A,B", callback=_shares, help="Each blended voice's share.  [default: equal]"),
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
force_option = click.option("--force", is_flag=True, help="Replace what would otherwise be kept.")
engine_option = click.option(
    "--engine", type=click.Choice([*COUNT_ENGINES, *NEURAL_ENGINES], case_sensitive=False), help="Which engine to use."
)

learning_options = together(
    click.option("--order", type=int, metavar="N", help="The Markov chain's context, in words.  [default: 2]"),
    click.option("--ngram-order", type=int, metavar="N", help="Kneser-Ney's n, from 2 to 6.  [default: 5]"),
    click.option("--fold", is_flag=True, default=None, help="Lower-case the text and strip its punctuation."),
    click.option("--language", metavar="CODE", help="Split sentences by this language's rules.  [default: a guess]"),
)

control_options = together(
    click.option("--seed", type=int, help="Repeat an earlier run. Without it, each run differs."),
    click.option("--temperature", type=float, help="Below 1 is safer, above 1 wilder."),
    click.option("--top-k", type=int, metavar="K", help="Draw from the K likeliest words only."),
    click.option("--top-p", type=float, metavar="P", help="Draw from the likeliest words that make up this share."),
    click.option("--min-p", type=float, metavar="P", help="Skip words less than P times as likely as the likeliest."),
    click.option("--backoff", type=float, metavar="W", help="How readily ngram drops its context, from 0.05 to 1."),
    click.option("--ban", multiple=True, metavar="PHRASE", help="Never write this word or phrase. Repeatable."),
    click.option("--allow", multiple=True, metavar="WORD", help="Write it even if it looks like a link. Repeatable."),
    click.option(
        "--max-copy",
        default=str(DEFAULT_MAX_COPY),
        show_default=True,
        metavar="WORDS|off",
        callback=_max_copy,
        help="The longest run of words that may be shared with the archive.",
    ),
)
