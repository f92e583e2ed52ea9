"""Lossless tokens.

A token is a word as it was written, with its capitals and punctuation. A plain space before it goes without
saying; any other white space, such as a line break in verse, is the token's first character. So is the JOINT of a
word that has no space before it.
"""

import re
from collections.abc import Iterable

from writealike.segmentation import JOINT, with_joints, without_joints

END, START = 0, 1
"""The ids of the two marks. They are spelled with control characters, which no tidy text holds."""
MARKS = ("\x00", "\x01")
GLUE = "\x02"
"""Where punctuation was cut from its word, this stands on the side that had no space."""
UNTIDY = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
"""What no tidy text holds. It would pass for those marks, or for commands to a terminal."""

OTHER_SPACES = "\n\xa0\u202f" + JOINT  # all that tidy text has


def tokenize(text: str) -> list[str]:
    return spaced(text).split(" ")


def spaced(text: str) -> str:
    """The tokens of a text, with a plain space between them."""
    text = with_joints(text)
    for space in OTHER_SPACES:
        text = text.replace(space, " " + space)
    return text


def join(tokens: Iterable[str]) -> str:
    text = " ".join(tokens)
    if GLUE in text:
        text = text.replace(" " + GLUE, "").replace(GLUE + " ", "")
    for space in OTHER_SPACES:
        if space in text:  # far quicker than the search for two characters
            text = text.replace(" " + space, space)
    return without_joints(text) if JOINT in text else text


def bare(token: str) -> str:
    """A token as it is shown on its own. The end of a sentence is ""."""
    return token.strip().strip(GLUE + MARKS[END])
