"""Searching toward a phrase or an ending, where drawing until lucky would take for ever.

A sentence grows outward from the phrase: forward on the engine's table, and backward on the same text counted in
reverse. Two requirements are joined where a sentence that meets one shares its context with one that meets the other.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache, reduce
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from writealike.engines.count.engine import CountEngine
from writealike.engines.count.tables import Table
from writealike.errors import CannotWriteError
from writealike.segmentation import split_words
from writealike.text.corpus import Ids
from writealike.text.tokens import END, START, bare
from writealike.text.words import NOT_A_WORD, fold_spelling, hash_pieces, word_span
from writealike.write.count.samplers import ContextDropout, DropoutRates
from writealike.write.count.walker import Walker
from writealike.write.request import Subject

_FEWEST_TO_JOIN = 40
_OTHER_SIDE = 10  # about how many words the other side of the phrase will bring


class Piece(NamedTuple):
    """A sentence from its START, without its END. The tokens from `first` up to `end` must be kept."""

    tokens: list[int]
    first: int
    end: int


class Search:
    STAGES = (
        (DropoutRates(0), 60),
        (DropoutRates(0.4), 60),
        (DropoutRates(1), 500),
        (DropoutRates(1, all=0.3), 2_000),
    )
    """Ever less context next to the phrase, where all of it only allows the original, and each stage's patience."""

    def __init__(self, walker: Walker, start: str, phrase: Anchors | None, end: str, shortest: int) -> None:
        self._walker, self._table = walker, walker.engine.prose
        self._shortest = max(0, shortest - _OTHER_SIDE * bool(phrase))
        self._context = walker.context(start).tolist()
        self._phrase = phrase
        self._ending = Anchors.of_ending(walker.engine, end) if end else None

    def draw(self, dropout: DropoutRates, walks: int) -> Ids:
        """The tokens between the typed opening and the typed ending, for up to `walks` sentences."""
        ways = [self._from_opening] * (len(self._context) > 1)
        ways += [self._around_phrase] * bool(self._phrase) + [self._to_ending] * bool(self._ending)
        walks = max(walks, _FEWEST_TO_JOIN * (len(ways) > 1))
        shared = 2 if dropout.oldest < 1 else 1
        pieces = reduce(lambda heads, tails: self._join(heads, tails, shared), (way(dropout, walks) for way in ways))
        stop = -len(self._ending.spellings[0]) if self._ending else None
        return np.fromiter(chain.from_iterable((*p.tokens[len(self._context) : stop], END) for p in pieces), np.int32)

    def _from_opening(self, dropout: DropoutRates, walks: int) -> list[Piece]:
        grown = self._grow(self._table, [self._context] * walks, dropout)
        return [Piece(self._context + more, 0, len(self._context)) for _, more in grown]

    def _around_phrase(self, dropout: DropoutRates, walks: int) -> list[Piece]:
        assert self._phrase
        phrases = self._phrase.draw(walks, self._walker.rng)
        grown = self._grow(self._table, phrases, dropout, self._shortest)
        return self._grow_back([Piece(phrases[at] + more, 0, len(phrases[at])) for at, more in grown], dropout, 0)

    def _to_ending(self, dropout: DropoutRates, walks: int) -> list[Piece]:
        assert self._ending
        endings = [Piece(tokens, 0, len(tokens)) for tokens in self._ending.draw(walks, self._walker.rng)]
        return self._grow_back(endings, dropout, self._shortest)

    def _grow_back(self, tails: list[Piece], dropout: DropoutRates, shortest: int) -> list[Piece]:
        # In reverse, a sentence opens where it ended.
        contexts = [[START, *reversed(tail.tokens)] for tail in tails]
        return [
            Piece([START, *reversed(more), *tails[at].tokens], 1 + len(more), 1 + len(more) + tails[at].end)
            for at, more in self._grow(self._table.reversed, contexts, dropout, shortest)
        ]

    def _grow(
        self, table: Table, contexts: list[list[int]], dropout: DropoutRates, shortest: int = 0
    ) -> list[tuple[int, list[int]]]:
        """For each walk that ended: which context it went on from, and its tokens."""
        if not contexts:
            return []
        state_of = cache(lambda context: table.ngrams.state_of(np.array(context)))
        states = np.array([state_of(tuple(context[1 - table.order :])) for context in contexts], np.int32)
        walks = self._walker.walk(ContextDropout(self._walker.sampler(table), table.ngrams, dropout), states, shortest)
        tokens, ends = walks.tokens.tolist(), np.flatnonzero(walks.tokens == END).tolist()
        sentences = (tokens[before + 1 : end] for before, end in pairwise([-1, *ends]))
        return list(zip(walks.origins.tolist(), sentences, strict=True))

    def _join(self, heads: list[Piece], tails: list[Piece], shared: int) -> list[Piece]:
        """Each tail on the start of some head, at a place where both have just had the same `shared` tokens."""
        cuts = defaultdict(list)
        for head in heads:
            for at in range(max(head.end, shared), len(head.tokens) + 1):
                cuts[tuple(head.tokens[at - shared : at])].append((head, at))
        joined = []
        for tail, chance in zip(tails, self._walker.rng.random(len(tails)).tolist(), strict=True):
            meetings = [
                (at, found[int(chance * 2**20) % len(found)])
                for at in range(shared, tail.first + 1)
                if (found := cuts.get(tuple(tail.tokens[at - shared : at])))
            ]
            if meetings:
                at, (head, cut) = meetings[int(chance * len(meetings))]
                joined.append(Piece(head.tokens[:cut] + tail.tokens[at:], head.first, cut + tail.end - at))
        return joined


