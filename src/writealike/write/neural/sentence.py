"""Writes one sentence with a neural engine, token by token, and tries again if it is refused."""

import math
import re
from typing import NamedTuple

import numpy as np

from writealike.engines.neural import Logits, NeuralEngine, log_softmax
from writealike.engines.protocol import Calibration
from writealike.segmentation import split_words
from writealike.text.habits import opens_in_lower_case
from writealike.text.sentences import Ending, ending_of, split_sentences
from writealike.text.words import ends_in_word, lengthens_word
from writealike.write.guards.brackets import is_closed
from writealike.write.guards.repetition import loops
from writealike.write.guards.rules import Rule
from writealike.write.neural.context import ContextWindow
from writealike.write.neural.logits import NEVER, LogitsProcessor, SentenceSpec, TokenSampler
from writealike.write.neural.scheduler import Job
from writealike.write.outline import HEADING_NUMBER
from writealike.write.request import Request

# Doubled spaces, control characters, and the remains of a character whose bytes were left incomplete.
UNTIDY = re.compile(r"\s\s|[\x00-\x09\x0b-\x1f\x7f]|\ufffd[^\ufffd]")
# One "<" or "*" in an archive is enough to let the base fall back into the HTML and Markdown that it knows.
MARKUP = re.compile(r"[*`\\|<>]|&#?\w+;|\]\(|\[[\d^]|(?<!\S)#+\s")
_LETTERS = re.compile(r"[^\W\d_].*[^\W\d_]", re.DOTALL)  # "1." and "A." are no sentences
_BAD_OPENING = re.compile(r"\s*(?:[-•#.,;:!?)\]/]|['’](?:s|t|d|m|ll|re|ve)$)")
_OUT_OF_THE_QUESTION = 12  # logits below the likeliest token
_NEARBY = 100  # tokens
_WORDS_TO_WIND_UP, _TOKENS_TO_WIND_UP = 3, 12


class Sentence(NamedTuple):
    text: str
    tokens: list[int]
    ends_block: bool = False
    fault: Rule | None = None


