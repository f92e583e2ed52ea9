"""Counting n-grams by sorting the text's positions, one token deeper at a time."""

import numpy as np
from numpy.typing import NDArray

from writealike.engines.ngrams import Band, Ngrams
from writealike.text.corpus import Ids
from writealike.text.tokens import END, START


def count_ngrams(tokens: Ids, vocabulary: int, order: int) -> Ngrams:
    """Counts every n-gram of up to `order` tokens that lies within one sentence."""
    # Room for every n-gram to be different. The part that stays unused is never touched, and takes no memory.
    token, count, suffix, first_child = (
        np.zeros(2 + vocabulary + (order - 1) * len(tokens), np.int32) for _ in range(4)
    )
    firsts = [0, 1, 1 + vocabulary]
    token[: firsts[-1]] = np.append(START, np.arange(vocabulary))
    count[1 : firsts[-1]] = np.bincount(tokens, minlength=vocabulary)
    first_child[:2] = firsts[1:]

    # The positions at which the latest n-grams end, in the order of their nodes, less those that end a sentence.
    places = _sort(tokens.astype(np.int64))[count[1 + END] :].astype(np.int32)
    node_at, longer_node_at = tokens + 1, np.empty_like(tokens)
    token_bits = vocabulary.bit_length()
    for length in range(2, order + 1):
        contexts = slice(*firsts[-2:])
        first_places = np.zeros(contexts.stop - contexts.start + 1, np.int32)
        np.cumsum(count[contexts] * (token[contexts] != END), out=first_places[1:])
        nodes, kept = slice(contexts.stop, contexts.stop), 0
        for band in Band.cover(first_places, slice(0, len(first_places) - 1)):
            ends = places[band.nodes].astype(np.intp) + 1
            keys = band.rows << token_bits | tokens.take(ends)
            ends = ends.take(_sort(keys))
            new = np.flatnonzero(np.diff(keys, prepend=-1))
            nodes = slice(nodes.stop, nodes.stop + len(new))
            token[nodes] = keys.take(new) & ((1 << token_bits) - 1)
            count[nodes] = np.diff(new, append=len(ends))
            suffix[nodes] = node_at.take(ends.take(new))
            children = np.bincount(keys.take(new) >> token_bits, minlength=band.states.stop - band.states.start)
            first_child[contexts.start + 1 :][band.states] = nodes.start + children.cumsum()
            if length < order:
                longer_node_at[ends] = np.repeat(np.arange(nodes.start, nodes.stop), count[nodes])
                ends = ends[keys & ((1 << token_bits) - 1) != END]
                places[kept : kept + len(ends)] = ends  # over bands that are done
                kept += len(ends)
        node_at, longer_node_at = longer_node_at, node_at
        firsts.append(nodes.stop)

    count[1 + START] = 0  # it is a context, and never predicted
    size, states = firsts[-1], firsts[-2]
    return Ngrams(token[:size], count[:size], suffix[:size], first_child[: states + 1], np.array(firsts))


def _sort(keys: NDArray[np.int64]) -> NDArray[np.int64]:
    """Sorts `keys` in place, and returns where each came from.

    NumPy's vectorised sort is several times faster than its argsort, so each place rides in its key's low bits. There
    is room: a token and a place have 31 bits at most, and in a band of several rows a place and a row have 16.
    """
    bits = len(keys).bit_length()
    keys <<= bits
    origins = np.arange(len(keys))
    keys |= origins
    keys.sort()
    np.bitwise_and(keys, (1 << bits) - 1, out=origins)
    keys >>= bits
    return origins
