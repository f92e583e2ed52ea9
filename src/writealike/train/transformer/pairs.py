"""Pairs to learn rewriting from: the base says the author's passages plainly, and the adapter learns the way back.

The idea is STRAP's (Krishna et al., 2020). The examples in the prompts are model-written.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, takewhile
from typing import Any

import numpy as np
import torch
import transformers
from torch.nn.utils.rnn import pad_sequence

from writealike.article import Article
from writealike.engines.archive import Archive
from writealike.engines.protocol import Pair, pair_sources
from writealike.engines.transformer.base import Base
from writealike.engines.transformer.model import TransformerEngine
from writealike.engines.transformer.template import ChatForm, ChatTemplate
from writealike.segmentation import split_words
from writealike.text.sentences import Ending, ending_of
from writealike.train.learner import DistributedState
from writealike.train.loop import CHECKPOINT_SECONDS
from writealike.train.progress import Progress
from writealike.train.run import Deadline, TuningRun
from writealike.train.transformer.network import AdaptedModel
from writealike.write.guards.fidelity import FidelityGuard
from writealike.write.neural.logits import NEVER, TokenSampler
from writealike.write.neural.passages import cut_evenly
from writealike.write.neural.rewriter import Lexicon, closing_words, echoes_of, kept_runs
from writealike.write.neural.scheduler import Job, Scheduler
from writealike.write.sampling import Sampling

_EXAMPLE = (
    "Look, I'm not saying the old ticket system was great. It wasn't. But you could find stuff in it, and that's "
    "more than I can say for the shiny thing we swapped in back in March (don't get me started)."
)
_EXAMPLES_SUBJECT = "ticket"  # the base now and then takes it for the passage's
_KEEP = "Keep every point, name and number, and who is speaking."
# Drafts come stiff, and as an assistant writes a post.
_ORDERS = (
    (
        f"Restate the text in formal, neutral prose, with different words and sentence structure. {_KEEP}",
        "I do not claim that the previous ticket system was excellent; it was not. However, it was possible to locate "
        "information in it, unlike in the attractive replacement that we adopted in March, which I find frustrating.",
    ),
    (
        f"Reword the text for a polished, professional blog, with different words and sentence structure. {_KEEP}",
        "To be clear, I wouldn't describe our previous ticket system as exceptional, because it certainly wasn't. "
        "That said, it allowed us to locate information effectively, a crucial capability that the sleek solution we "
        "adopted in March frustratingly lacks.",
    ),
)
_ONE_ROUGH_IN = 4
_PASSAGE_WORDS, _WORDS = 42, range(12, 70)
_RECENT_WORDS = 40_000  # a passage this far back is about a third as likely to come early as one of the newest
_MOST_RUNS_KEPT = 0.5
_MOST_PAIRS, _PAIRS_A_PASS, _HELD_OUT_PAIRS = 4_000, 400, 16
_SHARE_OF_THE_TIME = 0.52
_LEAST_CONTENT, _MOST_PADDING = 0.25, 1.35
_PLACEHOLDER = "\0"
_SLOTS, _ROWS_ON_A_GPU = 16, 32
_TEMPERATURE, _MIN_P, _ECHO = 0.5, 0.1, 1.0

Answer = tuple[Pair, list[int]]
"""With no tokens if the base ran on."""


def make_pairs(
    run: TuningRun, prompts: Prompts, network: AdaptedModel, decoder: Callable[[], TransformerEngine]
) -> list[Pair]:
    """As many new ones as their share of the time allows, good or not. Each process makes a part of them."""
    distributed, options = DistributedState(), run.options
    template = prompts.chat
    lexicon, tried = Lexicon(run.archive, template), {pair.text for pair in run.pairs}
    wanted = candidates(run.validation, run.archive, _HELD_OUT_PAIRS) + candidates(
        run.articles, run.archive, _MOST_PAIRS
    )
    wanted = [pair for pair in wanted if pair.text not in tried and prompts.has_room_for(pair)]
    if options.epochs:
        wanted = wanted[: _HELD_OUT_PAIRS + round(_PAIRS_A_PASS * min(1, options.epochs))]
    wanted = wanted[distributed.rank :: distributed.size]

    seconds, made = _SHARE_OF_THE_TIME * run.deadline.seconds_left, list[Pair]()
    deadline, next_save = Deadline(seconds), Deadline(CHECKPOINT_SECONDS)
    due = takewhile(lambda pair: deadline.seconds_left > 0, wanted)
    if not wanted:
        answers: Iterator[Answer] = iter(())
    elif distributed.device.type == "cpu":
        answers = answers_on_a_cpu(decoder().assistant(adapted=False)[0], prompts, lexicon, due, options.seed)
    else:
        answers = answers_on_a_gpu(network.to(distributed.device), prompts, due)
    for pair, tokens in answers:
        made.append(completed(pair, template.decode("paragraph", tokens), lexicon))
        done = max(len(made) / len(wanted), 0 if options.epochs else 1 - deadline.seconds_left / seconds)
        run.on_progress(Progress("saying the author's passages plainly", min(1, done)))
        if run.interrupt.is_set():
            break
        if next_save.seconds_left < 0 and distributed.rank == 0:
            run.keep_pairs(made)
            next_save = Deadline(CHECKPOINT_SECONDS)
    made = distributed.gather(made)
    if distributed.rank == 0:
        run.keep_pairs(made)
    return made


def candidates(articles: Sequence[Article], archive: Archive, most: int) -> list[Pair]:
    """Pairs without their plain side, in one order in every run: mostly the newest and the most typical first."""
    found, ages, age, language = [], [], 0, archive.settings.splitting.language
    for article in reversed(articles):
        for source, before, block in pair_sources(article):
            is_prose = block.kind in ("paragraph", "item") and "\n" not in block.text
            for text in cut_evenly(block.text, _PASSAGE_WORDS, language) if is_prose else [block.text]:
                if is_prose and len(split_words(text)) in _WORDS and ending_of(text) is Ending.STOP:
                    found.append(Pair(source, closing_words(before), "", text))
                    ages.append(age)
                before = text
        if (age := age + article.words) > 3 * _RECENT_WORDS and len(found) >= most:
            break
    likeness = np.array([archive.style.score(pair.text) for pair in found])
    luck = np.random.default_rng(0).gumbel(size=len(found))
    order = np.argsort(np.divide(ages, _RECENT_WORDS) - likeness / (np.std([0, *likeness]) + 1e-9) - luck)[:most]
    return [found[at] for at in order]


class Prompts:
    """What the base is asked, in its own chat form."""

    def __init__(self, base: Base) -> None:
        tokenizer: Any = transformers.PreTrainedTokenizerFast.from_pretrained(base.folder)
        conversation = tokenizer.apply_chat_template(
            [{"role": role, "content": _PLACEHOLDER} for role in ("system", "user", "assistant", "user")],
            tokenize=False,
            add_generation_prompt=True,
            enable_thinking=False,
        )
        order, first, _, later, answer = (
            tokenizer.encode(piece, add_special_tokens=False) for piece in conversation.split(_PLACEHOLDER)
        )
        self.form = ChatForm(order, first, answer, later, [tokenizer.eos_token_id])
        self.chat = ChatTemplate(base.tokenizer_file, base.architecture.start_token, self.form)
        self.ends, self.window = list(self.chat.stops), base.architecture.window

    def has_room_for(self, pair: Pair) -> bool:
        return len(self.tokens(pair)) + self.longest_answer(pair) <= self.window

    def tokens(self, pair: Pair) -> list[int]:
        order, answer = _ORDERS[len(pair.text) % len(_ORDERS)]
        return self.chat.opening(order, _EXAMPLE, answer, pair.text)

    def longest_answer(self, pair: Pair) -> int:
        return round(len(self.chat.encode("paragraph", pair.text)) * 1.4) + 6


def _roughened(text: str, lexicon: Lexicon) -> str:
    """As typed in a hurry: without commas, and with few capitals."""
    names = lexicon.facts(text).names
    return re.sub(
        r"\b[A-Z][a-z]+\b",
        lambda word: word[0] if word[0].lower() in names else word[0].lower(),
        text.replace(", ", " "),
    )


def completed(pair: Pair, given: str, lexicon: Lexicon) -> Pair:
    """With its plain side, unless that would teach copying or inventing. An empty one is not tried again."""
    given = lexicon.quotes.set(" ".join(given.split()))
    author, plain = lexicon.facts(pair.text), lexicon.facts(given)
    agrees = (
        not author.departure(plain)
        and min(author.share_in(plain), plain.share_in(author)) >= _LEAST_CONTENT
        and plain.length <= _MOST_PADDING * author.length + 3
        and _EXAMPLES_SUBJECT not in plain.words - author.words
        and not author.has_sentence_missing_from(plain)
        and not plain.has_sentence_missing_from(author)
    )
    differs = kept_runs(given, pair.text) <= _MOST_RUNS_KEPT
    if len(given) % _ONE_ROUGH_IN == 0:
        given = _roughened(given, lexicon)
    return replace(pair, given=given if agrees and differs else "")


def answers_on_a_cpu(
    engine: TransformerEngine, prompts: Prompts, lexicon: Lexicon, pairs: Iterator[Pair], seed: int
) -> Iterator[Answer]:
    """By the decoding model. A pair is taken only when a slot comes free."""
    scheduler = Scheduler(engine.slots(_SLOTS), _SLOTS)
    sampler = TokenSampler(Sampling(temperature=_TEMPERATURE, min_p=_MIN_P), np.random.default_rng(seed))

    def answer(pair: Pair) -> Job[Answer]:
        prompt, tokens = prompts.tokens(pair), list[int]()
        guard, echoes = FidelityGuard(lexicon.facts(pair.text)), echoes_of(engine.template, pair.text)

        def penalty(token: int) -> float:
            return NEVER * guard.rules_out(engine.template.decode("paragraph", [*tokens, token]))

        for _ in range(prompts.longest_answer(pair)):
            logits = (yield prompt + tokens).copy()
            logits[echoes.get(tuple(tokens[-2:]), [])] -= _ECHO
            if (token := sampler.draw(logits, penalty)) in prompts.ends:
                return pair, tokens
            tokens.append(token)
        return pair, []

    scheduler.waiting.extend(map(answer, islice(pairs, _SLOTS)))
    for answered in scheduler.results():
        scheduler.waiting.extend(map(answer, islice(pairs, 1)))
        yield answered


def answers_on_a_gpu(network: AdaptedModel, prompts: Prompts, pairs: Iterator[Pair]) -> Iterator[Answer]:
    while batch := list(islice(pairs, _ROWS_ON_A_GPU)):
        rows = [torch.tensor(prompts.tokens(pair), device=network.model.device) for pair in batch]
        inputs = pad_sequence(rows, batch_first=True, padding_value=-1, padding_side="left")
        with network.without_adapter():
            written = network.model.eval().generate(
                inputs.clamp_min(0),
                attention_mask=inputs >= 0,
                do_sample=True,
                temperature=_TEMPERATURE,
                min_p=_MIN_P,
                max_new_tokens=max(map(prompts.longest_answer, batch)),
                eos_token_id=prompts.ends,
                pad_token_id=prompts.ends[0],
            )
        for pair, row in zip(batch, written[:, inputs.shape[1] :].tolist(), strict=True):
            yield pair, row[: next((at for at, token in enumerate(row) if token in prompts.ends), 0)]
