"""ULMFiT's tokens, made reversible.

Words are cut where fastai cuts them and markers stand for capitals and repeats, so a pretrained model sees the
stream that it knows. To lose nothing, a sign or a contraction has GLUE on each side that had no space, and a word
that no marker could restore, such as "I" or "GitHub", keeps its capitals.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, groupby
from operator import eq
from typing import Self

import regex

from writealike.article import ROLES, Article
from writealike.engines.protocol import Mark
from writealike.text.tokens import GLUE

# No text is cut into a token like these, since a bracket is a sign of its own.
CAPITAL, ALL_CAPITALS, REPEAT_CHARACTER, REPEAT_WORD = "<capital>", "<capitals>", "<repeat>", "<repeat-word>"
MARKERS = (CAPITAL, ALL_CAPITALS, REPEAT_CHARACTER, REPEAT_WORD)

_CASES: dict[str, Callable[[str], str]] = {CAPITAL: str.capitalize, ALL_CAPITALS: str.upper}
_COUNTS = {str(count): count for count in range(4, 100)}
_PLAIN_WORD = re.compile(r"(?!.*(.)\1\1\1)[a-z]+")
_PIECE = regex.compile(
    r"""
    (?(DEFINE)
        (?<alike> (?<character> \D ) \g<character>{3,98} )  # as many as _COUNTS holds
        (?<ending> (?i: n['’]t | ['’] (?: s | m | d | re | ve | ll ) ) \b )
        (?<spaceless> [\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}] )  # these scripts are cut into signs
        (?<letter> (?! (?&alike) | (?&spaceless) | (?<=\w) (?&ending) ) [\p{L}\p{M}\p{N}] )
        (?<joint> (?<=\d) [.,:] (?=\d) | (?! (?&ending) ) ['’] )  # as in 1,200.50 and O'Brien
    )
      (?<run> (?&alike) )
    | (?<contraction> (?<=\w) (?&ending) )
    | (?<word> (?: \p{Latin} \. ){2,} (?!\w) | (?&letter) (?: (?&joint)? (?&letter) )* )
    | (?<sign> \.\.\. | -- | \X )
    """,
    regex.VERBOSE,
)


def tokenize(text: str) -> list[str]:
    chunks = text.split(" ") if text else []
    if not any(map(eq, chunks, chunks[1:], strict=False)):  # nearly always, and then no Python need run for each word
        return list(chain.from_iterable(map(_cut, chunks)))
    tokens: list[str] = []
    for chunk, alike in groupby(chunks):
        count = len(list(alike))
        if str(count) in _COUNTS and chunk.isalpha() and len(cut := _cut(chunk)) == 1 + (cut[0] in _CASES):
            tokens += (REPEAT_WORD, str(count), *cut)
        else:
            tokens += _cut(chunk) * count
    return tokens


def join(tokens: Iterable[str]) -> str:
    """The inverse of `tokenize`. More tokens only lengthen the text, and a misplaced marker or sign does nothing."""
    text: list[str] = []
    case = repeat = space = ""
    count = 0
    for token in tokens:
        if token in _CASES:
            case = token
        elif token in (REPEAT_CHARACTER, REPEAT_WORD):
            repeat, count = token, 0
        elif repeat and not count and token in _COUNTS:
            count = _COUNTS[token]
        elif text and not space and GLUE in token:  # a word was due, and this would give "long--term"
            repeat, count = "", 0
        else:
            piece = token.strip(GLUE)
            if case:
                piece = _CASES[case](piece)
            if count:
                piece = (" " if repeat == REPEAT_WORD else "").join([piece] * count)
            text.append(piece if token.startswith(GLUE) else space + piece)
            case, repeat, count, space = "", "", 0, "" if token.endswith(GLUE) else " "
    return "".join(text)


@lru_cache(maxsize=2**17)
def _cut(chunk: str) -> tuple[str, ...]:
    """The tokens of what stands between two spaces."""
    if _PLAIN_WORD.fullmatch(chunk):
        return (chunk,)
    return tuple(_tokens_of(list(_PIECE.finditer(chunk)))) or ("",)


def _tokens_of(pieces: list[regex.Match[str]]) -> Iterator[str]:
    is_word = [piece["word"] is not None for piece in pieces]
    for at, piece in enumerate(pieces):
        text = piece[0]
        if piece["run"]:
            yield from (REPEAT_CHARACTER, str(len(text)))
            text = text[0]
        elif marker := _case_marker(text):
            yield marker
            text = text.lower()
        # Words stay bare wherever a neighbour can hold the glue, so that "bank" and "(bank" share a token.
        glued_before = at > 0 and (not is_word[at] or is_word[at - 1])
        glued_after = not is_word[at] and is_word[at + 1 : at + 2] == [True]
        yield GLUE * glued_before + text + GLUE * glued_after


def _case_marker(word: str) -> str | None:
    if len(word) == 1 or word == word.lower():
        return None
    return next((marker for marker, case in _CASES.items() if case(word.lower()) == word), None)


UNKNOWN, PADDING, ARTICLE = "<unknown>", "<padding>", "<article>"
RESERVED = (UNKNOWN, PADDING, ARTICLE, *(f"<{role}>" for role in ROLES), *MARKERS)
"""How every author's vocabulary begins. The first two ids are fastai's."""


def choose_vocabulary(articles: Iterable[Article], min_count: int, most: int) -> list[str]:
    """The commonest first."""
    counts: Counter[str] = Counter()
    for article in articles:
        for _, text in article.parts():
            counts.update(tokenize(text))
    words = [token for token, count in counts.most_common() if count >= min_count and token not in MARKERS]
    return [*RESERVED, *words[:most]]


class UnknownWord(int):
    """The unknown token's id, which remembers what it stands for, so that any text can be decoded again."""

    spelling: str

    def __new__(cls, spelling: str) -> Self:
        self = super().__new__(cls, RESERVED.index(UNKNOWN))
        self.spelling = spelling
        return self


class WordTemplate:
    lists_contents = False  # an LSTM would have forgotten a list of headings by the second section

    def __init__(self, vocabulary: Sequence[str]) -> None:
        self._vocabulary = vocabulary
        self._ids = {token: id_ for id_, token in enumerate(vocabulary)}
        self.start = self._ids[ARTICLE]
        self.stops: Sequence[int] = (self.start, *(self.mark(role)[0] for role in ROLES))
        self.unwritable: Sequence[int] = (self._ids[UNKNOWN], self._ids[PADDING])

    def mark(self, role: Mark) -> list[int]:
        return [self._ids[f"<{role}>"]]

    def encode(self, role: Mark, text: str) -> list[int]:
        ids = self._ids
        return [ids[token] if token in ids else UnknownWord(token) for token in tokenize(text)]

    def decode(self, role: Mark, tokens: Sequence[int]) -> str:
        return join([id_.spelling if isinstance(id_, UnknownWord) else self._vocabulary[id_] for id_ in tokens])
