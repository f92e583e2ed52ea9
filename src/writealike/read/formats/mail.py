"""Newsletters as .eml and mbox, and pages saved as MHTML, which are MIME messages too."""

import email
import email.policy
import encodings
import re
from collections.abc import Iterator
from email.errors import MessageError
from email.message import EmailMessage, MIMEPart
from email.utils import parseaddr

from writealike.read.files import File, decode
from writealike.read.formats.plain_text import plain_blocks
from writealike.read.html import clutter
from writealike.read.html.headline import SiteTemplate
from writealike.read.html.page import page_post, read_page
from writealike.read.post import Body, OptIn, Post, Status, UnreadableError, WebPage, strictest

_FROM_LINE = re.compile(rb"^From \S+ .*\d\d:\d\d.*\n", re.MULTILINE)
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
# Mail programs put one of these above a message that they enclose without marking it as a quotation.
_ENCLOSED = re.compile(
    r"^(?:-{2,} ?(?:original|forwarded) message|begin forwarded message:"
    r"|(?:from|von|de|van|da) ?: .{1,200}\s(?:sent|date|gesendet|datum|envoyé|enviado(?: el)?|verzonden|inviato) ?: )",
    re.IGNORECASE | re.MULTILINE,
)
# Folders and labels, as mail programs name them in the commoner languages.
_FOLDERS = {
    Status.DELETED: r"trash|bin|deleted(?: items| messages)?|papierkorb|gelöschte \w+|corbeille|papelera|lixeira"
    "|cestino|prullenbak|корзина",
    Status.SPAM: r"spam|junk(?: e-?mail)?|bulk mail|courrier indésirable|correo no deseado|спам",
    Status.DRAFT: "drafts?|outbox|templates|entw(?:urf|ürfe)|brouillons?|borrador(?:es)?|rascunhos?|bozze"
    "|concepten|черновики",
    Status.DIRECT: "chats?",
}
# Thunderbird keeps a deleted message in the file until that is compacted, with a bit set in either of its headers.
_HEADERS = {
    Status.DELETED: r"x-mozilla-status: \w{3}[89a-f]|x-mozilla-status2: \w\w[2367abef]|x-status: \w*d",
    Status.SPAM: "x-spam(?:-flag|-status)?: yes",
    Status.REPLY: r"in-reply-to:|subject: (?:re|aw|sv) ?:",
    Status.REPOST: "subject: (?:fwd?|wg|tr) ?:",
    Status.DRAFT: r"x-unsent:|x-mozilla-draft-info:|x-uniform-type-identifier: .*draft|subject: \[(?:test|preview)\]",
}
_LABELS = ("x-gmail-labels", "x-folder")
_TELLING_HEADER = re.compile(
    r"(?:from|date|subject|in-reply-to)$|x-(?:gmail-l|folder|mozilla|status|spam|un)", re.IGNORECASE
)
# How many blocks from its start or end a message's wrapping may reach, and how long each may be.
_PREAMBLE_BLOCKS, _FOOTER_BLOCKS, _LONGEST_WRAPPING = 4, 8, 400


def read_mail(file: File, is_mbox: bool) -> Iterator[Post | WebPage]:
    messages = [file.read()]
    if is_mbox:
        messages = [re.sub(rb"(?m)^>(>*From )", rb"\1", raw) for raw in _FROM_LINE.split(messages[0]) if raw.strip()]
    names = [*(file.folders or file.folder.path[-1:]), *[file.name] * is_mbox]
    folders = [name.strip(".").lower().removesuffix(".mbox") for name in names]
    if flags := re.search(r"[:;!]2,([a-z]*)$", file.name):  # Maildir
        folders += ["trash"] * ("t" in flags[1]) + ["drafts"] * ("d" in flags[1])
    return (_read_message(data, file.source, folders) for data in messages)


def _read_message(data: bytes, source: str, folders: list[str]) -> Post | WebPage:
    try:
        message = email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf"), policy=email.policy.default)
        part = message.get_body(("html", "plain"))
        text = "" if part is None else _text(part)
        wanted = {name.lower() for name in message.keys() if _TELLING_HEADER.match(name)}  # noqa: SIM118
        headers = {name: str(message[name]).strip() for name in wanted}
    # The standard library lets these escape from a malformed header or charset.
    except (AttributeError, LookupError, TypeError, ValueError, MessageError) as error:
        raise UnreadableError("a message's headers are malformed; export it again") from error
    is_html = part is not None and part.get_content_subtype() == "html"
    if is_html and _is_saved_page(message):
        return WebPage(source, text)

    subject = headers.get("subject", "")
    if is_html:
        page = read_page(text, source)
        page.metadata.title = subject or page.metadata.title
        post = page_post(page, SiteTemplate())
    else:
        text, *signature = re.split(r"(?m)^-- \r?$", text, maxsplit=1)
        post = Post(
            source=source, body=Body(blocks=plain_blocks(text), cuts=[(clutter.FOOTER, each) for each in signature])
        )
    post.body = post.body.trimmed(_cut_enclosed).trimmed(_cut_wrapping)
    name, address = parseaddr(headers.get("from", ""))
    post.title, post.date = subject or post.title, headers.get("date")
    post.authors = tuple(filter(None, [name or address]))
    post.status = _status(headers, folders)
    # Where some mail came from a list, the rest is taken for personal.
    post.opt_in = OptIn("mailing lists", "List-Id" in message or "List-Unsubscribe" in message, Status.DIRECT)
    return post


def _is_saved_page(message: EmailMessage) -> bool:
    return "To" not in message and any("Content-Location" in part for part in message.walk())


def _text(part: MIMEPart) -> str:
    data = part.get_payload(decode=True)
    charset = part.get_content_charset() or ""
    # Mailers declare such things as "unknown-8bit".
    return decode(data, charset if encodings.search_function(charset) else None) if isinstance(data, bytes) else ""


def _status(headers: dict[str, str], folders: list[str]) -> Status:
    labels = [*folders, *re.split(r"\s*[,/]\s*", ",".join(headers.get(name, "") for name in _LABELS).lower())]
    lines = "\n".join(f"{name}: {value}" for name, value in headers.items())
    statuses = [status for status, names in _FOLDERS.items() if any(re.fullmatch(names, each) for each in labels)]
    return strictest(
        [*statuses, *(status for status, line in _HEADERS.items() if re.search(f"(?im)^(?:{line})", lines))]
    )


def _cut_enclosed(body: Body) -> None:
    """Someone else's message may follow the author's, under a subject that says nothing of it."""
    end = next((index for index, block in enumerate(body.blocks) if _ENCLOSED.search(block.text)), len(body.blocks))
    body.cuts += [("enclosed message", block.text) for block in body.blocks[end:]]
    del body.blocks[end:]


def _cut_wrapping(body: Body) -> None:
    """Cuts "View this in your browser" above the text, and all from the first line of small print below it."""
    texts = [block.text if len(block.text) < _LONGEST_WRAPPING else "" for block in body.blocks]
    tail = range(max(len(texts) - _FOOTER_BLOCKS, 1), len(texts))
    end = next((index for index in tail if _FOOTER.search(texts[index])), len(texts))
    preamble = {index for index, text in enumerate(texts[:_PREAMBLE_BLOCKS]) if _PREAMBLE.search(text)}
    body.cuts += [(clutter.HEADER, texts[index]) for index in sorted(preamble)]
    body.cuts += [(clutter.FOOTER, block.text) for block in body.blocks[end:]]
    body.blocks = [block for index, block in enumerate(body.blocks[:end]) if index not in preamble]
