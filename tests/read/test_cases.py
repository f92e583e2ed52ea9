"""Small model-written archives, each of a kind that is easy to misread. LEAK marks what is not published prose."""

import shutil
from pathlib import Path

import pytest
from read.shapes import bodies, only, titles

from writealike.errors import ReadError
from writealike.read import ReadOptions, read

ARCHIVES = Path(__file__).parent / "archives"
ORCHARD = "The orchard flooded in March and we rowed between the trees."
ALLOTMENT = "The allotment flooded again in March, and the leeks did not seem to mind at all."
NOTES = "Notes from the orchard, a weekly series on what the river has done to us:"

RIGHT = {
    "hugo": [[ORCHARD]],
    "draft-built-copy": [[ALLOTMENT]],
    "draft-other-marks": [[ALLOTMENT]],
    "obsidian-comments": [[ORCHARD, "The ladder floated. It sank."]],
    "obsidian-publish": [[ORCHARD]],
    "obsidian-titles": [
        [
            "The shed leans because I built it on a Sunday.",
            "## Remedies",
            "A second shed, leaning the other way, would do.",
        ]
    ],
    "wordpress-hidden": [[ORCHARD], ["We pruned the quinces on a cold day."]],
    "wordpress-named-members": [[ORCHARD]],
    "wordpress-qtranslate": [["The leeks are up."]],
    "ghost-gated": [[ORCHARD]],
    "gmail": [[ORCHARD]],
    "takeout": [[ORCHARD, "Second paragraph here."]],
    "x-edits": [["The bridge is late again, sadly."]],
    "x-circle": [[ALLOTMENT]],
    "x-long-posts": [
        [f"{NOTES} FIRST the pears went under and we wept."],
        [f"{NOTES} SECOND the ladder floated off and we cheered."],
    ],
    "mastodon-content-warning": [["I spent the night at the allotment with a flask."]],
    "mastodon-quote": [["He is right about the ferries."]],
    "word": [
        ["The leeks were planted in the wettest corner of the plot."],
        ["Written in Word Online about the pears."],
        [ORCHARD],
    ],
    "markdown-dialects": [
        ["The shed door sticks in wet weather.", "I wrote about Hinges before, see."],
        [
            "The mean was kilos, as others found before me. See for the spread.",
            "Growth follows until August, and after it.",
        ],
    ],
    "gpt2-markers": [
        ["The council met on Monday. It decided nothing at all."],
        ["The choir met on Friday. It decided to sing."],
        ["The council sang on Friday. Nobody came."],
    ],
    "linkedin-shares": [
        ["We hired a second gardener this week.", "She has already found the missing hose.", "More news in June."]
    ],
    "telegram-channel": [[ALLOTMENT], ["Never sow parsnips from an old packet."]],
}


@pytest.fixture(params=["folder", "zip"])
def read_case(request, tmp_path):
    def read_case(name, **options):
        path = ARCHIVES / name
        if request.param == "zip":
            path = shutil.make_archive(tmp_path / name, "zip", path)
        return read(path, ReadOptions(**options))

    return read_case


@pytest.mark.parametrize("name", RIGHT)
def test_only_published_prose_is_read(read_case, name):
    reading = read_case(name)
    assert bodies(reading) == RIGHT[name]
    assert "LEAK" not in repr(reading)
    assert not any(article.private for article in reading.articles)


@pytest.mark.parametrize(
    ("name", "title", "source"),
    [
        ("hugo", "Open", "open.md"),
        ("obsidian-titles", "Why the shed leans", "leans.md"),
        ("site-search-index", "Marrows", "index.qmd"),
        ("epub-bibliography", "On Leeks", "book.epub"),
        ("wordpress-qtranslate", "Leeks", "export.xml"),
    ],
)
def test_one_article_with_its_title(read_case, name, title, source):
    article = only(read_case(name))
    assert article.title == title
    assert article.source.endswith(source)
    assert "Pamphlet" not in article.text()


@pytest.mark.parametrize(
    ("name", "option", "text"),
    [
        ("ghost-gated", "include_paid", "the cellar code is pear"),
        ("wordpress-hidden", "include_private", "paid members read this"),
        ("x-circle", "include_private", "I am resigning"),
        ("mastodon-content-warning", "include_private", "at the hospice"),
        ("obsidian-publish", "include_private", "a diary note"),
        ("hugo", "include_private", "a draft by cascade"),
    ],
)
def test_the_flag_that_the_notes_name_takes_the_rest(read_case, name, option, text):
    assert f"(--{option.replace('_', '-')} takes" in " ".join(read_case(name).notes())
    reading = read_case(name, **{option: True})
    (article,) = (article for article in reading.articles if text in article.text())
    assert article.private


@pytest.mark.parametrize("name", ["gmail", "x-edits", "obsidian-comments", "word"])
def test_no_flag_takes_what_was_deleted_or_never_shown(read_case, name):
    assert bodies(read_case(name, include_private=True)) == RIGHT[name]


def test_no_flag_takes_a_theme(read_case):
    assert "Theme sample" not in titles(read_case("hugo", include_private=True))


def test_damaged_front_matter_still_says_draft(read_case):
    with pytest.raises(ReadError, match="3 posts: draft"):
        read_case("damaged-front-matter")
    reading = read_case("damaged-front-matter", include_private=True)
    assert bodies(reading) == [["I mean to resign from the committee. Nobody knows this yet."]]


def test_metas_posts_are_read_by_following_the_advice(read_case):
    with pytest.raises(ReadError, match="--include-private takes them"):
        read_case("meta-mojibake")
    reading = read_case("meta-mojibake", include_private=True)
    assert bodies(reading) == [["The café’s crème brûlée was worth the walk."], ["It’s raining on the leeks again."]]
    assert (titles(reading), reading.articles[0].date) == ([None, None], "2023-11-14")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("chat-whatsapp", [["are you at the plot today"], ["I will water your beans"]]),
        ("chat-discord", [["are you at the plot today"]]),
    ],
)
def test_a_chat_needs_both_flags(read_case, name, expected):
    for options in ({}, {"author": "mirel"}, {"include_private": True}, {"lines": True}, {"pretokenized": True}):
        with pytest.raises(ReadError, match=r"(?i)--include-private and --author with one of mirel.*piet"):
            read_case(name, **options)
    reading = read_case(name, author="mirel", include_private=True)
    assert bodies(reading) == expected
    assert {article.date for article in reading.articles} == {"2024-05-04"}
    assert all(article.private for article in reading.articles)
    assert "biopsy" not in repr(reading)
