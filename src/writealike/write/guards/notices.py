"""English sentences that a base has read around posts, and scatters through them."""

import re

_NOTICE = re.compile(
    r"\W*(?:(?:updated?|edit(?:ed)?|correction|addendum)(?: ?[(\d][^:]{0,30})?(?::|\s[-–—])|p\.? ?s[.:])", re.IGNORECASE
)
_SIGN_OFF = re.compile(
    r"\W*(?:thank(?:s| you) for reading|in (?:conclusion|summary|closing)|to (?:conclude|sum up)|stay tuned"
    r"|that['’]s (?:all|it) for|(?:see you|until) next|happy \w+ing\b|cheers\b|best regards|I hope (?:this|you) )",
    re.IGNORECASE,
)


def is_out_of_place(sentence: str, at_the_end: bool) -> bool:
    """A new article has nothing to update, and only its last block may take leave."""
    return bool(_NOTICE.match(sentence) or (not at_the_end and _SIGN_OFF.match(sentence)))
