"""Clutter that no markup gives away, and that is known by its shape, its wording and its place."""

import re
from collections import defaultdict

from writealike.read.dates import date_in_text
from writealike.read.html import clutter
from writealike.read.html.layout import FULL_PARAGRAPH, TEXT_TAGS, Layout, Region, TextBlock, Totals
from writealike.read.html.main_text import LONGEST_TEASER
from writealike.text.sentences import ends_sentence

_BYLINE = re.compile(
    r"(?:[Bb]y|[Vv]on|[Pp]ar|[Pp]or) [A-Z]|(?i:(?:posted|published|written|(?:last )?updated|filed|tagged)\b"
    r"|(?:tags?|categor(?:y|ies)|author|date):|.*\b\d+ min(?:ute)?s? read|(?:©|copyright \W*\d))"
)
_COMMENTS_HEADING = re.compile(
    r"(?:(?:\d+|no|one|readers?'?) )?comments?(?: \(\d+\))?:?|(?:\d+|no|one) (?:responses?|replies|thoughts?)"
    r"(?: (?:to|on) [“\"].*)?|\d+ comments? on .*|(?:leave|post|add) a (?:reply|comment)"
    r"|\d+ (?:kommentare?|antworten|commentaires?|comentarios?|commenti|reacties)\b.*",
    re.IGNORECASE,
)
_POINTER = re.compile(
    r"\W*(?:related(?: \w+)?|(?:read|see|watch) (?:more|also|next)|also (?:read|see)|recommended(?: \w+){0,2}"
    r"|more(?: (?:from|on|like|stories)\b[^:.]{0,30})?|you (?:may|might) (?:also )?like|don.t miss"
    r"|(?:lesen sie|lies) auch|mehr zum thema|ähnliche \w+|(?:[aà] )?lire aussi|le[ea] también|leia (?:também|mais)"
    r"|leggi anche|lees ook|читайте также)\s*(?:[:|>»]|\W*$)",
    re.IGNORECASE,
)
_APPEAL = re.compile(
    r"\b(?:Follow|Like) (?:\S+ ){1,4}on (?:Twitter|Facebook|Instagram|X\b)|\bAll [Rr]ights [Rr]eserved"
    r"|\b(?:Sign up|Subscribe)\b[^.]{0,60}\b[Nn]ewsletter"
)
_LONGEST_BYLINE = 120
_LONGEST_APPEAL = 200
_BOX_TAGS = {"div", "li", "article", "section", "figure"}
_BOX_PASSAGES = 5
_NEVER_MISNAMED = {None, clutter.COMMENTS, clutter.FOOTNOTE, *clutter.CERTAIN}
# What is cut for these reasons is still the author's, so the heading above it is too.
_AUTHORS_OWN = {clutter.CODE, clutter.TABLE, clutter.CAPTION, *clutter.CERTAIN}


def clutter_within(main: Region, layout: Layout) -> dict[Region, str | None]:
    """Corrects the names inside the main region: most of a post is never clutter, and a small box often is."""
    prose = Totals(each.prose for each in layout.passages)
    in_paragraphs = Totals(each.prose * (each.region.tag in TEXT_TAGS) for each in layout.passages)
    namesakes = defaultdict(list)
    for region in layout.regions:
        if (region.clutter or region.tag in _BOX_TAGS) and region.depth > main.depth and main.holds(region.start):
            namesakes[region.tag, region.attributes.get("class")].append(region)
    corrections: dict[Region, str | None] = {}
    for (tag, _), regions in namesakes.items():
        misnamed = [region for region in regions if region.clutter not in _NEVER_MISNAMED]
        if misnamed and sum(prose[region] for region in misnamed) > 0.7 * prose[main]:
            corrections |= dict.fromkeys(misnamed)
        if tag not in _BOX_TAGS:
            continue
        # Where the post is in paragraphs, and not in these boxes, what they hold stands apart from it.
        is_apart = in_paragraphs[main] > 0.7 * prose[main] and sum(map(prose.__getitem__, regions)) < 0.4 * prose[main]
        for region in regions:
            if not region.clutter and prose[region] < prose[main] / 5:
                corrections[region] = _clutter_in_box(region, layout.passages, prose[region], is_apart)
    return corrections


