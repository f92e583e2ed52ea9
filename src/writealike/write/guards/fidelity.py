"""Whether a text says what its source says, by their words, and then by what a model infers from them."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import ClassVar

from writealike.engines.neural import Inference
from writealike.segmentation import with_joints
from writealike.text.sentences import split_sentences
from writealike.text.words import fold_spelling

_WORD = re.compile(r"\d+(?:[.,:]\d+)+|[^\W_]+(?:['’.][^\W_]+)*[+#]*")
_CLITIC = re.compile(r"['’](?:s|m|d|ll|re|ve)$", re.IGNORECASE)
_ADVERB = re.compile(r"\w{5,}(?:ly|more|less|fore|wise)")
_STEM = 5  # letters
_ENDING = 6  # content words
_SHORTEST = 0.6  # of the source's length
_LEAST_CONTENT = 0.35  # a good paraphrase of formal prose keeps about half of its words
_CLEAR, _FAINT = 0.5, 0.05  # chances

_NUMERALS = {
    word: str(number)
    for words, numbers in (
        ("two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen", range(2, 16)),
        ("sixteen seventeen eighteen nineteen", range(16, 20)),
        ("twenty thirty forty fifty sixty seventy eighty ninety hundred", range(20, 110, 10)),
        ("thousand million billion trillion", (10**3, 10**6, 10**9, 10**12)),
        ("half twice dozen", (0.5, 2, 12)),
    )
    for word, number in zip(words.split(), numbers, strict=True)
}
# English, and the commonest of the languages that a multilingual base may be tuned in.
_NEGATIONS = frozenset(
    {"not", "no", "never", "none", "nothing", "nobody", "nowhere", "neither", "cannot"}
    | {"nicht", "kein", "keine", "keinen", "jamais", "pas", "nunca", "não", "niet", "geen", "ikke", "не", "нет"}
)
_IMPLIED_NEGATION = re.compile(
    r"\b(?:without|nor|rather than|instead of|hardly|rarely|seldom|barely|unless|regardless|only|non-?\w+"
    r"|lack\w*|fail\w*|avoid\w*|un(?!der|i[qtvf]|til)\w{4,}"
    r"|i[nmr](?:\w+[ai]ble|suffic\w+|effect\w+|correct\w*|adequa\w+))\b"
)
# Once one of these is written, refusing its "'t" would leave half a word.
_HALF_A_NEGATION = re.compile(r"(?:do|does|did|is|are|was|were|would|could|should|has|have|had)n")
_HEDGE = re.compile(r"\bin my (?:own )?(?:opinion|view|experience)\b", re.IGNORECASE)
_FIRST_PERSON = frozenset({"i", "me", "my", "mine", "myself"})
_GRAMMAR = frozenset(
    """
    about after also although and any are because been before being between both but can could did does each even for
    from had has have her him his how however into its just may might more most much must only other our out over own
    rather really she should some such than that the their them then there these they this those through very was well
    were what when where whether which while who why will with within would you your
    """.split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Facts:
    """What a text commits to."""

    words: frozenset[str]
    figures: frozenset[str]
    """Numbers in digits, as they are written."""
    numbers: frozenset[str]
    """Those, and the ones that are spelled out."""
    names: frozenset[str]
    negations: int
    implied_negations: int
    """Words such as "unable" and "without", for which a plain negation may stand."""
    negated: frozenset[str]
    """The stems of the words that come straight after a negation."""
    is_personal: bool
    sentences: tuple[frozenset[str], ...]
    """The stems of each one's content words."""
    ending: frozenset[str]
    """The last few of those, which an engine is the most apt to leave off."""
    length: int

    @classmethod
    def of(cls, text: str, language: str, is_common: Callable[[str], bool], is_coined: Callable[[str], bool]) -> Facts:
        """`is_common` says whether a word is usually in lower case, and so owes a capital to opening its sentence.

        `is_coined` says whether it is a name even without one, as those of programs often are.
        """
        words, stems, names, sentences = list[str](), list[str](), set(), []
        for sentence in map(with_joints, split_sentences(text, language)):
            first = len(words)
            for match in _WORD.finditer(sentence):
                spelling = _CLITIC.sub("", match[0])
                word, opens = fold_spelling(spelling), len(words) == first or _opens_a_clause(sentence, match.start())
                is_odd = spelling[1:] != spelling[1:].lower() or not (
                    is_negation(word) or _ADVERB.fullmatch(word) or is_common(word)
                )
                if (spelling != spelling.lower() and word != "i" and (is_odd or not opens)) or is_coined(word):
                    names.add(word)
                words.append(word)
            content = (word for word in words[first:] if len(word) > 2 and word not in _GRAMMAR and "'" not in word)
            stems += (found := [word[:_STEM] for word in content])
            sentences.append(frozenset(found))
        figures = frozenset(figure for word in words for figure in re.findall(r"\d+(?:[.,:]\d+)*", word))
        return cls(
            words=frozenset(words),
            figures=figures,
            numbers=figures | {_NUMERALS[word] for word in words if word in _NUMERALS},
            names=frozenset(names),
            negations=sum(map(is_negation, words)),
            implied_negations=len(_IMPLIED_NEGATION.findall(text.lower())),
            negated=frozenset(word[:_STEM] for before, word in pairwise(words) if is_negation(before)),
            is_personal=sum(word in _FIRST_PERSON for word in words) > len(_HEDGE.findall(text)),
            sentences=tuple(sentences),
            ending=frozenset(stems[-_ENDING:] if len(stems) >= 2 * _ENDING else ()),
            length=len(words),
        )

    @property
    def stems(self) -> frozenset[str]:
        return frozenset().union(*self.sentences)

    @property
    def may_negate(self) -> int:
        return self.negations + self.implied_negations

    def share_in(self, other: Facts) -> float:
        """How much of this text's content the other has, by their words."""
        return len(self.stems & other.stems) / max(1, len(self.stems))

    def has_sentence_missing_from(self, other: Facts) -> bool:
        """A short one may have been said in other words, unless the other text is a sentence short."""
        fewest = 1 if len(other.sentences) < len(self.sentences) else 5
        return any(len(stems) >= fewest and len(stems & other.stems) < len(stems) / 10 for stems in self.sentences)

    def _has_opposite_in(self, other: Facts) -> bool:
        """As "fortunately" has in "unfortunately"."""
        lost, new = self.words - other.words, other.words - self.words
        return any(prefix + word in new for word in lost if len(word) > 3 for prefix in ("un", "dis", "im", "ir"))

    def departure(self, text: Facts) -> str | None:
        """How `text` changes a number, a name, a negation or who is speaking. It finishes "the text…"."""
        if self.figures != text.figures or self.numbers != text.numbers:
            return "changed a number"
        if self.names - text.words or text.names - self.words:
            return "changed a name"
        if (self.negations and not text.may_negate) or (text.negations and not self.may_negate):
            return "changed a negation"
        if self.negations == text.negations and (self._has_opposite_in(text) or text._has_opposite_in(self)):
            return "changed a negation"
        return "changed who is speaking" if self.is_personal != text.is_personal else None


