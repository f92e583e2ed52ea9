"""The parts of a post that its markup keeps from some readers, such as a hidden block or a members-only shortcode."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from writealike.read.post import Body, RestrictedParts, Span, Status

# Plugins and themes name their shortcodes, tags and components freely, but from few words.
_NAMES = {
    Status.NOTE_TO_SELF: "comments?|todo|ignore",
    Status.EMBED: "tweet|twitter|toot|mastodon|bluesky|instagram|reddit|(?:link|bookmark)card|linkpreview",
    Status.FOLLOWERS: r"(?:not?|non)?(?:member|subscriber|patron|loggedin)(?:s|ship)?(?:only|content|area)?"
    r"|\w*restrict\w*|pmpromember\w*|mepr(?:active|show|hide|rule)|s2if\w*|wlm(?:is|private)\w*|patreon\w*"
    r"|access|gated|um(?:loggedin|showcontent)|groupsmember",
    Status.PROTECTED: r"\w*(?:protect(?:ed)?|encrypt(?:ed|or)?|password|passster|locker)(?:content)?",
    Status.PRIVATE: r"(?:ihc)?(?:private|hide|hidden|secret)(?:content|this|text|notes?)?",
    Status.DRAFT: "draft|wip|unpublished",
    Status.PAID: "(?:paywall(?:ed)?|paid|premium)(?:only|content)?",
}


class Tag(NamedTuple):
    """An opening tag and the status of what it holds, or a closing tag, which has none.

    If a `binding` tag is never closed, it holds the rest of the post.
    """

    found: re.Match[str]
    name: str
    status: Status | None
    binding: bool = False


def public_body(markup: str, spans: list[Span], render: Callable[[str], Body]) -> Body:
    return RestrictedParts(markup, spans, render).body(()) if spans else render(markup)


def status_of_tag(name: str) -> Status:
    """What the name of a shortcode or the like says about the text inside it."""
    letters = re.sub(r"[\W_]+", "", name[:60].lower())
    return next((status for status, names in _NAMES.items() if re.fullmatch(names, letters)), Status.PUBLISHED)


def restricted_spans(tags: Iterable[Tag]) -> list[Span]:
    """Pairs each closing tag with the innermost open one of its name."""
    unclosed: defaultdict[str, list[Tag]] = defaultdict(list)
    pairs = []
    for tag in tags:
        if tag.status:
            unclosed[tag.name].append(tag)
        elif unclosed[tag.name]:
            pairs.append((unclosed[tag.name].pop(), tag.found.end()))
    pairs += [(tag, tag.found.endpos) for tags in unclosed.values() for tag in tags if tag.binding]
    return [
        Span(tag.found.start(), end, tag.status) for tag, end in pairs if tag.status not in (None, Status.PUBLISHED)
    ]
