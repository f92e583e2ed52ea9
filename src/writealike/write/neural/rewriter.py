"""Says passages again in the author's voice: several candidates side by side, and the best faithful one is kept."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import ClassVar, NamedTuple

import numpy as np

from writealike.engines.archive import Archive
from writealike.engines.neural import Chat, Logits, NeuralEngine, Template, log_softmax
from writealike.text.sentences import ending_of, with_stop
from writealike.text.words import Hashes, fold_words, hash_runs, hash_words
from writealike.write.guards.brackets import is_closed
from writealike.write.guards.fidelity import Facts, FidelityGuard
from writealike.write.guards.repetition import loops
from writealike.write.neural.logits import NEVER, TokenSampler, encode_in_a_sentence
from writealike.write.neural.scheduler import Job, Scheduler
from writealike.write.neural.sentence import MARKUP, UNTIDY
from writealike.write.request import Request

_ORDER = "Rewrite the text in your own words and voice."
_CONTEXT_WORDS = 12
_SLOTS = 16
_MOST_WORDS_COUNTED = 300_000
_LETTERS_IN_A_CRUMB = 2.5
_AROUND_A_WORD = "\"'“”‘’()[].,;:!?"
_EARLY_STOP = 4.0  # what it costs, in logits, to stop with some of the draft unsaid
# Beside the share of the content that it keeps, what a candidate gains by being like the author and by meaning the
# same each way, and loses by each word that may be made up or is taken from the text before.
_LIKENESS, _ENTAILMENT, _STRANGE_WORD, _BORROWED_WORD = 0.7, 0.5, 0.8, 0.3


class Push(NamedTuple):
    """How hard a rewrite is pushed off its source's words."""

    unused: float
    """What it costs, in logits, to use a token that the author never has."""
    echo: float
    """And to go on copying the source."""
    sameness: float
    """What a candidate loses by keeping the wording."""
    surprise: float
    """And by each nat a token that it surprised the engine, since a slip in meaning is most often an unlikely draw."""


BOLD = Push(unused=1.5, echo=0.7, sameness=0.7, surprise=0.5)  # at twice these costs, the meaning drifts
LIGHT = Push(unused=1.5, echo=0, sameness=0.3, surprise=1.0)
UNPUSHED = BOLD._replace(unused=0, echo=0)


def closing_words(text: str) -> str:
    return " ".join(text.split()[-_CONTEXT_WORDS:])[-10 * _CONTEXT_WORDS :]


def prompt_tokens(chat: Chat, before: str, given: str) -> list[int]:
    """What the adapter reads before the author's words, in tuning and in writing.

    It is asked as an assistant is, because the base can then reword already, and has only the voice left to learn.
    """
    lead = f"... {with_stop(before, '.')}" if before else "..."
    return [*chat.opening(_ORDER, given), *chat.encode("paragraph", lead)]


def kept_runs(source: str, text: str) -> float:
    """The share of the source's three-word runs that the text has too."""
    ours, theirs = ({*zip(w, w[1:], w[2:], strict=False)} for w in map(fold_words, (source, text)))
    return len(ours & theirs) / max(1, len(ours))


def echoes_of(template: Template, text: str, verbatim: Sequence[str] = ()) -> dict[tuple[int, ...], list[int]]:
    """After each two tokens of a text, the words that would go on copying it, where others might serve."""
    tokens, echoes = encode_in_a_sentence(template, text), defaultdict(list)
    fixed = {token for stretch in verbatim for token in encode_in_a_sentence(template, stretch)}
    for *pair, token in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if _opens_a_plain_word(template, token) and not (token in fixed and pair[1] in fixed):
            echoes[tuple(pair)].append(token)
    return echoes


def _opens_a_plain_word(template: Template, token: int) -> bool:
    return (text := template.decode("paragraph", [token]))[:1] == " " and text.islower()


