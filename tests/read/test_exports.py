"""Each export, unpacked and zipped. Every text that must never be learned holds the word SECRET."""

import json

import pytest
from read.shapes import bodies, only, outline, titles

from writealike.errors import ReadError
from writealike.read import read


def assert_no_secret(reading):
    assert "SECRET" not in repr(reading)


SUBSTACK = {
    "posts.csv": "post_id,post_date,is_published,type,audience,title,subtitle\n"
    "1.open,2024-03-01T09:00:00Z,true,newsletter,everyone,Open,It&#x2019;s free\n"
    "2.paid,2024-03-02T09:00:00Z,TRUE,newsletter,only_paid,Paid,\n"
    "3.draft,,FALSE,newsletter,only_paid,Draft,\n"
    "4.about,2024-03-02T09:00:00Z,true,page,everyone,About,\n",
    "posts/1.open.html": '<div><hr></div><p><strong>Fees</strong></p><p>They rose.<a class="footnote-anchor" '
    'href="#footnote-1">1</a></p><div class="subscription-widget-wrap"><p>Thanks for reading!</p></div>'
    '<div class="footnote"><p>A note.</p></div>',
    "posts/2.paid.html": "<p>For patrons.</p>",
    "posts/3.draft.html": "<p>Half done.</p>",
    "posts/4.about.html": "<p>About me.</p>",
    "posts/1.opens.csv": "email,text\na@example.com,SECRET",
    "email_list.plot.csv": "email,body\na@example.com,SECRET",
}


def test_substack(read_export):
    article = only(read_export(SUBSTACK))
    assert (article.title, article.subtitle, article.date) == ("Open", "It’s free", "2024-03-01")
    assert outline(article) == ["## Fees", "They rose."]
    assert titles(read_export(include_paid=True)) == ["Open", "Paid"]
    everything = read_export(include_private=True)
    assert titles(everything) == ["Open", "Paid", "Draft"]
    assert_no_secret(everything)


@pytest.mark.parametrize("part", ["posts", "posts.csv"])
def test_part_of_a_substack_export_still_holds_back_drafts(save, part):
    assert titles(read(save(SUBSTACK) / part)) == ["Open"]


def medium_post(title, body, footer='<time class="dt-published" datetime="2024-03-01T09:00:00Z"></time>'):
    return f"""<!DOCTYPE html><html><body><article><h1 class="p-name">{title}</h1>
        <section data-field="subtitle">Why</section><section data-field="body">{body}</section>
        <footer>{footer}<a class="p-author">Ann Lee</a></footer></article>"""


def test_medium(read_export):
    body = (
        '<h3 class="graf--title">Floods</h3><h4 class="graf--subtitle">Why</h4><p>It rained.</p><h4>Boots</h4><p>Wet.'
    )
    reading = read_export(
        {
            "README.html": "<p>SECRET",
            "profile/profile.html": "<p>SECRET",
            "highlights/highlights-0001.html": "<p>SECRET",
            "posts/floods.html": medium_post("Floods", body),
            "posts/reply.html": medium_post("Well said.", "<p>Well said. I agree.</p>"),
            "posts/draft_x.html": medium_post("Later", "<p>Half done.</p>", footer=""),
        }
    )
    article = only(reading)
    assert (article.title, article.subtitle, article.date) == ("Floods", "Why", "2024-03-01")
    assert outline(article) == ["It rained.", "## Boots", "Wet."]
    assert titles(read_export(include_private=True)) == ["Later", "Floods"]


def wordpress_item(title, body, status="publish", kind="post", more=""):
    return f"""<item><title>{title}</title><link>/?a=1&b=2</link><dc:creator>ann</dc:creator>
        <content:encoded><![CDATA[{body}]]></content:encoded><excerpt:encoded>On {title}</excerpt:encoded>
        <wp:post_date>2024-03-01 09:00:00</wp:post_date><wp:status>{status}</wp:status>
        <wp:post_type>{kind}</wp:post_type>{more}
        <wp:comment><wp:comment_content>SECRET</wp:comment_content></wp:comment></item>"""


def wordpress(*items):
    return f"""\n<?xml version="1.0"?><!-- A WXR file --><rss xmlns:wp="http://wordpress.org/export/1.2/"
        xmlns:dc="d" xmlns:content="c" xmlns:excerpt="e"><channel><wp:author><wp:author_login>ann</wp:author_login>
        <wp:author_display_name>Ann Lee</wp:author_display_name></wp:author>{"".join(items)}</channel></rss>"""


