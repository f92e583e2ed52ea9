"""The whole words that a neural engine may write next, from its chances for single tokens."""

import re
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from writealike.engines.neural import NeuralEngine, log_softmax

_BEAM = 24
_MOST_TOKENS_IN_A_WORD = 5
_WORD_OR_SIGN = re.compile(r"\s*(\w+(?:['’-]\w*)*|\S)?")


class _Stem(NamedTuple):
    """Tokens that spell a word, or only its beginning."""

    probability: float
    tokens: list[int]
    word: str


def next_words(engine: NeuralEngine, block: list[int]) -> dict[str, float]:
    """A beam search for whole words. A stem keeps the probability that no likely token lengthens it."""
    codec, lanes = engine.codec, engine.lanes(_BEAM)
    given = len(codec.decode("paragraph", block))
    logits = lanes.feed({0: [codec.start, *codec.mark("paragraph"), *block]})
    after_block = lanes.bookmark(0)
    found: dict[str, float] = defaultdict(float)
    stems = [_Stem(1.0, [], "")]
    floor = 1e-6  # rises to the likeliest stem that was dropped: below it, the ranking would have gaps
    for _ in range(_MOST_TOKENS_IN_A_WORD):
        longer = []
        for stem, row in zip(stems, np.exp(log_softmax(logits)), strict=True):
            if not stem.tokens:
                found[""] = float(row[list(codec.stops)].sum())
            row[[*codec.stops, *codec.unwritable]] = 0
            left = stem.probability
            for token in np.argsort(-row)[: 2 * _BEAM].tolist():
                tokens = [*stem.tokens, token]
                match = _WORD_OR_SIGN.match(codec.decode("paragraph", block + tokens), given)
                word = (match and match[1]) or ""
                if word != stem.word or not word:
                    longer.append(_Stem(stem.probability * float(row[token]), tokens, word))
                    left -= longer[-1].probability
            if stem.word:
                found[stem.word] += left
        longer.sort(reverse=True)
        floor = max([floor, *(stem.probability for stem in longer[_BEAM:])])
        stems = [stem for stem in longer[:_BEAM] if stem.probability >= floor]
        if not stems:
            break
        for lane in range(len(stems)):
            lanes.restore(lane, after_block)
        logits = lanes.feed({lane: stem.tokens for lane, stem in enumerate(stems)})
    return {word: probability for word, probability in found.items() if probability >= floor / 2 or not word}
