"""Outlines: the shape of one of the author's articles, cut or extended to the length asked for."""

import re
import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np

from writealike.article import Article, Block, Role
from writealike.segmentation import split_words
from writealike.text.corpus import Splitting
from writealike.text.languages import list_words
from writealike.text.sentences import Ending, ending_of
from writealike.text.words import fold_words

_LONGEST_DEFAULT = 1_000
_SAMPLE_WORDS = 200_000
ENOUGH_TITLES = 8
_SHORTEST_SECTION, _SHORTEST_ARTICLE = 60, 120
HEADING_NUMBER = re.compile(r"^\s*(?:\d{1,2}|[ivxIVX]{1,4})[.)] ")
_RECURRING_SHARE = 0.03  # in a large archive, two articles share a heading by chance


@dataclass(frozen=True)
class BlockPlan:
    """A title, subtitle or block that is yet to be written."""

    role: Role
    sentences: tuple[int, ...]
    """The words in each sentence of the author's block. A guide: only the article's total is promised."""
    ending: Ending = Ending.STOP
    given: str = ""
    """The author's own text that opens it: a recurring heading, or a speaker's label."""
    line_width: int = 0
    """For verse, the most characters in a line."""
    numbered: bool = False
    """A heading that opens with its number."""
    typed: str = ""
    """The user's words that open it. With no `sentences`, they are all of it."""
    is_drafted: bool = False
    """It comes from the user's draft, whose shape is their own affair."""

    @property
    def words(self) -> int:
        return sum(self.sentences) + len(split_words(self.given)) + len(split_words(self.typed))


Section = list[BlockPlan]


def headline_key(text: str) -> str:
    """What two titles share if they differ only in case and punctuation."""
    return " ".join(fold_words(text))


