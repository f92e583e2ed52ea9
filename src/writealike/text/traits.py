"""What style is measured in: common words, pairs of them, punctuation and lengths, counted sentence by sentence."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from writealike.article import Article
from writealike.text.corpus import Corpus, Splitting
from writealike.text.tokens import END, START
from writealike.text.words import NOT_A_WORD, hash_pieces, word_span

Places = NDArray[np.intp]
Floats = NDArray[np.float64]

OPENING, COMMA = "^", ","
"""The first of a pair may be the start of a sentence, or a comma."""

# Typography is the work of the author's editor, so its variants count as one.
PUNCTUATION = {
    "comma": (",", "，", "、", "،"),
    "full stop": (".", "。", "।"),
    "semicolon": (";", "；", "؛"),
    "colon": (":", "："),
    "exclamation mark": ("!", "！"),
    "question mark": ("?", "？", "؟"),
    "bracket": ("(", "（"),
    "hyphen": ("-",),
    "dash": ("—", "–"),
    "ellipsis": ("…",),
    "quotation mark": tuple('"“”«»„「」'),
    "apostrophe": ("'", "’"),
    "slash": ("/",),
    "line break": ("\n",),
}
MARKS = {f"<{name}>": name for name in PUNCTUATION}
"""The traits that count them."""
_SENTENCE_WORDS, _PARAGRAPH_WORDS = (5, 10, 15, 20, 30, 45), (20, 45, 80, 140)
_SHAPES = [
    *MARKS,
    *(f"<sentence {size}+>" for size in (0, *_SENTENCE_WORDS)),
    *(f"<paragraph {size}+>" for size in (0, *_PARAGRAPH_WORDS)),
]
_RUNNING_TEXT = frozenset({"paragraph", "item"})
_MOST_WORDS, _MOST_PAIRS, _FEWEST_TIMES = 350, 600, 5


@dataclass(frozen=True)
class Prose:
    """A writer's own running text, without headings and quotes."""

    spellings: list[str]
    tokens: Places  # into spellings
    sentence_of_token: Places
    sentence_words: Places
    paragraph_of_sentence: Places

    @classmethod
    def of(cls, corpus: Corpus, dates: Sequence[str] = (), most_tokens: int | None = None) -> Prose:
        """With the articles' `dates`, oldest first. Beyond `most_tokens`, stretches from all over it are kept."""
        parts = np.flatnonzero(corpus.has_role(_RUNNING_TEXT))
        if dates:
            ages = np.repeat(np.unique(dates, return_inverse=True)[1], np.diff(corpus.article_starts))
            parts = parts[np.argsort(ages[parts], kind="stable")]
        starts, sizes = corpus.part_starts[parts], np.diff(corpus.part_starts)[parts]
        if most_tokens and (total := int(sizes.sum())) > most_tokens:
            stretch = most_tokens // 200
            kept = (sizes.cumsum() - sizes) % (stretch * total // most_tokens) < stretch
            starts, sizes = starts[kept], sizes[kept]
        ids = corpus.tokens[np.repeat(starts - sizes.cumsum() + sizes, sizes) + np.arange(sizes.sum())]
        opens, is_text = ids == START, (ids != START) & (ids != END)
        is_used = np.bincount(ids[is_text], minlength=len(corpus.hashes)) > 0
        sentences = (opens.cumsum() - 1)[is_text]
        return cls(
            spellings=corpus.vocabulary[is_used].tolist(),
            tokens=(is_used.cumsum() - 1)[ids[is_text]],
            sentence_of_token=sentences,
            sentence_words=np.bincount(sentences[corpus.hashes[ids[is_text]] != NOT_A_WORD], minlength=opens.sum()),
            paragraph_of_sentence=np.repeat(np.arange(len(sizes)), sizes)[opens],
        )

    @classmethod
    def of_articles(cls, articles: Sequence[Article], splitting: Splitting) -> Prose:
        return cls.of(Corpus.of(articles, splitting))

    @property
    def words(self) -> int:
        return int(self.sentence_words.sum())

    @property
    def paragraph_words(self) -> NDArray[Any]:
        return np.bincount(self.paragraph_of_sentence, self.sentence_words)

    def cut(self, passages: int) -> Places:
        """For each sentence, which of so many equal passages it opens in. A huge sentence leaves fewer."""
        before = self.sentence_words.cumsum() - self.sentence_words
        return np.unique(np.minimum(before * passages // max(1, self.words), passages - 1), return_inverse=True)[1]


class Traits:
    def __init__(self, words: Sequence[str], pairs: Sequence[tuple[str, str]]) -> None:
        self.words, self.pairs = list(words), list(pairs)
        self.names = [*words, *map(" ".join, pairs), *_SHAPES]
        self._numbers = dict(zip(hash_pieces(words).tolist(), range(len(words)), strict=True))
        places = {word: at for at, word in enumerate([*words, OPENING, COMMA])}
        # The last row and column take every other word.
        self._pair_numbers = np.full((len(places) + 1, len(places) + 1), -1)
        for number, (first, second) in enumerate(pairs, len(words)):
            self._pair_numbers[places[first], places[second]] = number

    @classmethod
    def named(cls, names: Sequence[str]) -> Traits:
        pieces = [name.split(" ") for name in names if name not in _SHAPES]
        return cls([each[0] for each in pieces if len(each) == 1], [(e[0], e[1]) for e in pieces if len(e) == 2])

    @classmethod
    def common_to(cls, texts: Sequence[Prose]) -> Traits:
        """The words and pairs that all of the texts use often, which leaves out most that belong to a subject."""
        spellings: Counter[str] = Counter()
        tallies = []
        for text in texts:
            times = np.bincount(text.tokens).tolist()
            tallies.append(tally := Counter[int]())
            for spelling, word, count in zip(text.spellings, hash_pieces(text.spellings).tolist(), times, strict=True):
                if word != NOT_A_WORD:
                    tally[word] += count
                    spellings[spelling] += count
        seen = sorted(set[int]().union(*tallies))
        common = [seen[at] for at in _commonest([[tally[word] for word in seen] for tally in tallies], _MOST_WORDS)]
        rarest_first = [spelling[slice(*word_span(spelling))] for spelling, _ in reversed(spellings.most_common())]
        usual = dict(zip(hash_pieces(rarest_first).tolist(), rarest_first, strict=True))
        traits = cls([usual[word] for word in common if word in usual], [])

        shape, names = traits._pair_numbers.shape, [*traits.words, OPENING, COMMA]
        pairs = np.zeros((len(texts), *shape))
        for counts, text in zip(pairs, texts, strict=True):
            np.add.at(counts, traits._with_previous(text), 1)
        pairs[:, -1, :] = pairs[:, :, -1] = 0
        chosen = zip(*np.unravel_index(_commonest(pairs.reshape(len(texts), -1), _MOST_PAIRS), shape), strict=True)
        return cls(traits.words, [(names[first], names[second]) for first, second in chosen])

    def share_of(self, text: Prose) -> float:
        """How much of a text these words make up."""
        return int(np.count_nonzero(self._with_previous(text)[1] >= 0)) / max(1, text.words)

    def find(self, text: Prose) -> Sightings:
        previous, words = self._with_previous(text)
        found = [(text.sentence_of_token, numbers) for numbers in (words, self._pair_numbers[previous, words])]
        number = len(self.words) + len(self.pairs)
        # One search of the whole vocabulary for each mark, since a loop over its words would take most of the time.
        vocabulary = " ".join(text.spellings).replace("...", "…").replace("--", "—")
        characters = np.frombuffer(vocabulary.encode("utf-32-le"), np.uint32)
        spelling_of = np.cumsum(characters == ord(" "))
        for alike in PUNCTUATION.values():
            is_mark = np.any([characters == ord(mark) for mark in alike], axis=0)
            times = np.bincount(spelling_of[is_mark], minlength=len(text.spellings))
            sentences = np.repeat(text.sentence_of_token, times[text.tokens])
            found.append((sentences, np.full(len(sentences), number)))
            number += 1
        found.append((np.arange(len(text.sentence_words)), number + np.digitize(text.sentence_words, _SENTENCE_WORDS)))
        number += len(_SENTENCE_WORDS) + 1
        openings = np.flatnonzero(np.diff(text.paragraph_of_sentence, prepend=-1))
        found.append((openings, number + np.digitize(text.paragraph_words, _PARAGRAPH_WORDS)))
        sentences, numbers = map(np.concatenate, zip(*found, strict=True))
        return Sightings(text, sentences[numbers >= 0], numbers[numbers >= 0], len(self.names))

    def _with_previous(self, text: Prose) -> tuple[Places, Places]:
        """For each token, the numbers of what comes before it and of its own word. -1 is any other word."""
        known = [self._numbers.get(word, -1) for word in hash_pieces(text.spellings).tolist()]
        words = np.array(known, np.intp)[text.tokens]
        has_comma = np.array([spelling.endswith(PUNCTUATION["comma"]) for spelling in text.spellings], np.bool_)
        previous = np.roll(np.where(has_comma[text.tokens], len(self.words) + 1, words), 1)
        previous[np.diff(text.sentence_of_token, prepend=-1) > 0] = len(self.words)
        return previous, words


@dataclass(frozen=True)
class Sightings:
    """Each time that a trait occurs in a text: in which sentence, and which trait."""

    text: Prose
    sentences: Places
    numbers: Places
    traits: int

    def by_passage(self, passages: int) -> Tally:
        passage_of = self.text.cut(passages)
        words = np.bincount(passage_of, self.text.sentence_words)
        counts = np.bincount(passage_of[self.sentences] * self.traits + self.numbers, None, len(words) * self.traits)
        return Tally(counts.reshape(len(words), -1).astype(np.float64), np.maximum(words, 1.0)[:, None])


class Tally(NamedTuple):
    counts: Floats  # [passages, traits]
    words: Floats  # [passages, 1]


def _commonest(counts: ArrayLike, most: int) -> list[int]:
    """The columns with the highest geometric mean."""
    table = np.array(counts, np.float64)
    best = np.argsort(-np.log(table + 0.5).sum(axis=0), kind="stable")[:most]
    return [int(at) for at in best if table[:, at].sum() >= _FEWEST_TIMES]
