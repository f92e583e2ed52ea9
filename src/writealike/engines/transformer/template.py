"""Spells articles in the Markdown that a pretrained model already knows."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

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
    "draft": "Draft:",
    "notes": "Notes:",
    "rewrite": "In my own words:",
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