@dataclass(frozen=True)
class FidelityGuard:
    """Holds rewrites to one source."""

    source: Facts
    before: frozenset[str] = frozenset()
    """The stems of the text that the engine was shown ahead of it, and may say again."""
    longest: ClassVar[float] = 1.3
    """Times the source's length."""
    least_support: ClassVar[float] = _FAINT

    def fault(self, text: Facts) -> str | None:
        source = self.source
        if departure := self._speaking_as(text).departure(text):
            return departure
        fewest, most = sorted((source, text), key=lambda facts: facts.negations)
        spelled_out = max(0, fewest.implied_negations - most.implied_negations)
        if most.negations > fewest.negations + spelled_out or (most.negations and not fewest.negations):
            return "changed a negation"
        if (text.negated - source.negated) & source.stems and not spelled_out:
            return "moved a negation"
        if source.share_in(text) < _LEAST_CONTENT or self.lacks_something(text):
            return "left something out"
        if (
            text.share_in(source) < _LEAST_CONTENT
            or text.length > self.longest * source.length + 3
            or text.has_sentence_missing_from(source)
            or any(len(stems & self.before - source.stems) >= max(2, len(stems) / 3) for stems in text.sentences)
        ):
            return "added something"
        return None

    def misreading(self, from_source: Inference, from_text: Inference) -> str | None:
        """Given what follows from each for the other. The model is strict, so only a clear verdict counts."""
        if max(from_source.contradiction, from_text.contradiction) > _CLEAR:
            return "said the opposite"
        if from_source.entailment < self.least_support:
            return "added something"
        return "left something out" if from_text.entailment < _FAINT else None

    def lacks_something(self, text: Facts) -> bool:
        """Whether a text that ended here would be refused for what it has not said yet."""
        source = self.source
        return bool(
            source.numbers - text.numbers
            or source.names - text.words
            or text.length < _SHORTEST * source.length
            or source.has_sentence_missing_from(text)
            or (source.ending and not source.ending & text.stems)
        )

    def rules_out(self, text: str) -> bool:
        """Whether the word that an unfinished text ends in, whole or only begun, is sure to be refused."""
        if not (found := list(_WORD.finditer(text[-60:]))) or found[-1].end() < len(text[-60:]):
            return False
        spelling = _CLITIC.sub("", found[-1][0]).rstrip("'’")
        word, start = fold_spelling(spelling), len(text) - len(found[-1][0])
        if word.endswith("n't") or word in ("not", "never") or _HALF_A_NEGATION.fullmatch(word):
            return not self.source.negations and not any(known.startswith(word) for known in self.source.words)
        if word in _NUMERALS:
            return not any(known.startswith(word) for known in self.source.words)
        if word == "i" and text[:start].strip():
            return not self._may_say_i() and not any(name.startswith("i") for name in self.source.names)
        is_name = spelling[0].isupper() and text[:start].strip() and not _opens_a_clause(text, start)
        return bool(is_name or word[0].isdigit()) and not any(known.startswith(word) for known in self.source.words)

    def _may_say_i(self) -> bool:
        return self.source.is_personal

    def _speaking_as(self, text: Facts) -> Facts:
        return replace(self.source, is_personal=self.source.is_personal or (text.is_personal and self._may_say_i()))


@dataclass(frozen=True)
class PointsGuard(FidelityGuard):
    """Each sentence of the source is a point to make, with hardly a word to spare."""

    of_a_point: ClassVar[float] = 0.75
    """The share of its content words that has to stay."""

    def lacks_something(self, text: Facts) -> bool:
        unmade = (len(point & text.stems) < self.of_a_point * len(point) for point in self.source.sentences)
        return any(unmade) or super().lacks_something(text)


@dataclass(frozen=True)
class NotesGuard(PointsGuard):
    """Notes are terse, and often leave out whose they are."""

    longest, least_support, of_a_point = 2.2, 0.0, 0.55  # over half, so that a point of two words keeps both

    def _may_say_i(self) -> bool:
        return True


def is_negation(word: str) -> bool:
    return word in _NEGATIONS or word.endswith("n't")


def _opens_a_clause(text: str, at: int) -> bool:
    return bool(re.search(r"""(?:[.!?:…]["'”’)]*\s+[(“"‘']?|[“"‘])$""", text[max(0, at - 6) : at]))