class SentenceWriter:
    def __init__(self, engine: NeuralEngine, request: Request, calibration: Calibration) -> None:
        guards, self._refusals = request.guards, request.refusals
        self._template, self._guards, self._sampler = (
            engine.template,
            guards,
            TokenSampler(request.sampling, request.rng),
        )
        self._processor = LogitsProcessor(engine.template)
        self._logit_bias = calibration.logit_bias
        self._stops = np.array(engine.template.stops)
        self._long = max(40.0, 2.5 * guards.habits.sentence_tokens)  # words, past which a sentence is wound up

    def write(self, window: ContextWindow, spec: SentenceSpec, attempts: int) -> Job[Sentence | None]:
        """Puts the first sentence that is admitted in the window."""
        for _ in range(attempts):
            sentence = yield from self._attempt(window, spec)
            if fault := sentence.fault or _fault(sentence.text, spec):
                self._refusals[fault] += 1
            elif spec.admit(sentence.text):
                spec.repetition.add(sentence.text)
                window.extend(sentence.tokens)
                return sentence
            spec.refused.append(sentence.tokens)
        return None

    def _attempt(self, window: ContextWindow, spec: SentenceSpec) -> Job[Sentence]:
        context, before = window.context(), self._template.decode(window.role, window.block)
        due = min(spec.room - _WORDS_TO_WIND_UP, max(self._long, spec.fewest_words))
        tokens: list[int] = []
        text, spelled = "", 0  # the sentence so far, and how many of the tokens it took: markers add no text

        echo = spec.repetition.listen(self._template.decode(window.role, window.recent[-_NEARBY:]))

        def with_token(token: int) -> str:
            return self._template.decode(window.role, [*window.block, *tokens, token])[len(before) :]

        def penalty(token: int) -> float:
            longer = with_token(token)
            if not self._is_tidy(before[-1:], text, longer, window, spec):
                return NEVER
            if spec.lacks_phrase(longer) and not spec.lacks_phrase(text):
                return NEVER  # "AI" would become "AIM"
            return echo(spec.typed + longer) if len(split_words(longer)) > len(split_words(text)) else 0.0

        while len(tokens) < window.longest_sentence and (words := len(split_words(text))) <= spec.room + 1:
            unbiased = yield context + tokens
            logits, likeliest = unbiased + self._logit_bias, int(unbiased.argmax())
            in_word = ends_in_word(text) and lengthens_word(text, with_token(likeliest)[len(text) :])
            if in_word and logits[likeliest] < unbiased[likeliest] - NEVER / 2:
                logits[likeliest] = unbiased[likeliest]  # the "#" of "C#" is spelling, even if the author never uses it
            if words and spelled == len(tokens):
                urge = spec.urge_to_stop(text)
                if self._stops_here(logits, min(urge, 0) if in_word else urge):
                    return Sentence(text, tokens, ends_block=True)
            overdue = max(words - due, len(tokens) + _TOKENS_TO_WIND_UP - window.longest_sentence)
            may_end = (
                ending_of(text) is Ending.STOP and _LETTERS.search(whole := spec.typed + text) and is_closed(whole)
            )
            if may_end and overdue > 0 and self._opens_a_sentence(whole, " The"):
                return Sentence(text, tokens)
            self._processor.apply(logits, window, spec, tokens, text, overdue, in_word)
            token = self._sampler.draw(logits, penalty)
            longer = with_token(token)
            # Only what comes next tells a full stop from an abbreviation's. It is then drawn again.
            if may_end and self._opens_a_sentence(whole, longer[len(text) :]):
                return Sentence(text, tokens[:spelled])
            tokens.append(token)
            if longer != text:
                text, spelled = longer, len(tokens)
            # Half of a name may look like a link, so a word is judged once the next has begun.
            if not self._guards.safety.passes(text.rpartition(" ")[0]):
                return Sentence(text, tokens, fault=Rule.UNSAFE)
            if window.role in ("paragraph", "quote", "item") and not spec.typed and HEADING_NUMBER.match(text):
                return Sentence(text, tokens, fault=Rule.UNFINISHED)  # lists are the outline's affair
        return Sentence(text, tokens, fault=spec.too_long)

    def _stops_here(self, logits: Logits, urge: float) -> bool:
        """Decided apart from the next word, so that truncation neither hides the end nor is skewed by it."""
        if logits[self._stops].max() + urge < logits.max() - _OUT_OF_THE_QUESTION:
            return False
        log_chance = min(float(np.logaddexp.reduce(log_softmax(logits)[self._stops])), -1e-6)
        return self._sampler.happens(log_chance - math.log(-math.expm1(log_chance)) + urge)

    def _opens_a_sentence(self, text: str, more: str) -> bool:
        # The splitter does not take a digit for an opening, which would let sentences about numbers run on for ever.
        sentences = split_sentences(text + re.sub(r"\d", "A", more), self._guards.language)
        return len(sentences) > 1 and len(sentences[-1]) <= len(more)

    def _is_tidy(self, last_character: str, text: str, longer: str, window: ContextWindow, spec: SentenceSpec) -> bool:
        """Whether a token may turn `text` into `longer`, where the block so far ends in `last_character`."""
        if UNTIDY.search((last_character or " ") + longer) or MARKUP.search(longer):
            return False
        if text.strip() or not longer:
            return True
        if spec.typed:
            return not lengthens_word(spec.typed, longer)  # it would alter the user's last word
        if _BAD_OPENING.match(longer):
            return False
        if self._guards.habits.capitals and window.role in ("paragraph", "quote") and opens_in_lower_case(longer):
            return False
        return longer[0].isspace() or last_character not in tuple(".!?")


def _fault(text: str, spec: SentenceSpec) -> Rule | None:
    """What only a neural engine does wrong. The rules for every engine are behind `spec.admit`."""
    if UNTIDY.search(text + " ") or MARKUP.search(text) or not _LETTERS.search(spec.typed + text):
        return Rule.UNFINISHED
    if loops(text) or not spec.repetition.can_afford(text):
        return Rule.LOOP
    return None
