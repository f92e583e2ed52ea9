"""How options are declared. Each is one field of a frozen dataclass, with its type, its range and its help.

The command line's flags, the Python API's keywords and the studio's fields are all built from those fields.
"""

import datetime
import functools
import math
import numbers
import os
import reprlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import MISSING, FrozenInstanceError, dataclass, field, fields
from inspect import Parameter, Signature
from types import NoneType
from typing import (
    Any,
    ClassVar,
    Concatenate,
    Literal,
    NamedTuple,
    Union,
    cast,
    dataclass_transform,
    get_args,
    get_origin,
)

import numpy as np

from writealike.errors import OptionError

FilePath = str | os.PathLike[str]


_NOUNS = {bool: "True or False", int: "a whole number", float: "a number", str: "text", os.PathLike: "a path"}


class Option(NamedTuple):
    """What a field's type does not say. One without `help` has no flag."""

    help: str = ""
    metavar: str | None = None
    choices: Sequence[str] = ()
    least: float | None = None
    above: float | None = None
    most: float | None = None
    below: float | None = None
    hint: str = ""
    """What to do instead of going out of range."""
    convert: Callable[[Any], Any] | None = None
    """Applied to the value, or to each of several."""

    def check_range(self, flag: str, value: object) -> None:
        bounds = {"at least": self.least, "above": self.above, "at most": self.most, "under": self.below}
        for number in value if isinstance(value, tuple) else [value]:
            if isinstance(number, int | float) and not (
                -math.inf < number < math.inf
                and (self.least is None or number >= self.least)
                and (self.above is None or number > self.above)
                and (self.most is None or number <= self.most)
                and (self.below is None or number < self.below)
            ):
                wanted = " and ".join(f"{words} {bound:,}" for words, bound in bounds.items() if bound is not None)
                raise OptionError(f"{flag} is {value}, and must be {wanted or 'finite'}. {self.hint}".strip())


def option(*about: Any, default: Any = MISSING, kw_only: bool = True, **more: Any) -> Any:
    """A field. The other arguments are those of `Option`."""
    return field(default=default, kw_only=kw_only, metadata={Option: Option(*about, **more)})


class Declaration(NamedTuple):
    type: Any
    default: Any
    is_positional: bool
    about: Option

    @property
    def types(self) -> tuple[Any, ...]:
        """Those that it may have, None apart."""
        return alternatives(self.type)

    @property
    def is_plain_data(self) -> bool:
        """Whether it is made of text and numbers alone, and names no file."""
        return all(
            kind in (bool, int, float, str, Sequence[str], Sequence[int]) or get_origin(kind) is Literal
            for kind in self.types
        )


