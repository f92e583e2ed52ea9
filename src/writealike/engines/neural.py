"""What the writing layer sees of a neural engine: a template, and slots that turn tokens into logits."""

import math
import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from importlib import import_module
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from writealike.article import ROLES, Article
from writealike.engines.prediction import Prediction
from writealike.engines.protocol import Calibration, Mark, Score, Tuned, size_in_bytes
from writealike.errors import EngineError, OptionError, needing_extra
from writealike.text.words import word_span

DAMAGED = "The voice's {} is damaged. Tune it anew by giving --base and --force."

Logits = NDArray[np.float32]


class Template(Protocol):
    """Spells an article as `start`, then a mark and the text for each part, then `start` again."""

    start: int
    stops: Sequence[int]
    """The first token of every mark, and `start`. To predict one is to end the block."""
    unwritable: Sequence[int]
    """Tokens that never stand in written text, such as padding and the unknown word."""
    lists_contents: bool
    """Whether the headings are listed ahead of the body. If not, "contents" is never asked for."""

    def mark(self, role: Mark) -> list[int]: ...

    def encode(self, role: Mark, text: str) -> list[int]:
        """The text of a block, from its start and without its mark. Never holds one of `stops`."""

    def decode(self, role: Mark, tokens: Sequence[int]) -> str:
        """The inverse of `encode`. Also takes an unfinished block, whose last marker may await its word."""


class Chat(Template, Protocol):
    """The template of a base that follows instructions, as it writes an article for an answer."""

    def opening(self, order: str, *turns: str) -> list[int]:
        """A system's order, then a user's turns and the answers by turns, up to where the next answer begins."""

    def turn(self, text: str) -> list[int]:
        """Ends an answer, and asks for another."""


class CacheSlots(Protocol):
    """Texts in progress, numbered from 0, which advance side by side. Each starts empty."""

    rewinds: bool
    """Whether any slot and length make a snapshot, as with a key-value cache."""

    def feed(self, tokens: Mapping[int, Sequence[int]]) -> Logits:
        """Append one or more tokens to each slot named. Returns (slots named, vocabulary), in their order."""

    def snapshot(self, slot: int) -> Any:
        """The slot's present state. It is taken at every token, so it must be cheap."""

    def restore(self, slot: int, snapshot: Any) -> None:
        """Put a slot in a saved state, its own or another slot's.

        A snapshot lapses once the slot that it came from is restored to an earlier or a foreign one.
        """


class Inference(NamedTuple):
    """The chances that one text follows from another, and that it goes against it."""

    entailment: float
    contradiction: float


class NeuralEngine(ABC):
    """An `Engine` over tokens. `next` and `score` follow from the template and the two abstract methods."""

    name: str
    family = "neural"
    is_large = rewrites = False
    window: int | None = None
    """The most tokens that a slot can hold, if there is a limit."""

    def __init__(self, template: Template, vocabulary_size: int, calibration: Calibration | None) -> None:
        self.template, self.vocabulary_size = template, vocabulary_size
        self.calibration = bias, rate = calibration or Calibration(np.zeros(vocabulary_size, np.float32))
        """Only the writing layer reads it: predictions and scores are the model's own."""
        fits = bias.shape == (vocabulary_size,) and bias.dtype == np.float32 and np.isfinite(bias).all()
        if not (fits and isinstance(rate, float) and 0 <= rate <= 1):
            raise EngineError(DAMAGED.format(self.name))

    def assistant(self, adapted: bool) -> tuple[NeuralEngine, Chat]:
        """An engine that `rewrites` as it answers orders, with or without its tuning, and its template then."""
        raise EngineError(DAMAGED.format(self.name))

    def entailment(self) -> Callable[[str, str], Inference] | None:
        """A judge of English premises and hypotheses, if the engine comes with one."""
        return None

    @abstractmethod
    def slots(self, count: int) -> CacheSlots: ...

    @abstractmethod
    def surprisal(self, tokens: Sequence[int]) -> NDArray[np.float32]:
        """The cost in nats of each token after the first, for a text of any length."""

    def unknown_words(self, article: Article) -> tuple[int, float]:
        """How many of the article's words the template loses, and the nats that it takes to spell them."""
        return 0, 0.0

    def score(self, articles: Sequence[Article]) -> Score:
        costs = np.concatenate([self.surprisal(encode_article(self.template, article)) for article in articles])
        nats = float(costs.sum(dtype=np.float64))
        unknown, spelling = np.sum([self.unknown_words(article) for article in articles], axis=0).tolist()
        return Score(
            engine=self.name,
            bits_per_byte=(nats + spelling) / math.log(2) / size_in_bytes(articles),
            perplexity=math.exp(nats / len(costs)),
            unknown_rate=unknown / len(costs),
            tokens=len(costs),
        )

    def next(self, words: str, at_start: bool, top: int | None = None, explain: bool = False) -> Prediction:
        """The likeliest words only, so the probabilities sum to less than one."""
        if explain:
            raise OptionError(f"The {self.name} engine counts nothing. Ask markov or ngram to explain themselves.")
        return next_words(self, words.strip(), at_start, top)


