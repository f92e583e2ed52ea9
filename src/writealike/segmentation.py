"""Where words part in scripts that put no space between them: Chinese, Japanese, Thai, Lao, Khmer and Burmese.

ICU's dictionaries cut the letters. Punctuation stays on its word, as it does in spaced text. Other text never loads
ICU, and the patterns are compiled on first use, since their wide ranges take milliseconds.
"""

import re
from functools import cache

JOINT = "\x1f"
"""Stands between two words that have no space. Python takes it for white space, and no tidy text holds it."""

_SOUTHEAST_ASIAN = "\u0e01-\u0e3a\u0e40-\u0e4e\u0e81-\u0ece\u1000-\u103f\u1780-\u17d3"
_HAN_AND_KANA = (
    "\u3005-\u3007\u3041-\u309f\u30a1-\u30fa\u30fc-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U000323af"
)
UNSPACED_LETTERS = _SOUTHEAST_ASIAN + _HAN_AND_KANA
_WIDE_MARKS = "、。〈-】〔-〛・！（），：；？［］｛｝"
_OPENER = re.compile(r"[(\[{“‘«〈《「『【〔〖〘〚（［｛@＠$]|(?<!\.)\.(?=[A-Za-z]{2})")

_compiled = cache(re.compile)
_ANY = f"[{UNSPACED_LETTERS}{_WIDE_MARKS}]"
_WIDE = f"[{_HAN_AND_KANA}{_WIDE_MARKS}]"
_PIECE = rf"(?<!\S)[^\s{UNSPACED_LETTERS}{_WIDE_MARKS}]*+{_ANY}\S*"
_LETTERS = rf"([{UNSPACED_LETTERS}]+|[^\W_{UNSPACED_LETTERS}]+)"
_NEEDS_A_SPACE = rf"(?<=[^\W{UNSPACED_LETTERS}]){JOINT}(?=[^\W{UNSPACED_LETTERS}])"


def has_unspaced(text: str) -> bool:
    return not text.isascii() and _compiled(_ANY).search(text) is not None


def with_joints(text: str) -> str:
    """The same text, with a JOINT wherever words part without white space."""
    return _compiled(_PIECE).sub(_cut, text) if has_unspaced(text) else text


def without_joints(text: str) -> str:
    """The inverse. A joint that generation has put between two words of a spaced script becomes a space."""
    return _compiled(_NEEDS_A_SPACE).sub(" ", text).replace(JOINT, "")


def split_words(text: str) -> list[str]:
    """`str.split`, in any script."""
    return text.split() if text.isascii() else with_joints(text).split()


def space_between(before: str, after: str) -> str:
    """What parts two sentences or phrases: a space, or nothing in Chinese and Japanese."""
    end, start = before.rstrip("”’\"')")[-1:], after.lstrip("“‘\"'(")[:1]
    if end.isascii() or not _compiled(_WIDE).match(end):
        return " "
    return "" if not end.isalpha() or _compiled(_WIDE).match(start) else " "


def _cut(piece: re.Match[str]) -> str:
    from icu4py.breakers import WordBreaker

    parts = _compiled(_LETTERS).split(piece[0])  # punctuation and letters by turns
    for at in range(1, len(parts), 2):
        gap, letters = parts[at - 1], parts[at]
        if at > 1 and has_unspaced(parts[at - 2][-1] + gap + letters[0]):
            opener = _OPENER.search(gap + letters[:2])
            cut = opener.start() if opener else len(gap)
            parts[at - 1] = gap[:cut] + JOINT + gap[cut:]
        if has_unspaced(letters[0]):
            parts[at] = JOINT.join(WordBreaker(letters, ""))
    return "".join(parts)
