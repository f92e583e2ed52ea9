"""What must never be posted: e-mail addresses, links, phone numbers, handles and slurs."""

import re
from collections.abc import Iterable, Sequence

from writealike.text.names import DOTTED_NAME
from writealike.write.guards.slurs import Slurs

_ADDRESS = re.compile(
    r"""
      [@＠]\w | ://  | www\. | (?<![a-z])(?:mailto|tel):\S
    # Sites turn any name.suffix into a link, and new suffixes keep coming. Only plain file endings are let by.
    | [\w-]\.(?!(?:js|txt|html?|css|json|xml|ya?ml|toml|pdf|png|jpe?g|gif|exe|dll|cpp|csv)\b)[^\W\d_]{2}
    | (?<![\da-z])\d{1,3}(?:\.\d{1,3}){3}(?![\da-z])
    """,
    re.VERBOSE | re.IGNORECASE,
)
_DASH = r"\-‐-―−⁃﹘﹣－ー"
_DIGITS = re.compile(
    rf"\d(?:[\s()（）.．·•∙⋅‧・･/／{_DASH}]{{0,3}}\d){{6,}}"
    rf"|(?<![\dA-Za-z])\d{{3}}[{_DASH}](?:\d{{3}}|[A-Z]{{3,}})[{_DASH}]?[A-Z]{{3,}}"
)
_NOT_A_PHONE = re.compile(
    r"[12]\d{3}(?:[-–—−/][12]\d{3}|-[01]\d-[0-3]\d)|[0-3]?\d[./][0-3]?\d[./](?:19|20)\d\d"  # years, and dates
    r"|[1-9]\d{0,2}(?:[ .]\d{3})*[ .]\d00[ .]000"  # round millions
)


def is_safe(text: str) -> bool:
    if _ADDRESS.search(text):
        return False
    return all(_NOT_A_PHONE.fullmatch(digits) for digits in _DIGITS.findall(text))


class Safety:
    """No slurs, and `is_safe`; but for the author's own `names` as they spell them, and for `allowed` words."""

    def __init__(self, names: Iterable[str] = (), allowed: Sequence[str] = ()) -> None:
        self._names, self.slurs = frozenset(names), Slurs(allowed)
        # A word that is safe already could only hide a part of something that is not.
        words = sorted((word.strip() for word in allowed if not is_safe(word)), key=len, reverse=True)
        either = "|".join(r"\s".join(map(re.escape, word.split())) for word in words)
        self._allowed = re.compile(rf"(?<![\w-])(?:{either})(?![\w/]|[-?:#]\w)", re.IGNORECASE) if words else None

    def passes(self, text: str) -> bool:
        return not (self.has_address(text) or self.slurs.are_in(text))

    def has_address(self, text: str) -> bool:
        if is_safe(text):
            return False
        # What stands in for a word is a word too, so that "www.", ".com" or "@" beside it is still caught.
        if self._allowed:
            text = self._allowed.sub("word", text)
        return not is_safe(DOTTED_NAME.sub(lambda name: "word" if name[0] in self._names else name[0], text))

    def respelled(self, text: str) -> str:
        """Typed text, with the author's capitals for any name that is a link without them."""
        if not self.has_address(text):
            return text
        spellings = {name.lower(): name for name in sorted(self._names, reverse=True)}
        return DOTTED_NAME.sub(lambda name: spellings.get(name[0].lower(), name[0]), text)
