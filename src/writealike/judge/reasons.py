"""Where a text departs from the author's habits, in sentences that a writer can act on."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from writealike.engines.archive import Archive
from writealike.errors import counted, listed
from writealike.text.languages import MANNER_WORDS
from writealike.text.style import Style, log_ratios
from writealike.text.traits import COMMA, MARKS, OPENING, Prose
from writealike.text.words import fold_word, hash_pieces, hash_words

_MOST_REASONS, _MOST_WORDS_NAMED = 6, 5
_WORTH_SAYING, _WORTH_SAYING_ANYWAY = 0.7, 3.0  # in nats; a text that passes is told only of the plainest
_NOTABLE_RATIO, _LEAST_DIFFERENCE, _HARDLY_EVER = 1.2, 3, 0.2
_MEANS_NEVER = 20_000  # words in which a word must be missing
_PLURALS = {"dash": "dashes", "slash": "slashes", "ellipsis": "ellipses"}


class Reason(NamedTuple):
    surprise: float
    """In nats."""
    text: str


def reasons_for(text: Prose, archive: Archive, sounds_like: bool) -> list[str]:
    style = archive.style
    found = sorted([*_lengths(text, style.own), *_counts(text, style), *_strange_words(text, archive)], reverse=True)
    least = _WORTH_SAYING_ANYWAY if sounds_like else _WORTH_SAYING
    reasons = [reason.text for reason in found if reason.surprise >= least][:_MOST_REASONS]
    if sounds_like:
        return reasons or ["Its small words, punctuation and lengths are all within your usual range."]
    return reasons or ["No one habit stands out, but many small ones differ.", *(reason.text for reason in found[:2])]


def _lengths(text: Prose, own: Prose) -> Iterator[Reason]:
    for unit, these, yours in (
        ("sentences", text.sentence_words, own.sentence_words),
        ("paragraphs", text.paragraph_words, own.paragraph_words),
    ):
        ratio = these.mean() / yours.mean()
        if max(ratio, 1 / ratio) >= _NOTABLE_RATIO and round(these.mean()) != round(yours.mean()):
            yield Reason(
                _surprise_of_mean(these, yours),
                f"Your {unit} average {counted(round(yours.mean()), 'word')}, and these {these.mean():,.0f}.",
            )


def _surprise_of_mean(these: NDArray[Any], yours: NDArray[Any]) -> float:
    """Against the author's own runs of as many, since lengths go together within a post."""
    size = max(1, min(len(these), len(yours) // 10))
    means = np.log(yours[: len(yours) // size * size].reshape(-1, size).mean(axis=1) + 1)
    return float((np.log(these.mean() + 1) - means.mean()) ** 2 / (2 * means.var() + 1e-3))


def _counts(text: Prose, style: Style) -> Iterator[Reason]:
    counts, expected = style.traits.find(text).by_passage(1).counts[0], style.rates * text.words
    surprises = log_ratios(counts, np.maximum(counts, 1e-9), expected, style.dispersion)
    on_no_subject = style.small_words.union(MANNER_WORDS.split())
    small = {word for word in style.traits.words if fold_word(word) in on_no_subject}
    kinds = (
        {*MARKS} - {"<full stop>"},  # the length of sentences says it better
        {f"{OPENING} {word}" for word in small},
        {f"{COMMA} {word}" for word in small} | small,
    )
    named = set[str]()
    for at in np.argsort(-surprises).tolist():
        name, count, usual = style.traits.names[at], int(counts[at]), round(expected[at])
        kind, word = next((kind for kind in kinds if name in kind), None), name.split(" ")[-1]
        if kind and word not in named and abs(count - usual) >= _LEAST_DIFFERENCE:
            named.add(word)
            yours = f"about {usual:,}" if usual else "none" if expected[at] < _HARDLY_EVER else "one at most"
            # The more traits of a kind, the surer one is to stand out by chance.
            surprise = surprises[at] - math.log(len(kind)) / 2
            yield Reason(surprise, f"It has {_instances(name, count)}, where you would have {yours}.")


def _instances(name: str, count: int) -> str:
    first, _, second = name.partition(" ")
    if mark := MARKS.get(name):
        noun, rest = ("aside", "in brackets") if mark == "bracket" else (mark, "")
    elif first == OPENING:
        noun, rest = "sentence", f'opening with "{second[0].upper()}{second[1:]}"'
    elif first == COMMA:
        noun, rest = "comma", f'before "{second}"'
    else:
        noun, rest = "use", f'of "{name}"'
    return f"{count or 'no'} {noun if count == 1 else _PLURALS.get(noun, noun + 's')} {rest}".rstrip()


def _strange_words(text: Prose, archive: Archive) -> Iterator[Reason]:
    """Words of manner that are nowhere in the archive. A word that names a thing may only be a new subject."""
    if archive.style.is_english and archive.style.own.words >= _MEANS_NEVER:
        hashes = hash_pieces(text.spellings)
        is_strange = np.isin(hashes, hash_words(MANNER_WORDS))
        is_strange[is_strange] = ~np.isin(hashes[is_strange], archive.corpus.hashes)
        strange = dict.fromkeys(f'"{fold_word(text.spellings[at])}"' for at in np.flatnonzero(is_strange))
        if strange:
            words = listed(list(strange)[:_MOST_WORDS_NAMED], "or")
            yield Reason(_WORTH_SAYING * 2 * len(strange), f"You never write {words}.")