_MOST_SPELLINGS = 16


@dataclass(frozen=True)
class Anchors:
    spellings: list[list[int]]
    """Token ids, all of one length."""
    weights: list[float]

    @classmethod
    def of_phrase(cls, engine: CountEngine, phrase: str) -> Anchors:
        """As often as each spelling was seen; where the words never stood together, each in its usual form."""
        ngrams = engine.prose.ngrams
        tokens = engine.tokens(engine.as_learned(phrase))
        beam: list[tuple[float, list[int]]] = [(1.0, [])]
        for at, token in enumerate(tokens):
            forms = _forms(engine, token, "--include", opens=at == 0, closes=at == len(tokens) - 1)
            longer = []
            for weight, ids in beam:
                pairs = (
                    ngrams.children(np.full(len(forms), 1 + ids[-1]), np.array(forms)) if ids else 1 + np.array(forms)
                )
                for form, pair in zip(forms, pairs.tolist(), strict=True):
                    times = ngrams.count[pair] if pair else 1e-9 * ngrams.count[1 + form]
                    longer.append((weight * float(times / ngrams.count[1 + ids[-1]] if ids else times), [*ids, form]))
            beam = sorted(longer, reverse=True)[:_MOST_SPELLINGS]
        return cls([ids for _, ids in beam], [weight for weight, _ in beam])

    @classmethod
    def of_subject(cls, engine: CountEngine, subject: Subject) -> Anchors | None:
        """Any one of its words, the more telling the likelier. None if the author's own prose has none of them."""
        ngrams, spellings, weights = engine.prose.ngrams, [], []
        for word, weight in zip(subject.words, subject.weights, strict=True):
            forms = np.flatnonzero(engine.corpus.hashes == word)
            forms = forms[ngrams.known[forms]]
            spellings += forms[:, None].tolist()
            weights += (weight**2 * ngrams.count[1 + forms] / max(1, ngrams.count[1 + forms].sum())).tolist()
        return cls(spellings, weights) if spellings else None

    @classmethod
    def of_ending(cls, engine: CountEngine, ending: str) -> Anchors:
        """The ending is written as it was typed, so only its first word must be known, for others to lead up to it."""
        ids = engine.encode(ending, at_start=False).tolist() or [-1]
        first = ids[:1] if ids[0] >= 0 else _forms(engine, split_words(ending)[0], "--end", opens=False, closes=True)
        return cls([[form, *ids[1:]] for form in first], [1.0] * len(first))

    def draw(self, count: int, rng: np.random.Generator) -> list[list[int]]:
        chosen = rng.choice(len(self.weights), count, p=np.divide(self.weights, sum(self.weights)))
        return [self.spellings[at] for at in chosen.tolist()]


def _forms(engine: CountEngine, token: str, flag: str, opens: bool, closes: bool) -> list[int]:
    """The known tokens that are this word, in any case. Punctuation may stand on a side that is free."""
    corpus, known = engine.corpus, engine.prose.ngrams.known
    hash_ = hash_pieces([token])[0]
    ids = np.flatnonzero((corpus.hashes == hash_) & known).tolist()
    spellings = dict(zip(ids, (_plain(spelling) for spelling in corpus.vocabulary[ids]), strict=True))
    typed = _plain(token)

    def fits(spelling: str) -> bool:
        before, found, after = spelling.partition(typed)
        is_free = hash_ != NOT_A_WORD
        return bool(found) and (not before or (opens and is_free)) and (not after or (closes and is_free))

    forms = [id_ for id_, spelling in spellings.items() if fits(spelling)]
    if flag == "--end":
        forms = forms or [id_ for id_, spelling in spellings.items() if _word(spelling) == _word(typed)]
    if not forms:
        word = _word(bare(token)) or bare(token)
        raise CannotWriteError(
            f'The {engine.name} engine never saw "{word}" in the author\'s own prose, so it cannot meet '
            f"{flag}. Choose a word from the archive."
        )
    return forms


def _plain(token: str) -> str:
    return fold_spelling(token.strip())


def _word(token: str) -> str:
    return token[slice(*word_span(token))]
