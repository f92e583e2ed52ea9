"""`say --titles` on the count engines."""

import re
from dataclasses import replace

import pytest
from archives import post
from command_line import run
from promises import words_of

import writealike
from writealike.errors import CannotWriteError, TooLittleTextError

engines = pytest.mark.parametrize("engine", ["markov", "ngram"])


def keys(titles):
    return {tuple(words_of(title)) for title in titles}


def titled(*titles):
    return writealike.learn(
        [post(f"We dug over plot {number}, and had some tea.", title=title) for number, title in enumerate(titles)]
    )


@engines
@pytest.mark.parametrize("max_copy", [10, "off"])
def test_titles_are_new_all_different_and_of_the_authors_titles(sample, engine, max_copy):
    titles = sample.say(30, titles=True, engine=engine, max_copy=max_copy, seed=0)
    real = keys(article.title for article in sample.articles)
    assert len(keys(titles)) == 30 and not any(" ".join(old) in " ".join(new) for new in keys(titles) for old in real)
    assert {word for title in keys(titles) for word in title} <= {word for title in real for word in title}
    assert titles == sample.say(30, titles=True, engine=engine, max_copy=max_copy, seed=0)


@engines
def test_a_subject_that_no_title_has_is_taken_from_the_prose(sample, engine):
    titles = sample.say(5, titles=True, about="What do you think of the treasurer?", engine=engine, seed=0)
    assert all("treasurer" in title.lower() for title in titles) and not titles.notes


def test_an_unknown_subject_is_noted(sample):
    assert "any subject" in sample.say(titles=True, about="zebras", seed=0).notes[0]


@pytest.mark.parametrize(
    "options, holds",
    [
        ({"start": "In praise"}, lambda title: title.startswith("In praise ")),
        ({"include": "zebra crossing"}, lambda title: "zebra crossing" in title),
        ({"end": "of doom"}, lambda title: title.endswith(" of doom")),
        ({"max_chars": 28}, lambda title: len(title) <= 28),
        ({"min_words": 8}, lambda title: len(title.split()) >= 8),
        ({"ban": ["other", "wait*"]}, lambda title: "other" not in title and "wait" not in title),
    ],
    ids=lambda value: next(iter(value)) if isinstance(value, dict) else "",
)
def test_the_other_flags_hold(sample, options, holds):
    assert all(map(holds, sample.say(5, titles=True, seed=0, **options)))


def test_a_subject_takes_the_capitals_of_the_titles(sample):
    voice = writealike.learn([replace(article, title=article.title.upper()) for article in sample.articles])
    assert all(title.isupper() for title in voice.say(3, titles=True, about="treasurer", seed=0))


def test_the_filter_holds_and_running_out_names_its_cause():
    voice = titled(
        *(f"{opening} of {place}" for opening, place in zip("ABCDEFGH", ["shed", *["a@b.com"] * 7], strict=True))
    )
    assert all(title.endswith("of shed") for title in voice.say(7, titles=True, seed=0))
    with pytest.raises(CannotWriteError, match=r"only 7 of 8 different titles.*more posts with titles"):
        voice.say(8, titles=True, seed=0)


def test_titles_in_a_script_without_spaces():
    titles = ["猫的故事", "狗的历史", "鸟的问题", "鱼的生活", "马的朋友", "牛的世界", "羊的语言", "鸡的未来"]
    posts = [post(f"今天是邻居的生日，{number}。", title=title) for number, title in enumerate(titles)]
    said = writealike.learn([*posts, post("这是我的花园。")]).say(3, titles=True, about="花园", seed=0)
    assert all(re.fullmatch(".的花园|花园的..", title) for title in said)


def test_history_keeps_a_title_from_coming_again(sample_file, tmp_path):
    arguments = "say", sample_file, "--titles", "-n", 10, "--seed", 1, "--history", tmp_path / "said.txt"
    assert len(keys((run(*arguments).stdout + run(*arguments).stdout).splitlines())) == 20


def test_too_few_titles_gets_the_cause_and_the_remedy():
    with pytest.raises(TooLittleTextError, match=r"has 2 different titles.*needs 8.*drop --titles"):
        titled("One", "Two").say(titles=True)
