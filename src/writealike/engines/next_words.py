"""The whole words that a neural engine may write next, from its chances for single tokens."""

import re
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from writealike.engines.neural import NeuralEngine, log_softmax
from writealike.text.words import word_span

AFTER_A_SENTENCE, INSIDE_A_SENTENCE = "…).", "..."
"""What the engine reads ahead of the given words. With nothing, it would expect a title or source code."""

_BEAM = 24
_MOST_TOKENS_IN_A_WORD = 8
_WHOLE = 0.05  # letters that the engine ends less often than this are only the beginning of a word
_PUNCTUATION = re.compile(r"[.,;:!?…)\]।۔،؟]|\s?[—–]")
_BETWEEN_WORDS = re.compile(r"""[,;:!?…()\[\]{}"“”—–/*_`<>|=]|--|\.\.""")
_OPENING_MARKS = tuple("([“‘„—")
_INCOMPLETE = "\ufffd"  # a character that awaits more of its bytes


class _Stem(NamedTuple):
    """Tokens that spell a word, or only its beginning."""

    probability: float
    tokens: list[int]
    text: str


def next_words(engine: NeuralEngine, words: str, at_start: bool) -> dict[str, float]:
    """A beam search for whole words, and for the punctuation that may close the given ones."""
    codec, lanes = engine.codec, engine.lanes(_BEAM)
    lead = AFTER_A_SENTENCE if at_start or not words else INSIDE_A_SENTENCE
    block = codec.encode("paragraph", f"{lead} {words}".strip())
    block = block[-engine.window // 2 :] if engine.window else block
    given = codec.decode("paragraph", block)
    logits = lanes.feed({0: [codec.start, *codec.mark("paragraph"), *block]})
    after_block = lanes.bookmark(0)
    found: dict[str, float] = defaultdict(float)
    stems = [_Stem(1.0, [], "")]
    floor = 1e-6  # rises to the likeliest stem that was dropped: below it, the ranking would have gaps
    for _ in range(_MOST_TOKENS_IN_A_WORD):
        longer = []
        for stem, row in zip(stems, np.exp(log_softmax(logits)), strict=True):
            ending = seen = float(row[list(codec.stops)].sum())
            row[[*codec.stops, *codec.unwritable]] = 0
            if not stem.tokens and words:
                found[""] = ending
            elif not stem.tokens:
                row /= row.sum()  # it is given that a sentence opens
            for token in np.argsort(-row)[: 2 * _BEAM].tolist():
                tokens, chance = [*stem.tokens, token], float(row[token])
                text = codec.decode("paragraph", block + tokens)[len(given) :]
                seen += chance
                if _goes_on(stem.text, text, chance, needs_space=not given.endswith(_OPENING_MARKS)):
                    longer.append(_Stem(stem.probability * chance, tokens, text))
                elif stem.text.strip():
                    ending += chance
                elif words and (sign := _PUNCTUATION.match(text)):
                    found[sign[0].strip()] += stem.probability * chance
            # The tokens that were not looked at are taken to end the word as often as those that were.
            word = stem.text[slice(*word_span(stem.text))]
            if word and ending >= _WHOLE * seen and not stem.text.endswith(_INCOMPLETE):
                found[word] += stem.probability * ending / seen
        longer.sort(reverse=True)
        floor = max([floor, *(stem.probability for stem in longer[_BEAM:])])
        stems = [stem for stem in longer[:_BEAM] if stem.probability >= floor]
        if not stems:
            break
        for lane in range(len(stems)):
            lanes.restore(lane, after_block)
        logits = lanes.feed({lane: stem.tokens for lane, stem in enumerate(stems)})
    likely = {word: probability for word, probability in found.items() if probability >= floor / 2 or not word}
    return likely or dict(found)


def _goes_on(stem: str, text: str, chance: float, needs_space: bool) -> bool:
    """Whether `text`, which a token of this chance has made of `stem`, is still one word or its beginning."""
    if text == stem:
        return True  # a marker, which awaits its word
    if needs_space and not text[:1].isspace():
        return False  # it would be the rest of the last given word
    word = text.removeprefix(" ")
    if any(map(str.isspace, word)) or _INCOMPLETE in word.rstrip(_INCOMPLETE):
        return False
    if not word.rstrip(_INCOMPLETE):
        return True
    start, end = word_span(word)
    if start or _BETWEEN_WORDS.search(word, 0, end):
        return False
    # A dot is mostly a full stop, but in ASP.NET there is little else that could come.
    return word[end:].rstrip(_INCOMPLETE) in ("", "'", "’", "-") or (word[end:] == "." and chance > 0.5)
