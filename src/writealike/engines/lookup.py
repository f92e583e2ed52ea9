"""Finding a whole text's n-grams in a table."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from writealike.engines.ngrams import ROOT, Ngrams
from writealike.engines.tables import Smoothing, Table
from writealike.text.corpus import Corpus, Ids
from writealike.text.tokens import END, START


@dataclass(frozen=True)
class Found:
    """One entry for each token that is predicted, which is all but START."""

    states: Ids
    """The longest known context before the token."""
    nodes: Ids
    """The longest known n-gram that ends with it: ROOT for an unknown token."""

    @property
    def unknown(self) -> NDArray[np.bool_]:
        return np.equal(self.nodes, ROOT)

    def probabilities(self, ngrams: Ngrams, smoothing: Smoothing) -> NDArray[np.float64]:
        """Each n-gram's own probability, times the backoff of every longer context that lacked the token."""
        probabilities = smoothing.probability.take(self.nodes).astype(np.float64)
        at, states, nodes = np.arange(len(self.nodes)), self.states, self.nodes
        while len(at):
            # Shorter n-grams come first in the trie, and a node's context is on the state's chain of suffixes.
            longer = np.flatnonzero((nodes < ngrams.first_child.take(states)) & (states != ROOT))
            at, states, nodes = at.take(longer), states.take(longer), nodes.take(longer)
            probabilities[at] *= smoothing.backoff.take(states)
            states = ngrams.suffix.take(states)
        return probabilities


def look_up(table: Table, text: Corpus) -> Found:
    ngrams = table.ngrams
    ids = table.corpus.ids_of(text.vocabulary.tolist())
    ids[~ngrams.known[ids]] = -1
    tokens = ids.take(text.tokens)
    longest = tokens + 1
    # One length at a time: only an n-gram that was found can be the start of a longer one.
    ends = np.flatnonzero(tokens > END)
    for _ in range(1, ngrams.order):
        nodes = ngrams.children(longest.take(ends), tokens.take(ends + 1))
        found = np.flatnonzero(nodes)
        ends = ends.take(found) + 1
        longest[ends] = nodes.take(found)
        ends = ends[tokens.take(ends) != END]
    predicted = np.flatnonzero(tokens != START)
    before = longest.take(predicted - 1)
    return Found(np.where(before < ngrams.states, before, ngrams.suffix.take(before)), longest.take(predicted))