@dataclass_transform(frozen_default=True, kw_only_default=True, field_specifiers=(option,))
class Options:
    """Subclasses are frozen dataclasses that check their arguments. None stands for an option's default."""

    declared: ClassVar[dict[str, Declaration]] = {}

    def __init_subclass__(cls) -> None:
        # The methods below serve every subclass, since generating them for each would slow every command's start.
        cls.__doc__ = cls.__doc__ or cls.__name__
        made: Any = dataclass(init=False, repr=False, eq=False, kw_only=True)(cls)
        cls.declared = {
            f.name: Declaration(f.type, f.default, not f.kw_only, f.metadata.get(Option, Option()))
            for f in sorted(fields(made), key=lambda f: bool(f.kw_only))
        }

    def __init__(self, *arguments: Any, **given: Any) -> None:
        for value, (name, declaration) in zip(arguments, [*self.declared.items(), ("", None)], strict=False):
            if not (declaration and declaration.is_positional) or name in given:
                raise OptionError(
                    f"{reprlib.repr(value)} is one argument too many. Give each option once, by its name."
                )
            given[name] = value
        if unknown := given.keys() - self.declared.keys():
            from difflib import get_close_matches

            near = get_close_matches(name := min(unknown), self.declared, 1)
            remedy = f"Did you mean {near[0]}?" if near else f"Choose from {', '.join(self.declared)}."
            raise OptionError(f"There is no option called {name} here. {remedy}")
        for name, (kind, default, _, about) in self.declared.items():
            if (value := given.get(name)) is None and default is not MISSING:
                value = default
            elif value is not default:
                about.check_range(flag_of(name) if about.help else name, value := checked(name, value, kind))
                if convert := about.convert:
                    value = tuple(map(convert, value)) if isinstance(value, tuple) else convert(value)
            vars(self)[name] = value
        self.check()

    def check(self) -> None:
        """Raises OptionError for options that do not go together."""

    def __setattr__(self, name: str, value: object) -> None:
        raise FrozenInstanceError(name)

    def __eq__(self, other: object) -> bool:
        return type(self) is type(other) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(tuple(vars(self).values()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={getattr(self, name)!r}' for name in self.declared)})"

    def part[Declared: Options](self, kind: type[Declared]) -> Declared:
        """The options of one of the classes that this one is made of."""
        vars(part := object.__new__(kind)).update({name: getattr(self, name) for name in kind.declared})
        return part


def takes[**P, Declared: Options, Owner, Result](
    kind: Callable[P, Declared],
) -> Callable[[Callable[[Owner, Declared], Result]], Callable[Concatenate[Owner, P], Result]]:
    """Turns `function(first, options)` into one that takes the options' fields as its own arguments."""

    def decorate(function: Callable[[Owner, Declared], Result]) -> Any:
        first = function.__code__.co_varnames[0]

        @functools.wraps(function)
        def with_keywords(*arguments: Any, **keywords: Any) -> Result:
            if not arguments and first not in keywords:
                raise OptionError(f"{function.__name__} needs its {first}. Give that first.")
            owner, *rest = arguments or [keywords.pop(first)]
            return function(owner, cast(Any, kind)(*rest, **keywords))

        declared = {first: Declaration(Parameter.empty, MISSING, True, Option())} | cast(Any, kind).declared
        vars(with_keywords)["__signature__"] = Signature(  # for help() and notebooks
            [
                Parameter(
                    name,
                    Parameter.POSITIONAL_OR_KEYWORD if each.is_positional else Parameter.KEYWORD_ONLY,
                    default=Parameter.empty if each.default is MISSING else each.default,
                    annotation=each.type,
                )
                for name, each in declared.items()
            ]
        )
        return with_keywords

    return decorate


def flag_of(name: str) -> str:
    return "-" * min(2, len(name)) + name.rstrip("_").replace("_", "-")


@functools.cache
def alternatives(kind: Any) -> tuple[Any, ...]:
    return tuple(k for k in get_args(kind) if k is not NoneType) if get_origin(kind) is Union else (kind,)


def checked(name: str, value: Any, kind: Any) -> Any:
    """`value` as a `kind`. Where several may be given, one stands for a tuple of one."""
    for alternative in alternatives(kind):
        if (converted := _converted(value, alternative)) is not MISSING:
            return converted
    wanted = " or ".join(dict.fromkeys(map(_noun, alternatives(kind))))
    raise OptionError(f"{name} is {reprlib.repr(value)}, of type {type(value).__name__}. Give {wanted}.")


def _converted(value: Any, kind: Any) -> Any:
    if type(value) is kind:
        return value
    origin, arguments = get_origin(kind) or kind, get_args(kind)
    if origin is Literal:
        return value if isinstance(value, str) and value in arguments else MISSING
    if origin in (Sequence, tuple):
        is_several = isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)
        values = list(value) if is_several else [value]
        items = tuple(
            next((c for k in alternatives(arguments[0]) if (c := _converted(item, k)) is not MISSING), MISSING)
            for item in values
        )
        fits = origin is Sequence or len(items) == len(arguments)
        return items if fits and not any(item is MISSING for item in items) else MISSING
    if isinstance(value, bool | np.bool_):
        return bool(value) if kind is bool else MISSING
    if kind in (int, float):
        return kind(value) if isinstance(value, numbers.Integral if kind is int else numbers.Real) else MISSING
    return value if isinstance(value, origin) else MISSING


def _noun(kind: Any) -> str:
    origin, arguments = get_origin(kind) or kind, get_args(kind)
    if origin is Literal:
        return " or ".join(map(repr, arguments))
    if origin in (Sequence, tuple):
        each = " or ".join(map(_noun, alternatives(arguments[0])))
        return f"{each}, or a list of such" if origin is Sequence else f"{len(arguments)} values, each {each}"
    nouns: dict[Any, str] = {**_NOUNS, Callable: "a function", datetime.date: "a date"}
    return nouns.get(origin, origin.__name__ + " objects")
