"""Setting an imitation in lines as the real passage is set, so that its layout cannot give it away."""

import textwrap
from collections.abc import Container
from itertools import accumulate, pairwise

from writealike.segmentation import has_unspaced
from writealike.text.habits import opens_in_lower_case
from writealike.text.sentences import ends_sentence, split_label
from writealike.text.words import word_span

# The characters by which a line of verse may be long or short, to end on punctuation and to end a sentence.
_WORTH_OF_A_PAUSE, _WORTH_OF_A_STOP = 8, 10


def set_like(real: str, imitation: str, common_words: Container[str]) -> str:
    """`common_words` are those that the author writes in lower case."""
    if has_unspaced(imitation):
        return imitation
    speech, (label, text) = split_label(real)[1], split_label(imitation)
    lines, text = speech.strip().split("\n"), _run_on(text.strip().split("\n"), common_words)
    if len(lines) == 1:
        new_lines = [text]
    elif 2 * sum(map(opens_in_lower_case, lines[1:])) >= len(lines) - 1:  # prose, wrapped
        new_lines = textwrap.wrap(text, max(map(len, lines)), break_long_words=False, break_on_hyphens=False)
    else:
        new_lines = [line[0].upper() + line[1:] for line in _verses(text, len(speech) / len(lines))]
    return (label and label + (" ", "\n")[speech.startswith("\n")]) + "\n".join(new_lines)


def _run_on(lines: list[str], common_words: Container[str]) -> str:
    """Without the capitals that only a line's start called for."""
    pieces = lines[:1]
    for before, line in pairwise(lines):
        first = line.partition(" ")[0]
        is_common = not ends_sentence(before) and first[slice(*word_span(first))].lower() in common_words
        pieces.append(line[0].lower() + line[1:] if is_common else line)
    return " ".join(pieces)


def _verses(text: str, width: float) -> list[str]:
    words, lines = text.split(" "), []
    while len(words) > 1 and (lines_left := round(len(" ".join(words)) / width)) > 1:
        ends = list(accumulate(len(word) + 1 for word in words))
        costs = [abs(end - ends[-1] / lines_left) - _worth(word) for end, word in zip(ends, words[:-1], strict=False)]
        count = 1 + costs.index(min(costs))
        lines.append(" ".join(words[:count]))
        del words[:count]
    return [*lines, " ".join(words)]


def _worth(last_word: str) -> int:
    return _WORTH_OF_A_PAUSE * (not last_word[-1].isalnum()) + _WORTH_OF_A_STOP * ends_sentence(last_word)
