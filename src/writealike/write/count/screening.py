"""Looking for slurs and banned words once in each token, so that most sentences of a batch need no search."""

from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from writealike.engines.count.engine import CountEngine
from writealike.text.bans import Bans
from writealike.write.count.walker import Candidates
from writealike.write.guards.slurs import Slurs

_HARMLESS, _SUSPECT, _UNSEEN = range(3)

# For each engine, what is known of its tokens under the last bans that it was given.
_latest: WeakKeyDictionary[CountEngine, tuple[Bans | None, NDArray[np.int8]]] = WeakKeyDictionary()


def harmless(batch: Candidates, banned: Bans | None) -> NDArray[np.bool_]:
    """Which candidates have no token that could be part of a slur or of a banned phrase."""
    corpus, slurs = batch.engine.corpus, Slurs()
    bans, verdicts = _latest.get(batch.engine, (None, None))
    if verdicts is None or bans is not banned:
        verdicts = np.full(len(corpus.hashes), _UNSEEN, np.int8)
        _latest[batch.engine] = banned, verdicts
    places = np.flatnonzero(verdicts.take(batch.tokens))
    tokens = batch.tokens.take(places)
    unseen = np.flatnonzero(np.bincount(tokens[verdicts.take(tokens) == _UNSEEN]))
    verdicts[unseen] = [
        slurs.are_in(token) or (banned is not None and banned.may_be_in(token))
        for token in corpus.vocabulary[unseen].tolist()
    ]
    are_harmless = np.ones(len(batch), np.bool_)
    are_harmless[batch.lengths.cumsum().searchsorted(places[verdicts.take(tokens) == _SUSPECT], side="right")] = False
    return are_harmless