def test_wordpress(read_export):
    classic = (
        'One <em>line</em>\nand two [sic].[ref]Note.[/ref]\n\n[caption id="a"]<img> A cat[/caption]\n\n[gallery]\n\n'
        "https://example.com/video\n\n<blockquote>Q.\n\nR.</blockquote>\n\n[code]a\n\nb[/code]\n\nEnd\x0c."
    )
    block = "<!-- wp:paragraph -->\n<p>One\nparagraph.</p>\n<!-- /wp:paragraph -->"
    export = wordpress(
        wordpress_item("Q&A &mdash; &amp; more", classic),
        wordpress_item("Block", block),
        wordpress_item("Locked", "A.", more="<wp:post_password>SECRET</wp:post_password>"),
        *(wordpress_item(status, f"It is {status}.", status) for status in ("draft", "future", "private", "trash")),
        wordpress_item("About", "B.", kind="page"),
    )
    reading = read_export({"export.xml": export})
    assert titles(reading) == ["Q&A — & more", "Block"]
    assert bodies(reading) == [["One line\nand two [sic].", "> Q.", "> R.", "End."], ["One paragraph."]]
    assert (reading.articles[1].subtitle, reading.authors) == ("On Block", {"Ann Lee": 2})
    everything = read_export(include_private=True)
    assert titles(everything)[2:] == ["Locked", "draft", "future", "private"]
    assert_no_secret(everything)


def test_ghost(read_export):
    lexical = {"root": {"children": [{"type": "quote", "children": [{"type": "text", "text": "a < b"}]}]}}
    mobiledoc = {
        "cards": [["markdown", {"markdown": "## Card"}]],
        "sections": [
            [10, 0],
            [1, "p", [[0, [], 0, "One"], [1, [], 0, 0], [0, [], 0, "two"]]],
            [3, "ul", [[[0, [], 0, "I"]]]],
        ],
    }
    posts = [
        {"id": "a", "title": "Html", "html": "<p>Hi.</p>", "custom_excerpt": "Why", "published_at": 1709283600000},
        {"title": "Lexical", "lexical": json.dumps(lexical)},
        {"title": "Mobiledoc", "mobiledoc": json.dumps(mobiledoc)},
        {"title": "Paid", "html": "<p>P.</p>", "visibility": "tiers"},
        {"title": "Members", "html": "<p>M.</p>", "visibility": "members"},
        {"title": "Novel", "html": "<p>N.</p>", "status": "embargoed"},
        {"title": "Page", "markdown": "SECRET", "page": 1},
    ]
    tables = {
        "posts": posts,
        "users": [{"id": 1, "name": "Ann", "password": "SECRET"}],
        "posts_authors": [{"post_id": "a", "author_id": "1"}],
        "settings": [{"key": "private_key", "value": "SECRET"}],
    }
    reading = read_export({"ghost.json": json.dumps({"db": [{"data": tables}]})})
    assert bodies(reading) == [["Hi."], ["> a < b"], ["## Card", "One\ntwo", "- I"]]
    assert (reading.articles[0].subtitle, reading.articles[0].date) == ("Why", "2024-03-01")
    assert titles(read_export(include_paid=True))[3:] == ["Paid"]
    everything = read_export(include_private=True)
    assert titles(everything)[3:] == ["Paid", "Members", "Novel"]
    assert titles(read_export(author="ann")) == ["Html"]
    assert_no_secret(everything)


def test_wordpress_blocks_that_are_hidden_or_embedded(read_file):
    def block(name, inner, attributes=""):
        return f"<!-- wp:{name} {attributes}-->{inner}<!-- /wp:{name} -->"

    hidden = block("group", block("group", "<p>Mine.</p>") + "<p>Too.</p>", '{"metadata":{"blockVisibility":false}} ')
    body = hidden + block("embed", "<p>SECRET</p>") + block("paragraph", "<p>It is [private] here.</p>")
    export = wordpress(wordpress_item("A", body))
    assert bodies(read_file("a.xml", export)) == [["It is [private] here."]]
    assert bodies(read_file("a.xml", export, include_private=True)) == [["Mine.", "Too.", "It is [private] here."]]


def test_ghost_cards_in_the_editors_own_format(read_file):
    cards = [
        {"type": "html", "html": "<p>Open.</p>", "visibility": {"web": {"nonMember": True}}},
        {
            "type": "html",
            "html": "<p>Paid.</p>",
            "visibility": {"web": {"nonMember": False, "memberSegment": "status:-free"}},
        },
        {"type": "email", "html": "<p>By mail.</p>"},
        {"type": "embed", "html": "<p>SECRET</p>"},
    ]
    export = json.dumps({"db": [{"data": {"posts": [{"lexical": json.dumps({"root": {"children": cards}})}]}}]})
    assert bodies(read_file("a.json", export)) == [["Open."]]
    assert bodies(read_file("a.json", export, include_paid=True)) == [["Open.", "Paid."]]
    assert bodies(read_file("a.json", export, include_private=True)) == [["Open.", "Paid.", "By mail."]]


