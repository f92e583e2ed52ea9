"""Articles as one flat array of token ids, which can be joined and cut without reading the text again."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from writealike.article import ROLES, Article
from writealike.segmentation import JOINT, has_unspaced
from writealike.text.sentences import split_label, split_sentences
from writealike.text.tokens import END, MARKS, START, join, tokenize
from writealike.text.words import NOT_A_WORD, Hashes, fold_text, hash_pieces

Ids = NDArray[np.int32]
Parts = NDArray[np.bool_]
"""For each part of a corpus, whether it is chosen."""

PART_ROLES = (*ROLES, "label")
"""A speaker's label is a part of its own, so that no sentence starts with one."""

LONGEST_WORD = 300
"""In bytes, of which a letter may take three."""

_ROLE_IDS = {role: number for number, role in enumerate(PART_ROLES)}
_OPEN, _CLOSE = f" {MARKS[START]}", f" {MARKS[END]}"
_SPACE = ord(" ")
_SENTENCES_A_BATCH = 2_000


@dataclass(frozen=True)
class Splitting:
    """How a voice cuts text into sentences and tokens."""

    language: str = "en"
    fold: bool = False
    pretokenized: bool = False

    def sentences_as_written(self, text: str) -> list[str]:
        return [text] if self.pretokenized else split_sentences(text, self.language)

    def sentences(self, text: str) -> list[str]:
        sentences = self.sentences_as_written(text)
        return list(filter(None, map(fold_text, sentences))) if self.fold else sentences

    def sentence_in_progress(self, text: str) -> str:
        """What follows the last sentence that has ended. Only a name after it tells "Mr." from "mister."."""
        return self.sentences_as_written(f"{text} Smith")[-1].removesuffix("Smith").strip()

    def label(self, text: str) -> tuple[str, str]:
        return ("", text) if self.pretokenized else split_label(text)

    def tokens(self, text: str) -> list[str]:
        return text.split(" ") if self.pretokenized else tokenize(text)


@dataclass(frozen=True)
class Corpus:
    """Every sentence is START, its tokens, END. A part is a title, subtitle, label or block."""

    spellings: NDArray[np.uint8]
    """The vocabulary in UTF-8, with a space between tokens."""
    hashes: Hashes  # [vocabulary]
    tokens: Ids
    part_starts: NDArray[np.int64]  # [parts + 1], into tokens
    part_roles: NDArray[np.uint8]  # [parts], into PART_ROLES
    article_starts: NDArray[np.int64]  # [articles + 1], into parts

    @classmethod
    def of(cls, articles: Iterable[Article], splitting: Splitting, hashed: bool = True) -> Corpus:
        """Text that is only to be scored needs no hashes."""
        ids: defaultdict[str, int] = defaultdict(count(len(MARKS)).__next__, {m: i for i, m in enumerate(MARKS)})
        sentences: list[str] = []
        first_sentences, roles, article_starts = [0], [], [0]
        for article in articles:
            for role, part in _sentences_by_part(article, splitting):
                sentences += part
                first_sentences.append(len(sentences))
                roles.append(_ROLE_IDS[role])
            article_starts.append(len(roles))

        # In batches, because all of a large archive's tokens as strings would take fifteen times its size.
        batches = [np.empty(0, np.int32)]
        for first in range(0, len(sentences), _SENTENCES_A_BATCH):
            text = MARKS[START] + (_CLOSE + _OPEN).join(sentences[first : first + _SENTENCES_A_BATCH]) + _CLOSE
            pieces = splitting.tokens(text)
            batches.append(np.fromiter(map(ids.__getitem__, pieces), np.int32, len(pieces)))
        tokens = np.concatenate(batches)
        part_starts = np.append(np.flatnonzero(tokens == START), len(tokens))[first_sentences]
        return cls(
            pack_vocabulary(ids),
            hash_pieces(ids) if hashed else np.zeros(len(ids), np.uint64),
            tokens,
            part_starts,
            np.array(roles, np.uint8),
            np.array(article_starts),
        )

    @cached_property
    def vocabulary(self) -> NDArray[np.object_]:
        return np.array(str(self.spellings.data, "utf-8", "replace").split(" "), dtype=object)

    @cached_property
    def ids(self) -> dict[str, int]:
        return dict(zip(self.vocabulary.tolist(), count()))

    def ids_of(self, tokens: Sequence[str]) -> Ids:
        """-1 stands for a token that is not in the vocabulary."""
        return np.fromiter(map(self.ids.get, tokens, repeat(-1)), np.int32, len(tokens))

    def decode(self, tokens: Ids) -> list[str]:
        """The text of sentences that each stop with END. Each opens with the white space before it, if any."""
        # Byte by byte, since making strings of a large vocabulary would take longer than all the rest of `say`.
        firsts, ends = self._spelling_starts.take(tokens), self._spelling_starts.take(tokens + 1)
        sizes = ends - firsts
        written = sizes.cumsum()
        places = np.repeat(ends - written, sizes)
        text = self.spellings.take(places + np.arange(len(places)), mode="clip")
        text[written - 1] = _SPACE
        return join(["", str(text.data, "utf-8", "replace")]).split(_CLOSE)[:-1]

    @cached_property
    def overlong(self) -> NDArray[np.bool_] | None:
        """Which tokens are too long to be words, as pasted data is; None if there are none."""
        overlong = np.diff(self._spelling_starts) > LONGEST_WORD + 1
        return overlong if overlong.any() else None

    @cached_property
    def _spelling_starts(self) -> NDArray[np.intp]:
        """[vocabulary + 1], as if a space followed the last token too."""
        return np.concatenate(([-1], np.flatnonzero(self.spellings == _SPACE), [len(self.spellings)])) + 1

    def has_role(self, roles: Collection[str]) -> Parts:
        return np.array([role in roles for role in PART_ROLES]).take(self.part_roles)

    def select(self, parts: Parts) -> Ids:
        """The sentences of some parts."""
        if parts.all():
            return self.tokens
        edges = self.part_starts[np.flatnonzero(np.diff(parts, prepend=False, append=False))].reshape(-1, 2)
        return np.concatenate([self.tokens[:0], *(self.tokens[start:end] for start, end in edges.tolist())])

    def words(self) -> Hashes:
        """The hash of every word in order, and NOT_A_WORD after each article."""
        counted = (self.hashes != NOT_A_WORD).take(self.tokens)
        ends = self.part_starts[self.article_starts[1:]]
        counted[ends - 1] = True  # an article's last END, which is no word
        return self.hashes.take(self.tokens[counted])


