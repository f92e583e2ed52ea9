"""Chats. Whatever another person wrote, or an app, holds the word SECRET."""

# ruff: noqa: E501
import json

import pytest
from read.shapes import bodies

from writealike.errors import ReadError

MINE = {"author": "Ann Lee", "include_private": True}


@pytest.mark.parametrize(
    "stamp",
    [
        "[25.04.24, 08:10:02]",
        "[4/25/24, 8:10:02\u202fAM]",
        "[2024-04-25 08:10:02]",
        "[08:10, 25/04/2024]",
        "[25-04-2024 08:10:02]",
        "[2024/4/25 上午8:10:02]",
        "[25/4/2567 BE, 08:10:02]",
        "[25 Apr 2024, 08:10:02]",
        "25/04/2024, 08:10 -",
        "4/25/24, 8:10\u202fp.\xa0m. -",
        "25/04/2024 às 08:10 -",
        "25/04/2024 8:10 da manhã -",
        "25.4.2024 klo 8.10 -",
        "25.04.24 г., 8:10 -",
        "2024-04-25, 08 h 10 -",
        "2024. 4. 25. 오전 8:10 -",
        "2024. 04. 25. 8:10 -",
        "2024年4月25日 8:10 -",
        "\u200f٢٥\u200f/٤\u200f/٢٠٢٤، ٨:١٠ ص -",
        "25/04/2024, 08:10:02:",
    ],
)
def test_whatsapp_in_any_locale(read_file, stamp):
    lines = [
        f"{stamp} Messages are SECRET and encrypted.",
        f"{stamp} Ann Lee: at ten: *bring* twine\nand a flask",
        f"{stamp} Bo: SECRET\n\nAnn Lee: SECRET",
        f'{stamp} Ann Lee changed the subject to "SECRET: two"',
        f"{stamp} Ann Lee: > quoted\nso it is",
    ]
    with pytest.raises(ReadError, match=r"one of Ann Lee \(2\), Bo \(1\)$"):
        read_file("chat.txt", "\r\n".join(lines))
    reading = read_file("chat.txt", "\r\n".join(lines), **MINE)
    assert bodies(reading) == [["at ten: bring twine\nand a flask"], ["> quoted", "so it is"]]
    assert {article.date for article in reading.articles} == {"2024-04-25"}


@pytest.mark.parametrize(
    "notice",
    [
        "\u200eimage omitted",
        "\u200e<attached: 0001-PHOTO.jpg>",
        "<Medien ausgeschlossen>",
        "IMG-20240425-WA0001.jpg (file attached)",
        "You deleted this message",
        "location: https://maps.google.com/?q=1,2",
        "[24/04, 21:03] Bo: what I pasted",
    ],
)
def test_what_the_app_wrote_is_no_message(read_file, notice):
    chat = f"25/04/2024, 08:10 - Ann Lee: {notice}\n25/04/2024, 08:11 - Ann Lee: yes <This message was edited>\n"
    assert bodies(read_file("chat.txt", chat, **MINE)) == [["yes"]]


def test_invisible_characters_do_not_join_two_peoples_messages(read_file):
    chat = "25/04/2024, 08:10 - Ann Lee: yes\n\x1b[1m\u200b25/04/2024,\xa008:11\xa0-\xa0Bo: SECRET\n"
    assert bodies(read_file("chat.txt", chat, **MINE)) == [["yes"]]


def test_an_essay_may_quote_a_chat(read_file):
    essay = "We planned it all by phone. " * 10 + "\n\n25/04/2024, 08:10 - Bo: at ten\n\nAnd so we did.\n"
    assert len(read_file("a.txt", essay).articles[0].blocks) == 3


def test_a_diary_with_times_is_no_chat(read_file):
    diary = "2024-01-05 09:00 - Woke early.\n\n2024-01-06 09:00 - Rain again.\n\n2024-01-07 10:00 - Note: sun."
    assert len(read_file("a.txt", diary).articles[0].blocks) == 3


def test_a_chat_among_posts_is_left_out_with_the_names(read_export):
    reading = read_export({"a.txt": "An essay.", "b.txt": "25/04/2024, 08:10 - Bo: SECRET\n"})
    assert bodies(reading) == [["An essay."]]
    assert reading.notes()[-1].endswith("give --include-private and --author with one of Bo (1)")


def test_names_that_differ_by_an_emoji_are_two_people(read_file):
    chat = "25/04/2024, 08:10 - Ann: mine\n25/04/2024, 08:10 - Ann 🌻: SECRET\n"
    assert bodies(read_file("a.txt", chat, author="Ann", include_private=True)) == [["mine"]]
    with pytest.raises(ReadError, match="More than one author"):
        read_file("a.txt", chat, author="ann", include_private=True)


def telegram(kind, *messages):
    return {"type": kind, "messages": [{"type": "message", "date": "2024-04-25T08:10:02", **each} for each in messages]}