def _clutter_in_box(box: Region, passages: list[TextBlock], prose: float, is_apart: bool) -> str | None:
    """A teaser for another post, an invitation to sign up, a picture's caption, or a widget's labels."""
    held = passages[box.start : min(box.end, box.start + _BOX_PASSAGES + 1)]
    is_small = prose < LONGEST_TEASER and len(held) <= _BOX_PASSAGES
    if (is_small or box.tag == "article") and any(each.kind == "heading" and each.linked > 0.8 for each in held):
        return clutter.PROMOTION
    # An author who writes a box by hand seldom gives it a class.
    if not is_small or box.tag in ("li", "article") or not (box.tag == "figure" or box.attributes.get("class")):
        return None
    if box.has_form:
        return clutter.PROMOTION
    if is_apart and all(each.kind == "paragraph" and each.clutter != clutter.CODE for each in held):
        are_labels = not any(each.region.tag in TEXT_TAGS or ends_sentence(each.text) for each in held)
        if (box.has_image and len(held) <= 2) or (are_labels and len(held) > 1):
            return clutter.CAPTION
    return None


def trim(passages: list[TextBlock], reasons: list[str | None], is_marked: bool) -> None:
    """Gives a reason to more passages. If the page marks its body, the links in that are the author's."""
    _cut_comments(passages, reasons)
    _cut_pointers(passages, reasons)
    kept = [index for index, reason in enumerate(reasons) if not reason]
    for edge in (kept, kept[::-1]):
        for index in edge:
            passage = passages[index]
            if _is_byline(passage):
                reasons[index] = clutter.BYLINE
            elif len(passage.text) < _LONGEST_APPEAL and passage.kind != "quote" and _APPEAL.search(passage.text):
                reasons[index] = clutter.PROMOTION
            elif passage.linked > 0.8 and not is_marked and passage.kind != "heading":
                reasons[index] = clutter.NAVIGATION
            elif passage.kind != "heading":
                break
    _cut_orphan_headings(passages, reasons)


def _is_byline(passage: TextBlock) -> bool:
    text = passage.text
    if len(text) > _LONGEST_BYLINE or passage.kind == "quote":
        return False
    date = date_in_text(text)
    if date and len(date) * 2 > len(text):
        return True
    is_label = not ends_sentence(text) and not text.endswith(":")
    if passage.kind == "heading":
        return bool(date and _BYLINE.match(text))
    return bool(_BYLINE.match(text) and (is_label or (date and len(text) < 60))) or bool(date and is_label)


def _cut_comments(passages: list[TextBlock], reasons: list[str | None]) -> None:
    """All that follows a heading such as "3 comments". A bare "Comments" must be the last heading."""
    kept = [index for index, reason in enumerate(reasons) if not reason]
    headings = [index for index in kept[1:] if passages[index].kind == "heading"]
    for index in headings:
        text = passages[index].text
        if _COMMENTS_HEADING.fullmatch(text) and (" " in text or index == headings[-1]):
            reasons[index:] = [reason or clutter.COMMENTS for reason in reasons[index:]]
            return


def _cut_pointers(passages: list[TextBlock], reasons: list[str | None]) -> None:
    """Links that interrupt the text, in brackets or after a label such as "Related:". Those at its end are sources."""
    kept = [index for index, reason in enumerate(reasons) if not reason]
    full = [at for at, index in enumerate(kept) if passages[index].prose > FULL_PARAGRAPH] or [0]
    is_labelled = False
    for index in kept[full[0] : full[-1]]:
        text, is_link = passages[index].text, passages[index].linked > 0.5
        is_pointer = is_link and (is_labelled or _POINTER.match(text) or (text[0], text[-1]) == ("[", "]"))
        if not is_pointer:
            is_labelled = passages[index + 1].linked > 0.5 and bool(_POINTER.fullmatch(text))
        if is_pointer or is_labelled:
            reasons[index] = clutter.PROMOTION


def _cut_orphan_headings(passages: list[TextBlock], reasons: list[str | None]) -> None:
    """A heading goes the way of its section, if all of that was the site's."""
    below: str | None = clutter.NAVIGATION
    has_own_text = False
    for index in reversed(range(len(passages))):
        reason = reasons[index]
        if passages[index].kind == "heading" and not reason:
            if below and not has_own_text:
                reasons[index] = below
            else:
                below, has_own_text = None, False
        elif not reason or reason in _AUTHORS_OWN:
            has_own_text = True
        else:
            below = reason
