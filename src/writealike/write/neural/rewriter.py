"""Says passages again in the author's voice: several candidates side by side, and the best faithful one is kept."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from writealike.engines.archive import Archive
from writealike.engines.neural import NeuralEngine, Template, encode_part, log_softmax
from writealike.engines.protocol import Mark
from writealike.segmentation import split_words
from writealike.text.sentences import ending_of, split_sentences
from writealike.text.words import Hashes, fold_words, hash_runs, hash_words
from writealike.write.guards.brackets import is_closed
from writealike.write.guards.fidelity import Facts, FidelityGuard
from writealike.write.guards.repetition import loops
from writealike.write.neural.logits import NEVER, TokenSampler
from writealike.write.neural.scheduler import Job, Scheduler
from writealike.write.neural.sentence import MARKUP, UNTIDY
from writealike.write.request import Request

_CONTEXT_WORDS = 12
_SLOTS = 16
_MOST_WORDS_COUNTED = 300_000
_AROUND_A_WORD = "\"'“”‘’()[].,;:!?"
# What it costs, in logits, to use a token that the author never has, to go on copying the draft, and to stop with some
# of it unsaid. At twice these, the meaning drifts.
_UNUSED, _ECHO, _EARLY_STOP = 1.5, 0.7, 4.0
# Beside likeness to the author, what a candidate gains by keeping the content, and loses by keeping the wording and by
# each nat a token that it surprised the engine, since a slip in the meaning is most often an unlikely draw.
_CONTENT, _SAMENESS, _SURPRISE = 1.0, 0.5, 0.6


def cut_evenly(text: str, most: int, language: str, may_cut: Callable[[int], bool] = lambda at: True) -> list[str]:
    """Runs of whole sentences, about equally long and near `most` words. `may_cut` is asked about places in it."""
    words = len(split_words(text))
    parts, each = [""], words / math.ceil(max(1, words) / most)
    done = at = 0
    for sentence in split_sentences(text, language):
        size = len(split_words(sentence))
        if parts[-1] and done + size / 2 > each * len(parts) and may_cut(at):
            parts.append("")
        parts[-1] += sentence
        done, at = done + size, at + len(sentence)
    return [part.strip() for part in parts]


def closing_words(text: str) -> str:
    return " ".join(text.split()[-_CONTEXT_WORDS:])[-10 * _CONTEXT_WORDS :]


def prompt_tokens(template: Template, kind: Mark, before: str, given: str) -> list[int]:
    """What the adapter reads before the author's words, in tuning and in writing."""
    parts: list[tuple[Mark, str]] = [("paragraph", f"... {before}")] if before else []
    parts += [(kind, given), ("rewrite", "")]
    return [template.start, *(token for part in parts for token in encode_part(template, *part))]


def kept_runs(source: str, text: str) -> float:
    """The share of the source's three-word runs that the text has too."""
    ours, theirs = ({*zip(w, w[1:], w[2:], strict=False)} for w in map(fold_words, (source, text)))
    return len(ours & theirs) / max(1, len(ours))


class Lexicon:
    """What the archive and the base's vocabulary tell of words."""

    def __init__(self, archive: Archive, template: Template) -> None:
        self._archive, self._template = archive, template
        self.quotes = archive.habits.quotes

    def facts(self, text: str) -> Facts:
        return Facts.of(text, self._archive.settings.splitting.language, self._is_common)

    def _is_common(self, word: str) -> bool:
        """By the author's own capitals if they use the word, and otherwise by the base having a token for it."""
        ids = self._archive.corpus.ids
        if word in ids or f"{word}," in ids or f"{word}." in ids:
            return True
        return len(self._template.encode("paragraph", f"a {word}")) <= 2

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
    """A passage of the user's."""

    text: str
    before: str
    verbatim: Sequence[str] = ()
    """Stretches of it that must stay to the letter, in their order."""


class Outcome(NamedTuple):
    text: str
    problem: str | None = None
    """Why the passage stays as it was. It finishes "every attempt…"."""