def test_a_blogger_blog_for_invited_readers_is_private(read_export):
    feed = '<feed xmlns:blogger="b"><entry><content>For us.</content></entry></feed>'
    with pytest.raises(ReadError, match="1 post: private"):
        read_export({"feed.atom": feed, "settings.csv": "blog_name,blog_read_access_mode\nB,PRIVATE"})


def test_the_rest_of_metas_export_stays_shut(read_export):
    others = json.dumps([{"text": "SECRET"}])
    files = {
        "your_facebook_activity/posts/your_posts_1.json": json.dumps(
            [{"timestamp": 1, "data": [{"post": "Hi @[1:2:Bo]."}]}]
        ),
        "your_facebook_activity/groups/group_posts.json": others,
        "ads_information/a.html": "<p>SECRET",
    }
    assert bodies(read_export(files, include_private=True)) == [["Hi Bo."]]


def test_linkedins_articles(read_export):
    page = '<html><h1>{0}</h1><p class="created">Created on 2024-03-01 10:00</p><p class="published">{1}</p><div><p>{2}'
    files = {
        "Articles/a.html": page.format("Leeks", "Published on 2024-03-02 11:30", "They are up, and so are the beans."),
        "Articles/b.html": page.format("Later", "---", "Half done."),
    }
    article = only(read_export(files))
    assert (article.title, outline(article)) == ("Leeks", ["They are up, and so are the beans."])


def test_rss(read_export):
    feed = """<rss xmlns:content="c"><channel><title>Plot</title>
        <item><title>Why &lt;div&gt; won</title><pubDate>Fri, 01 Mar 2024 23:00:00 -0800</pubDate>
        <author>ann@example.com (Ann Lee)</author><description>A summary.</description>
        <content:encoded><<![CDATA[<p>Whole.</p>]]></content:encoded></item>
        <item><title>B</title><description>&lt;p&gt;All&nbsp;here.&lt;/p&gt;</description></item>
        <item><title>Link only</title></item></channel></rss>"""
    reading = read_export({"feed": feed})
    first, second = reading.articles
    assert (first.title, first.subtitle, first.date) == ("Why <div> won", "A summary.", "2024-03-01")
    assert (outline(second), reading.authors) == (["All here."], {"Ann Lee": 1})
    assert reading.notes() == ["Left out 1 post: no text"]


def test_atom_and_bloggers_comments_and_drafts(read_export):
    feed = """<feed xmlns="http://www.w3.org/2005/Atom" xmlns:app="http://purl.org/atom/app#">
        <entry><title type="html">A &amp;amp; B</title><published>2024-03-01T09:00:00Z</published>
        <content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>a &lt; b<br/>c</p></div></content></entry>
        <entry><category term="http://schemas.google.com/blogger/2008/kind#comment"/><content>SECRET</content></entry>
        <entry><app:control><app:draft>yes</app:draft></app:control><content>Half done.</content></entry></feed>"""
    article = only(read_export({"blog.atom": feed}))
    assert (article.title, article.date, outline(article)) == ("A & B", "2024-03-01", ["a < b\nc"])
    assert bodies(read_export(include_private=True))[1:] == [["Half done."]]


def test_xml_entities_are_not_expanded(read_file, tmp_path):
    (tmp_path / "secret").write_text("SECRET")
    feed = f"""<?xml version="1.0"?><!DOCTYPE rss [<!ENTITY out SYSTEM "{(tmp_path / "secret").as_uri()}">
        <!ENTITY own "SECRET">]><rss><channel><item><description>Hi&out;&own;.</description></item></channel></rss>"""
    assert bodies(read_file("feed.xml", feed)) == [["Hi."]]


def test_an_export_that_breaks_off_is_refused(read_file):
    with pytest.raises(ReadError, match="breaks off"):
        read_file("export.xml", wordpress(wordpress_item("A", "Text."))[:-150])


def tweets(name, part, *records):
    return f"window.YTD.{name}.part{part} = " + json.dumps([{"tweet": record} for record in records])


