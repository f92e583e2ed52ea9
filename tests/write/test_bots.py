"""What a bot that is left alone depends on."""

import re
from collections import Counter

import pytest
from archives import draws, post, voice_of
from command_line import run
from promises import Checker, words_of

import writealike
from writealike import CannotWriteError, OptionError
from writealike.text.bans import Bans
from writealike.text.sentences import split_sentences
from writealike.write.guards.safety import Safety

both_engines = pytest.mark.parametrize("engine", ["markov", "ngram"])
LYRICS = """The kettle sings at half past four
The cat is waiting by the door
The rain is on the garden wall
And no one comes to call at all

The postman sings at half past nine
The rain is on the washing line
The cat is sleeping by the wall
And no one comes to tea at all
"""


@pytest.mark.parametrize(
    "word",
    [
        "retard",
        "RETARDED",
        "bitches",
        "whoring",
        "slutty",
        "bitch's",
        "half-bitch",
        "“Bitch”",
        "ｂｉｔｃｈ",
        "这bitch的",
    ],
)
def test_an_insult_is_caught_in_any_form(word):
    assert not Safety().passes(f"So {word} it is.")


def test_innocent_words_pass():
    innocent = """Scunthorpe class spices spiced spicy Japan japes raccoon retardant who're tardy Dickens Niger script
        homogeneous titter title crazy Pakistan fagòt Egypt mustard half breed"""
    assert [word for word in innocent.split() if not Safety().passes(f"So {word} it is.")] == []


@both_engines
def test_insults_are_never_written_unless_allowed(engine):
    voice = voice_of("The old bitches bark all night.", "The old dogs sleep all day.")
    assert not any("bitch" in line for line in draws(voice, 30, engine=engine))
    assert "bitch" not in voice.write(engine=engine, words=60, max_copy="off", seed=0).text()
    assert any("bitches" in line for line in draws(voice, 30, engine=engine, allow="Bitch"))


@both_engines
def test_a_large_batch_is_filtered_as_a_small_one_is(sample, engine):
    texts = [block.text.replace("slugs", "(half-breeds)") for article in sample.articles for block in article.blocks]
    voice = voice_of(*texts)
    for bans, unwanted in (((), "breeds"), (("the shed", "Pell*", ";"), r"breeds|\bthe shed\b|pellow|;")):
        assert not re.search(unwanted, "\n".join(voice.say(2500, engine=engine, ban=bans, seed=0)).lower())
    assert "breeds" in "".join(voice.say(2500, engine=engine, allow="half-breed", seed=0))


@pytest.mark.parametrize("gap", ["—", "−", "·", " – ", "‒", "・", "－", "\u202f"])
def test_a_phone_number_is_caught_with_any_separator(gap):
    voice = voice_of(f"Call 555{gap}867{gap}5309 now.", "Call me now.")
    assert set(draws(voice, 20)) == {"Call me now."}
    assert Safety().passes("It ran 1914—1918.")


@pytest.mark.parametrize("option", ["start", "include", "end"])
@pytest.mark.parametrize("typed", ["see @everyone", "see https://example.com", "call 555·867·5309", "you retard"])
def test_what_is_typed_into_say_is_filtered(sample, option, typed):
    with pytest.raises(OptionError, match=f"--{option} holds .* --allow"):
        sample.say(**{option: typed})


def test_an_allowed_opening_and_the_users_own_article_keep_their_links(sample):
    assert sample.say(start="See example.com for the", allow="example.com", seed=0)[0].startswith("See example.com")
    assert "https://example.com" in sample.write(start="See https://example.com for the", words=80, seed=0).text()


@both_engines
def test_no_whole_post_or_sentence_comes_back(engine):
    posts = ["My divorce is final.", "My lunch is late. Oh. Well.", "Your lunch is cold.", "Oh my."]
    voice = writealike.learn([post(text) for text in posts], order=1)
    said = {line for seed in range(40) for line in voice.say(engine=engine, seed=seed)}
    assert len(said) > 2
    assert not {sentence.strip() for line in said for sentence in split_sentences(line)} & {*posts, "Oh.", "Well."}
    assert "My divorce is final." in draws(voice, 60, engine=engine)


@pytest.mark.parametrize("start", ["My divorce", "My divorce is now at last", "Hello. My divorce is now at last"])
def test_an_opening_cannot_draw_out_the_rest_of_a_sentence(start):
    voice = voice_of("My divorce is now at last final.", "The dog is now at last asleep.")
    assert not any("divorce is now at last final" in voice.say(start=start, seed=seed)[0] for seed in range(10))


