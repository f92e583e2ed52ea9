"""Cuts articles into training examples that look like what the model will see when it writes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch

from writealike.article import Article
from writealike.engines.neural import Chat, Template, encode_part, front_matter
from writealike.engines.protocol import Pair
from writealike.train.learner import IGNORED, Batch
from writealike.write.neural.logits import encode_in_a_sentence
from writealike.write.neural.rewriter import prompt_tokens

_LENGTH_STEP = 32  # CPU kernels are compiled and kept for each shape, so there should be few shapes
_FINE_LENGTH_STEP = 4


class Example(NamedTuple):
    tokens: list[int]
    given: int
    """How many of them are context only."""


def cut(template: Template, article: Article, window: int) -> Iterator[Example]:
    """Later examples are reminded of the title and the heading, as a section is that is written on its own.

    They do without the rest of the front matter, which would take a fifth of the time and teach little.
    """
    tokens = [
        template.start,
        *(token for part in front_matter(template, article) for token in encode_part(template, *part)),
    ]
    title = [template.start, *(encode_part(template, "title", article.title) if article.title else [])][: window // 3]
    block_starts, headings = [], {}
    for block in article.blocks:
        part = encode_part(template, block.kind, block.text)
        block_starts.append(len(tokens))
        if block.kind == "heading":
            headings[len(tokens)] = part[: window // 8]
        tokens += part
    tokens.append(template.start)

    begin = 0
    context: list[int] = []
    while begin < len(tokens) - 1:
        end = begin + window - len(context)
        if end < len(tokens) - 1:
            late = range((begin + end) // 2, end + 1)
            end = max([i for i in headings if i in late] or [i for i in block_starts if i in late] or [end])
        # The token at `end` is this example's last target, and the next one's first input.
        yield Example(context + tokens[begin : end + 1], given=len(context) + 1)
        begin = end
        section = max((i for i in headings if i <= begin), default=begin)
        context = title + (headings[section] if section < begin else [])


def from_pair(chat: Chat, pair: Pair) -> Example:
    """Only the author's words are scored, and the end of the answer."""
    prompt = prompt_tokens(chat, pair.before, pair.given)
    return Example([*prompt, *encode_in_a_sentence(chat, pair.text), chat.stops[-1]], given=len(prompt))


def alone(example: Example) -> Batch:
    return _stack([example], -(-(len(example.tokens) - 1) // _FINE_LENGTH_STEP) * _FINE_LENGTH_STEP)


def batches(examples: Sequence[Example], window: int, rng: np.random.Generator) -> list[Batch]:
    """In random order. Short examples share a batch, so that every step has about `window` tokens."""
    by_length = defaultdict(list)
    for index in rng.permutation(len(examples)).tolist():
        inputs = len(examples[index].tokens) - 1
        by_length[min(-(-inputs // _LENGTH_STEP) * _LENGTH_STEP, window)].append(examples[index])
    stacks = [
        _stack(group[first : first + window // length], length)
        for length, group in by_length.items()
        for first in range(0, len(group), window // length)
    ]
    return [stacks[index] for index in rng.permutation(len(stacks))]


def _stack(examples: Sequence[Example], length: int) -> Batch:
    # Padding comes last, where causal attention hides it from every real token.
    inputs = np.zeros((len(examples), length), np.int64)
    targets = np.full_like(inputs, IGNORED)
    for row, (tokens, given) in enumerate(examples):
        inputs[row, : len(tokens) - 1] = tokens[:-1]
        targets[row, given - 1 : len(tokens) - 1] = tokens[given:]
    return Batch(torch.from_numpy(inputs), torch.from_numpy(targets))
