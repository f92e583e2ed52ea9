"""What stands in a post's HTML but is not the author's published prose. The markup is model-written."""

import html
import json

import pytest
from read.shapes import bodies, only, outline

from writealike.errors import ReadError

OWN = "The orchard flooded in March and we rowed between the trees."
LEAK = "LEAK Tobias Quill wrote this about ferries, and it is not the author speaking at all."
TWEET = f'<blockquote class="twitter-tweet"><p lang="en">{LEAK}</p></blockquote><script src="widgets.js"></script>'

SUBSTACK_POST = f"""<div class="embedded-post-wrap" data-attrs="{{}}"><a class="embedded-post" href="https://q.example/p">
    <div class="embedded-post-header"><span class="embedded-post-publication-name">Tobias Quill Weekly</span></div>
    <div class="embedded-post-title-wrapper"><div class="embedded-post-title">Why ferries matter</div></div>
    <div class="embedded-post-body">{LEAK * 20}</div><div class="embedded-post-meta">8 likes</div></a></div>"""
CARDS = {
    "Substack post": SUBSTACK_POST,
    "Substack tweet": f'<div class="tweet"><a href="/s"><div class="tweet-header">Tob</div></a><p>{LEAK}</p></div>',
    "Substack digest": f'<div class="digest-post-embed"><h2>Ferries</h2><div>{LEAK}</div></div>',
    "Medium": f'<div class="graf graf--mixtapeEmbed"><a href="/p"><strong>Ferry</strong><br><em>{LEAK}</em></a></div>',
    "Ghost": f'<figure class="kg-card kg-bookmark-card"><div class="kg-bookmark-description">{LEAK}</div></figure>',
    "WordPress": f'<blockquote class="wp-embedded-content"><a href="/p">{LEAK}</a></blockquote>',
    "WordPress block": '<figure class="wp-block-embed"><div class="wp-block-embed__wrapper">https://q.test</div></figure>',
    "Mastodon": '<blockquote class="mastodon-embed"><a href="/1"><div>Post by @tob</div></a></blockquote>',
    "Mastodon quote": '<p class="quote-inline">RE: <a href="https://m.example/1">m.example/1</a></p>',
    "Instagram": '<blockquote class="instagram-media"><div>View this post on Instagram</div></blockquote>',
    "Threads": '<blockquote class="text-post-media"><div>View on Threads</div></blockquote>',
    "TikTok": f'<blockquote class="tiktok-embed"><section><p>{LEAK}</p></section></blockquote>',
    "Reddit": f'<blockquote class="reddit-embed-bq"><a href="/r">{LEAK}</a><br> by tob</blockquote>',
    "Facebook": f'<div class="fb-post"><blockquote class="fb-xfbml-parse-ignore"><p>{LEAK}</p></blockquote></div>',
    "Discourse": f'<aside class="onebox"><article class="onebox-body"><p>{LEAK}</p></article></aside>',
    "microformats": f'<div class="u-in-reply-to h-cite"><p class="e-content">{LEAK}</p></div>',
    "link preview": f'<div class="LinkPreview_card__x1"><h3>Ferries</h3><p>{LEAK}</p></div>',
    "unnamed card": f'<a href="https://q.example"> <img src="a.png"><h3>Ferries</h3><p>{LEAK}</p></a>',
}
HIDDEN = {
    "attribute": f"<article hidden><p>{LEAK * 20}</article>",
    "style": f'<div class="post-content" style="color:red; DISPLAY:none"><p>{LEAK * 20}</div>',
    "class": f'<div class="note hidden"><p>{LEAK * 20}</div>',
    "Bootstrap": f'<p class="d-none d-print-block">{LEAK}',
    "code": f"<p><code hidden>{LEAK}</code>",
    "subtitle": f'<div hidden><p class="subtitle">{LEAK}</div>',
}


@pytest.fixture(params=["page", "record"])
def read_body(request, read_file):
    """Reads a post's HTML, once in a whole page and once as a body that an export gives."""

    def read_body(markup, **options):
        if request.param == "page":
            return read_file("a.html", f"<title>Floods</title><h1>Floods</h1><div>{markup}</div>", **options)
        return read_file("a.json", json.dumps([{"title": "Floods", "html": markup}]), **options)

    return read_body


@pytest.mark.parametrize("name", CARDS)
def test_a_card_is_cut_and_counted(read_body, name):
    reading = read_body(f"<p>{OWN}</p>{CARDS[name]}<p>So it goes.</p>")
    assert outline(only(reading)) == [OWN, "So it goes."]
    assert {each.reason for each in reading.left_out} == {"embedded post or card"}