@pytest.mark.parametrize(
    "ban, text, banned",
    [
        ("slug*", "Slugs!", True),
        ("slug*", "a slug", True),
        ("slug*", "anti-sluggish", True),
        ("slug*", "a deslugger", False),
        ("the green cup*", "The green cupboard.", True),
        ("a cup*", "A (cupboard)", True),
        ("green cup*", "The greener cupboard.", False),
        ("*", "a * b", True),
        ("韭菜", "我的韭菜花开了", True),
        ("apt", "用apt安装", True),
        ("ตลาด", "ฉันไปตลาดกับแม่", True),
        ("韭菜", "菜园", False),
    ],
)
def test_bans_with_endings_and_without_spaces(ban, text, banned):
    bans = Bans([ban, "unrelated words"])
    assert bans.are_in(text) == bans.are_in(text) == bans.touch("so", text, "on") == banned


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_ban_file_of_thousands(sample, tmp_path, encoding):
    path = tmp_path / "bans.txt"
    path.write_bytes("\r\n".join(["slug*", "", "  The Shed ", *(f"word{n}*" for n in range(5000))]).encode(encoding))
    free, held = (" ".join(sample.say(300, seed=0, **options)).lower() for options in ({}, {"ban_file": path}))
    assert "slugs" in free and "the shed " in free
    assert "slug" not in held and "the shed " not in held


def test_a_ban_file_is_read_as_it_is_now(sample, tmp_path):
    (path := tmp_path / "bans.txt").write_text("marrow")
    sample.say(start="The shed", ban_file=path)
    path.write_text("shed")
    with pytest.raises(OptionError, match='"shed"'):
        sample.say(start="The shed", ban_file=path)


@pytest.mark.parametrize("options", [{"ban": "*tard"}, {"ban_file": "missing.txt"}, {"ban_file": "."}])
def test_a_ban_that_could_do_nothing_is_refused(sample, options):
    with pytest.raises(OptionError):
        sample.say(**options)


@both_engines
def test_a_reply_is_on_the_subject_and_no_echo(sample, engine):
    message = "@shed hey, what do you think about all the slugs this year? https://example.com/tap"
    lines = sample.say(20, about=message, max_chars=100, engine=engine, seed=0)
    assert lines.notes == [] and max(map(len, lines)) <= 100
    assert sum("slugs" in line.lower() for line in lines) >= 15
    assert Checker(sample.articles).in_sentences(lines) == []
    assert not any(Checker([post(message)]).shares(words_of(line), 4) for line in lines)


@pytest.mark.parametrize("message", ["quantum chromodynamics", "@slugs", "is it the blorf?", "😀"])
def test_a_message_with_no_known_subject_gets_a_sentence_and_a_note(sample_file, message):
    result = run("say", sample_file, "--about", message)
    assert len(result.stdout.splitlines()) == 1 and "any subject" in result.stderr


@pytest.mark.parametrize("more", [{"start": "The society"}, {"end": "the gate"}, {"min_words": 30}])
def test_a_reply_meets_the_other_constraints(sample, more):
    [line] = sample.say(about="slugs", seed=0, **more)
    assert "slugs" in line.lower() and line.startswith(more.get("start", ""))
    assert line.endswith(more.get("end", "") + line[-1]) and len(line.split()) >= more.get("min_words", 1)


@both_engines
def test_a_long_post_is_a_few_connected_sentences(sample, engine):
    posts = sample.say(30, min_words=30, max_chars=280, engine=engine, seed=0)
    assert all(len(words_of(text)) >= 30 and len(text) <= 280 for text in posts)
    assert Checker(sample.articles).in_sentences(posts) == []
    several = [parts for parts in map(split_sentences, posts) if len(parts) in (2, 3)]
    common = {word for word, times in Counter(words_of(" ".join(posts))).most_common(25)}
    connected = [parts for parts in several if set(words_of(parts[0])) & set(words_of(parts[1])) - common]
    assert len(several) >= 20 and len(connected) >= 0.8 * len(several)


def test_a_long_post_that_cannot_fit_says_why(sample):
    with pytest.raises(CannotWriteError, match=r"--m(ax-chars|in-words)"):
        sample.say(min_words=40, max_chars=90, seed=0)


@both_engines
def test_lines_of_verse_are_not_run_together(engine):
    said = writealike.learn_text(LYRICS).say(2, engine=engine, seed=0)
    assert all(" / " in line and not re.search(r"[a-z] (The|And) ", line) for line in said)
