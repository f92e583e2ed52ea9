"""Spells articles in the Markdown that a pretrained model already knows, as a document or as an assistant's answer."""

import re
from collections.abc import Sequence
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

from tokenizers import Tokenizer

from writealike.engines.protocol import Mark
from writealike.errors import EngineError

# One newline between blocks, as in the web text that these models were trained on. It makes "the block
# is over" a single token, so a line break inside a block has to be spelled another way.
_BLOCK_BREAK, _LINE_BREAK = "\n", "\r"
_SIGNS: dict[Mark, str] = {
    "title": "#",
    "subtitle": "Summary:",
    "contents": "*",
    "heading": "##",
    "paragraph": "",
    "quote": ">",
    "item": "-",
}
_LOOKS_LIKE_A_MARK = re.compile("|".join(re.escape(sign) for sign in (*_SIGNS.values(), "\\") if sign))


class MarkdownTemplate:
    lists_contents = True

    def __init__(self, tokenizer_file: Path, start: int) -> None:
        try:
            self._tokenizer = Tokenizer.from_file(str(tokenizer_file))
        except Exception as error:  # the library raises no narrower type
            raise EngineError(f"{tokenizer_file} is damaged. Download it again, or choose another --base.") from error
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # "<|endoftext|>" in a post is only text
        block_break = self._tokens(_BLOCK_BREAK)[-1]
        self._marks = {role: [block_break, *self._tokens(sign)] for role, sign in _SIGNS.items()}
        self.start = start
        self.stops: Sequence[int] = (block_break, start)
        special = {i for i, token in self._tokenizer.get_added_tokens_decoder().items() if token.special}
        self.unwritable: Sequence[int] = sorted(special - {start})

    def mark(self, role: Mark) -> list[int]:
        return list(self._marks[role])

    def encode(self, role: Mark, text: str) -> list[int]:
        if text and _SIGNS[role]:
            text = " " + text
        elif _LOOKS_LIKE_A_MARK.match(text):
            text = "\\" + text
        return self._tokens(text.replace("\n", _LINE_BREAK))

    def decode(self, role: Mark, tokens: Sequence[int]) -> str:
        text: str = self._tokenizer.decode(tokens, skip_special_tokens=False)
        return text.removeprefix(" " if _SIGNS[role] else "\\").replace(_LINE_BREAK, "\n")

    def _tokens(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)


class ChatForm(NamedTuple):
    """The tokens that a base's chat template puts before each kind of turn, and the one that ends an answer."""

    before_order: list[int]
    before_first_turn: list[int]
    before_answer: list[int]
    before_later_turn: list[int]
    end: list[int]


class ChatTemplate(MarkdownTemplate):
    """Text goes in as plain tokens, so nothing in it can open a turn."""

    lists_contents = False

    def __init__(self, tokenizer_file: Path, start: int, form: ChatForm) -> None:
        super().__init__(tokenizer_file, start)
        self._form = form
        self.stops = (*self.stops, *form.end)
        self.unwritable = [token for token in self.unwritable if token not in form.end]
        self._marks["paragraph"] *= 2  # an assistant leaves a blank line

    def opening(self, order: str, *turns: str) -> list[int]:
        form = self._form
        tokens = [*form.before_order, *self._tokens(order), *form.before_first_turn]
        for text, after in zip(turns, cycle((form.before_answer, form.before_later_turn)), strict=False):
            tokens += [*self._tokens(text), *after]
        return tokens

    def turn(self, text: str) -> list[int]:
        return [*self._form.before_later_turn, *self._tokens(text), *self._form.before_answer]
