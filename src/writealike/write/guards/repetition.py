"""How much a text repeats itself, and holding that to the author's own level. Left alone, a small model loops."""

import functools
from collections.abc import Callable, Sequence, Set

from writealike.article import Article
from writealike.segmentation import split_words
from writealike.text.words import fold_word

_RUN = 4  # words
_MOST_WORDS = 500_000  # more would not move the author's rate
_SHORT = 4  # letters; a word with fewer is mostly grammar
_STEM = 6  # letters; words that agree this far count as one
_REMEMBERED = 30_000  # characters
_FEWEST_WORDS = 200  # a short text may repeat as much as one of this length
# What it costs, in logits, to complete a run of 2, 3, 4... words that the text has already.
_PENALTIES = (0.3, 1.0, 2.0, 4.0, 8.0)
_PENALTIES_WHEN_SPENT = (0.3, 1.5, 8.0, 12.0, 16.0)
# And to use a word again, right after itself, for each use in the sentence, and for each but one nearby.
_NEXT_DOOR, _SAME_SENTENCE, _NEARBY = 3.0, 0.9, 0.5

_fold_word = functools.lru_cache(4096)(fold_word)  # a sentence is folded again at every token


def runs_of(words: list[str]) -> list[tuple[str, ...]]:
    """What repetition is counted in."""
    return list(zip(*(words[offset:] for offset in range(_RUN)), strict=False))


def count_repeats(runs: list[tuple[str, ...]], earlier: Set[tuple[str, ...]] = frozenset()) -> int:
    return len(runs) - len(set(runs) - earlier)


def repetition_rate(articles: Sequence[Article]) -> float:
    """The share of four-word runs that came earlier in the same article's body."""
    articles = articles[:: 1 + sum(article.words for article in articles) // _MOST_WORDS]
    runs = [runs_of(_fold(" ".join(block.text for block in article.blocks))) for article in articles]
    return sum(map(count_repeats, runs)) / max(1, sum(map(len, runs)))


def loops(text: str) -> bool:
    """Whether a word comes four times running, or a phrase three times. Cold sampling leads to this."""
    words = split_words(text)
    for period in range(1, min(12, len(words) // 3) + 1):
        needed, run = max(3, 2 * period), 0
        for word, earlier in zip(words[period:], words, strict=False):
            run = run + 1 if word == earlier else 0
            if run == needed:
                return True
    return False


class RepetitionPenalty:
    """What one article has said so far, in all of its sections. `rate` is the author's `Calibration.repetition`."""

    def __init__(self, rate: float) -> None:
        self._rate = rate
        self._text = " "
        self._runs: set[tuple[str, ...]] = set()
        self._repeated = 0

    def add(self, sentence: str) -> None:
        self._repeated += count_repeats(runs_of(_fold(sentence)), self._runs)
        self.remember(sentence)

    def remember(self, text: str) -> None:
        """For text that was there already, whose own repeats are not held against what follows."""
        words = _fold(text)
        self._runs.update(runs_of(words))
        self._text = f"{self._text[-_REMEMBERED:]}{' '.join(words)} | "

    def can_afford(self, sentence: str) -> bool:
        repeats = count_repeats(runs_of(_fold(sentence)), self._runs)
        return repeats == 0 or repeats <= self._allowance

    def listen(self, nearby: str) -> Callable[[str], float]:
        """The penalty for a sentence that follows `nearby`, and whose last word has just begun."""
        nearby = " " + " ".join(_fold(nearby))

        def penalty(sentence: str) -> float:
            words = _fold(sentence)
            return self._for_a_run(words) + _for_a_word(words, nearby)

        return penalty

    def _for_a_run(self, words: list[str]) -> float:
        if len(words) > 2 and words[-1] == words[-2] == words[-3]:
            return _PENALTIES[-1]
        said = f"{self._text}{' '.join(words[:-1])} "
        # A short last word is taken to be whole, and a longer one to be any word that begins so.
        ending = " " if words and len(words[-1]) < _SHORT else ""
        penalty = 0.0
        for length, cost in enumerate(_PENALTIES if self._allowance >= 1 else _PENALTIES_WHEN_SPENT, 2):
            if len(words) < length or f" {' '.join(words[-length:])}{ending}" not in said:
                break
            penalty = cost
        return penalty

    @property
    def _allowance(self) -> float:
        return self._rate * max(_FEWEST_WORDS, len(self._runs)) - self._repeated


def _for_a_word(words: list[str], nearby: str) -> float:
    """Even where no phrase repeats, a small model harps on its key words."""
    if not words or len(words[-1]) < _SHORT:
        return 0.0
    stem = words[-1][:_STEM]
    uses = [word.startswith(stem) for word in words[:-1]]
    return _NEXT_DOOR * any(uses[-1:]) + _SAME_SENTENCE * sum(uses) + _NEARBY * max(0, nearby.count(f" {stem}") - 1)


def _fold(text: str) -> list[str]:
    return list(filter(None, map(_fold_word, split_words(text))))
