"""What an element's tag, role, class and id say about it. These are the web's conventions, not one site's."""

import re
from functools import lru_cache

from writealike.read.post import Status

NAVIGATION = "navigation"
HEADER = "header"
BYLINE = "byline"
COMMENTS = "comments"
FOOTNOTE = "footnote"
CAPTION = "caption"
CODE = "code"
TABLE = "table"
HIDDEN = "hidden"
CONTROL = "button or form"
SUBTITLE = "subtitle"
FOOTER = "footer"
_SIDEBAR = "sidebar"
PROMOTION = "promotion"
EMBED = "embedded post or card"
# However much prose such an element holds, it is not the post.
CERTAIN = frozenset([HIDDEN, EMBED])

_TAGS = {
    "nav": NAVIGATION,
    "menu": NAVIGATION,
    "header": HEADER,
    "footer": FOOTER,
    "aside": _SIDEBAR,
    "address": BYLINE,
    "time": BYLINE,
    "figcaption": CAPTION,
    "caption": CAPTION,
    "form": CONTROL,
    "button": CONTROL,
    "label": CONTROL,
    "dialog": CONTROL,
}
_ROLES = {
    "navigation": NAVIGATION,
    "menu": NAVIGATION,
    "search": NAVIGATION,
    "banner": HEADER,
    "contentinfo": FOOTER,
    "complementary": _SIDEBAR,
    "button": CONTROL,
    "dialog": CONTROL,
    "alertdialog": CONTROL,
    "comment": COMMENTS,
    "tooltip": HIDDEN,
    "doc-noteref": FOOTNOTE,
    "doc-backlink": FOOTNOTE,
    "doc-footnote": FOOTNOTE,
    "doc-endnotes": FOOTNOTE,
    "doc-pagebreak": HIDDEN,
    "doc-subtitle": SUBTITLE,
    "doc-toc": NAVIGATION,
}
# Words of a class or id, in order of precedence. A hyphen stands for any gap between two words.
_NAMES = {
    EMBED: """o?embed embedded embedly iframely mixtape onebox unfurl h-cite tweet toot instagram-media text-post-media
        (?:fb|facebook|tumblr|linkedin|mastodon|bluesky|bsky|reddit|threads)-(?:post|card) quote-inline
        quoted?-(?:post|status) (?:link|blog|bookmark|status)-?card link-?preview rich-link""",
    COMMENTS: """comments? commentlist commentbox comentarios? commentaires? kommentare? disqus respond
        replies responses webmentions? pingbacks? trackbacks? discussion reblogs?""",
    HIDDEN: """sr-only screen-reader visually-?hidden offscreen preheader headerlink hash-link page-?num
        editsection""",
    FOOTNOTE: "footnotes? endnotes? noteref fnref fnanchor sidenote marginnote margin-toggle footnote-?ref",
    CAPTION: """captions? captioned figcaption fig(?:center|left|right) credits?
        (?:gallery|slideshow|carousel)(?!-(?:body|intro)) (?:video|audio|media)-?player""",
    SUBTITLE: "sub-?title subheadline standfirst dek",
    CONTROL: "buttons? btn modal popup cookies? consent login signin toolbar",
    NAVIGATION: """nav navbar navigation menu breadcrumbs? pagination pager paging toc table-?of-?contents
        skip tags tagcloud labels categories cat-links (?:read|more)-(?:more|next|link)""",
    PROMOTION: """share sharing sharedaddy social related[a-z]* recommended recommendations popular
        trending subscribe subscription signup sign-up paywall promo cta ads? advert advertisement advertising
        sponsor sponsored donate upsell ufi outbrain taboola nocontent more-(?:from|stories)""",
    FOOTER: "footer foot copyright colophon disclaimer unsubscribe",
    BYLINE: """byline dateline authors? bio meta metadata postmeta postmetadata date timestamp posted
        post-info reading-time read-time""",
    _SIDEBAR: "sidebar side-bar aside blogroll widget-area",
    HEADER: "masthead banner (?:site|page|post|entry|article)-(?:header|title|description)",
}
_NAME_PATTERNS = {
    reason: re.compile(rf"(?<![a-z])(?:{'|'.join(names.split())})(?![a-z])") for reason, names in _NAMES.items()
}
_ANY_NAME = re.compile(rf"(?<![a-z])(?:{'|'.join(' '.join(_NAMES.values()).split())})(?![a-z])")
_WORD_GAP = re.compile("(?<=[a-z])(?=[A-Z])|[-_]+")
_MODIFIER = re.compile(r"(?<=\w)--(?!mixtape).+")
# These classes describe a state or a topic, as "has-sidebar" and "tag-cookies" do, and not the element.
_DESCRIPTIVE = re.compile(
    r"(?:has|no|not|is|with|without|show|hide|tag|category|topic|format|type|status|language)-(?!cloud|list|links)"
    r"|.*(?:[:\[]|-(?:with|has|no|and)-|-(?:enabled|disabled)$)"
)
_BODY_NAME = re.compile(
    r"(?<![a-z])(?:(?:entry|post|article|story|blog|e)-?(?:body|content|text)|(?:markdown|field-name)-body)(?![a-z-])"
)
_TELLING_ATTRIBUTES = frozenset(["class", "id", "role", "hidden", "style", "itemprop", "epub:type"])
_HIDING_STYLE = re.compile(r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse))", re.IGNORECASE)
_HIDING_CLASSES = frozenset(["hidden", "hide", "is-hidden", "u-hidden", "d-none"])
# "hidden md:block" and "d-none d-md-block" hide an element on small screens alone.
_SHOWING_CLASS = re.compile(r"(?::|\bd-(?:sm|md|lg|xx?l)-)(?:block|flex|grid|inline|table)|\bvisible-(?!print)")
_MEMBERS_CLASS = re.compile(
    r"(?<![a-z])(?<!no-)(?<!non-)(?<!not-)(?:members?|subscribers?|(paid|patrons?))-?only(?![a-z-])"
)

