"""Every reader, on files that were cut, spliced or overwritten at random, gives tidy articles or a ReadError."""

# ruff: noqa: E501
import io
import json
import random
import zipfile

import pytest

from writealike import ReadError
from writealike.read import read
from writealike.read.formats import ghost
from writealike.text.spacing import tidy

PROSE = "The bank sold the bonds today, and nobody minded."
BODY = f"<h2>Fees</h2><p>{PROSE}</p><blockquote>So.</blockquote><ul><li>One</li></ul>"
MAIL = f"From: D <d@example.com>\nDate: 1 Mar 2024 10:00 +0000\nSubject: T\nContent-Type: text/html; charset=utf-8\n\n{BODY}\n"
WORDPRESS = 'xmlns:wp="http://wordpress.org/export/1.2/" xmlns:content="http://purl.org/rss/1.0/modules/content/"'
WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
PUBLIC = ["https://www.w3.org/ns/activitystreams#Public"]

ARCHIVES = {
    "text": {"a.txt": f"A TITLE\n\n{PROSE}\n{PROSE}\n\n  > So.\n\n- One\n"},
    "gutenberg": {"a.txt": f"*** START OF THE PROJECT GUTENBERG EBOOK T ***\n\nCHAPTER I\n\n{PROSE}\n\n*** END OF THE"},
    "markdown": {"a.md": f"---\ntitle: T\ndate: 2024-03-01\ntags: [a]\n---\n## Fees\n\n{PROSE}[^1] {{% x %}}\n\n> So."},
    "page": {"a.html": f'<title>T</title><time datetime="2024-03-01"></time><article><h1>T</h1>{BODY}</article>'},
    "medium": {"a.html": f'<h1 class="p-name">T</h1><section data-field="body">{BODY}</section><time class="dt-published" datetime="2024-03-01"></time><h3>'},
    "substack": {"posts.csv": "post_id,post_date,is_published,type,audience,title\n1.a,2024-03-01,true,newsletter,everyone,T\n", "posts/1.a.html": BODY},
    "feed": {"a.xml": f"<rss><channel><item><title>T</title><description><![CDATA[{BODY}]]></description></item></channel></rss>"},
    "wordpress": {"a.xml": f"<rss {WORDPRESS}><channel><wp:wxr_version>1.2</wp:wxr_version><item><title>T</title><wp:post_type>post</wp:post_type><wp:status>publish</wp:status><content:encoded>{PROSE}</content:encoded></item></channel></rss>"},
    "ghost": {"a.json": json.dumps({"db": [{"data": {"posts": [{"id": 1, "title": "T", "status": "published", "html": BODY}]}}]})},
    "mastodon": {"outbox.json": json.dumps({"orderedItems": [{"type": "Create", "to": PUBLIC, "object": {"id": "1", "to": PUBLIC, "content": BODY}}]})},
    "twitter": {"tweets.js": "window.YTD.tweets.part0 = " + json.dumps([{"tweet": {"id_str": "1", "full_text": PROSE}}])},
    "telegram": {"a.json": json.dumps({"type": "public_channel", "name": "A", "messages": [{"type": "message", "from": "A", "date": "2024-03-01", "text": [PROSE, {"type": "bold", "text": " So."}]}]})},
    "lexical": {"a.json": json.dumps({"db": [{"data": {"users": [{"id": 1, "name": "D"}], "posts_authors": [{"post_id": 1, "author_id": 1}], "posts": [{"id": 1, "lexical": json.dumps({"root": {"children": [{"type": "html", "html": BODY}]}})}]}}]})},
    "site": {"_config.yml": "exclude: [a]\ndefaults:\n- scope: {path: b}\n  values: {draft: true}", "_posts/2024-03-01-a.md": PROSE},
    "rst": {"a.rst": f"T\n==\n\n:date: 2024-03-01\n\n{PROSE}\n\n- `One <a>`_\n"},
    "markovify": {"a.json": json.dumps({"state_size": 2, "chain": "[]", "parsed_sentences": [PROSE.split()]})},
    "articles": {"a.jsonl": json.dumps({"title": "T", "date": "2024-03-01", "blocks": [{"kind": "item", "text": PROSE}]})},
    "table": {"a.csv": f'title,date,text\nT,2024-03-01,"{PROSE}"\n'},
    "mail": {"a.eml": MAIL},
    "mbox": {"a.mbox": f"From d@example.com Fri Mar  1 10:00:00 2024\n{MAIL}"},
    "docx": {"word/document.xml": f"<w:document {WORD}><w:body><w:p><w:r><w:t>{PROSE}</w:t></w:r></w:p></w:body></w:document>"},
    "epub": {
        "META-INF/container.xml": '<container><rootfiles><rootfile full-path="a.opf"/></rootfiles></container>',
        "a.opf": '<package><manifest><item id="a" href="a.xhtml" media-type="application/xhtml+xml"/></manifest><spine><itemref idref="a"/></spine></package>',
        "a.xhtml": f"<html><body>{BODY * 9}</body></html>",
    },
}  # fmt: skip


def zipped(files):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def damaged(data, rng):
    first, last = sorted(rng.randrange(len(data) + 1) for _ in range(2))
    near = min(last, first + 3)
    return rng.choice(
        [
            data[:first],
            data[:first] + data[last:],
            data[:last] + data[first:],
            data[:first] + rng.randbytes(near - first) + data[near:],
        ]
    )


@pytest.mark.parametrize("files", ARCHIVES.values(), ids=ARCHIVES)
def test_damage_gives_tidy_articles_or_a_message(tmp_path, files):
    rng, path = random.Random(0), tmp_path / "export.zip"
    path.write_bytes(zipped(files))
    assert PROSE in read(path).articles[0].text()
    for trial in range(120):
        name = rng.choice(list(files))
        inside = zipped(files | {name: damaged(files[name].encode(), rng)})
        path.write_bytes(inside if trial % 4 else damaged(zipped(files), rng))
        try:
            articles = read(path).articles
        except ReadError as error:
            assert "\n" not in str(error)
        else:
            assert all(text and text == tidy(text) for article in articles for _, text in article.parts())


def with_one_value_changed(value):
    yield from (None, 1, "a", [], [None], [[1]], {}, {"a": 1})
    for key in range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ():
        for changed in with_one_value_changed(value[key]):
            copy = value.copy()
            copy[key] = changed
            yield copy


@pytest.mark.parametrize("kind", ["ghost", "lexical", "mastodon", "twitter", "telegram", "markovify", "articles"])
def test_json_of_any_shape_gives_articles_or_a_message(read_file, kind):
    ((name, text),) = ARCHIVES[kind].items()
    opening = text[: text.index("[")] if kind == "twitter" else ""
    outcomes = set()
    for document in with_one_value_changed(json.loads(text.removeprefix(opening))):
        try:
            outcomes.add(bool(read_file(name, opening + json.dumps(document)).articles))
        except ReadError:
            outcomes.add(False)
    assert outcomes == {True, False}


def test_a_readers_own_fault_is_not_blamed_on_the_export(read_export, monkeypatch):
    monkeypatch.setattr(ghost, "html_body", None)
    with pytest.raises(TypeError):
        read_export(ARCHIVES["ghost"])