class Rewriter:
    def __init__(self, engine: NeuralEngine, request: Request, archive: Archive) -> None:
        self._engine, self._template, self._guards = engine, engine.template, request.guards
        self._sampler, self._lexicon = TokenSampler(request.sampling, request.rng), Lexicon(archive, engine.template)
        counts = np.zeros(engine.vocabulary_size, np.float32)
        counts[list(self._lexicon.token_counts)] = list(self._lexicon.token_counts.values())
        self._bias = -_UNUSED / (1 + counts)
        self._bias[list(self._template.unwritable)] = -NEVER

    def rewrite(self, sources: Sequence[Source], candidates: int) -> Iterator[tuple[int, Outcome]]:
        """Each source's number and outcome, as it is settled. One with no faithful candidate gets a second round."""
        width = min(_SLOTS, len(sources) * candidates)
        scheduler = Scheduler(self._engine.slots(width), width)
        found: defaultdict[int, list[tuple[float, Outcome]]] = defaultdict(list)
        for number, source in enumerate(sources):
            scheduler.waiting.extend(self._attempt(number, source, boldness=1) for _ in range(candidates))
        for number, score, outcome in scheduler.results():
            found[number].append((score, outcome))
            if len(found[number]) % candidates:
                continue
            score, outcome = max(found[number], key=lambda candidate: candidate[0])
            if outcome.problem and len(found[number]) == candidates:
                scheduler.waiting.extendleft(self._attempt(number, sources[number], 0) for _ in range(candidates))
            else:
                yield number, Outcome(sources[number].text, outcome.problem) if outcome.problem else outcome

    def _attempt(self, number: int, source: Source, boldness: float) -> Job[tuple[int, float, Outcome]]:
        template, stops = self._template, self._template.stops
        given = self._lexicon.quotes.set(" ".join(source.text.split()))
        context, drafted = prompt_tokens(template, "draft", source.before, given), template.encode("rewrite", given)
        guard = FidelityGuard(self._lexicon.facts(source.text), self._lexicon.facts(source.before).stems)
        echoes = self._echoes(drafted, source)
        bias = self._bias * boldness - NEVER * (self._bias <= -NEVER)
        tokens: list[int] = []
        text, nats = "", 0.0

        def penalty(token: int) -> float:
            if token in stops:
                if ending_of(text) is not ending_of(source.text):
                    return NEVER
                return _EARLY_STOP * guard.lacks_something(self._lexicon.facts(text))
            longer = template.decode("rewrite", [*tokens, token])
            is_stray = UNTIDY.search(longer) or "\n" in longer or any(m not in given for m in MARKUP.findall(longer))
            return NEVER if is_stray or guard.rules_out(longer) else 0

        if len(context) + (longest := round(1.4 * len(drafted)) + 8) > (self._engine.window or math.inf):
            return number, -math.inf, Outcome(text, "had no room for so long a sentence")
        while len(tokens) < longest:
            predicted = yield context + tokens
            logits = predicted + bias
            logits[list(echoes.get(tuple(tokens[-2:]), ()))] -= _ECHO * boldness
            if (token := self._sampler.draw(logits, penalty)) in stops:
                score, outcome = self._judged(text, source, guard)
                return number, score - _SURPRISE * nats / max(1, len(tokens)), outcome
            tokens.append(token)
            nats -= float(log_softmax(predicted)[token])
            text = template.decode("rewrite", tokens)
        return number, -math.inf, Outcome(text, "added something")

    def _echoes(self, drafted: list[int], source: Source) -> dict[tuple[int, ...], set[int]]:
        """After each two tokens of the draft, the words that would go on copying it, where others might serve."""
        fixed = {token for text in source.verbatim for token in self._template.encode("rewrite", text)}
        echoes = defaultdict(set)
        for *pair, token in zip(drafted, drafted[1:], drafted[2:], strict=False):
            word = self._template.decode("paragraph", [token])
            if word[:1] == " " and word.islower() and not (token in fixed and pair[1] in fixed):
                echoes[tuple(pair)].add(token)
        return echoes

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
        if problem:
            return -math.inf, Outcome(text, problem)
        content = min(guard.source.share_in(facts), facts.share_in(guard.source))
        score = self._lexicon.likeness(text) + _CONTENT * content - _SAMENESS * kept_runs(source.text, text)
        return score, Outcome(text)


def with_verbatim(text: str, verbatim: Sequence[str]) -> str:
    """`text` with each stretch in its own case and typography again, or "" if one is missing."""
    at = 0
    for stretch in verbatim:
        letters = "".join("['‘’]" if c in "'‘’" else '["“”„]' if c in '"“”„' else re.escape(c) for c in stretch)
        if not (match := re.compile(rf"(?<!\w){letters}(?!\w)", re.IGNORECASE).search(text, at)):
            return ""
        text, at = text[: match.start()] + stretch + text[match.end() :], match.end()
    return text
