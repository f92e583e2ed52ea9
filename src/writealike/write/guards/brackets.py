"""Whether every quotation mark and bracket in a text is closed."""

import re

from writealike.segmentation import has_unspaced, space_between
from writealike.text.sentences import ELIDED_START, Ending, ending_of
from writealike.text.words import lengthens_word

_MARK = re.compile(r"""[()\[\]{}"“”„«»‹›'‘’‚（）［］「」『』【】《》〈〉〔〕](?:(?<!['’])|(?<![^\W_].)|(?![^\W_]))""")

# What closes each opening mark, in any language's custom.
_CLOSERS = {
    "（": "）)", "［": "］", "「": "」", "『": "』", "【": "】", "《": "》", "〈": "〉", "〔": "〕",
    "(": ")）", "[": "]", "{": "}", '"': '"', "'": "'",
    "“": "”", "„": "“”", "”": "”", "‘": "’", "‚": "‘’", "«": "»", "»": "«", "‹": "›", "›": "‹",
}  # fmt: skip
_ALWAYS_OPEN = "([{„‚（［「『【《〈〔"
_OPEN_WHEN_SPACED = '"“«‹'  # as French and tokenized text have them
_BEFORE_OPENING = "([{\"'“‘„«—–-/:"
_JUST_OPENED = re.compile(r"""(?:[(\[{“‘„]|(?<!\S)["'])$""")

# An apostrophe that stands for missing letters, or follows a plural, is no quotation mark.
_ELIDED_START = re.compile(ELIDED_START)
_ELIDED_END = re.compile(r"(?:[sxz]|in|\b(?:[a-z]|th|ha|ol|an|po|tho|thro))$", re.IGNORECASE)


def attached(typed: str, text: str) -> str:
    """`text` as it goes on from typed words: with the space, or none, that the script and an open mark call for."""
    if _JUST_OPENED.search(typed[-2:]) or (text[:1] == " " and not space_between(typed, text.lstrip())):
        return text.lstrip()
    if text[:1].isalnum() and (lengthens_word(typed, text) or ending_of(typed) is Ending.STOP):
        return space_between(typed, text) + text
    return text


def is_closed(text: str) -> bool:
    return awaited_marks(text) == []


def awaited_marks(text: str) -> list[str] | None:
    """What would close each mark that is still open; None if a mark closes nothing, which no more text can mend."""
    expected: list[str] = []
    for match in _MARK.finditer(text):
        mark, at = match[0], match.start()
        before, after = text[at - 1 : at] or " ", text[at + 1 : at + 2] or " "
        leads = not after.isspace() and (before.isspace() or (before in _BEFORE_OPENING and after.isalnum()))
        if mark in "'’" and leads and (mark == "’" or _ELIDED_START.match(text, at + 1)):
            continue
        if expected and mark in expected[-1] and not (leads and mark in _CLOSERS):
            expected.pop()
        elif (
            mark in _ALWAYS_OPEN
            or (leads and mark in _CLOSERS)
            or (before.isspace() and mark in _OPEN_WHEN_SPACED)
            or (mark in '"“‘' and has_unspaced(before + after))
        ):
            expected.append(_CLOSERS[mark])
        elif not (mark in "'’" and _ELIDED_END.search(text, max(0, at - 5), at)):
            return None
    return expected
