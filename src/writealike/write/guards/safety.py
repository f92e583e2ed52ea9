"""What must never be posted: e-mail addresses, links, phone numbers and handles."""

import re
from collections.abc import Iterable

from writealike.text.names import DOTTED_NAME

_ADDRESS = re.compile(
    r"""
      [@＠]\w | ://  | www\. | \b(?:mailto|tel):\S
    # Sites turn any name.suffix into a link, and new suffixes keep coming. Only plain file endings are let by.
    | [\w-]\.(?!(?:js|txt|html?|css|json|xml|ya?ml|toml|pdf|png|jpe?g|gif|exe|dll|cpp|csv)\b)[^\W\d_]{2}
    | \b\d{1,3}(?:\.\d{1,3}){3}\b
    """,
    re.VERBOSE | re.IGNORECASE,
)
_DIGITS = re.compile(r"\d(?:[ \xa0\n().\-‐‑–/]{0,3}\d){6,}|\b\d{3}-(?:\d{3}|[A-Z]{3,})-?[A-Z]{3,}")
_NOT_A_PHONE = re.compile(
    r"[12]\d{3}(?:[-–/][12]\d{3}|-[01]\d-[0-3]\d)|[0-3]?\d[./][0-3]?\d[./](?:19|20)\d\d"  # years, and dates
    r"|[1-9]\d{0,2}(?:[ .]\d{3})*[ .]\d00[ .]000"  # round millions
)


def is_safe(text: str) -> bool:
    if _ADDRESS.search(text):
        return False
    return all(_NOT_A_PHONE.fullmatch(digits) for digits in _DIGITS.findall(text))


class Safety:
    """`is_safe`, but for the author's own `names` as they spell them, and for words that the user has `allowed`."""

    def __init__(self, names: Iterable[str] = (), allowed: Iterable[str] = ()) -> None:
        self._names = frozenset(names)
        # A word that is safe already could only hide a part of something that is not.
        words = sorted((word.strip() for word in allowed if not is_safe(word)), key=len, reverse=True)
        either = "|".join(r"\s".join(map(re.escape, word.split())) for word in words)
        self._allowed = re.compile(rf"(?<![\w-])(?:{either})(?![\w/]|[-?:#]\w)", re.IGNORECASE) if words else None

    def passes(self, text: str) -> bool:
        if is_safe(text):
            return True
        # What stands in for a word is a word too, so that "www.", ".com" or "@" beside it is still caught.
        if self._allowed:
            text = self._allowed.sub("word", text)
        return is_safe(DOTTED_NAME.sub(lambda name: "word" if name[0] in self._names else name[0], text))

    def respelled(self, text: str) -> str:
        """Typed text, with the author's capitals for any name that is a link without them."""
        if self.passes(text):
            return text
        spellings = {name.lower(): name for name in sorted(self._names, reverse=True)}
        return DOTTED_NAME.sub(lambda name: spellings.get(name[0].lower(), name[0]), text)
