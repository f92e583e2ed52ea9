"""What it costs a word engine to spell a word that it does not know, so that it is judged on the whole text."""

from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from writealike.engines.array_cache import ArrayCache
from writealike.engines.count.kneser_ney import KneserNeyTable
from writealike.engines.count.tables import look_up
from writealike.text.corpus import Corpus, pack_vocabulary
from writealike.text.tokens import END, MARKS, START

_ORDER = 5
_BYTES = [str(byte) for byte in range(256)]


class Speller:
    """A Kneser-Ney model of the bytes of the known words, in which each word is a sentence."""

    def __init__(self, known: Collection[str]) -> None:
        self._table = KneserNeyTable(
            _as_bytes([word for word in known if word not in MARKS] or [""]), np.ones(1, np.bool_), _ORDER, ArrayCache()
        )

    def bits(self, words: Sequence[str]) -> NDArray[np.float64]:
        if not words:
            return np.empty(0)
        text = _as_bytes(words)
        found = look_up(self._table, text)
        # All unseen bytes share the one unknown token's chance.
        bits = 8 * found.unknown - np.log2(found.probabilities(self._table.ngrams, self._table.smoothing))
        ends = np.flatnonzero(text.tokens[text.tokens != START] == END)
        return np.diff(np.cumsum(bits)[ends], prepend=0)


def _as_bytes(words: Collection[str]) -> Corpus:
    # The marks are the bytes 0 and 1, which no word holds, so a byte can be its own id.
    ids = np.frombuffer("".join(MARKS[START] + word + MARKS[END] for word in words).encode(), np.uint8)
    return Corpus(
        spellings=pack_vocabulary(_BYTES),
        hashes=np.zeros(len(_BYTES), np.uint64),
        tokens=ids.astype(np.int32),
        part_starts=np.array([0, len(ids)]),
        part_roles=np.zeros(1, np.uint8),
        article_starts=np.array([0, 1]),
    )