Attributes = dict[str, str | None]


def clutter_of(tag: str, attributes: Attributes) -> str | None:
    """Why an element is probably not the author's prose, if there is a reason."""
    if _TELLING_ATTRIBUTES.isdisjoint(attributes):
        return _TAGS.get(tag)
    get = attributes.get
    # What is hidden "until-found" is only folded away.
    if get("hidden", "until-found") != "until-found" or ((style := get("style")) and _HIDING_STYLE.search(style)):
        return HIDDEN
    return _clutter_by_names(tag, get("role"), get("id"), get("class"), get("itemprop"), get("epub:type"))


def is_marked_body(attributes: Attributes) -> bool:
    """Whether the page itself says that this element holds the text of the post."""
    names = f"{attributes.get('class') or ''} {attributes.get('id') or ''} {attributes.get('itemprop') or ''}"
    return bool(_BODY_NAME.search(_spell_out(names)))


def restriction_of(classes: str) -> Status | None:
    """Who alone may read an element, by such a class as "members-only"."""
    found = "nly" in classes and _MEMBERS_CLASS.search(_spell_out(classes))
    return (Status.PAID if found[1] else Status.FOLLOWERS) if found else None


@lru_cache(maxsize=4096)
def _clutter_by_names(
    tag: str, role: str | None, id_: str | None, class_: str | None, *types: str | None
) -> str | None:
    if class_ and not _HIDING_CLASSES.isdisjoint(class_.split()) and not _SHOWING_CLASS.search(class_):
        return HIDDEN
    # Elsewhere an id is often the slug of the author's own heading, which may be about anything.
    id_tells = tag in ("div", "ul", "ol", "table", "td") or id_ in ("comments", "footnotes", "footer")
    names = " ".join(filter(None, (class_, *types, id_ if id_tells else None)))
    found = set(map(_clutter_by_name, names.split()))
    named = next(filter(found.__contains__, _NAMES), None)
    # A post's own container often carries the names of its author and topics.
    if tag in ("article", "main") and named not in (COMMENTS, PROMOTION, EMBED):
        named = None
    # On a paragraph, "paywall" marks the text behind the wall, and not the wall.
    if tag == "p" and names == "paywall":
        named = None
    return _ROLES.get(role or "") or named or _TAGS.get(tag)


@lru_cache(maxsize=4096)
def _clutter_by_name(name: str) -> str | None:
    # In "section--ads", the modifier is a state too. Medium names its cards so, however.
    name = _spell_out(_MODIFIER.sub("", name))
    if not _ANY_NAME.search(name) or _DESCRIPTIVE.match(name):
        return None
    return next(reason for reason, pattern in _NAME_PATTERNS.items() if pattern.search(name))


@lru_cache(maxsize=4096)
def _spell_out(names: str) -> str:
    """Writes postMeta and post__meta as post-meta."""
    return _WORD_GAP.sub("-", names).lower()