class Outliner:
    def __init__(
        self, articles: Sequence[Article], splitting: Splitting, shares: Sequence[float] | None = None
    ) -> None:
        """`shares` makes some articles likelier models than others."""
        usable = [any(block.kind != "heading" for block in article.blocks) for article in articles]
        self._articles = list(compress(articles, usable))
        self._shares = np.array(shares or np.ones(len(articles)))[usable]
        self._lengths = np.array([article.words for article in self._articles])
        self._splitting = splitting
        self.titles = frozenset(headline_key(article.title) for article in articles if article.title)
        self.learns_titles = len(self.titles) >= ENOUGH_TITLES
        self.default_words = min(_LONGEST_DEFAULT, round(statistics.median(self._lengths.tolist())))

    @cached_property
    def is_prose(self) -> bool:
        """Whether the archive is articles in running text, and not verse, plays or short posts."""
        texts = [block.text for article in self._sample for block in article.blocks if block.kind == "paragraph"]
        in_lines = sum(len(text) for text in texts if "\n" in text or self._splitting.label(text)[0])
        return self.default_words >= _SHORTEST_ARTICLE and in_lines < sum(map(len, texts)) / 3

    @cached_property
    def paragraph_words(self) -> float:
        lengths = [
            len(split_words(b.text)) for article in self._sample for b in article.blocks if b.kind == "paragraph"
        ]
        return statistics.median(lengths or [_SHORTEST_SECTION])

    @property
    def _sample(self) -> list[Article]:
        return self._articles[:: 1 + int(self._lengths.sum()) // _SAMPLE_WORDS]

    @cached_property
    def headings(self) -> Counter[str]:
        """In how many articles each heading stands."""
        return Counter(
            key
            for article in self._articles
            for key in {headline_key(block.text) for block in article.blocks if block.kind == "heading"}
        )

    @cached_property
    def list_words(self) -> tuple[str, str]:
        """The author's "and" and "Also", for a title that is made of headings."""
        blocks = [block for article in self._articles for block in article.blocks]
        sample = " ".join(block.text[:1_000] for block in blocks[:: len(blocks) // 200 + 1])
        return list_words(self._splitting.language, sample)

    @cached_property
    def _line_width(self) -> int:
        """How long the author lets a line grow in blocks that have line breaks."""
        texts = (block.text for article in self._articles for block in article.blocks if "\n" in block.text)
        return int(np.percentile([len(line) for text in texts for line in text.split("\n")] or [80], 99))

    def breaks_off(self, text: str) -> bool:
        """Whether it stops on a word such as "the": one that the author uses all the time, and hardly ever last."""
        prose = "".join(f" {block.text.casefold()} |" for article in self._sample for block in article.blocks)
        after = re.findall(rf"\s{re.escape(text.split()[-1].casefold())}(?=( \||\W))", prose)
        last = sum(sign == " |" or ending_of(sign) is Ending.STOP for sign in after)
        return len(after) >= max(10, prose.count(" ") / 1_000) and last <= len(after) / 100

    def draw(self, words: int, rng: np.random.Generator) -> list[BlockPlan]:
        """Plans for a title and a subtitle, where the model article has them, and a body of `words`."""
        model, body = self._draw(words, rng)
        headline = replace(model, blocks=()).parts() if self.learns_titles else ()
        return [self.plan(role, text) for role, text in headline] + _mend(body, words)

    def draw_section(self, words: int, rng: np.random.Generator) -> list[BlockPlan]:
        """Plans for `words` without a heading."""
        return _mend([plan for plan in self._draw(words, rng)[1] if plan.role != "heading"], words)

    def _draw(self, words: int, rng: np.random.Generator) -> tuple[Article, list[BlockPlan]]:
        # Any article can be the model, but a short one has less to say about how a long one goes.
        weights = np.minimum(self._lengths, words) * self._shares
        model = self._articles[rng.choice(len(weights), p=weights / weights.sum())]
        sections = self._sections(model, words, rng)
        missing = words - _size(sections)
        if missing > 0:
            self._extend(sections, missing, rng)
        return model, [plan for section in _shorten(sections, words, rng) for plan in section]

    def _extend(self, sections: list[Section], missing: int, rng: np.random.Generator) -> None:
        """Borrows other articles' sections, ahead of the recurring ones that close this article."""
        at = len(sections)
        while at > 1 and _recurs(sections[at - 1]):
            at -= 1
        borrowed: list[Section] = []
        chances = self._shares / self._shares.sum()
        while missing > 0:
            donor = self._sections(self._articles[rng.choice(len(chances), p=chances)], missing, rng)
            donor = [section for section in donor if not _recurs(section)] or [donor[0][1:]]
            borrowed += donor
            missing -= _size(donor)
        sections[at:at] = borrowed

    def _sections(self, article: Article, words: int, rng: np.random.Generator) -> list[Section]:
        sections: list[Section] = [[]]
        for block in _excerpt(article.blocks, words, rng):
            if block.kind == "heading":
                sections.append([])
            sections[-1].append(self.plan(block.kind, block.text))
        full = [section for section in sections if section and section[-1].role != "heading"]
        return full or [[BlockPlan("paragraph", (words,))]]

    def plan(self, role: Role, text: str) -> BlockPlan:
        numbered = role == "heading" and bool(HEADING_NUMBER.match(text))
        often = max(2, _RECURRING_SHARE * len(self._articles))
        if role == "heading" and not numbered and self.headings[headline_key(text)] >= often:
            return BlockPlan(
                role, (), given=" ".join(self._splitting.sentences(text)) if self._splitting.fold else text
            )
        label, text = self._splitting.label(text) if role == "paragraph" else ("", text)
        sentences = [text] if role in ("title", "heading") else self._splitting.sentences(text)
        lengths = tuple(len(split_words(sentence)) for sentence in sentences) or (1,)
        line_width = max(self._line_width, 30) if "\n" in text else 0
        return BlockPlan(role, lengths, ending_of(text), label, line_width, numbered)


def _size(sections: list[Section]) -> int:
    return sum(plan.words for section in sections for plan in section)


def _recurs(section: Section) -> bool:
    return section[0].role == "heading" and bool(section[0].given)


def _excerpt(blocks: Sequence[Block], words: int, rng: np.random.Generator) -> Sequence[Block]:
    """Of a book-length text, a stretch will do. No block has less than a word, so `words` blocks are enough."""
    size = max(words, 200)
    first = int(rng.integers(max(1, len(blocks) - size + 1)))
    return blocks[first : first + size]


def _shorten(sections: list[Section], words: int, rng: np.random.Generator) -> list[Section]:
    """Drops whole sections while there are words to spare, then takes the same share of each that is left."""
    total = _size(sections)
    # The introduction and the recurring sections are the author's habit, and only the shortest article loses them.
    habitual = {at for at, section in enumerate(sections) if section[0].role != "heading" or _recurs(section)}
    dropped: set[int] = set()
    for at in sorted(rng.permutation(len(sections)).tolist(), key=lambda at: (at in habitual, at == 0)):
        is_spare = at not in habitual or words < _SHORTEST_SECTION * (len(sections) - len(dropped))
        if is_spare and total - _size([sections[at]]) >= words:
            total -= _size([sections[at]])
            dropped.add(at)
    kept, owed = [], 0.0
    for at, section in enumerate(sections):
        if at not in dropped:
            owed += _size([section]) * words / total
            kept.append(_stretch(section, owed, rng))
            owed -= _size([kept[-1]])
    return kept


def _stretch(section: Section, words: float, rng: np.random.Generator) -> Section:
    """A section's heading and opening block, and a run of its other blocks, to about `words` in all."""
    opening = 2 if section[0].role == "heading" else 1
    kept, rest = section[:opening], section[opening:]
    words -= _size([kept])
    # The run may start anywhere and wrap round, so that every block is as likely to be kept.
    first = int(rng.integers(len(rest))) if rest else 0
    chosen = []
    for at in [*range(first, len(rest)), *range(first)]:
        if words < rest[at].words / 2:
            break
        words -= rest[at].words
        chosen.append(at)
    return kept + [rest[at] for at in sorted(chosen)]


def _mend(body: list[BlockPlan], words: int) -> list[BlockPlan]:
    """Repairs what cutting broke, and brings the total to `words`."""
    if words < 4 * sum(plan.words for plan in body if plan.role == "heading"):
        body = [plan for plan in body if plan.role != "heading"]
    while len(body) > 1 and (body[-1].role == "heading" or words < 4 * len(body)):
        body.pop()
    for at, plan in enumerate(body):
        # A list takes a lead-in and two items, and a quote something to introduce it.
        before, after = (body[to].role if 0 <= to < len(body) else None for to in (at - 1, at + 1))
        is_alone = plan.role == "item" and "item" not in (before, after)
        if plan.role in ("item", "quote") and (is_alone or before in (None, "heading")):
            body[at] = replace(plan, role="paragraph")
    for at, plan in enumerate(body):
        leads_in = at + 1 < len(body) and body[at + 1].role in ("item", "quote") and plan.ending is Ending.COLON
        may_be_bare = plan.role in ("item", "heading") and plan.ending is not Ending.STOP
        if not (leads_in and plan.role == "paragraph"):
            body[at] = replace(plan, ending=Ending.BARE if may_be_bare else Ending.STOP)

    prose = [at for at, plan in enumerate(body) if plan.role != "heading"]
    have = sum(sum(body[at].sentences) for at in prose)
    want = words - (_size([body]) - have)
    for at in prose:
        size = sum(body[at].sentences)
        scaled = max(1, round(size * want / have))
        have, want = have - size, want - scaled
        body[at] = replace(body[at], sentences=_resize(body[at].sentences, scaled))
    return body


def _resize(sentences: tuple[int, ...], words: int) -> tuple[int, ...]:
    """About as many sentences of the same lengths as make `words`, stretched to make it exactly."""
    count = max(1, min(words, round(len(sentences) * words / sum(sentences))))
    ends = np.cumsum(np.resize(sentences, count))
    lengths = np.diff(np.round(ends * words / ends[-1]), prepend=0)
    return tuple(int(length) for length in lengths if length)
