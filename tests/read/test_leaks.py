"""However a post is marked as unpublished or as someone else's, it is not learned."""

# ruff: noqa: E501
import json

import pytest

from writealike import ReadError
from writealike.read import ReadOptions, read

PUBLIC = {"public.txt": "Public words."}
MAIL = "From: Dana <d@example.com>\nSubject: {0}\n{1}\n{0} words.\n"
FEED = "<rss><channel><item><title>T</title><link>https://example.com/a{}</link><description>{}</description></item></channel></rss>"
FRONT_MATTERS = [
    "---\ntitle: T\ndraft: ture\n---",
    "--\ntitle: T\ndraft: true\n--",
    "—\ntitle: T\ndraft: true\n—",
    "---\ntitle: T\n\ndraft: true\n+++",
    '+++\ntitle = "T"\ndraft = true',
    '{\n"title": "T",\n"draft": true,\n}',
    "draft: true",
    "# T\n\n---\ndraft: true\n---",
    "```yaml\ndraft: true\n```",
    "---\ndraft: true\ndraft: false\n---",
    "---\ntitle: a long\none\ndraft: true",
    '---js\n{ title: "T", draft: true }\n---',
    "Title: T\nStatus: draft",
    "---\nhidden: true\n---",
    "---\ntags: [garden, private]\n---",
    "+++\n[extra]\nprivate = true\n+++",
    "---\ndate: 01/02/2999\n---",
]
HEADERS = [
    "X-Mozilla-Status: 0009",
    "X-Mozilla-Draft-Info: internal/draft",
    "X-Status: AD",
    "X-Spam-Flag: YES",
    "X-Gmail-Labels: =?UTF-8?Q?Ge=C3=B6ffnet,Papierkorb?=",
]


def learned(reading):
    return " ".join(text for article in reading.articles for _, text in article.parts())


@pytest.mark.parametrize(
    "files",
    [
        {"2099-01-01-soon.md": "Secret words."},
        {"a.md": "---\ntitle: a: b\ndraft: true # not yet\n---\nSecret words."},
        {"a.md": "---\nstatus: in progress\n---\nSecret words."},
        {"a.md": "---\nstatus: [draft]\n---\nSecret words."},
        {"a.md": '{\n "title": "T",\n "draft": true\n}\n\nSecret words.'},
        {"a.md": "title: T\npublished: false\n---\nSecret words."},
        {"a.md": "Open words. %%Secret words.%% More."},
        {"a.md": "Open words.\n\n%%\nSecret words, and the comment is never closed."},
        {"a.md": "- Open\n\n\t- words %%Secret%%\n\n%%\n```\nSecret\n```\nSecret\n%%"},
        {"a.md": "Open.\n\n{{< private >}}\nSecret {{< ref a >}} words.\n{{< /private >}}"},
        {"a.md": "Open.\n\n{% members_only(level=1) %}\nSecret words.\n{% end %}"},
        {"a.md": "Open.\n\n{% if false %}{% if a %}Secret{% endif %} Secret{% endif %}"},
        {"a.md": "Open.\n\n{::comment}\nSecret words.\n{:/}\n\n{# Secret\nwords #} {>>Secret<<} {{/* Secret */}}"},
        {"a.md": "Open.\n\n{{< tweet user=bo >}}Secret words.{{< /tweet >}}"},
        {"a.mdx": "Open.\n\n<Paywall>\nSecret words.\n</Paywall>\n\n<Tweet id='1'>Secret</Tweet>"},
        {"a.qmd": "Open [Secret]{.content-hidden}.\n\n:::: {.content-hidden}\n::: note\nSecret\n:::\nSecret\n::::"},
        {"a.qmd": 'Open.\n\n::: {.content-visible when-profile="staff"}\nSecret words.\n:::'},
        *({"a.md": f"{top}\n\nSecret words."} for top in FRONT_MATTERS),
        {"a.md": "> [!note] Open %%Secret%%\n\n> [!private]\n> Secret words."},
        {"a.html": '<html><head><meta name="status" content="draft"></head><p>Secret words.'},
        {"a.txt": "title: T\ndraft: true\n\nSecret words."},
        {"a.html": "<!-- note -->\n---\ndraft: true\n---\n<p>Secret words."},
        *({"a.eml": MAIL.format("Secret", f"{header}\n")} for header in HEADERS),
        {"Junk.mbox": "From d@example.com Fri Mar  1 10:00:00 2024\n" + MAIL.format("Secret", "")},
        {"Connections.csv": "Name\nBo", "Recommendations_Received.csv": "First Name,Text\nBo,Secret words."},
        {"docs/search.json": json.dumps([{"title": "T", "text": "Secret words."}])},
        {"a.txt": "Title: T\nStatus: draft\n\nSecret words."},
        {"a.csv": "text,status\nSecret words.,not published\n"},
        {"a.csv": "text,date\nSecret words.,2099-01-01\n"},
        {"a.eml": MAIL.format("Open", "List-Id: <news.example.com>\n"), "b.eml": MAIL.format("Secret", "")},
        {"a.xml": FEED.format("#comment-1", "Secret words.")},
        {"a.json": json.dumps({"data": {"post": {"body": "Open words."}, "responses": [{"body": "Secret words."}]}})},
        {"a.json": json.dumps([{"id_str": "1", "full_text": "So true RT @bob: Secret words."}])},
    ],
)
def test_it_is_left_out(save, files):
    text = learned(read(save(PUBLIC | files)))
    assert "Public" in text and "Secret" not in text


