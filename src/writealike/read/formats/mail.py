"""Newsletters as .eml and mbox, and pages saved as MHTML, which are MIME messages too."""

import email
import email.policy
import encodings
import re
from collections.abc import Iterator
from email.message import EmailMessage, MIMEPart
from email.utils import parseaddr

from writealike.read.files import decode
from writealike.read.formats.plain_text import plain_blocks
from writealike.read.html import clutter
from writealike.read.html.headline import Template
from writealike.read.html.page import Page, page_post, read_page
from writealike.read.post import Body, Post, Status

_FROM_LINE = re.compile(rb"^From \S+ .*\d\d:\d\d.*\n", re.MULTILINE)
_REPLY = re.compile(r"\s*(?:re|aw|sv)\s*:", re.IGNORECASE)
_FORWARD = re.compile(r"\s*(?:fwd?|wg|tr)\s*:", re.IGNORECASE)
_PREAMBLE = re.compile(
    r"\b(?:view|read|open) (?:this|it|in|on|online)\b.{0,40}\b(?:browser|web|online|app)\b|^(?:view|read) online"
    r"|forwarded this|(?:trouble|problems?) (?:viewing|reading)",
    re.IGNORECASE,
)
_FOOTER = re.compile(
    r"^\W*unsubscribe\b|\bunsubscribe(?: here| from th| at\b| instantly|\W*$|\W*https?:| [|·•])|to unsubscribe[,:]"
    r"|you(?:'re|’re| are)? receiv(?:ed|ing) this|(?:update|manage) (?:your )?(?:e-?mail )?(?:pref|subscription)"
    r"|this e-?mail was sent to|^©",
    re.IGNORECASE,
)
# How many blocks from its start or end a message's wrapping may reach, and how long each may be.
_PREAMBLE_BLOCKS, _FOOTER_BLOCKS, _LONGEST_WRAPPING = 4, 8, 400


def read_mbox(data: bytes, source: str) -> Iterator[Post | Page]:
    for raw in filter(bytes.strip, _FROM_LINE.split(data)):
        yield read_message(re.sub(rb"(?m)^>(>*From )", rb"\1", raw), source)


def read_message(data: bytes, source: str) -> Post | Page:
    message = email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf"), policy=email.policy.default)
    part = message.get_body(("html", "plain"))
    text = "" if part is None else _text(part)
    is_html = part is not None and part.get_content_subtype() == "html"
    if is_html and _is_saved_page(message):
        return read_page(text, source)

    subject = str(message["Subject"] or "")
    if is_html:
        page = read_page(text, source)
        page.metadata.title = subject or page.metadata.title
        post = page_post(page, Template())
    else:
        text, *signature = re.split(r"(?m)^-- \r?$", text, maxsplit=1)
        post = Post(
            source=source, body=Body(blocks=plain_blocks(text), cuts=[(clutter.FOOTER, each) for each in signature])
        )
    _cut_wrapping(post.body)
    name, address = parseaddr(str(message["From"] or ""))
    post.title, post.date = subject or post.title, str(message["Date"] or "")
    post.authors = tuple(filter(None, [name or address]))
    post.status = _status(message, subject)
    post.is_from_list = "List-Id" in message or "List-Unsubscribe" in message
    return post


def _is_saved_page(message: EmailMessage) -> bool:
    return "To" not in message and any("Content-Location" in part for part in message.walk())


def _text(part: MIMEPart) -> str:
    data = part.get_payload(decode=True)
    charset = part.get_content_charset() or ""
    # Mailers declare such things as "unknown-8bit".
    return decode(data, charset if encodings.search_function(charset) else None) if isinstance(data, bytes) else ""


def _status(message: EmailMessage, subject: str) -> Status:
    if "In-Reply-To" in message or _REPLY.match(subject):
        return Status.REPLY
    if _FORWARD.match(subject):
        return Status.REPOST
    if "X-Unsent" in message or re.search(r"\bDrafts?\b", str(message["X-Gmail-Labels"] or "")):
        return Status.DRAFT
    return Status.PUBLISHED


def _cut_wrapping(body: Body) -> None:
    """Cuts "View this in your browser" above the text, and all from the first line of small print below it."""
    texts = [block.text if len(block.text) < _LONGEST_WRAPPING else "" for block in body.blocks]
    tail = range(max(len(texts) - _FOOTER_BLOCKS, 1), len(texts))
    end = next((index for index in tail if _FOOTER.search(texts[index])), len(texts))
    preamble = {index for index, text in enumerate(texts[:_PREAMBLE_BLOCKS]) if _PREAMBLE.search(text)}
    body.cuts += [(clutter.HEADER, texts[index]) for index in sorted(preamble)]
    body.cuts += [(clutter.FOOTER, block.text) for block in body.blocks[end:]]
    body.blocks = [block for index, block in enumerate(body.blocks[:end]) if index not in preamble]
