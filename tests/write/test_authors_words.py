"""The author's names, marks and language come out as the author has them."""

import re
import subprocess
import sys
import tracemalloc
from dataclasses import replace

import pytest
from archives import draws, post, voice_of
from promises import Checker, text_of

import writealike
from writealike import Article, Block, CannotWriteError, OptionError
from writealike.text.quotes import PAIRS, Quotes
from writealike.write.guards.safety import Safety

both_engines = pytest.mark.parametrize("engine", ["markov", "ngram"])


def edited(sample, edit):
    """The sample's articles, with `edit(number, text)` for the text of each block."""
    return [
        replace(article, blocks=tuple(replace(block, text=edit(number, block.text)) for block in article.blocks))
        for number, article in enumerate(sample.articles)
    ]


@pytest.fixture(scope="module")
def programmer(sample, tmp_path_factory):
    names = {"the shed": "ASP.NET", "the gate": "Web.config", "the committee": "example.com"}
    voice = writealike.learn(edited(sample, lambda _, text: re.sub("|".join(names), lambda m: names[m[0]], text)))
    voice.save(path := tmp_path_factory.mktemp("voices") / "me.voice")
    return path


@both_engines
def test_the_authors_dotted_names_are_words_and_their_links_are_not(programmer, engine):
    voice = writealike.load(programmer)
    for text in (
        " ".join(voice.say(1000, engine=engine, seed=0)),
        voice.write(words=5000, engine=engine, seed=0).text(),
    ):
        assert "ASP.NET" in text and "Web.config" in text and "example.com" not in text
    assert "ASP.NET" in voice.say(include="asp.net", engine=engine, seed=0)[0]
    assert "Web.config" in writealike.blend([voice_of("Hello."), voice]).say(include="Web.config", seed=0)[0]


@pytest.mark.parametrize(
    "text, is_name",
    [
        *((name, True) for name in ["ASP.NET", "(Json.NET's)", "Web.config", "JSON.stringify", "Socket.IO", "init.el"]),
        *((link, False) for link in ["example.com", "Amazon.com", "EXAMPLE.COM", "Twitch.tv", "sr.ht", "пример.рф"]),
        *((link, False) for link in ["db1.corp.internal", "ASP.NET/mvc", "pat@Web.config", "SHOP.CO.UK", "10.0.0.1"]),
    ],
)
def test_what_counts_as_a_name(text, is_name):
    voice = voice_of(*[f"We use {text} daily."] * 3)
    if is_name:
        assert draws(voice, 1) == [f"We use {text} daily."]
    else:
        with pytest.raises(CannotWriteError, match="--allow"):
            draws(voice, 1)


def test_a_missing_space_makes_no_name():
    assert set(draws(voice_of("It rained.Then it cleared.", "It snowed."), 10)) == {"It snowed."}


def test_allow_lets_a_word_through(programmer):
    voice = writealike.load(programmer)
    with pytest.raises(OptionError, match="--allow"):
        voice.say(include="example.com")
    assert "example.com" in voice.write(words=2000, allow="Example.com", seed=0).text()
    command = [sys.executable, "-m", "writealike", "say", programmer, "--include=example.com", "--allow=example.com"]
    assert "example.com" in subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout


@pytest.mark.parametrize(
    "text",
    ["pat@example.com", "example.com/login", "my-example.com", "a.example.com", "example.com.au", "https://example.com",
     "www.ASP.NET", "ASP.NET/mvc", "ASP.NET:8080", "@ASP.NET", "@patty", "@pat@host", "555 2024 123"],
)  # fmt: skip
def test_a_word_that_is_let_through_brings_no_address_with_it(text):
    safety = Safety(["ASP.NET"], ["example.com", "@pat", "2024"])
    assert safety.passes("Ask @pat (of example.com) about ASP.NET-based sites.")
    assert not safety.passes(f"See {text} now.")


@pytest.fixture(scope="module")
def mixed(sample):
    """Two posts in three have curly marks."""
    return writealike.learn(
        edited(sample, lambda number, text: (Quotes(True, 1) if number % 3 else Quotes()).set(text))
    )


@both_engines
def test_an_article_keeps_to_the_prevailing_marks_or_to_the_users(mixed, engine):
    for options, kept, foreign in [({}, "’", "['\"]"), ({"title": "It's wet"}, "'", "[‘’“”]")]:
        text = text_of(mixed.write(words=3000, engine=engine, seed=0, **options))
        assert kept in text and not re.search(foreign, text)
    assert not re.search("['\"]", " ".join(mixed.say(300, engine=engine, seed=0)))


@pytest.mark.parametrize(
    "pair, text, expected",
    [
        ("“”", """"It's 'fine'," said the banks' man ("Al") in the '90s.""",
         "“It’s ‘fine’,” said the banks’ man (“Al”) in the ’90s."),
        ("„“", 'Er sagte "nein".', "Er sagte „nein“."),
    ],
)  # fmt: skip
def test_marks_are_curled_and_straightened(pair, text, expected):
    assert Quotes(True, PAIRS.index(pair)).set(text) == expected
    assert Quotes().set(expected) == text


def test_an_author_who_always_pairs_curly_apostrophes_with_straight_quotes_keeps_both():
    assert draws(voice_of('It’s "fine" by me.'), 1) == ['It’s "fine" by me.']


@pytest.mark.parametrize(
    "language, conjunction, title, subtitle",
    [("de", "und", "A, B und C", "Außerdem: D und E"), ("en", "और", "A, B, C", "D, E")],
)
def test_a_title_made_of_headings_is_in_the_authors_language(sample, language, conjunction, title, subtitle):
    articles = edited(sample, lambda _, text: text.replace(" and ", f" {conjunction} "))
    voice = writealike.learn([replace(article, title=None, subtitle=None) for article in articles], language=language)
    article = voice.write(heading=list("ABCDE"), seed=0)
    assert (article.title, article.subtitle) == (title, subtitle)


def test_a_draft_is_split_in_the_voices_language():
    voice = voice_of("Wir kamen (am 3. Mai oder so) an.", "Es war Mai und warm.", order=1, language="de")
    for seed in range(5):
        article = voice.write(continue_=post("Sie kamen (am 3. Mai"), words=8, max_copy="off", seed=seed)
        assert article.blocks[0].text == "Sie kamen (am 3. Mai oder so) an."


@pytest.mark.parametrize("end", ["the shed,", "the shed;", "the shed:", "the shed —"])
def test_a_full_stop_takes_the_place_of_a_comma(sample, end):
    assert sample.say(end=end, seed=0)[0].endswith(" the shed.")


def test_an_ending_gets_the_authors_own_full_stop():
    assert draws(voice_of("आज माँ ने दाल खाई।"), 1, end="खाई") == ["आज माँ ने दाल खाई।"]


def test_too_long_a_minimum_is_blamed_and_not_the_archive(sample):
    with pytest.raises(CannotWriteError, match="--min-words 500 is far beyond"):
        sample.say(20, min_words=500, end="the gate", seed=0)


@both_engines
def test_pasted_data_is_never_written_and_takes_no_memory(sample, engine):
    blob = "QUJD" * 25_000
    voice = writealike.learn([*sample.articles[:5], Article(blocks=(Block("paragraph", f"The {blob} is it."),) * 9)])
    tracemalloc.start()
    article, lines = voice.write(words=300, engine=engine, seed=0), voice.say(100, engine=engine, seed=0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30e6
    assert "QUJD" not in article.text() + "".join(lines)
    assert Checker(voice.articles).in_article(article, 300) == []
