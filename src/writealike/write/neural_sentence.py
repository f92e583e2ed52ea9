"""Writes one sentence with a neural engine, token by token, and tries again if it is refused."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from writealike.article import ROLES
from writealike.engines.neural import Logits, NeuralEngine, log_softmax
from writealike.text.habits import opens_in_lower_case
from writealike.text.sentences import Ending, ending_of, split_sentences
from writealike.write.brackets import is_closed
from writealike.write.neural_batch import Job
from writealike.write.neural_echoes import Echoes
from writealike.write.neural_page import Page
from writealike.write.neural_sampler import NEVER, Sampler
from writealike.write.rules import Rule, Rules, loops
from writealike.write.safety import is_safe

_UNTIDY = re.compile(r"\s\s|[\x00-\x09\x0b-\x1f\x7f]|\ufffd[^\ufffd]")
_OUT_OF_THE_QUESTION = 12  # logits below the likeliest token
_COLON_BONUS = 3.0


@dataclass(frozen=True, kw_only=True)
class Brief:
    """What is wanted of the next sentence."""

    admit: Callable[[str], bool]
    """Takes the sentence, or refuses it."""
    echoes: Echoes
    typed: str = ""
    """The user's words that it goes on from."""
    room: float = math.inf
    """About the most words that it may have."""
    urge_to_stop: Callable[[str], float] = lambda sentence: 0.0
    """What to add to the log-odds that the block ends after this much of the sentence."""
    leads_in: bool = False
    """Whether it had best end with a colon."""
    refused: list[list[int]] = field(default_factory=list)
    """The tokens of earlier attempts."""


class Sentence(NamedTuple):
    text: str
    tokens: list[int]
    ends_block: bool


class SentenceWriter:
    def __init__(self, engine: NeuralEngine, rules: Rules, sampler: Sampler) -> None:
        self._codec, self._rules, self._sampler = engine.codec, rules, sampler
        self._tilt = engine.manner.tilt if engine.manner else np.float32(0)
        self._stops = np.array(self._codec.stops)
        self._never = np.array([*self._codec.stops, *self._codec.unwritable])
        self._marks = [self._codec.mark(role) for role in ROLES]
        if self._codec.lists_contents:
            self._marks.append(self._codec.mark("contents"))
        self._full_stop, self._colon = (self._codec.encode("paragraph", f"a{sign}")[-1] for sign in ".:")
        self._longest = max(40.0, 2.5 * rules.habits.sentence_tokens)

    def write(self, page: Page, brief: Brief, attempts: int) -> Job[Sentence | None]:
        """Puts the first sentence that is admitted on the page."""
        for _ in range(attempts):
            sentence, fault = yield from self._attempt(page, brief)
            if fault := fault or self._fault(sentence.text, brief):
                self._rules.refusals[fault] += 1
            elif brief.admit(sentence.text):
                brief.echoes.add(sentence.text)
                page.extend(sentence.tokens)
                return sentence
            brief.refused.append(sentence.tokens)
        return None

    def _attempt(self, page: Page, brief: Brief) -> Job[tuple[Sentence, Rule | None]]:
        context, before = page.context(), self._codec.decode(page.role, page.block)
        tokens: list[int] = []
        text, spelled = "", 0  # the sentence so far, and how many of the tokens it took

        def with_token(token: int) -> str:
            return self._codec.decode(page.role, [*page.block, *tokens, token])[len(before) :]

        def penalty(token: int) -> float:
            return self._penalty(text, with_token(token), before, page, brief)

        while len(tokens) < page.longest_sentence and (words := len(text.split())) <= brief.room + 1:
            logits = (yield context + tokens) + self._tilt
            if words and spelled == len(tokens) and self._stops_here(logits, brief.urge_to_stop(text)):
                return Sentence(text, tokens, ends_block=True), None
            overdue = max(words - min(brief.room - 3, self._longest), len(tokens) + 12 - page.longest_sentence)
            may_end = ending_of(text) is Ending.STOP and is_closed(brief.typed + text)
            if may_end and overdue > 0:
                return Sentence(text, tokens, ends_block=False), None
            self._steer(logits, page, brief, tokens, overdue)
            token = self._sampler.draw(logits, penalty)
            longer = with_token(token)
            if may_end and _opens_a_sentence(brief.typed + text, longer[len(text) :]):
                return Sentence(text, tokens[:spelled], ends_block=False), None
            tokens.append(token)
            if longer != text:
                text, spelled = longer, len(tokens)
            if not is_safe(text):
                return Sentence(text, tokens, ends_block=False), Rule.UNSAFE
        too_long = Rule.MAX_CHARS if self._rules.max_chars else Rule.UNFINISHED
        return Sentence(text, tokens, ends_block=False), too_long

    def _stops_here(self, logits: Logits, urge: float) -> bool:
        """Decided apart from the next word, so that truncation neither hides the end nor is skewed by it."""
        if logits[self._stops].max() + urge < logits.max() - _OUT_OF_THE_QUESTION:
            return False
        log_chance = min(float(np.logaddexp.reduce(log_softmax(logits)[self._stops])), -1e-6)
        return self._sampler.happens(log_chance - math.log(-math.expm1(log_chance)) + urge)

    def _steer(self, logits: Logits, page: Page, brief: Brief, tokens: list[int], overdue: float) -> None:
        logits[self._never] -= NEVER
        if not page.block and not tokens:
            # Where one mark begins with another, the engine must not turn this block into that kind.
            own = self._codec.mark(page.role)
            logits[[mark[len(own)] for mark in self._marks if mark != own == mark[: len(own)]]] -= NEVER
        if overdue > 0:
            logits[self._full_stop] += 1.5 * overdue
        if brief.leads_in:
            logits[self._colon] += _COLON_BONUS
        # Cold sampling would write a refused sentence again, so each refusal makes its path dearer.
        for refused in brief.refused:
            if len(refused) > len(tokens) and refused[: len(tokens)] == tokens:
                logits[refused[len(tokens)]] -= len(brief.refused) / 2

    def _penalty(self, text: str, longer: str, before: str, page: Page, brief: Brief) -> float:
        """For the token that turns `text` into `longer`."""
        if _UNTIDY.search((before[-1:] or " ") + longer):
            return NEVER
        if longer and not text.strip():
            if brief.typed:
                is_glued = before[-1:].isalnum() and longer[0].isalnum()
            else:
                is_glued = bool(before) and not (before[-1].isspace() or longer[0].isspace()) and before.isascii()
            wants_capital = self._rules.habits.capitals and page.role in ("paragraph", "quote")
            if is_glued or (wants_capital and not brief.typed and opens_in_lower_case(longer)):
                return NEVER
        opens_a_word = len(longer.split()) > len(text.split())
        return brief.echoes.penalty(brief.typed + longer) if opens_a_word else 0.0

    def _fault(self, text: str, brief: Brief) -> Rule | None:
        """What only a neural engine does wrong. The rules for every engine are behind `brief.admit`."""
        if _UNTIDY.search(text + " ") or not any(map(str.isalnum, brief.typed + text)):
            return Rule.UNFINISHED
        if loops(text) or not brief.echoes.can_afford(text):
            return Rule.LOOP
        return None


def _opens_a_sentence(text: str, more: str) -> bool:
    sentences = split_sentences(text + more)
    return len(sentences) > 1 and len(sentences[-1]) <= len(more)
