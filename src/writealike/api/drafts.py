"""A draft as an editor needs it."""

import re
from bisect import bisect_left
from contextlib import suppress
from dataclasses import replace

from writealike.errors import WritealikeError
from writealike.options import checked
from writealike.read.markdown_blocks import SourceBlock, cut_markdown


def split_draft(text: str) -> list[SourceBlock]:
    """The blocks of Markdown text. Their sources and gaps join back to it, but for line ends and opening blanks."""
    from writealike.api.given import open_draft
    from writealike.api.rewriting import prose_blocks

    text = re.sub(r"\A[\s\ufeff]*\n|\A\ufeff", "", re.sub(r"\r\n?", "\n", checked("text", text, str)))
    starts = []
    with suppress(WritealikeError):  # it has no prose yet
        starts = [block.prose.start for block in prose_blocks(open_draft(text)) if not block.prose.is_item]
    blocks, at = [], 0
    for block in cut_markdown(text):
        number = bisect_left(starts, at)
        is_numbered = block.kind == "paragraph" and number < len(starts) and starts[number] < at + len(block.source)
        blocks.append(replace(block, paragraph=number + 1) if is_numbered else block)
        at += len(block.source + block.gap)
    return blocks