def test_a_mark_in_code_or_in_prose_hides_nothing(read_file):
    text = "Draft: a history of `%%` and `{{< private >}}`.\n\n    printf(%%);\n\nIt is 100%% so.\n\n```\n::: hidden\ndraft: true\n```\n\nYes."
    assert learned(read_file("a.md", text)) == "Draft: a history of %% and {{< private >}}. It is 100%% so. Yes."


def test_a_glob_does_not_take_drafts(save):
    assert learned(read(save(PUBLIC | {"_drafts/2024/a.txt": "Secret."}).glob("**/*.txt"))) == "Public words."


def test_lines_do_not_take_drafts_or_front_matter(save):
    folder = save({"a.md": "---\ndraft: true\n---\nSecret.", "b.md": "---\ntitle: T\n---\nOne.%%Secret%%\nTwo."})
    assert learned(read(folder, ReadOptions(lines=True))) == "One. Two."


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.md", "So :quote[ring *the* bell]{#id} and ==go==, a == b.\n\n[TOC]", "So ring the bell and go, a == b."),
        ("a.xml", FEED.format("", "<![CDATA[<p>We went.</p><p>The post <a href=x>T</a> appeared first on B.</p>]]>"),
         "T We went."),
        ("a.html", "<title>Shed Life: The shed</title><h1>Shed Life</h1><h3 class=post-title>The shed</h3><p>It fell.",
         "The shed It fell."),
    ],
)  # fmt: skip
def test_a_tools_markup_is_not_the_authors_text(read_file, name, content, expected):
    assert learned(read_file(name, content)) == expected


@pytest.mark.parametrize(
    "hidden",
    [
        "Secret.\n{: .hidden}",
        '{: style="display: none"}\nSecret.',
        '{% if jekyll.environment == "development" %}Secret.{% endif %}',
        "{% unless true %}Secret.{% endunless %}",
        "[//]: # (Secret (very) words)",
        "{% <private lang={lang}> %}Secret.{% </private> %}",
        '{% <quote author="Ann"> %}Secret.{% </quote> %}',
        '::: {style="display:none"}\nSecret.\n:::',
        "## Secret {.hidden}\n\n```\n# code\n```\n\n### Secret\n\nSecret.",
        '## Secret {visibility="hidden"}\n\nSecret.',
        "*<!-- Secret\n\nSecret. -->",
    ],
)
def test_markdown_that_a_site_does_not_show(read_file, hidden):
    (article,) = read_file("a.md", f"Before.\n\n{hidden}\n\n## Next {{.wide}}\n\nAfter.\n{{: .note}}").articles
    assert [block.text for block in article.blocks] == ["Before.", "Next", "After."]