def load_engine(name: str, tuned: Tuned) -> NeuralEngine:
    """An engine's libraries are imported only now, and torch is not among them."""
    with needing_extra("neural", f"The {name} engine"):
        engine: NeuralEngine = import_module(f"writealike.engines.{name}.model").load(tuned)
    return engine


def front_matter(template: Template, article: Article) -> Iterator[tuple[Mark, str]]:
    """The parts that come before the body."""
    if article.title:
        yield "title", article.title
    if article.subtitle:
        yield "subtitle", article.subtitle
    if template.lists_contents:
        yield from (("contents", block.text) for block in article.blocks if block.kind == "heading")


def into_other_marks(template: Template, role: Mark) -> list[int]:
    """Where one mark begins with another: the tokens that would turn an empty block of `role` into another kind."""
    own = template.mark(role)
    marks = [template.mark(other) for other in ROLES] + ([template.mark("contents")] if template.lists_contents else [])
    return [mark[len(own)] for mark in marks if mark != own == mark[: len(own)]]


def encode_part(template: Template, role: Mark, text: str) -> list[int]:
    return template.mark(role) + template.encode(role, text)


def encode_article(template: Template, article: Article) -> list[int]:
    parts = [*front_matter(template, article), *((block.kind, block.text) for block in article.blocks)]
    return [template.start, *(token for part in parts for token in encode_part(template, *part)), template.start]


def log_softmax(logits: Logits) -> Logits:
    shifted: Logits = logits - logits.max(axis=-1, keepdims=True)
    shifted -= np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    return shifted


AFTER_A_SENTENCE, INSIDE_A_SENTENCE = "…).", "..."
"""What the engine reads ahead of the given words. With nothing, it would expect a title or source code."""

_BEAM = 24
_SPARE_STEMS = 2  # beyond the words that are wanted; the time goes mostly by the width of the beam
_MOST_TOKENS_IN_A_WORD = 8
_TOKENS_DECODED = 8  # of the given words, which is all that the spelling of the next can depend on
_WHOLE = 0.05  # letters that the engine ends less often than this are only the beginning of a word
_PUNCTUATION = re.compile(r"[.,;:!?…)\]।۔،؟]|\s?[—–]")
_BETWEEN_WORDS = re.compile(r"""[,;:!?…()\[\]{}"“”—–/*_`<>|=]|--|\.\.""")
_OPENING_MARKS = tuple("([“‘„—")
_INCOMPLETE = "\ufffd"  # a character that awaits more of its bytes


class _Stem(NamedTuple):
    """Tokens that spell a word, or only its beginning."""

    probability: float
    tokens: list[int]
    text: str
    parent: int = 0
    """The slot that has read all but its last token."""


