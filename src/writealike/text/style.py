"""How much a text is like an author's, in the traits of `traits.py`.

English is scored by a likelihood ratio: the author's rates against those of the register that explains the text best.
Any language is scored by a distance from the author's rates, like Burrows's Delta. The author's own passages, each
scored by the rest of the archive, say what scores to expect.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files

import numpy as np

from writealike.article import Article, Block
from writealike.text.corpus import Corpus, Splitting
from writealike.text.languages import FUNCTION_WORDS
from writealike.text.traits import Floats, Prose, Sightings, Tally, Traits
from writealike.text.words import fold_word

LIMIT = 1.4
"""The deviation within which a text is like the author. Nearly nine in ten of their unseen posts are."""

_PASSAGE_WORDS = 700
_FOLDS, _MOST_PASSAGES = 10, 300
_MOST_TOKENS = 300_000  # more would not move the rates
_HALF_LIFE, _PRIOR_WORDS = 50_000, 1_000  # words
_FEW_WORDS = 10_000  # an archive this small shows half of the author's variance
_USUAL_DISPERSION, _ITS_WEIGHT = 0.3, 5
_MOST_EVIDENCE = 1.0  # from one trait, in nats, so that no word of a post's subject decides
_COMMON = 1 / 400  # a rarer trait adds only noise to the distance
_ENGLISH_SHARE = 0.4  # the registers' words make up about 60% of English prose
_LEEWAY = 1.2  # standard deviations that the distance is allowed, where there is a ratio too
_SIZE_STEP, _SMALL_WORDS = 1.1, 50


@dataclass(frozen=True)
class Registers:
    """Ways of writing English that stand for "someone else". `scripts/count_registers.py` makes the table."""

    traits: Traits
    rates: Floats  # [registers, traits]

    @staticmethod
    @cache
    def load() -> Registers:
        lines = files(__package__).joinpath("registers.tsv").read_text("utf-8").splitlines()
        _, *rows = (line.split("\t") for line in lines if not line.startswith("#"))
        return Registers(Traits.named([row[0] for row in rows]), np.array([row[1:] for row in rows], float).T / 1e6)


class Style:
    def __init__(self, corpus: Corpus, splitting: Splitting, dates: Sequence[str]) -> None:
        """`dates` has one for each article, or "" where it is unknown."""
        self._splitting = splitting
        self.own = Prose.of(corpus, dates, _MOST_TOKENS)
        english = Registers.load()
        self.is_english = splitting.language == "en" and english.traits.share_of(self.own) >= _ENGLISH_SHARE
        self.traits = english.traits if self.is_english else Traits.common_to([self.own])
        self._registers = english.rates if self.is_english else ()
        self._sightings = self.traits.find(self.own)
        self._passage_words = max(1, min(_PASSAGE_WORDS, self.own.words // _FOLDS))
        self._norms: dict[int, tuple[Floats, Floats]] = {}

        own = self._passages(self._sightings, self._passage_words)
        self.rates = self._rates(own, np.ones(len(own.words)))
        """How often the author has each trait, for each word."""
        self.dispersion = _dispersion(own)
        """How much more each count varies than by chance: its variance is mean + dispersion × mean²."""

    @cached_property
    def small_words(self) -> frozenset[str]:
        """Those that carry grammar and no subject, folded. Outside English, they are taken to be the commonest."""
        words = FUNCTION_WORDS.split() if self.is_english else self.traits.words[:_SMALL_WORDS]
        return frozenset(map(fold_word, words))

    def score(self, passage: str) -> float:
        """Higher is more like the author. It is not calibrated, but ranks tidy passages of any one length."""
        text = Prose.of_articles([Article(blocks=(Block("paragraph", passage),))] * bool(passage), self._splitting)
        if not text.words:
            return -math.inf
        return float(self._scores(self.traits.find(text).by_passage(1), self.rates)[0, 0])

    def deviations(self, text: Prose) -> Floats:
        """For each passage of a text, by how many standard deviations it scores below the author's own."""
        if not text.words or not self.own.words:
            return np.empty(0)
        tally = self._passages(self.traits.find(text), self._passage_words)
        typical, spread = self._norm(round(math.log(tally.words.mean(), _SIZE_STEP)))
        deviations = (typical - self._scores(tally, self.rates)) / spread
        # A text that is like no register may be nearer to the author than to them, and still far from the author.
        return np.maximum(deviations[:, 0], deviations[:, -1] - _LEEWAY)

    def _passages(self, sightings: Sightings, words: float) -> Tally:
        return sightings.by_passage(max(1, round(sightings.text.words / words)))

    def _rates(self, own: Tally, kept: Floats) -> Floats:
        """From the passages that `kept` marks, or each row of it. The newest count for most."""
        weights = kept * 0.5 ** ((own.words.sum() - own.words.cumsum()) / _HALF_LIFE)
        counts, words = weights @ own.counts, weights @ own.words
        if self.is_english:
            return (counts + _PRIOR_WORDS * np.mean(self._registers, axis=0)) / (words + _PRIOR_WORDS)
        return (counts + 0.5) / (words + 1)

    def _scores(self, text: Tally, rates: Floats) -> Floats:
        """[passages, scores]: the log likelihood ratio for each word, if there are registers, then the nearness."""
        expected, common = text.words * rates, self.rates > _COMMON
        # A count's square root has the same sampling noise whatever its mean.
        gaps = (np.sqrt(text.counts + 0.25) - np.sqrt(expected + 0.25)) ** 2 / (1 + self.dispersion * expected)
        nearness = -np.log(gaps[:, common].sum(axis=1) + 1e-9)
        ratios = [
            log_ratios(text.counts, expected, text.words * register, self.dispersion)
            .clip(-_MOST_EVIDENCE, _MOST_EVIDENCE)
            .sum(axis=1)
            for register in self._registers
        ]
        return np.stack([np.min(ratios, axis=0) / text.words[:, 0], nearness] if ratios else [nearness], axis=1)

    def _norm(self, size: int) -> tuple[Floats, Floats]:
        """The median and the spread of the author's own scores, in passages of _SIZE_STEP ** size words."""
        if size not in self._norms:
            own = self._passages(self._sightings, max(_SIZE_STEP**size, self._passage_words / _FOLDS))
            # Neighbours are held out together, since they share a post and its subject.
            folds = np.arange(len(own.words)) * _FOLDS // len(own.words)
            rates = self._rates(own, 1.0 * (folds != np.arange(_FOLDS)[:, None]))
            some = slice(None, None, 1 + len(folds) // _MOST_PASSAGES)
            scores = self._scores(Tally(own.counts[some], own.words[some]), rates[folds[some]])
            spread = scores.std(axis=0) * math.sqrt(1 + _FEW_WORDS / self.own.words)
            self._norms[size] = np.median(scores, axis=0), np.maximum(spread, 1e-6)
        return self._norms[size]


def log_ratios(counts: Floats, expected: Floats, rival: Floats, dispersion: Floats) -> Floats:
    """How much likelier each count is under one negative binomial mean than under another, in nats."""
    shape = 1 / dispersion
    return counts * np.log(expected / rival) - (counts + shape) * np.log((shape + expected) / (shape + rival))


def _dispersion(own: Tally) -> Floats:
    """By moments, and near the usual value where a trait is too rare to tell. The doubt about its rate is added."""
    total = own.counts.sum(axis=0)
    expected = own.words * (total + 0.5) / max(1, own.words.sum())
    weights = 1 / (1 + _USUAL_DISPERSION * expected) ** 2
    excess = (weights * ((own.counts - expected) ** 2 - expected)).sum(axis=0) + _ITS_WEIGHT * _USUAL_DISPERSION
    measured: Floats = excess / ((weights * expected**2).sum(axis=0) + _ITS_WEIGHT)
    return measured.clip(0.02, 5) + 1 / (total + 1)