def pack_vocabulary(vocabulary: Iterable[str]) -> NDArray[np.uint8]:
    return np.frombuffer(" ".join(vocabulary).encode(), np.uint8)


def _sentences_by_part(article: Article, splitting: Splitting) -> Iterator[tuple[str, list[str]]]:
    """Each part's role and sentences, every one of which opens with white space."""
    for role, text in article.parts():
        if splitting.pretokenized:
            yield role, [" " + text]
            continue
        if role == "paragraph":
            label, text = splitting.label(text)
            if label:
                yield "label", [" " + label]
        sentences = splitting.sentences(text)
        if splitting.fold:
            sentences = [" " + sentence for sentence in sentences]
        else:
            if has_unspaced(text):
                sentences[1:] = [sentence if sentence[0].isspace() else JOINT + sentence for sentence in sentences[1:]]
            if not text[0].isspace():
                sentences[0] = " " + sentences[0]
        if sentences:
            yield role, ["".join(sentences)] if role in ("title", "heading") else sentences


def concatenate(corpora: Sequence[Corpus]) -> Corpus:
    """The corpus that all of their articles together would give."""
    ids = dict(corpora[0].ids)
    renumbered = [
        np.array([ids.setdefault(token, len(ids)) for token in c.vocabulary.tolist()], np.int32) for c in corpora
    ]
    hashes = np.empty(len(ids), np.uint64)
    for corpus, new_ids in zip(corpora, renumbered, strict=True):
        hashes[new_ids] = corpus.hashes
    return Corpus(
        spellings=pack_vocabulary(ids),
        hashes=hashes,
        tokens=np.concatenate([new_ids.take(c.tokens) for c, new_ids in zip(corpora, renumbered, strict=True)]),
        part_starts=_starts(np.concatenate([np.diff(corpus.part_starts) for corpus in corpora])),
        part_roles=np.concatenate([corpus.part_roles for corpus in corpora]),
        article_starts=_starts(np.concatenate([np.diff(corpus.article_starts) for corpus in corpora])),
    )


def take_articles(corpus: Corpus, numbers: Sequence[int]) -> Corpus:
    """The corpus that some of its articles would give, in that order. No token of the others is left in it."""
    spans = [(corpus.article_starts[number], corpus.article_starts[number + 1]) for number in numbers]
    parts = np.concatenate([np.arange(first, end) for first, end in spans])
    tokens = np.concatenate(
        [corpus.tokens[corpus.part_starts[first] : corpus.part_starts[end]] for first, end in spans]
    )

    # Ids go by first appearance, after the marks.
    first_seen = np.full(len(corpus.hashes), len(tokens))
    np.minimum.at(first_seen, tokens, np.arange(len(tokens)))
    first_seen[: len(MARKS)] = -1
    kept = np.argsort(first_seen, kind="stable")[: np.count_nonzero(first_seen < len(tokens))]
    new_ids = np.zeros(len(corpus.hashes), np.int32)
    new_ids[kept] = np.arange(len(kept))
    return Corpus(
        spellings=pack_vocabulary(corpus.vocabulary[kept]),
        hashes=corpus.hashes[kept],
        tokens=new_ids.take(tokens),
        part_starts=_starts(np.diff(corpus.part_starts)[parts]),
        part_roles=corpus.part_roles[parts],
        article_starts=_starts(np.diff(corpus.article_starts)[list(numbers)]),
    )


def _starts(sizes: NDArray[Any]) -> NDArray[np.int64]:
    return np.concatenate(([0], np.cumsum(sizes)))
