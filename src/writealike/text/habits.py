"""What finished text looks like for this author."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from writealike.text.corpus import Corpus, Ids, pack_vocabulary
from writealike.text.names import names_among
from writealike.text.quotes import QUOTE_MARK, Quotes
from writealike.text.sentences import FULL_STOPS, Ending, ending_of
from writealike.text.tokens import END, START

# An author who does a thing this often is taken to mean it always; the rest is scraps around code and tables.
_USUALLY = 0.7
_OFTEN = 0.03
_LONGEST_POST = 80
_CHUNK = 1 << 20
_FIRST_BYTES_OF_QUOTES = [mark.encode()[0] for mark in "'\"“"]

SMILEY = re.compile(r"(?<!\S)[:;=][-']?[()]+(?!\S)")


@dataclass(frozen=True)
class Habits:
    stops: bool
    """Sentences end with a full stop or the like."""
    capitals: bool
    """Sentences do not open in lower case."""
    sentence_tokens: float
    post_sentences: NDArray[np.int64]
    """For an archive of short posts, how many of them have each number of sentences. Otherwise empty."""
    smileys: bool = False
    """Sentences often end in :) or the like, which is then no stray bracket."""
    full_stop: int = 0
    """Into FULL_STOPS."""
    curly_apostrophes: bool = False
    quote_pair: int = 0
    spelled_names: NDArray[np.uint8] = field(default_factory=lambda: pack_vocabulary([]))

    @property
    def quotes(self) -> Quotes:
        return Quotes(self.curly_apostrophes, self.quote_pair)

    @property
    def names(self) -> list[str]:
        """Words of the author's that look like links."""
        return str(self.spelled_names.data, "utf-8", "replace").split()

    @classmethod
    def of(cls, corpus: Corpus) -> Habits:
        tokens = corpus.select(corpus.has_role({"paragraph"}))
        if not len(tokens):
            tokens = corpus.tokens
        starts, ends = np.flatnonzero(tokens == START), np.flatnonzero(tokens == END)
        firsts, lasts = _tally(corpus, tokens[starts + 1]), _tally(corpus, tokens[ends - 1])
        marked = _marked_tokens(corpus)
        marks, last_characters = Counter[str](), Counter[str]()
        for token, count in marked.items():
            for mark in QUOTE_MARK.findall(token):
                marks[mark] += count
        for token, count in lasts.items():
            last_characters[token[-1:]] += count
        quotes = Quotes.prevailing(marks)
        return cls(
            stops=_share(lasts, lambda token: ending_of(token) in (Ending.STOP, Ending.COLON)) >= _USUALLY,
            capitals=_share(firsts, lambda token: not opens_in_lower_case(token)) >= _USUALLY,
            sentence_tokens=len(tokens) / len(starts) - 2,
            post_sentences=_post_sentences(corpus),
            smileys=_share(lasts, lambda token: bool(SMILEY.fullmatch(token))) >= _OFTEN,
            full_stop=FULL_STOPS.index(max(FULL_STOPS, key=last_characters.__getitem__)),
            curly_apostrophes=quotes.curly_apostrophes,
            quote_pair=quotes.pair,
            spelled_names=pack_vocabulary(names_among(marked)),
        )

    @classmethod
    def in_common(cls, authors: Sequence[Habits]) -> Habits:
        """Habits that refuse no one's sentences, with the first author's punctuation."""
        shapes = [author.post_sentences for author in authors]
        return cls(
            stops=all(author.stops for author in authors),
            capitals=all(author.capitals for author in authors),
            sentence_tokens=max(author.sentence_tokens for author in authors),
            post_sentences=min(shapes, key=len),
            smileys=any(author.smileys for author in authors),
            full_stop=authors[0].full_stop,
            curly_apostrophes=authors[0].curly_apostrophes,
            quote_pair=authors[0].quote_pair,
            spelled_names=pack_vocabulary(name for author in authors for name in author.names),
        )


def opens_in_lower_case(text: str) -> bool:
    return text.lstrip()[:1].islower()


def _tally(corpus: Corpus, tokens: Ids) -> dict[str, int]:
    distinct, counts = np.unique(tokens, return_counts=True)
    return dict(zip(corpus.vocabulary[distinct].tolist(), counts.tolist(), strict=True))


def _share(tally: dict[str, int], holds: Callable[[str], bool]) -> float:
    return sum(count for token, count in tally.items() if holds(token)) / sum(tally.values())


def _marked_tokens(corpus: Corpus) -> dict[str, int]:
    """How often each token occurs that may have a quotation mark, an apostrophe or a dot inside it."""
    spellings = corpus.spellings
    is_space = spellings == ord(" ")
    is_mark = np.isin(spellings, _FIRST_BYTES_OF_QUOTES) | ((spellings == ord(".")) & ~np.append(is_space[1:], True))
    is_marked = np.zeros(len(corpus.hashes), np.bool_)
    is_marked[np.flatnonzero(is_space).searchsorted(np.flatnonzero(is_mark))] = True
    chunks = np.array_split(corpus.tokens, len(corpus.tokens) // _CHUNK + 1)
    return _tally(corpus, np.concatenate([chunk[is_marked.take(chunk)] for chunk in chunks]))


def _post_sentences(corpus: Corpus) -> NDArray[np.int64]:
    bounds = corpus.part_starts[corpus.article_starts]
    sentences = np.diff(np.searchsorted(np.flatnonzero(corpus.tokens == END), bounds))
    short = np.diff(bounds) - 2 * sentences <= _LONGEST_POST
    titles = corpus.has_role({"title"}).sum()
    are_posts = len(short) > 1 and short.mean() >= _USUALLY and titles <= (1 - _USUALLY) * len(short)
    return np.bincount(sentences[short]) if are_posts else np.empty(0, np.int64)
