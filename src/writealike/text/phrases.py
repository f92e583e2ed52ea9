"""Finding a user's words in a text, in whatever spelling leaves them the same words."""

import re

from writealike.segmentation import has_unspaced
from writealike.text.words import PUNCTUATION, fold_spelling, mask_punctuation

_GAPS = PUNCTUATION + " "
_JOINERS = "'-_"


class Phrase:
    """Words that are wanted. They count only with their own punctuation, and not as part of a compound."""

    def __init__(self, phrase: str) -> None:
        self._pattern = re.compile(r"\s".join(map(re.escape, fold_spelling(phrase).split())))

    def is_in(self, text: str) -> bool:
        return len(self.split(text)) > 1

    def split(self, text: str) -> list[str]:
        """What stands before and after the phrase, folded; or only the text, if it lacks the phrase."""
        folded, at = fold_spelling(text), 0
        while match := self._pattern.search(folded, at):
            masked, (start, end) = mask_punctuation(folded), match.span()
            closes = _stops(folded[end:], masked[end:]) or has_unspaced(folded[end - 1 : end + 1])
            opens = _stops(folded[:start][::-1], masked[:start][::-1]) or has_unspaced(folded[start - 1 : start + 1])
            if opens and closes:
                return [folded[:start], folded[end:]]
            at = start + 1
        return [text]


def _stops(beyond: str, masked: str) -> bool:
    """Whether a word stops short of the characters beyond it."""
    return masked[:1] in _GAPS and (beyond[:1] not in _JOINERS or masked[1:2] in _GAPS)
