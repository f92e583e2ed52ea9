"""Checks an export's JSON where it enters, so that a reader may trust its types and a later fault is our own."""

import json
import re
from collections.abc import Iterator
from typing import Any

from writealike.read.post import UnreadableError

ID = (str, int)
_SPACE = re.compile(r"\s*")
_WORDS = {str: "text", int: "a number", float: "a number", bool: "true or false", list: "a list", dict: "an object"}


def json_values(text: str) -> Iterator[Any]:
    """One value, or several in a row as in JSON Lines."""
    decoder = json.JSONDecoder(strict=False)
    position = 0
    while (space := _SPACE.match(text, position)) and space.end() < len(text):
        try:
            value, position = decoder.raw_decode(text, space.end())
        except json.JSONDecodeError as error:
            raise UnreadableError(f"line {error.lineno} is not valid JSON ({error.msg}); mend it") from error
        except ValueError as error:
            raise UnreadableError("it holds a number of thousands of digits; mend it") from error
        yield value


def checked(value: Any, shape: Any, name: str) -> Any:
    """The value, if it has the shape: a type, [shape], {key: shape}, or a tuple of these to choose from.

    A key may be missing, and one whose value is null is removed.
    """
    for each in shape if isinstance(shape, tuple) else (shape,):
        if isinstance(each, type):
            if isinstance(value, each):
                return value
        elif isinstance(each, list) and isinstance(value, list):
            for item in value:
                checked(item, each[0], f"an item of {name}")
            return value
        elif isinstance(each, dict) and isinstance(value, dict):
            for key in each.keys() & value.keys():
                if value[key] is None:
                    del value[key]
                else:
                    checked(value[key], each[key], f'"{key}"')
            return value
    raise UnreadableError(
        f"it is not laid out as expected ({name} is {_WORDS.get(type(value), 'null')}); export it again"
    )
