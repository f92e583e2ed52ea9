import pytest
from archives import draws, post, voice_of
from promises import Checker

import writealike
from writealike import CannotWriteError, OptionError
from writealike.text.sentences import split_sentences

both_engines = pytest.mark.parametrize("engine", ["markov", "ngram"])
PLAY = """First Citizen:
We will not go until the bell has rung,
And then we go to market with the rest.

Second Citizen:
I will not go to market in the rain,
For all the rest are sleeping in the barn.

First Citizen:
Then sleep until the bell has rung again,
And we will go to market in the dark.
"""


@both_engines
@pytest.mark.parametrize("max_copy", [10, 6])
def test_many_sentences_keep_the_promises(sample, engine, max_copy):
    sentences = sample.say(1000, engine=engine, seed=0, max_copy=max_copy)
    assert len(sentences) == 1000
    assert Checker(sample.articles, max_copy).in_sentences(sentences) == []


def test_the_checker_sees_copies_once_the_guard_is_off(sample):
    assert any(
        "copied" in problem for problem in Checker(sample.articles).in_sentences(sample.say(50, max_copy="off", seed=0))
    )


def test_too_small_an_archive_says_so():
    with pytest.raises(CannotWriteError, match=r"only 2 of 50.*too small.*Add more text"):
        voice_of("Banks lend money.", "Funds lend shares.", order=1).say(50)


def test_an_archive_that_can_only_be_copied_names_the_rule():
    with pytest.raises(CannotWriteError, match="--max-copy"):
        voice_of("The bank sold the bonds to a fund today.").say()


def test_brackets_close():
    said = draws(voice_of("We sold (at a loss) today.", "They bought at a loss on purpose.", order=1), 100)
    assert set(said) == {"We sold (at a loss) today.", "They bought at a loss on purpose."}


@both_engines
def test_no_handle_link_or_address(engine):
    voice = voice_of("@pat see https://example.com/x or pat@example.com", "we see it or not")
    assert not any("@" in line or "example" in line for line in draws(voice, 60, engine=engine))


def test_a_play_gives_sentences_without_labels():
    said = writealike.learn_text(PLAY).say(8, max_copy="off", seed=0)
    assert not any("Citizen" in line or "\n" in line for line in said)


def test_a_play_is_written_with_labels_and_line_breaks():
    article = writealike.learn_text(PLAY).write(words=120, max_copy="off", seed=0)
    for block in article.blocks:
        label, *verse = block.text.split("\n")
        assert label in ("First Citizen:", "Second Citizen:")
        assert verse and max(map(len, verse)) < 50


@both_engines
@pytest.mark.parametrize(
    "start", ["slugs", "Mrs Thrupp said", "quantum yaks never ski uphill", "It rained.", "So (the"]
)
def test_an_opening_is_kept_as_typed(sample, engine, start):
    for line in sample.say(5, engine=engine, start=start, seed=0):
        assert line.startswith(start) and line[len(start)] in " ,.;:)"
        assert line.count("(") == line.count(")")


def test_a_smiley_that_the_user_typed_is_their_own_affair(sample):
    assert sample.say(start="Hello :) the", seed=0)[0].startswith("Hello :) the ")


def test_typed_words_are_exempt_from_the_copy_rule(sample):
    start = " ".join(sample.articles[3].blocks[1].text.split()[:14])
    [line] = sample.say(start=start, seed=0)
    assert sample.check(line).longest >= 14 > 10 >= sample.check(line[len(start) :]).longest


def test_max_chars_gives_whole_sentences(sample):
    assert all(
        len(line) <= 60 and line[-1] in ".?!”)" for line in sample.say(30, start="The society", max_chars=60, seed=0)
    )


def test_a_ban_holds_on_a_phrase_that_no_source_has():
    voice = voice_of("I love mornings.", "They love tax fraud.", order=1)
    assert "I love tax fraud." in draws(voice, 60)
    assert "I love tax fraud." not in draws(voice, 60, ban="i love TAX fraud")


def test_a_loop_is_broken():
    voice = voice_of("It is very very very very very very good.", "It is good.")
    [line] = voice.say(start="very very very", temperature=0.2, max_copy="off", seed=0)
    assert line.endswith("good.") and line.count("very") <= 6


def test_a_voice_of_short_posts_says_whole_posts(sample):
    paragraphs = [block.text for a in sample.articles for block in a.blocks if block.kind == "paragraph"]
    voice = writealike.learn([post(text) for text in paragraphs])
    posts = voice.say(100, seed=0, max_chars=280)
    assert sum(len(split_sentences(text)) > 1 for text in posts) > 50
    assert max(map(len, posts)) <= 280
    assert Checker(voice.articles).in_sentences(posts) == []


def test_runs_differ_without_a_seed(sample):
    assert sample.say(5) != sample.say(5)


@pytest.mark.parametrize(
    "options", [{"n": 0}, {"n": 10**7}, {"max_copy": 0}, {"seed": -1}, {"ban": " "}, {"engine": "gpt"}, {"backoff": 1}]
)
def test_bad_options_are_refused(sample, options):
    with pytest.raises(OptionError):
        sample.say(**options)


@both_engines
def test_french_spacing_is_the_authors_own(engine):
    voice = voice_of("Il a dit\xa0: «\xa0non\xa0» hier\u202f!")
    assert "Il a dit\xa0: «\xa0non\xa0» hier\u202f!" in draws(voice, 10, engine=engine)


@pytest.mark.parametrize("gap", [": ", "\n"])
def test_other_ways_of_naming_speakers(gap):
    voice = voice_of(f"ANNA{gap}We will go home now.", f"OLD BEN{gap}We will stay here now.")
    assert set(draws(voice, 20)) == {"We will go home now.", "We will stay here now."}
    assert all(
        b.text.startswith((f"ANNA{gap}We", f"OLD BEN{gap}We")) for b in voice.write(max_copy="off", seed=0).blocks
    )


def test_an_author_who_smiles_is_let_to():
    assert set(draws(voice_of("love my cat :)", "hate my job :("), 20)) == {"love my cat :)", "hate my job :("}


def test_no_space_follows_a_typed_opening_mark(sample):
    assert sample.say(start="He said (", seed=0)[0][9] != " "