def test_twitter(read_export):
    long = "A long one, which goes on for well over sixty characters before it is cut short by the archive."
    first = {
        "id_str": "9",
        "full_text": "Fees &amp; rates https://t.co/a1",
        "created_at": "Fri Mar 01 09:00:00 +0000 2024",
    }
    reading = read_export(
        {
            "Your archive.html": "<p>SECRET",
            "data/README.txt": "SECRET",
            "data/tweets.js": tweets("tweets", 0, first, {"id_str": "11", "full_text": "RT @pat: SECRET"}),
            "data/tweets-part1.js": tweets(
                "tweets",
                1,
                {"id_str": "12", "full_text": long[:70] + "… https://t.co/b"},
                {"id_str": "10", "full_text": "@me They rose.", "in_reply_to_status_id_str": "9"},
            ),
            "data/note-tweet.js": "window.YTD.note_tweet.part0 = "
            + json.dumps([{"noteTweet": {"core": {"text": long}}}]),
            "data/direct-messages.js": tweets("direct_messages", 0, {"full_text": "SECRET"}),
            "deleted-tweets.js": tweets("deleted_tweets", 0, {"full_text": "SECRET"}),
        },
        include_private=True,
    )
    assert bodies(reading) == [["Fees & rates", "They rose."], [long]]
    assert (reading.articles[0].date, reading.notes()) == ("2024-03-01", ["Left out 1 post: repost"])


def test_mastodon(read_export):
    everyone, followers = "https://www.w3.org/ns/activitystreams#Public", "https://example.com/ann/followers"

    def toot(id_, text, to, **more):
        return {"type": "Create", "object": {"id": id_, "content": f"<p>{text}</p>", "to": [to], **more}}

    activities = [
        toot("1", "Open.", everyone),
        toot("2", "And more.", followers, cc=[everyone], inReplyTo="1"),
        toot("3", "Friends only.", followers, inReplyTo="2"),
        toot("4", "SECRET", "https://example.com/pat", inReplyTo="1"),
        {"type": "Announce", "object": "https://example.com/5"},
    ]
    files = {"outbox.json": {"orderedItems": activities}, "actor.json": {"@context": [], "content": "SECRET"}}
    reading = read_export({name: json.dumps(content) for name, content in files.items()})
    assert bodies(reading) == [["Open.", "And more."]]
    assert bodies(read_export(include_private=True)) == [["Open.", "And more."], ["Friends only."]]


def message(subject, body, *headers, kind="plain"):
    top = ["From: Ann Lee <ann@example.com>", f"Subject: {subject}", "Date: Fri, 1 Mar 2024 09:00:00 +0000"]
    return "\n".join([*top, *headers, f"Content-Type: text/{kind}; charset=utf-8", "", body, ""])


def test_a_newsletter_loses_its_preview_and_footer(read_export):
    body = """<div style="display:none">A preview</div><table role="presentation"><tr><td><p>View this email in your
        browser</p><h1>Floods</h1><tr><td><p>It rained all week at the café.</p><tr><td><h2>Boots</h2><p>They leak.
        </p><tr><td><p>You received this because you signed up.</p><p>1 Hedge Lane, Leeds</p></table>"""
    article = only(read_export({"a.eml": message("=?utf-8?q?Floods?=", body, kind="html")}))
    assert (article.title, article.date) == ("Floods", "2024-03-01")
    assert outline(article) == ["It rained all week at the café.", "## Boots", "They leak."]


def test_mbox_takes_newsletters_and_not_letters(read_export):
    text = "View this post on the web at https://example.com\n\n>From here it rose.\n\nUnsubscribe https://example.com"
    messages = [
        message("Issue 1", text, "List-Id: <plot.example.com>"),
        message("Re: Issue 1", "SECRET"),
        message("Dinner?", "SECRET"),
    ]
    mbox = "".join(f"From ann@example.com Fri Mar  1 09:00:00 2024\n{each}\n" for each in messages)
    assert bodies(read_export({"Inbox": mbox}, include_private=True)) == [["From here it rose."]]


def test_mhtml_is_a_page(read_export):
    saved = (
        "From: <Saved by Blink>\nSubject: Floods | Plot\nMIME-Version: 1.0\n"
        'Content-Type: multipart/related; boundary="b"\n\n--b\nContent-Type: text/html\n'
        "Content-Transfer-Encoding: quoted-printable\nContent-Location: https://example.com/a\n\n"
        "<nav>Home</nav><h1>Floods</h1><p>It rai=\nned =E2=80=94 a lot.</p>\n--b--\n"
    )
    article = only(read_export({"a.mhtml": saved}))
    assert (article.title, outline(article)) == ("Floods", ["It rained — a lot."])
