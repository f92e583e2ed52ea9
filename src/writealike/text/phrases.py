"""Finding a user's words in a text, in whatever spelling leaves them the same words."""

import re
from collections.abc import Iterable, Iterator

from writealike.segmentation import has_unspaced
from writealike.text.words import PUNCTUATION, fold_spelling, fold_words, mask_punctuation

_GAPS = PUNCTUATION + " "
_JOINERS = "'-_"
_SIGN_BETWEEN_WORDS = re.compile(r"[+#][+#]*(?=[^\W\d])")  # as in "tax+fraud"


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


class Bans:
    """Words that are not wanted. They count with any punctuation in and between them, and in a compound too."""

    def __init__(self, phrases: Iterable[str]) -> None:
        phrases = [phrase.strip() for phrase in phrases]
        self._signs = [phrase for phrase in phrases if not fold_words(phrase)]
        self._patterns = {phrase: _pattern(phrase) for phrase in phrases if fold_words(phrase)}
        self._any = re.compile("|".join(self._patterns.values()) or "(?!)")

    def are_in(self, text: str) -> bool:
        return bool(self._any.search(_masked(text))) or any(map(text.__contains__, self._signs))

    def found_in(self, text: str) -> Iterator[str]:
        masked = _masked(text)
        yield from (phrase for phrase, pattern in self._patterns.items() if re.search(pattern, masked))
        yield from filter(text.__contains__, self._signs)

    def touch(self, before: str, text: str, after: str) -> bool:
        """Whether one lies at least partly in `text`, once that stands between the other two."""
        left, middle, right = map(_masked, (before, text, after))
        joined, at = f"{left} {middle} {right}", 0
        while (match := self._any.search(joined, at)) and match.start() <= len(left + middle):
            if match.end() > len(left):
                return True
            at = match.start() + 1
        return any(map(text.__contains__, self._signs))


def _masked(text: str) -> str:
    masked = mask_punctuation(fold_spelling(text))
    return _SIGN_BETWEEN_WORDS.sub(PUNCTUATION, masked) if "+" in masked or "#" in masked else masked


def _pattern(phrase: str) -> str:
    words = filter(None, (word.replace(PUNCTUATION, "") for word in _masked(phrase).split()))
    letters = f"[{_GAPS}]+".join(f"{PUNCTUATION}*".join(map(re.escape, word)) for word in words)
    if letters.startswith(r"\."):  # .NET is in ASP.NET too
        opening = rf"(?:\.|{PUNCTUATION}(?<=[^{_GAPS}].))" + letters[2:]
    else:
        opening = f"{letters[0]}(?<![^{_GAPS}].){letters[1:]}"  # the letter comes first, for a quicker search
    return opening + (r"(?![+#])" if phrase[-1] in "+#" and letters[-1] in "+#" else f"(?![^{_GAPS}])")
