"""Writing a smoothed table in the ARPA format."""

import re
from collections.abc import Iterator

import numpy as np

from writealike.engines.kneser_ney import KneserNeyTable
from writealike.engines.ngrams import ROOT, START_NODE
from writealike.text.tokens import END, GLUE, START

JOINER = "￭"
"""Stands on the side where punctuation touches its word."""

_NEVER = -99.0
_BATCH = 100_000
# ARPA has no escapes of its own, so white space and look-alikes of its marks are spelled as character references.
_RESERVED = re.compile(rf"[\t\n\r]|{JOINER}|^<(?=(?:/?s|unk|UNK)>$)|&(?=#(?:9|10|13|38|60|{ord(JOINER)});)")


def arpa_word(token: str) -> str:
    return _RESERVED.sub(lambda match: f"&#{ord(match[0])};", token).replace(GLUE, JOINER)


def arpa_lines(table: KneserNeyTable) -> Iterator[str]:
    """The file, in pieces of whole lines."""
    ngrams, smoothing = table.ngrams, table.smoothing
    words = np.array([arpa_word(token) for token in table.corpus.vocabulary], dtype=object)
    words[[END, START]] = "</s>", "<s>"
    parents = ngrams.parents()
    lengths = range(1, ngrams.order + 1)
    nodes = {length: np.arange(ngrams.of_length(length).start, ngrams.of_length(length).stop) for length in lengths}
    nodes[1] = nodes[1][ngrams.known]

    yield "\\data\\\n" + "".join(f"ngram {length}={len(nodes[length]) + (length == 1)}\n" for length in lengths)
    for length in lengths:
        yield f"\n\\{length}-grams:\n"
        if length == 1:
            yield f"{np.log10(smoothing.probability[ROOT]):.7g}\t<unk>\t0\n"
        row = "%.7g\t" + " ".join(["%s"] * length) + "\t%.7g" * (length < ngrams.order) + "\n"
        for first in range(0, len(nodes[length]), _BATCH):
            batch = ancestors = nodes[length][first : first + _BATCH]
            chances = np.where(batch == START_NODE, 10**_NEVER, smoothing.probability[batch].astype(np.float64))
            columns = [np.log10(chances).clip(max=0)]
            for _ in range(length):
                columns.insert(1, words[ngrams.token[ancestors]])
                ancestors = parents[ancestors]
            if length < ngrams.order:
                columns.append(np.log10(smoothing.backoff[batch]))
            yield "".join(map(row.__mod__, zip(*(column.tolist() for column in columns), strict=True)))
    yield "\n\\end\\\n"
