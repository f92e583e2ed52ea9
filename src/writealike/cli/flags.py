"""Flags, made from the options that the Python API declares, and the arguments that commands share."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import MISSING
from typing import Any, get_args, get_origin

import click

from writealike.api.options import Forcing
from writealike.options import Declaration, Options, flag_of

Command = Callable[..., None]


def flags(argument: str, kind: type[Options], without: type[Options] = Options) -> Callable[[Command], Command]:
    """A flag for each option that has help. The command gets those that were given as a dict, `argument`."""
    declared = {name: each for name, each in kind.declared.items() if each.about.help and name not in without.declared}

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def gather(**given: Any) -> None:
            values = {name: value for name in declared if (value := given.pop(name)) not in (None, ())}
            command(**given, **{argument: values})

        decorated: Command = gather
        for name, declaration in reversed(declared.items()):
            decorated = _flag(name, declaration)(decorated)
        return decorated

    return decorate


def _flag(name: str, declared: Declaration) -> Callable[[Command], Command]:
    about, (kind, *others) = declared.about, declared.types
    settings: dict[str, Any] = {"help": about.help, "metavar": about.metavar, "required": declared.default is MISSING}
    if kind is bool:
        settings |= {"is_flag": True, "default": None}
    elif get_origin(kind) is Sequence:
        settings |= {"type": get_args(kind)[0], "multiple": True, "help": f"{about.help} Repeatable."}
    elif about.choices:
        settings["type"] = click.Choice(about.choices, case_sensitive=False)
    elif kind in (int, float):
        settings["type"] = _number_or_word if others else kind
    if declared.default not in (MISSING, None, False, "", ()) or (kind is int and declared.default == 0):
        settings["help"] += f"  [default: {declared.default}]"
    return click.option(flag_of(name), name, **settings)


def _number_or_word(text: str) -> int | str:
    return int(text) if text.isdecimal() else text.lower()


def _shares(context: click.Context, parameter: click.Parameter, value: str | None) -> list[float] | None:
    try:
        return None if value is None else [float(number) for number in value.split(",")]
    except ValueError:
        raise click.BadParameter("give a number for each voice, as in 0.7,0.3.") from None


voice_argument = click.argument("voice_path", metavar="VOICE")
sources_argument = click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
voices_or_sources_argument = click.argument("sources", metavar="VOICE...|SOURCE...", nargs=-1, required=True)
share_option = click.option("--share", metavar="A,B", callback=_shares, help="Each voice's share.  [default: equal]")
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
force_option = click.option("--force", is_flag=True, help=Forcing.declared["force"].about.help)
