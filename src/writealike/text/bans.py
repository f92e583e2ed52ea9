"""Words that are not wanted. They count with any punctuation in and between them, and in a compound too."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate, filterfalse

from writealike.segmentation import UNSPACED_LETTERS, has_unspaced
from writealike.text.quotes import QUOTE_MARK
from writealike.text.words import PUNCTUATION, fold_spelling, mask_punctuation

ANY_ENDING = "*"

_GAPS = PUNCTUATION + " "
_SIGN_BETWEEN_WORDS = re.compile(r"[+#][+#]*(?=[^\W\d])")  # as in "tax+fraud"
_LETTERS = re.compile(f"[^{_GAPS}.+#]+")
_MOST_REMEMBERED = 500_000


class Bans:
    """Each phrase is filed under its longest word, and is searched for only in a text that has that word.

    So thousands of phrases cost what one does: a look-up for each piece of the text.
    """

    def __init__(self, phrases: Iterable[str]) -> None:
        self._signs: list[str] = []
        self._by_word: defaultdict[str, list[tuple[str, list[str]]]] = defaultdict(list)
        stem_sizes = set()
        for phrase in dict.fromkeys(map(str.strip, phrases)):
            words = list(filter(None, map(_letters, _masked(phrase).split())))
            if not any(map(str.isalnum, "".join(words))):
                self._signs.append(phrase)
                continue
            key = max(words, key=len)
            if key is words[-1] and phrase.endswith(ANY_ENDING):
                stem_sizes.add(len(key))
                key += ANY_ENDING
            self._by_word[key].append((phrase, words))
        self._stem_sizes = sorted(stem_sizes)
        self._longest = max(map(len, self._by_word), default=0)
        self._harmless: set[str] = set()

    def are_in(self, text: str) -> bool:
        return next(self.found_in(text), None) is not None

    def found_in(self, text: str) -> Iterator[str]:
        if suspects := self._suspects(text):
            masked = _masked(text)
            yield from (phrase for phrase in suspects if _pattern(phrase).search(masked))
        yield from filter(text.__contains__, self._signs)

    def touch(self, before: str, text: str, after: str) -> bool:
        """Whether one lies at least partly in `text`, once that stands between the other two."""
        for phrase in self._suspects(f"{before} {text} {after}"):
            left, middle, right = map(_masked, (before, text, after))
            joined, at = f"{left} {middle} {right}", 0
            while (match := _pattern(phrase).search(joined, at)) and match.start() <= len(left + middle):
                if match.end() > len(left):
                    return True
                at = match.start() + 1
        return any(map(text.__contains__, self._signs))

    def may_be_in(self, token: str) -> bool:
        """False if a text that is made of such tokens alone is sure to hold none."""
        # A quotation mark may yet be set straight or curly.
        return bool(self._keys_in(token)) or any(sign[0] in token or QUOTE_MARK.match(sign) for sign in self._signs)

    def _suspects(self, text: str) -> list[str]:
        """The phrases whose words are all somewhere in the text."""
        if not (keys := self._keys_in(text)):
            return []
        letters = _letters(_masked(text))
        entries = (entry for key in dict.fromkeys(keys) for entry in self._by_word[key])
        return [phrase for phrase, words in entries if all(map(letters.__contains__, words))]

    def _keys_in(self, text: str) -> list[str]:
        if len(self._harmless) > _MOST_REMEMBERED:
            self._harmless = set()
        keys: list[str] = []
        for piece in filterfalse(self._harmless.__contains__, (_masked(text) if has_unspaced(text) else text).split()):
            keys += (found := list(filter(self._by_word.__contains__, self._keys(piece))))
            if not found:
                self._harmless.add(piece)
        return keys

    def _keys(self, piece: str) -> Iterator[str]:
        """All that a phrase in this piece could be filed under."""
        parts = [piece.lower()] if piece.isascii() and piece.isalnum() else _LETTERS.findall(_masked(piece))
        letters, bounds = "".join(parts), [0, *accumulate(map(len, parts))]
        for at, start in enumerate(bounds[:-1], 1):
            yield from (letters[start:end] for end in bounds[at : at + self._longest])
            yield from (letters[start : start + size] + ANY_ENDING for size in self._stem_sizes)


def _letters(masked: str) -> str:
    return "".join(_LETTERS.findall(masked))


def _masked(text: str) -> str:
    masked = mask_punctuation(fold_spelling(text))
    if has_unspaced(masked):
        # Each letter is taken for a word, so that a ban holds wherever a dictionary would cut.
        masked = re.sub(f"[{UNSPACED_LETTERS}]", r" \g<0> ", masked)
    return _SIGN_BETWEEN_WORDS.sub(PUNCTUATION, masked) if "+" in masked or "#" in masked else masked


@lru_cache(10_000)
def _pattern(phrase: str) -> re.Pattern[str]:
    words = filter(None, (word.replace(PUNCTUATION, "") for word in _masked(phrase).split()))
    letters = f"[{_GAPS}]+".join(f"{PUNCTUATION}*".join(map(re.escape, word)) for word in words)
    if letters.startswith(r"\."):  # .NET is in ASP.NET too
        opening = rf"(?:\.|{PUNCTUATION}(?<=[^{_GAPS}].))" + letters[2:]
    else:
        opening = f"{letters[0]}(?<![^{_GAPS}].){letters[1:]}"  # the letter comes first, for a quicker search
    if phrase.endswith(ANY_ENDING):
        return re.compile(f"{opening}[^{_GAPS}]*")
    return re.compile(opening + (r"(?![+#])" if phrase[-1] in "+#" and letters[-1] in "+#" else f"(?![^{_GAPS}])"))
