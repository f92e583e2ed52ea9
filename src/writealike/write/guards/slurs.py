"""English slurs and sexual insults, found as whole words. The list is the `wordfilter` package's, made for bots."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise
from unicodedata import is_normalized

from wordfilter import Wordfilter

from writealike.text.words import fold_spelling

# Words of the list, and inflections of its words, that are mostly meant innocently or are only mild.
_ORDINARY = """crazie crazy dumb gash gimp idiot insane insanitie insanity lame lunatic mick nip prostitute spade spook
    titt dicker dickers dickey tardy tardies"""
_MISSING = """arsehole asshole beaner bulldyke cocksucker cocksucking darkie dickhead fuck fucktard jigaboo libtard
    motherfuck towelhead wank"""
_VOWELS = "aeiou"
_LETTERS = "[a-z\xdf-\xf6\xf8-\u024f]+"
_ASCII_LETTERS = bytes(ord(char.lower() if char.isalpha() and char.isascii() else " ") for char in map(chr, range(256)))


def inflections(word: str) -> set[str]:
    """By the rules of English spelling, so that the inflections of a similar word are not among them."""
    plural = word + "es" if word.endswith(("s", "ch", "sh", "o")) else word + "s"
    if word.endswith(("y", "o", "a", "i")):
        return {word, plural, word + "s", re.sub("y$", "ie", word) + "s"}
    doubles = re.fullmatch(f"[^{_VOWELS}]*[{_VOWELS}][^{_VOWELS}wx]", word)
    stem = word + word[-1] if doubles else word.removesuffix("e")
    return {word, plural, *(stem + ending for ending in ("ed", "ing", "in", "er", "ers", "y", "ies", "ish"))}


@cache
def _listed() -> frozenset[str]:
    ordinary = set(_ORDINARY.split())
    words = {*Wordfilter().blacklist, *_MISSING.split()} - ordinary
    return frozenset(form for word in words for form in inflections(word)) - ordinary


@cache
def _last_words() -> frozenset[bytes]:
    return frozenset(form.rpartition("-")[2].encode() for form in _listed())


class Slurs:
    def __init__(self, allowed: Iterable[str] = ()) -> None:
        """A word that is `allowed` passes with its inflections."""
        self._allowed = {form for word in allowed for form in inflections(fold_spelling(word.strip()))}
        self._suspects = _last_words()

    def are_in(self, text: str) -> bool:
        if not (text.isascii() or is_normalized("NFKC", text)):
            text = fold_spelling(text)
        # Every sentence comes here, and bytes are cut into words several times sooner than text is.
        if self._suspects.isdisjoint(text.encode("ascii", "replace").translate(_ASCII_LETTERS).split()):
            return False
        return any(word in _listed() and word not in self._allowed for word in _words(text.lower()))


def _words(text: str) -> Iterator[str]:
    """Each word, and each pair that a hyphen joins."""
    for compound in re.findall(f"{_LETTERS}(?:-{_LETTERS})*", text):
        yield from (words := compound.split("-"))
        yield from map("-".join, pairwise(words))
