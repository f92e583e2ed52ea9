"""Tables derived from a voice's articles: taken from its file where it has them, and otherwise built once."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray


class ArrayCache:
    """Holds dataclasses whose fields are arrays or numbers."""

    def __init__(self, stored: Mapping[str, NDArray[Any]] | None = None) -> None:
        self._stored = stored or {}
        self._tables: dict[str, Any] = {}

    def get[T](self, name: str, kind: type[T], build: Callable[[], T]) -> T:
        if name not in self._tables:
            if self.is_stored(name, kind):
                keys = _keys(name, kind)
                self._tables[name] = kind(**{field: _unpack(self._stored[key]) for field, key in keys.items()})
            else:
                self._tables[name] = build()
        return cast(T, self._tables[name])

    def is_stored(self, name: str, kind: type) -> bool:
        return all(key in self._stored for key in _keys(name, kind).values())

    def arrays(self) -> dict[str, NDArray[Any]]:
        """Every table that has been asked for, as the constructor takes them."""
        return {
            f"{name}.{field.name}": np.asarray(getattr(table, field.name))
            for name, table in self._tables.items()
            for field in fields(table)
        }


def _keys(name: str, kind: type) -> dict[str, str]:
    return {field.name: f"{name}.{field.name}" for field in fields(kind)}


def _unpack(array: NDArray[Any]) -> Any:
    return array if array.ndim else array.item()