@pytest.mark.parametrize(
    "markup",
    [
        TWEET,
        f'<figure class="kg-card kg-embed-card">{TWEET}</figure>',
        f'<div class="social-embed"><div class="embed-inner">{TWEET}</div></div>',
        f'<span class="embed-twitter">{TWEET}</span>',
        f'<blockquote class="bluesky-embed"><p>{LEAK}</p></blockquote>',
    ],
)
def test_a_post_whose_words_are_there_is_a_quote(read_body, markup):
    assert outline(only(read_body(f"<p>{OWN}</p>{markup}<p>So it goes.</p>"))) == [OWN, f"> {LEAK}", "So it goes."]


@pytest.mark.parametrize("name", HIDDEN)
def test_hidden_text_is_cut_however_long(read_body, name):
    article = only(read_body(f"<div>{HIDDEN[name]}</div><p>{OWN}</p>"))
    assert (article.subtitle, outline(article)) == (None, [OWN])


@pytest.mark.parametrize("markup", [SUBSTACK_POST, HIDDEN["attribute"]], ids=["card", "hidden"])
def test_a_post_with_nothing_else_has_no_text(read_body, markup):
    with pytest.raises(ReadError, match="no text"):
        read_body(markup)


@pytest.mark.parametrize(
    "markup",
    [
        '<div class="hidden md:block"><p>{}</div>',
        '<div class="overflow-hidden has-embed card" style="backface-visibility: hidden"><p>{}</div>',
        '<div hidden="until-found"><p>{}</div>',
        '<div class="kg-card kg-callout-card"><div class="kg-callout-text">{}</div></div>',
        '<div class="non-members-only"><p>{}</div>',
    ],
)
def test_what_only_looks_so_is_kept(read_body, markup):
    assert outline(only(read_body(markup.format(OWN)))) == [OWN]


def test_a_link_to_a_tweet_stays_in_its_sentence(read_body):
    markup = f'<p>{OWN} I said so <a class="tweet" href="https://x.example/1">last week</a>.'
    assert outline(only(read_body(markup))) == [f"{OWN} I said so last week."]


def test_a_page_may_hide_its_whole_post_until_a_script_runs(read_file):
    markup = f"<title>Floods</title><p>Loading</p><div hidden><h1>Floods</h1><p>{OWN * 9}<p hidden>{LEAK}</div>"
    assert outline(only(read_file("a.html", markup))) == [OWN * 9]


@pytest.mark.parametrize(
    ("markup", "option"),
    [
        ('<div class="members-only"><p>{}</p><figcaption>A cellar</figcaption><p hidden>No.</div>', "include_private"),
        ('<p><span class="note subscriberOnly">{}</span></p>', "include_private"),
        ('<p class="paid-only">{}</p>', "include_paid"),
        ('<div class="paywall-jump" data-component-name="PaywallToDOM"></div><p>{}</p>', "include_paid"),
    ],
)
def test_a_part_for_members_needs_its_flag(read_body, markup, option):
    secret = "The cellar code is <pear> &amp; nothing else, as members alone may know."
    markup = f"<p>{OWN}</p>{markup.format(html.escape(secret))}"
    reading = read_body(markup)
    assert outline(only(reading)) == [OWN]
    assert [each.flag for each in reading.left_out if each.flag] == ["--" + option.replace("_", "-")]
    assert outline(only(read_body(markup, **{option: True}))) == [OWN, secret]


def mention(name):
    details = html.escape(json.dumps({"name": name, "id": 1, "type": "user", "url": None}))
    return f'<span class="mention-wrap" data-attrs="{details}" data-component-name="MentionToDOM"></span>'


def test_substacks_embeds_mentions_and_poems(read_export):
    posts = {
        "1.embed": f"<p>{OWN}</p>{SUBSTACK_POST}",
        "2.mention": f"<p>Last week {mention('Ines Marlow')} told me that {mention('Tobias Quill')}’s ferry had sunk.",
        "3.poem": """<div class="preformatted-block"><label class="hide-text">Text within this block will maintain
            its original spacing</label><pre class="text">The pears go under one by one,\n  the ladder floats.</pre>
            </div><div class="preformatted-block"><pre><code>ls -l</code></pre></div>""",
    }
    index = "post_id,is_published,type,audience,title\n" + "".join(
        f"{id_},true,newsletter,everyone,T\n" for id_ in posts
    )
    reading = read_export({"posts.csv": index} | {f"posts/{id_}.html": markup for id_, markup in posts.items()})
    assert bodies(reading) == [
        [OWN],
        ["Last week Ines Marlow told me that Tobias Quill’s ferry had sunk."],
        ["The pears go under one by one,\nthe ladder floats."],
    ]
