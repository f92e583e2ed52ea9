"""What must never be posted: e-mail addresses, links, phone numbers and handles."""

import re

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
