"""Whether runs of words occur in the archive: one sorted array that answers for every length at once."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from writealike.text.words import Hashes

HEAD = 4
"""The shortest run that the default rules ask about: 70% of a five-word sentence, and one more."""

_TAIL, _BITS = 7, 5
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_CHUNK = 1 << 16  # keeps the passes over a large archive in the processor's cache


@dataclass(frozen=True)
class CopyIndex:
    """Each position's key is a hash of the `head` words there, then five bits for each of the next seven.

    A run is in the archive only if some key starts with the run's bits. So a copy is never missed, while a
    run that stops one word short of being a copy is taken for one about once in 32 times.
    """

    keys: Hashes
    head: int

    @classmethod
    def of(cls, words: Hashes, head: int = HEAD) -> CopyIndex:
        keys = np.empty_like(words)
        for first in range(0, len(words), _CHUNK):
            keys[first : first + _CHUNK] = _keys(words[first : first + _CHUNK + head + _TAIL], head)[:_CHUNK]
        keys.sort()
        return cls(keys, head)

    def holds(self, words: Hashes, starts: NDArray[Any], lengths: NDArray[Any]) -> NDArray[np.bool_]:
        """Whether the archive has words[start:start + length], for lengths of `head` or more."""
        keys = _keys(words, self.head)
        span = self.head + _TAIL
        spare_bits = ((span - np.minimum(lengths, span)) * _BITS).astype(np.uint64)
        found = self._has_prefix(keys.take(starts), spare_bits)
        # A run longer than a key is held if all of its stretches are.
        for offset in range(1, int(lengths.max(initial=0)) - span + 1):
            open_ = np.flatnonzero(found & (lengths >= span + offset))
            if not len(open_):
                break
            found[open_] = self._has_prefix(keys.take(starts[open_] + offset), spare_bits[open_])
        return found

    def _has_prefix(self, keys: Hashes, spare_bits: Hashes) -> NDArray[np.bool_]:
        prefixes = keys >> spare_bits
        lowest = prefixes << spare_bits
        order = lowest.argsort()  # a search for sorted keys stays in the cache
        places = np.empty_like(order)
        places[order] = self.keys.searchsorted(lowest.take(order))
        return np.equal(self.keys.take(places, mode="clip") >> spare_bits, prefixes)


def _keys(words: Hashes, head: int) -> Hashes:
    size = len(words)
    padded = np.concatenate((words, np.zeros(head + _TAIL, np.uint64)))
    keys = words * _MULTIPLIER
    for offset in range(1, head):
        keys ^= padded[offset : offset + size]
        keys *= _MULTIPLIER
    keys >>= np.uint64(_TAIL * _BITS)
    padded >>= np.uint64(64 - _BITS)
    bits = np.uint64(_BITS)
    for offset in range(head, head + _TAIL):
        keys <<= bits
        keys |= padded[offset : offset + size]
    return keys