TELEGRAM = telegram(
    "personal_chat",
    {"from": "Ann Lee", "text": ["at ", {"type": "bold", "text": "ten"}]},
    {"from": "Bo", "text": "SECRET"},
    {"from": None, "text": "SECRET"},
    {"from": "Ann Lee", "forwarded_from": None, "text": "SECRET"},
    {"type": "service", "actor": "Ann Lee", "text": "SECRET"},
    {"from": "Ann Lee", "text": "bring twine"},
)


def telegram_html(name, text, forwarded=False):
    sender = f'<div class="from_name">\n{name}\n</div>' if name else ""
    text = f'<div class="text">{text}</div>'
    return f"""<div class="message default clearfix"><div class="body">
        <div class="pull_right date details" title="25.04.2024 08:10:02 UTC+01:00">08:10</div>{sender}
        {f'<div class="forwarded body"><div class="from_name">Bo</div>{text}</div>' if forwarded else text}</div></div>"""


def discord_html(name, *texts):
    head = f'<span class=chatlog__author>{name}</span><span class=chatlog__timestamp title="25/04/2024 08:10"></span>'
    reply = "<div class=chatlog__reply><div class=chatlog__reply-content>SECRET</div></div>"
    content = '<div class="chatlog__content"><span class=chatlog__markdown-preserve>{}</span> (edited)</div>'
    messages = (
        f"<div class=chatlog__message>{'' if n else reply + head}{content.format(each)}</div>"
        for n, each in enumerate(texts)
    )
    return f"<div class=chatlog__message-group>{''.join(messages)}</div>"


def discord(name, text, kind="Default"):
    return {"type": kind, "timestamp": "2024-04-25T08:10:02+00:00", "content": text, "author": {"name": name}}


RULE = "=" * 62
CHATS = {
    "telegram": {"result.json": json.dumps(TELEGRAM)},
    "telegram account": {"result.json": json.dumps({"about": "SECRET", "chats": {"list": [TELEGRAM]}})},
    "telegram html": {
        "messages.html": telegram_html("Ann Lee", "at <strong>ten</strong>")
        + telegram_html("", "SECRET", forwarded=True)
        + telegram_html("", "bring twine")
        + telegram_html("Bo", "SECRET")
        + telegram_html("", "SECRET")
    },
    "discord json": {
        "a.json": json.dumps(
            {
                "guild": {"name": "SECRET"},
                "messages": [
                    discord("Ann Lee", "<@123> at **ten** <:leek:45>"),
                    discord("Bo", "SECRET"),
                    discord("Ann Lee", "SECRET", "ChannelPinnedMessage"),
                    discord("Ann Lee", "bring twine", "Reply"),
                ],
            }
        )
    },
    "discord html": {"a.html": discord_html("Bo", "SECRET") + discord_html("Ann Lee", "at ten", "bring twine")},
    "discord text": {
        "a.txt": f"{RULE}\nGuild: A\nChannel: b\n{RULE}\n\n[25/04/2024 08:10] Ann Lee (pinned)\nat ten\n\n{{Embed}}\nSECRET\n\n"
        f"[25/04/2024 08:10] Bo\nSECRET\n\n[25/04/2024 08:10] Ann Lee\nbring twine\n\n{RULE}\nExported 3 message(s)\n"
    },
    "discord package": {
        "account/user.json": '{"username": "Ann Lee", "email": "SECRET"}',
        "README.txt": "SECRET",
        "messages/c1/channel.json": "{}",
        "messages/c1/messages.csv": "ID,Timestamp,Contents,Attachments\n1,2024-04-25 08:10,at ten,\n2,2024-04-25 08:11,bring twine,",
    },
    "slack": {
        "a.json": json.dumps(
            [
                {"type": "message", "user": "U1", "user_profile": {"name": name}, "ts": "1714032602.0001", "text": text}
                for name, text in (("Ann Lee", "at ten"), ("Bo", "SECRET"), ("Ann Lee", "bring twine"))
            ]
        )
    },
}


@pytest.mark.parametrize("files", CHATS.values(), ids=CHATS)
def test_only_one_persons_messages_are_read(read_export, files):
    with pytest.raises(ReadError, match=r"--include-private and --author with one of .*Ann Lee \(2\)"):
        read_export(files)
    reading = read_export(**MINE)
    assert bodies(reading) == [["at ten"], ["bring twine"]]
    assert {article.date for article in reading.articles} == {"2024-04-25"}
    assert "SECRET" not in repr(reading)


def test_two_accounts_of_one_name_are_told_apart(read_file):
    messages = (
        {"from": "Ann", "from_id": "user1", "text": "mine"},
        {"from": "Ann", "from_id": "user2", "text": "SECRET"},
    )
    chat = json.dumps(telegram("private_group", *messages))
    with pytest.raises(ReadError, match=r"one of Ann user1 .*Ann user2"):
        read_file("result.json", chat, author="Ann", include_private=True)
    assert bodies(read_file("result.json", chat, author="Ann user1", include_private=True)) == [["mine"]]


def test_a_private_channel_is_a_chat(read_file):
    with pytest.raises(ReadError, match="--include-private"):
        read_file("result.json", json.dumps(telegram("private_channel", {"from": "Plot", "text": "For us."})))