class Lexicon:
    """What the archive and the base's vocabulary tell of words."""

    def __init__(self, archive: Archive, template: Template) -> None:
        self._archive, self._template = archive, template
        self.quotes = archive.habits.quotes

    def facts(self, text: str) -> Facts:
        return Facts.of(text, self._archive.settings.splitting.language, self.is_common, self._is_coined)

    def is_common(self, word: str) -> bool:
        """By the author's own capitals if they use the word, and otherwise by the base having a token for it."""
        return self.is_everyday(word) or len(self._template.encode("paragraph", f"a {word}")) <= 2

    def _is_coined(self, word: str) -> bool:
        """Neither the author nor the base knows it, which spells it in crumbs: "dcmake", but not "alleviates"."""
        if not (self._spells_english and word.isalpha()) or self.is_everyday(word):
            return False
        tokens = len(self._template.encode("paragraph", f"a {word}")) - 1
        return tokens > 1 and len(word) <= _LETTERS_IN_A_CRUMB * tokens

    @cached_property
    def _spells_english(self) -> bool:
        """Otherwise ordinary words are in crumbs too."""
        is_english = self._archive.settings.splitting.language == "en"
        return is_english and len(self._template.encode("paragraph", "a nevertheless")) == 2

    def is_everyday(self, word: str) -> bool:
        """Whether the author writes it in lower case."""
        return any(word + sign in self._archive.corpus.ids for sign in ("", ",", "."))

    def likeness(self, text: str) -> float:
        """The share of a text's pairs of words that the author has written."""
        pairs = hash_runs(hash_words(text), 2)
        return (
            float(np.mean(self._pairs.take(self._pairs.searchsorted(pairs), mode="clip") == pairs)) if len(pairs) else 0
        )

    @cached_property
    def _pairs(self) -> Hashes:
        return np.sort(hash_runs(self._archive.corpus.words()[-_MOST_WORDS_COUNTED:], 2))

    @cached_property
    def token_counts(self) -> Counter[int]:
        counts, words = Counter[int](), 0
        for article in sorted(self._archive.articles, key=lambda article: article.date or "", reverse=True):
            counts.update(self._template.encode("paragraph", " ".join(block.text for block in article.blocks)))
            if (words := words + article.words) > _MOST_WORDS_COUNTED:
                break
        return counts


@dataclass(frozen=True)
class Source:
    """A passage to say again."""

    text: str
    before: str
    verbatim: Sequence[str] = ()
    """Stretches of it that must stay to the letter, in their order."""


class Outcome(NamedTuple):
    text: str
    problem: str | None = None
    """Why the passage stays as it was. It finishes "every attempt…"."""


