"""Writing a smoothed table in the ARPA format."""

import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from writealike.engines.count.bands import listed
from writealike.engines.count.kneser_ney import KneserNeyTable
from writealike.engines.count.trie import ROOT
from writealike.segmentation import JOINT
from writealike.text.tokens import END, GLUE, START

JOINER = "￭"
"""Stands on the side where punctuation touches its word."""

_FIRST_DIGITS = np.array([f"-{hundredths / 100:.2f}" for hundredths in range(9_901)], dtype=object)
_LAST_DIGITS = np.array([f"{millionths:04}" for millionths in range(10_000)], dtype=object)
# ARPA has no escapes of its own, so white space and look-alikes of its marks are spelled as character references.
_RESERVED = re.compile(rf"[\t\n\r{JOINT}]|{JOINER}|^<(?=(?:/?s|unk|UNK)>$)|&(?=#(?:9|10|13|31|38|60|{ord(JOINER)});)")


def arpa_word(token: str) -> str:
    return _RESERVED.sub(lambda match: f"&#{ord(match[0])};", token).replace(GLUE, JOINER)


def arpa_lines(table: KneserNeyTable) -> Iterator[str]:
    """The file, in pieces of whole lines."""
    table = table.in_full()
    ngrams, smoothing = table.whole, table.smoothing
    words = np.array([arpa_word(token) for token in table.corpus.vocabulary], dtype=object)
    words[[END, START]] = "</s>", "<s>"
    spaced, parents = " " + words, ngrams.parents()
    lengths = range(1, ngrams.order + 1)
    sizes = [ngrams.known.sum() + 1, *np.diff(ngrams.first_of_length)[2:]]

    yield "\\data\\\n" + "".join(f"ngram {length}={size}\n" for length, size in zip(lengths, sizes, strict=True))
    for length in lengths:
        yield f"\n\\{length}-grams:\n"
        if length == 1:
            yield "".join(_logarithms(smoothing.probability[[ROOT]])[0]) + "\t<unk>\t0\n"
        for band in ngrams.bands(length):
            nodes = ancestors = listed(band.nodes)[ngrams.known if length == 1 else ...]
            # Joining pieces that are made already is several times faster than formatting each line.
            pieces = np.full((len(nodes), length + 7), "", dtype=object)
            pieces[:, :2], pieces[:, 2] = _logarithms(smoothing.probability[nodes]), "\t"
            for column in range(length, 0, -1):
                pieces[:, 2 + column] = (spaced if column > 1 else words)[ngrams.token[ancestors]]
                ancestors = parents[ancestors]
            if length < ngrams.order:
                pieces[:, -4], pieces[:, -3:-1] = "\t", _logarithms(smoothing.backoff[nodes])
            pieces[:, -1] = "\n"
            yield "".join(pieces.ravel().tolist())
    yield "\n\\end\\\n"


def _logarithms(chances: NDArray[np.float32]) -> NDArray[np.object_]:
    """Each to six decimals, in two pieces. No chance at all, which is START's, is written as -99."""
    logarithms = np.log10(chances.astype(np.float64).clip(1e-99, 1))
    high, low = np.divmod(np.rint(-1e6 * logarithms).astype(np.intp), len(_LAST_DIGITS))
    return np.stack((_FIRST_DIGITS[high], _LAST_DIGITS[low]), axis=1)
