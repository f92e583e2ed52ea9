"""WhatsApp, Telegram and Discord exports: a short post for each message, under the name of its sender."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from writealike.article import Block
from writealike.read.dates import date_in_text
from writealike.read.fields import DATE, Fields
from writealike.read.files import File
from writealike.read.formats.recognise import CHAT_STAMP
from writealike.read.formats.shapes import ID, checked
from writealike.read.post import Body, Post, Status
from writealike.read.sites.settings import read_settings
from writealike.text.spacing import one_line, plain_lines, tidy, without_inline_markup

_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_NUMERIC_DAY = re.compile(r"(\d{1,4})([-/.年년]) ?(\d\d?)(?:\2|[月월]) ?(\d{1,4})")
_WHATSAPP_SENDER = re.compile(r" ?([^:\n]{1,60}): ?")
# Messages that were copied from a chat keep their time and sender.
_WHATSAPP_PASTE = re.compile(r"^\[\d[^\[\]\n]{6,30}\] [^:\n]+:", re.MULTILINE)
# iOS opens whatever the app itself wrote with a left-to-right mark. Android brackets most of it.
_WHATSAPP_NOTICE = re.compile(
    r"\u200e.*|<[^<>\n]{4,80}>$|^\S.*\.\w{2,4} \([^()\n]+\)$|\A(?:POLL|EVENT):\n(?s:.*)|^\w+: https://maps\.google\S+$"
    r"|\A(?:null|(?:image|video|audio|sticker|GIF|document|Contact card) omitted|Missed (?:voice|video) call"
    r"|live location shared|Waiting for this message|You deleted this message|This message was deleted"
    r"|Du hast diese Nachricht gelöscht|Eliminaste este mensaje|Vous avez supprimé ce message|Mensagem apagada"
    r"|Você apagou esta mensagem|Hai eliminato questo messaggio|Вы удалили (?:данное|это) сообщение)\.?\s*\Z",
    re.MULTILINE,
)
# What Discord's exporter puts below a message, and in place of a notification.
_DISCORD_NOTICE = re.compile(
    r"^(?:\{(?:Attachments|Embed|Stickers|Reactions|Components|Forwarded Message)\}|={62})$(?s:.*)"
    r"|\A\s*(?:Pinned a message|Joined the server|Started a thread|Left the group|(?:Added|Removed) .* the group"
    r"|Started a call that lasted .*|Changed the channel (?:icon|name.*))\.?\s*\Z",
    re.MULTILINE,
)
_NOT_PROSE = re.compile(
    r"```(?s:.*?)```|<(?:@[!&]?|#|a?:\w+:|t:)\d+(?::\w)?>|\|\||^\s*<?https?://\S+\s*$", re.MULTILINE
)
# The others are notifications. Discord's API gives numbers.
_MESSAGE_TYPES = ("0", "19", "default", "reply", "message", "text")
_ENTITIES = [(str, {"type": str, "text": str})]
_TELEGRAM_CHAT = {
    "type": str,
    "name": str,
    "messages": [{"type": str, "date": str, "from": str, "from_id": ID, "text": (str, _ENTITIES)}],
}


class _Said(NamedTuple):
    name: str | None
    date: str | None
    text: str
    status: Status = Status.CHAT
    account: str = ""


def read_chat_log(text: str, source: str) -> Iterator[Post]:
    """WhatsApp's text, or DiscordChatExporter's. Every time stamp ends the message above, whatever follows it."""
    text = plain_lines(text)
    is_discord = bool(re.search(r"^Guild: .*\nChannel: ", text[:1000], re.MULTILINE))

    def said(stamp: re.Match[str], below: re.Match[str] | None) -> Iterator[_Said]:
        message, day = text[stamp.end() : below.start() if below else None], _day(stamp[0])
        if is_discord:
            name, _, message = message.partition("\n")
            yield _Said(name.removesuffix(" (pinned)"), day, _DISCORD_NOTICE.sub("", message))
        # In 'Ann renamed the group to "Plot: two"', the colon follows no sender.
        elif (sender := _WHATSAPP_SENDER.match(message)) and not len(re.findall('["“”„«»]', sender[1])) % 2:
            message, *pasted = _WHATSAPP_PASTE.split(message[sender.end() :].strip(), maxsplit=1)
            status = Status.REPOST if pasted and not message else Status.CHAT
            yield _Said(sender[1], day, _WHATSAPP_NOTICE.sub("", message), status)

    pairs = pairwise([*CHAT_STAMP.finditer(text), None])
    return _posts((each for stamp, below in pairs if stamp for each in said(stamp, below)), source)


def _day(stamp: str) -> str | None:
    """The date in a time stamp, in ASCII digits. The archive as a whole shows whether the day comes first."""
    stamp = re.sub(r"\d", lambda digit: str(unicodedata.digit(digit[0])), _DIRECTION_MARKS.sub("", stamp))
    if not (found := _NUMERIC_DAY.search(stamp)):
        return date_in_text(stamp.replace("-", " "))
    # Thai phones count years from 543 BC.
    first, month, last = (str(int(each) - 543) if int(each) > 2400 else each for each in found.group(1, 3, 4))
    return ("-" if len(first) == 4 else found[2]).join([first, month, last])


def read_telegram(document: dict[str, Any], source: str) -> Iterator[Post]:
    """result.json, of one chat or of a whole account."""
    listed = {"list": [_TELEGRAM_CHAT]}
    checked(document, _TELEGRAM_CHAT | {"chats": listed, "left_chats": listed}, "the export")
    chats = [document, *(chat for key in ("chats", "left_chats") for chat in document.get(key, {}).get("list", ()))]
    messages = ((chat, each) for chat in chats for each in chat.get("messages", ()) if each.get("type") != "service")
    return _posts((_telegram_message(chat, each) for chat, each in messages), source, has_markup=False)


def _telegram_message(chat: dict[str, Any], message: dict[str, Any]) -> _Said:
    def spelled(entity: str | dict[str, str]) -> str:
        if isinstance(entity, str):
            return entity
        text, kind = entity.get("text", ""), entity.get("type")
        return "" if kind == "pre" else "\n> ".join(["", *text.split("\n")]) + "\n" if kind == "blockquote" else text

    status = Status.PUBLISHED if chat.get("type") == "public_channel" else Status.CHAT
    if "forwarded_from" in message or "via_bot" in message:
        status = Status.REPOST
    text = message.get("text", "")
    text = text if isinstance(text, str) else "".join(map(spelled, text))
    name = message.get("from") or (chat.get("name") if "channel" in chat.get("type", "") else None)
    return _Said(name, message.get("date"), text, status, str(message.get("from_id", "")))


def read_chat_page(markup: str, source: str) -> Iterator[Post]:
    """Telegram's HTML or DiscordChatExporter's. Neither says whether it is public, nor names a sender twice running."""
    from writealike.read.html.fragment import html_body
    from writealike.read.html.walk import parse

    def messages() -> Iterator[_Said]:
        name, date, account = None, None, ""
        for node in parse(markup).css("div.message.default, .chatlog__message-group, .chatlog__message"):
            # Discord's messages are grouped by sender, and older exports name the sender only for the group.
            is_group = "chatlog__message-group" in (node.attributes.get("class") or "")
            sender = node.css_first(".message > .body > .from_name, .chatlog__author, .chatlog__author-name")
            if sender:
                name, account = sender.text(), sender.attributes.get("data-user-id") or ""
            elif is_group:
                name = None
            if stamp := node.css_first(".message > .body > .date, .chatlog__timestamp"):
                date = _day(stamp.attributes.get("title") or "") or _day(stamp.text())
            content = node.css_first(".message > .body > .text, .chatlog__content")
            own_name, *bot = re.split(r"\svia @", name or "")
            if node.css_first(".message > .body > .forwarded") or bot:
                yield _Said(own_name, date, "", Status.REPOST, account)
            elif content and not is_group:
                typed = content.css_first(".chatlog__markdown-preserve")
                inner = (typed.inner_html or "").replace("\n", "<br>") if typed else content.inner_html or ""
                blocks = html_body(inner.replace("chatlog__markdown-quote", "quote")).blocks
                lines = (re.sub("(?m)^", "> ", each.text) if each.kind == "quote" else each.text for each in blocks)
                yield _Said(name, date, "\n\n".join(lines), account=account)

    return _posts(messages(), source, has_markup=False)


def read_chat_records(
    records: Iterable[Fields], text_names: list[str], file: File, author: str | None
) -> Iterator[Post]:
    """Messages as CSV or JSON. Discord's own data package holds only its owner's, and names no sender."""
    owner = read_settings(file.beside("../../account/user.json") or file.beside("../../Account/user.json"))

    def said(record: Fields) -> _Said:
        name = record.text(["author", "sender", "from", "username", "userprofile", "user"])
        status = Status.CHAT
        if "contents" in record.values and not name:
            name = owner.text(["username"]) or author
            status = Status.CHAT if name else Status.PRIVATE
        if record.text(["subtype"]) or (record.text(["type"]) or "0").lower() not in _MESSAGE_TYPES:
            status = Status.NOT_A_POST
        text = _DISCORD_NOTICE.sub("", record.text(text_names) or "")
        account = record.text(["authorid"]) or Fields.of(record.find("author")).text(["id"]) or ""
        return _Said(name or account, record.text([*DATE, "ts"]), text, status, account)

    return _posts(map(said, records), file.source)


def _posts(messages: Iterable[_Said], source: str, has_markup: bool = True) -> Iterator[Post]:
    """Two accounts of one name are told apart by their ids."""
    named = [(one_line(_DIRECTION_MARKS.sub("", each.name or "").lstrip("~")), each) for each in messages]
    accounts: defaultdict[str | None, set[str]] = defaultdict(set)
    for name, each in named:
        accounts[name].update(filter(None, [each.account]))
    for name, each in named:
        text = _NOT_PROSE.sub("", _DIRECTION_MARKS.sub("", each.text))
        body = Body(blocks=_blocks(without_inline_markup(text) if has_markup else text))
        is_shared = len(accounts[name]) > 1 and each.status is not Status.PUBLISHED
        authors = (f"{name} {each.account}" if is_shared else name,) if name else ()
        if body.blocks or each.status is Status.REPOST:
            yield Post(source=source, date=each.date, authors=authors, status=each.status, body=body)


def _blocks(text: str) -> list[Block]:
    """A line after "> " is someone else's, and on Discord so is all that follows ">>> "."""
    text, *rest = re.split(r"(?m)^>>> ", text, maxsplit=1)
    blocks = []
    for number, piece in enumerate(re.split(r"(?m)((?:^> .*\n?)+)", text)):
        if number % 2:
            blocks.append(Block("quote", tidy(re.sub("(?m)^> ", "", piece))))
        else:
            blocks += (Block("paragraph", tidy(each)) for each in re.split(r"\n\s*\n", piece))
    return [block for block in (*blocks, *(Block("quote", tidy(each)) for each in rest)) if block.text]