class Rewriter:
    _IS_ADAPTED: ClassVar[bool] = True
    _GUARD: ClassVar[type[FidelityGuard]] = FidelityGuard

    def __init__(self, engine: NeuralEngine, request: Request, archive: Archive, push: Push = UNPUSHED) -> None:
        self._push = push
        (self._engine, self._template), self._guards = engine.assistant(self._IS_ADAPTED), request.guards
        self.language = request.guards.language
        self._sampler, self._lexicon = TokenSampler(request.sampling, request.rng), Lexicon(archive, engine.template)
        infer = engine.entailment() if self.language == "en" else None
        self._infer = lru_cache(_SLOTS * 4)(infer) if infer else None  # candidates often agree
        self._scheduler = Scheduler(self._engine.slots(_SLOTS), _SLOTS)

    def rewrite(
        self, sources: Sequence[Source], candidates: int, admit: Callable[[int, str], bool]
    ) -> Iterator[tuple[int, Outcome]]:
        """Each source's number and outcome, as it is settled. One with no faithful candidate gets a second round."""
        found: defaultdict[int, list[tuple[float, Outcome]]] = defaultdict(list)

        def attempts(number: int, push: Push) -> list[Job[tuple[int, float, Outcome]]]:
            return [self._attempt(number, sources[number], push) for _ in range(candidates)]

        for number in range(len(sources)):
            self._scheduler.waiting.extend(attempts(number, self._push))
        for number, score, outcome in self._scheduler.results():
            found[number].append((score, outcome))
            if len(found[number]) % candidates:
                continue
            ranked = [outcome for _, outcome in sorted(found[number][-candidates:], key=lambda each: -each[0])]
            chosen = next((each for each in ranked if not each.problem and admit(number, each.text)), None)
            if not chosen and len(found[number]) == candidates:
                self._scheduler.waiting.extendleft(attempts(number, self._push._replace(unused=0, echo=0)))
                continue
            yield number, chosen or Outcome(sources[number].text, ranked[0].problem or "did not fit among the rest")

    def _prompt(self, before: str, given: str) -> list[int]:
        return prompt_tokens(self._template, before, given)

    def _merit(self, text: str, facts: Facts, source: Source, wanted: Facts) -> float:
        content = min(wanted.share_in(facts), facts.share_in(wanted))
        return _LIKENESS * self._lexicon.likeness(text) + content - self._push.sameness * kept_runs(source.text, text)

    @cached_property
    def _toward_the_author(self) -> Logits:
        counts = np.zeros(self._engine.vocabulary_size, np.float32)
        counts[list(self._lexicon.token_counts)] = list(self._lexicon.token_counts.values())
        return -1 / (1 + counts)

    def _bias(self, given: str, push: Push) -> Logits:
        """Names and numbers have to be said, however strange they are to the author."""
        template, tokens = self._template, encode_in_a_sentence(self._template, given)
        bias = (
            push.unused * self._toward_the_author if push.unused else np.zeros(self._engine.vocabulary_size, np.float32)
        )
        bias[[*template.stops, *(token for token in tokens if not _opens_a_plain_word(template, token))]] = 0
        bias[list(template.unwritable)] = -NEVER
        return bias

    def _attempt(self, number: int, source: Source, push: Push) -> Job[tuple[int, float, Outcome]]:
        template, stops = self._template, self._template.stops
        given = self._lexicon.quotes.set(" ".join(source.text.split()))
        context, bias = self._prompt(source.before, given), self._bias(given, push)
        guard = self._GUARD(self._lexicon.facts(source.text), self._lexicon.facts(source.before).stems)
        echoes = echoes_of(template, given, source.verbatim) if push.echo else {}
        tokens: list[int] = []
        text, nats = "", 0.0

        def penalty(token: int) -> float:
            if token in stops:
                if ending_of(text) is not ending_of(source.text):
                    return NEVER
                return _EARLY_STOP * guard.lacks_something(self._lexicon.facts(text))
            longer = template.decode("paragraph", [*tokens, token]).removeprefix(" ")
            if not tokens and not self._may_open(longer, source):
                return NEVER
            is_stray = UNTIDY.search(longer) or "\n" in longer or any(m not in given for m in MARKUP.findall(longer))
            return NEVER if is_stray or guard.rules_out(longer) else 0

        longest = round((guard.longest + 0.1) * len(template.encode("paragraph", given))) + 8
        if len(context) + longest > (self._engine.window or math.inf):
            return number, -math.inf, Outcome(text, "had no room for so long a sentence")
        while len(tokens) < longest:
            predicted = yield context + tokens
            logits = predicted + bias
            logits[echoes.get(tuple(tokens[-2:]), [])] -= push.echo
            if (token := self._sampler.draw(logits, penalty)) in stops:
                score, outcome = self._judged(text, source, guard)
                return number, score - push.surprise * nats / max(1, len(tokens)), outcome
            tokens.append(token)
            nats -= float(log_softmax(predicted)[token])
            text = template.decode("paragraph", tokens).removeprefix(" ")
        return number, -math.inf, Outcome(text, "added something")

    def _may_open(self, text: str, source: Source) -> bool:
        """A word such as "iPhone" or "xz" keeps its spelling."""
        if not text[:1].isalnum():
            return bool(text) and (text[0] == source.text[0] or text[0] in '"“')
        is_spelled_so = source.text.startswith(text) and not self._lexicon.is_common(source.text.split()[0])
        return not (self._guards.habits.capitals and text[0].islower()) or is_spelled_so

    def _judged(self, text: str, source: Source, guard: FidelityGuard) -> tuple[float, Outcome]:
        guards, facts = self._guards, self._lexicon.facts(text)
        if not (text := with_verbatim(guards.quotes.set(text.strip()), source.verbatim)):
            return -math.inf, Outcome("", "changed a link, a quotation or code")
        own = [piece for piece in text.split() if piece.strip(_AROUND_A_WORD) not in source.text]
        problem = guard.fault(facts)
        if loops(text) or (is_closed(source.text) and not is_closed(text)):
            problem = "was not well formed"
        elif guards.banned and guards.banned.are_in(text):
            problem = "held a banned phrase"
        elif not all(map(guards.safety.passes, own)):
            problem = "added a link, an address or an offensive word"
        elif guards.copy_guard and guards.copy_guard.copies_beyond(hash_words(text), hash_words(source.text)):
            problem = "copied the archive"
        inferences = []
        if self._infer and not problem:
            inferences = [self._infer(source.text, text), self._infer(text, source.text)]
            problem = guard.misreading(*inferences)
        if problem:
            return -math.inf, Outcome(text, problem)
        strange = sum(not self._lexicon.is_common(word) for word in facts.words - guard.source.words if word.isalpha())
        soundness = _ENTAILMENT * sum(each.entailment for each in inferences) - _STRANGE_WORD * strange
        soundness -= _BORROWED_WORD * len(facts.stems & guard.before - guard.source.stems)
        return self._merit(text, facts, source, guard.source) + soundness, Outcome(text)


def with_verbatim(text: str, verbatim: Sequence[str]) -> str:
    """`text` with each stretch in its own case and typography again, or "" if one is missing."""
    at = 0
    for stretch in verbatim:
        letters = "".join("['‘’]" if c in "'‘’" else '["“”„]' if c in '"“”„' else re.escape(c) for c in stretch)
        if not (match := re.compile(rf"(?<!\w){letters}(?!\w)", re.IGNORECASE).search(text, at)):
            return ""
        text, at = text[: match.start()] + stretch + text[match.end() :], match.end()
    return text
