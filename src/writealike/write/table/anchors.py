"""The ways in which the author has spelled a phrase that the user typed."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from writealike.engines.count_engine import CountEngine
from writealike.errors import CannotWriteError
from writealike.text.tokens import bare
from writealike.text.words import NOT_A_WORD, fold_spelling, hash_pieces, word_span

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
    def of_ending(cls, engine: CountEngine, ending: str) -> Anchors:
        """The ending is written as it was typed, so only its first word must be known, for others to lead up to it."""
        ids = engine.encode(ending, at_start=False).tolist() or [-1]
        first = ids[:1] if ids[0] >= 0 else _forms(engine, ending.split()[0], "--end", opens=False, closes=True)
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
