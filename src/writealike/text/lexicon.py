"""Numbering tokens straight from their bytes. A Python string for each would take several times as long."""

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

Ids = NDArray[np.int32]
Spelled = NDArray[np.uint8]
"""Tokens in UTF-8, with a space between them."""

SPACE = ord(" ")

_Keys = NDArray[np.uint64]
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_LONGEST_IN_LOCKSTEP = 32  # bytes
_CHUNK = 1 << 15  # tokens whose working arrays fit in the processor's cache
_EMPTY = np.iinfo(np.int32).max


def token_starts(text: Spelled) -> NDArray[np.intp]:
    """[tokens + 1], as if a space followed the last token too."""
    opens = np.ones(len(text) + 2, np.bool_)
    np.equal(text, SPACE, out=opens[1:-1])
    return opens.nonzero()[0]


def spell(text: Spelled, starts: NDArray[np.intp], tokens: NDArray[np.integer]) -> Spelled:
    """Some of a text's tokens, each with a space after it."""
    firsts, ends = starts.take(tokens), starts.take(tokens + 1)
    sizes = ends - firsts
    written = sizes.cumsum()
    places = np.repeat(ends - written, sizes)
    spelled = text.take(places + np.arange(len(places)), mode="clip")
    spelled[written - 1] = SPACE
    return spelled


class Lexicon:
    """A hash table that numbers tokens by their first appearance. It tells them apart by a hash of 64 bits."""

    def __init__(self, vocabulary: Spelled) -> None:
        self._spellings = [vocabulary]
        self._keys = _keys(vocabulary, token_starts(vocabulary))
        self._fill(len(self))

    def __len__(self) -> int:
        return len(self._keys)

    def spellings(self) -> Spelled:
        return np.concatenate(self._spellings)

    def find(self, text: Spelled) -> Ids:
        """-1 stands for a token that is not here."""
        ids = self._find(_keys(text, token_starts(text)))
        return np.where(ids == _EMPTY, -1, ids)

    def add(self, text: Spelled) -> Ids:
        """The id of each token, of which the new ones get the next ids."""
        starts = token_starts(text)
        ids = self._find(keys := _keys(text, starts))
        if len(missing := np.flatnonzero(ids == _EMPTY)):
            old, keys = len(self), keys.take(missing)
            if 2 * (old + len(keys)) > len(self._slots):
                self._fill(old + len(keys))
            slots = self._claim(keys, old)
            new = np.flatnonzero(self._slots.take(slots) == np.arange(old, old + len(keys)))
            self._slots[slots.take(new)] = np.arange(old, old + len(new))
            ids[missing] = self._slots.take(slots)
            self._keys = np.concatenate((self._keys, keys.take(new)))
            self._spellings.append(np.roll(spell(text, starts, missing.take(new)), 1))
        return ids

    def _fill(self, room: int) -> None:
        self._slots = np.full(1 << (3 * room).bit_length(), _EMPTY, np.int32)
        self._claim(self._keys, 0)

    def _first_slots(self, keys: _Keys) -> NDArray[np.int64]:
        return (keys >> np.uint64(65 - len(self._slots).bit_length())).view(np.int64)

    def _find(self, keys: _Keys) -> Ids:
        slots = self._first_slots(keys)
        ids = self._slots.take(slots)
        going = np.flatnonzero((self._keys.take(ids, mode="clip") != keys) & (ids != _EMPTY))
        while len(going):
            slots[going] += 1
            ids[going] = found = self._slots.take(slots.take(going), mode="wrap")
            going = going[(self._keys.take(found, mode="clip") != keys.take(going)) & (found != _EMPTY)]
        return ids

    def _claim(self, keys: _Keys, offset: int) -> NDArray[np.int64]:
        """A slot for each of some new keys. It holds `offset` plus the place of the first key that is equal."""
        slots, going = self._first_slots(keys), np.arange(len(keys), dtype=np.int32)
        while len(going):
            is_free = self._slots.take(tried := slots.take(going)) == _EMPTY
            claiming, claimed = going[is_free], tried[is_free]
            np.minimum.at(self._slots, claimed, claiming + offset)
            beaten = claiming[keys.take(self._slots.take(claimed) - offset) != keys.take(claiming)]
            going = np.concatenate((going[~is_free], beaten))
            slots[going] = (slots.take(going) + 1) % len(self._slots)
        return slots


def _keys(text: Spelled, starts: NDArray[np.intp]) -> _Keys:
    """A hash of each token, from eight bytes at a time."""
    if len(starts) > _CHUNK + 1:
        chunks = (starts[first : first + _CHUNK + 1] for first in range(0, len(starts) - 1, _CHUNK))
        return np.concatenate([_keys(text[chunk[0] : chunk[-1] - 1], chunk - chunk[0]) for chunk in chunks])
    padded = np.concatenate((text, np.zeros(8, np.uint8)))
    eights: _Keys = np.ndarray(len(text) + 1, "<u8", padded, strides=(1,))

    def piece(firsts: NDArray[np.intp], sizes: NDArray[np.intp]) -> _Keys:
        kept = np.minimum(sizes, 8).view(np.uint64)
        return (eights[firsts] << (64 - (kept << 3))) ^ kept

    sizes = np.diff(starts) - 1
    keys = piece(starts[:-1], sizes) * _MULTIPLIER
    longer = np.flatnonzero(sizes > 8)
    for read in range(8, _LONGEST_IN_LOCKSTEP, 8):
        so_far, left = keys.take(longer), sizes.take(longer) - read
        so_far ^= so_far >> 32
        keys[longer] = (so_far * _MULTIPLIER ^ piece(starts.take(longer) + read, left)) * _MULTIPLIER
        longer = longer[left > 8]
    for token in longer.tolist():
        keys[token] = xxh3_64_intdigest(padded[starts[token] : starts[token + 1] - 1].data)
    return keys
