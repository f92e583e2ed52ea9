"""Articles as one flat array of token ids, which can be joined and cut without reading the text again."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from writealike.article import ROLES, Article
from writealike.segmentation import JOINT, has_unspaced
from writealike.text.lexicon import Ids as Ids
from writealike.text.lexicon import Lexicon, Spelled, spell, token_starts
from writealike.text.sentences import split_label, split_sentences
from writealike.text.tokens import END, MARKS, START, join, spaced
from writealike.text.words import NOT_A_WORD, Hashes, fold_text, hash_pieces

Parts = NDArray[np.bool_]
"""For each part of a corpus, whether it is chosen."""

PART_ROLES = (*ROLES, "label")
"""A speaker's label is a part of its own, so that no sentence starts with one."""

LONGEST_WORD = 300
"""In bytes, of which a letter may take three."""

_ROLE_IDS = {role: number for number, role in enumerate(PART_ROLES)}
_OPEN, _CLOSE = f" {MARKS[START]}", f" {MARKS[END]}"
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
        return self.spaced(text).split(" ")

    def spaced(self, text: str) -> str:
        return text if self.pretokenized else spaced(text)


@dataclass(frozen=True)
class Corpus:
    """Every sentence is START, its tokens, END. A part is a title, subtitle, label or block."""

    spellings: Spelled  # the vocabulary
    hashes: Hashes  # [vocabulary]
    tokens: Ids
    part_starts: NDArray[np.int64]  # [parts + 1], into tokens
    part_roles: NDArray[np.uint8]  # [parts], into PART_ROLES
    article_starts: NDArray[np.int64]  # [articles + 1], into parts

    @classmethod
    def of(cls, articles: Iterable[Article], splitting: Splitting, hashed: bool = True) -> Corpus:
        """Text that is only to be scored needs no hashes."""
        sentences: list[str] = []
        first_sentences, roles, article_starts = [0], [], [0]
        for article in articles:
            for role, part in _sentences_by_part(article, splitting):
                sentences += part
                first_sentences.append(len(sentences))
                roles.append(_ROLE_IDS[role])
            article_starts.append(len(roles))

        # In batches that fit the processor's cache.
        lexicon, batches = Lexicon(pack_vocabulary(MARKS)), [np.empty(0, np.int32)]
        for first in range(0, len(sentences), _SENTENCES_A_BATCH):
            text = MARKS[START] + (_CLOSE + _OPEN).join(sentences[first : first + _SENTENCES_A_BATCH]) + _CLOSE
            batches.append(lexicon.add(np.frombuffer(splitting.spaced(text).encode(), np.uint8)))
        spellings = lexicon.spellings()
        tokens = np.concatenate(batches)
        part_starts = np.append(np.flatnonzero(tokens == START), len(tokens))[first_sentences]
        return cls(
            spellings,
            hash_pieces(unpack_vocabulary(spellings)) if hashed else np.zeros(len(lexicon), np.uint64),
            tokens,
            part_starts,
            np.array(roles, np.uint8),
            np.array(article_starts),
        )

    @cached_property
    def vocabulary(self) -> NDArray[np.object_]:
        return np.array(unpack_vocabulary(self.spellings), dtype=object)

    @cached_property
    def ids(self) -> dict[str, int]:
        return dict(zip(self.vocabulary.tolist(), count()))

    @cached_property
    def lexicon(self) -> Lexicon:
        """For looking up a whole vocabulary."""
        return Lexicon(self.spellings)

    def ids_of(self, tokens: Sequence[str]) -> Ids:
        """-1 stands for a token that is not in the vocabulary."""
        return np.fromiter(map(self.ids.get, tokens, repeat(-1)), np.int32, len(tokens))

    def decode(self, tokens: Ids) -> list[str]:
        """The text of sentences that each stop with END. Each opens with the white space before it, if any."""
        # Byte by byte, since making strings of a large vocabulary would take longer than all the rest of `say`.
        text = spell(self.spellings, self.spelling_starts, tokens)
        return join(["", str(text.data, "utf-8", "replace")]).split(_CLOSE)[:-1]

    @cached_property
    def overlong(self) -> NDArray[np.bool_] | None:
        """Which tokens are too long to be words, as pasted data is; None if there are none."""
        overlong = np.diff(self.spelling_starts) > LONGEST_WORD + 1
        return overlong if overlong.any() else None

    @cached_property
    def spelling_starts(self) -> NDArray[np.intp]:
        return token_starts(self.spellings)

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


def pack_vocabulary(vocabulary: Iterable[str]) -> Spelled:
    return np.frombuffer(" ".join(vocabulary).encode(), np.uint8)


def unpack_vocabulary(spellings: Spelled) -> list[str]:
    return str(spellings.data, "utf-8", "replace").split(" ")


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


class Joined(Corpus):
    """The corpus that the articles of several would give together."""

    renumbered: list[Ids]
    """For each token of each one's vocabulary, its id here."""
    _corpora: Sequence[Corpus]

    def __init__(self, corpora: Sequence[Corpus]) -> None:
        lexicon = Lexicon(corpora[0].spellings)
        renumbered = [np.arange(len(lexicon), dtype=np.int32), *(lexicon.add(c.spellings) for c in corpora[1:])]
        hashes = np.empty(len(lexicon), np.uint64)
        for corpus, new_ids in zip(corpora, renumbered, strict=True):
            hashes[new_ids] = corpus.hashes
        vars(self).update(
            renumbered=renumbered,
            _corpora=corpora,
            spellings=lexicon.spellings(),
            hashes=hashes,
            part_starts=starts_of(np.concatenate([np.diff(corpus.part_starts) for corpus in corpora])),
            part_roles=np.concatenate([corpus.part_roles for corpus in corpora]),
            article_starts=starts_of(np.concatenate([np.diff(corpus.article_starts) for corpus in corpora])),
        )

    @cached_property
    def tokens(self) -> Ids:
        """A blend says sentences without them."""
        return np.concatenate([ids.take(c.tokens) for c, ids in zip(self._corpora, self.renumbered, strict=True)])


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
        part_starts=starts_of(np.diff(corpus.part_starts)[parts]),
        part_roles=corpus.part_roles[parts],
        article_starts=starts_of(np.diff(corpus.article_starts)[list(numbers)]),
    )


def starts_of(sizes: NDArray[Any]) -> NDArray[np.int64]:
    """Where stretches of these sizes start if they lie end to end, and where the last one ends."""
    starts = np.zeros(len(sizes) + 1, np.int64)
    sizes.cumsum(out=starts[1:])
    return starts