def next_words(engine: NeuralEngine, words: str, at_start: bool, top: int | None) -> Prediction:
    """A beam search for whole words, and for the punctuation that may close the given ones."""
    beam = min(_BEAM, top + _SPARE_STEMS) if top else _BEAM
    template, slots = engine.template, engine.slots(2 * beam)
    lead = AFTER_A_SENTENCE if at_start or not words else INSIDE_A_SENTENCE
    block = template.encode("paragraph", f"{lead} {words}".strip())
    block = block[-engine.window // 2 :] if engine.window else block
    given = template.decode("paragraph", tail := block[-_TOKENS_DECODED:])
    logits = slots.feed({0: [template.start, *template.mark("paragraph"), *block]})
    found: dict[str, float] = defaultdict(float)
    attached = set()
    stems = {0: _Stem(1.0, [], "")}  # by their slots
    floor = 1e-6  # rises to the likeliest stem that was dropped: below it, the ranking would have gaps
    for step in range(_MOST_TOKENS_IN_A_WORD):
        longer = []
        for (slot, stem), logit_row in zip(stems.items(), logits, strict=True):
            row = _softmax(logit_row)
            ending = seen = float(row[list(template.stops)].sum())
            row[[*template.stops, *template.unwritable]] = 0
            if not stem.tokens and words:
                found[""] = ending
            elif not stem.tokens:
                row /= row.sum()  # it is given that a sentence opens
            for token in _likeliest(row, 2 * _BEAM):
                tokens, chance = [*stem.tokens, token], float(row[token])
                text = template.decode("paragraph", tail + tokens)[len(given) :]
                seen += chance
                if _goes_on(stem.text, text, chance, needs_space=not given.endswith(_OPENING_MARKS)):
                    longer.append(_Stem(stem.probability * chance, tokens, text, slot))
                elif stem.text.strip():
                    ending += chance
                elif words and (sign := _PUNCTUATION.match(text)):
                    found[sign[0].strip()] += stem.probability * chance
                    attached |= {sign[0]}
            # The tokens that were not looked at are taken to end the word as often as those that were.
            word = stem.text[slice(*word_span(stem.text))]
            if word and ending >= _WHOLE * seen and not stem.text.endswith(_INCOMPLETE):
                found[word] += stem.probability * ending / seen
                attached |= {word} if words and not stem.text[0].isspace() else set()
        longer.sort(reverse=True)
        floor = max([floor, *(stem.probability for stem in longer[beam:])])
        # A word is no likelier than its stem, so a stem far below the top few cannot join them.
        last_shown = sorted(found.values())[-top] if top and top <= len(found) else 0
        kept = [stem for stem in longer[:beam] if stem.probability >= max(floor, last_shown / 2)]
        if not kept:
            break
        # The two halves of the slots take turns, so that each stem goes on from its parent, all in one batch.
        stems = dict(enumerate(kept, 0 if step % 2 else beam))
        for slot, stem in stems.items():
            slots.restore(slot, slots.snapshot(stem.parent))
        logits = slots.feed({slot: stem.tokens[-1:] for slot, stem in stems.items()})
    likely = {word: probability for word, probability in found.items() if probability >= floor / 2 or not word}
    return Prediction((likely or found).items(), len(words.split()), top, attached)


def _softmax(logits: Logits) -> Logits:
    chances: Logits = np.exp(logits - logits.max())
    chances /= chances.sum()
    return chances


def _likeliest(chances: Logits, count: int) -> list[int]:
    """In no order, which spares sorting the whole vocabulary."""
    return np.argpartition(chances, -min(count, len(chances)))[-count:].tolist()


def _goes_on(stem: str, text: str, chance: float, needs_space: bool) -> bool:
    """Whether `text`, which a token of this chance has made of `stem`, is still one word or its beginning."""
    if text == stem:
        return True  # a marker, which awaits its word
    if needs_space and not text[:1].isspace():
        return False  # it would be the rest of the last given word
    word = text.removeprefix(" ")
    if any(map(str.isspace, word)) or _INCOMPLETE in word.rstrip(_INCOMPLETE):
        return False
    if not word.rstrip(_INCOMPLETE):
        return True
    start, end = word_span(word)
    if start or _BETWEEN_WORDS.search(word, 0, end):
        return False
    # A dot is mostly a full stop, but in ASP.NET there is little else that could come.
    return word[end:].rstrip(_INCOMPLETE) in ("", "'", "’", "-") or (word[end:] == "." and chance > 0.5)