def test_parts_of_two_kinds_are_each_counted_and_put_back(read_file):
    text = '# T\n\n*1 May 2024*\n\nOpen.\n\n{{< private >}}Mine.{{< /private >}}\n\n<p class="paid-only">Paid.</p>'
    assert {each.flag for each in read_file("a.md", text).left_out} >= {"--include-paid", "--include-private"}
    for option, texts in (("include_paid", ["Open.", "Paid."]), ("include_private", ["Open.", "Mine.", "Paid."])):
        (article,) = read_file("a.md", text, **{option: True}).articles
        assert ([block.text for block in article.blocks], article.private) == (texts, True)


def test_a_mail_with_its_paid_part_still_loses_its_footer(read_file):
    body = '<p>Open words for all.</p><div class="paywall-jump"></div><p>Paid words for some.</p><p>Unsubscribe</p>'
    (article,) = read_file(
        "a.eml", f"From: a@example.com\nContent-Type: text/html\n\n{body}", include_paid=True
    ).articles
    assert [block.text for block in article.blocks] == ["Open words for all.", "Paid words for some."]


@pytest.mark.parametrize(("actions", "is_public"), [([], True), (["Protect"], False), (["Protect", "Unprotect"], True)])
def test_a_protected_account_is_for_followers(read_export, actions, is_public):
    history = [{"protectedHistory": {"protectedAt": f"202{n}-01-01", "action": a}} for n, a in enumerate(actions)]
    files = {
        "data/tweets.js": 'window.YTD.tweets.part0 = [{"tweet": {"id_str": "1", "full_text": "My words."}}]',
        "data/protected-history.js": f"window.YTD.protected_history.part0 = {json.dumps(history[::-1])}",
    }
    assert len(read_export(files | PUBLIC).articles) == 1 + is_public
    assert len(read_export(include_private=True).articles) == 2


def test_messages_pasted_below_ones_own_words_are_cut(read_file):
    chat = "[01/02/2024, 10:00:00] Ann: Look:\n[31/01, 09:00] Bob: Mine.\n[01/02/2024, 10:01:00] Bob: Oh."
    (article,) = read_file("_chat.txt", chat, include_private=True, author="Ann").articles
    assert article.text() == "Look:\n"


def test_nesting_past_the_limit_is_refused_though_it_is_closed(save):
    reading = read(save(PUBLIC | {"a.md": ">" * 6000 + " Deep."}))
    assert ["5,000 deep" in each.reason for each in reading.left_out] == [True]


@pytest.mark.parametrize(
    "head",
    [
        "-----Original Message-----\nFrom: Bob",
        "---------- Forwarded message ---------",
        "Begin forwarded message:",
        "Von: Bob <b@example.com>\nGesendet: Montag",
    ],
)
def test_a_message_enclosed_in_a_mail_is_cut(read_file, head):
    (article,) = read_file("a.eml", MAIL.format("My", "") + f"\n{head}\n\nThe words of another.").articles
    assert [block.text for block in article.blocks] == ["My words."]


def test_a_name_that_two_share_is_refused_though_one_forwarded_something(read_file):
    said = [{"from_id": "u1"}, {"from_id": "u2"}, {"from_id": "u1", "forwarded_from": "Bob"}]
    messages = [{"type": "message", "from": "Ann", "text": "Some words.", **each} for each in said]
    chat = json.dumps({"name": "G", "type": "private_group", "messages": messages})
    with pytest.raises(ReadError, match=r"Ann u1.*Ann u2"):
        read_file("result.json", chat, include_private=True, author="Ann")
