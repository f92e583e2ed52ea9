"""Whether a text sounds like the author, by `check`."""

import codecs
import json
import re
from dataclasses import replace
from pathlib import Path

import pytest
from archives import post, voice_of
from command_line import run

import writealike

ASSISTANT = sorted(Path(__file__).parents[2].glob("benchmarks/assistant/chesterton/*.md"))
CHINESE = [
    "今天早上我去了菜园，看见西红柿已经红了。",
    "邻居说，他的黄瓜也长得很好。",
    "下午下了雨，我们就在棚子里喝茶。",
    "我不知道明年还要不要种土豆。",
    "委员会开了会，可是什么也没有决定。",
]


def edited(article, edit):
    return replace(article, blocks=tuple(replace(block, text=edit(block.text)) for block in article.blocks))


@pytest.fixture(scope="module")
def voice(sample):
    return writealike.learn(sample.articles[:15])


@pytest.fixture(scope="module")
def unseen(sample):
    return sample.articles[15:]


def test_the_authors_unseen_posts_pass_and_an_assistants_do_not(voice, unseen):
    own, others = (
        [voice.check(article) for article in unseen],
        [voice.check(path.read_text("utf-8")) for path in ASSISTANT],
    )
    assert all(check.sounds_like is True and 0.5 <= check.likeness <= 1 and check.reasons for check in own)
    assert [check.sounds_like for check in others] == [False] * 4
    assert all(0 <= check.likeness < 0.5 and check.reasons for check in others)


@pytest.mark.parametrize(
    "edit, reason",
    [
        (lambda text: re.sub(r"\. (?=[A-Z])", " and ", text), r"Your sentences average 1\d words, and these \d\d\."),
        (lambda text: text.replace(". ", "! "), r"It has \d\d exclamation marks, where you would have none\."),
        (lambda text: text.replace(",", ""), r"It has no commas, where you would have about \d\d\."),
        (lambda text: text.replace(". ", ". So "), r'It has \d\d sentences opening with "So", where you would have'),
    ],
)
def test_the_reasons_name_what_was_changed(voice, unseen, edit, reason):
    check = voice.check(edited(unseen[0], edit))
    assert any(re.match(reason, each) for each in check.reasons[:2])
    assert check.likeness < voice.check(unseen[0]).likeness


def test_only_a_large_archive_says_that_a_word_is_never_written(voice, sample):
    text = "Furthermore, the zebra was a crucial matter for the committee. " * 12
    large = writealike.learn([replace(a, title=f"{a.title} {number}") for number in range(3) for a in sample.articles])
    assert 'You never write "furthermore" or "crucial".' in large.check(text).reasons
    assert not any("never" in reason for reason in voice.check(text).reasons)


def test_markup_quotes_and_typography_do_not_count(voice, unseen):
    plain = voice.check(unseen[0]).likeness
    pasted = (
        replace(unseen[0], subtitle=None).markdown()
        + "\n\n> "
        + "You've got to try it! " * 50
        + "\n\n```\n"
        + "x = 1;\n" * 50
        + "```\n"
    )
    assert voice.check(pasted).likeness == pytest.approx(plain)
    assert voice.check(edited(unseen[0], lambda text: text.replace("'", "’"))).likeness == pytest.approx(plain)


@pytest.mark.parametrize("text", ["", "The slugs are back.", "!!! " * 500, "# " + "heading " * 200])
def test_a_short_text_is_not_judged(voice, text):
    check = voice.check(text)
    assert (check.sounds_like, check.likeness) == (None, 0.5) and "Give 100 or more" in check.reasons[0]


@pytest.mark.parametrize(
    "text, lack", [("We met at the gate.", "5 words"), ("and so on " * 1_000, "1 sentence")], ids=len
)
def test_a_tiny_archive_judges_nothing(unseen, text, lack):
    check = voice_of(text).check(unseen[0])
    assert check.sounds_like is None and f"The voice has {lack}" in check.reasons[0]


@pytest.mark.parametrize("text", ["word " * 300, "".join(CHINESE) * 5])
def test_what_is_like_no_english_is_refused(voice, text):
    assert voice.check(text).sounds_like is False


def test_another_language_is_judged_by_its_own_commonest_words(sample):
    def foreign(text):
        return codecs.encode(text, "rot13")

    articles = [edited(article, foreign) for article in sample.articles]
    voice = writealike.learn(articles[:15])
    assert voice.check(articles[15:17]).sounds_like is True
    check = voice.check(edited(articles[15], lambda text: text.replace(foreign(" the "), foreign(" a "))))
    assert check.sounds_like is False and any(f'"{foreign("the")}"' in reason for reason in check.reasons)


def test_a_script_without_spaces():
    posts = [post(*(CHINESE[(number * step) % 5] for step in range(1, 2 + number % 4))) for number in range(120)]
    voice = writealike.learn(posts)
    assert voice.check(posts[:8]).sounds_like is True
    assert voice.check("此外，本公司将进一步提升服务质量；敬请期待！" * 15).sounds_like is False


def test_the_newest_posts_count_for_most_in_whatever_order_they_were_read(sample, unseen):
    assert writealike.learn(sample.articles[14::-1]).check(unseen[0]).likeness == pytest.approx(
        writealike.learn(sample.articles[:15]).check(unseen[0]).likeness
    )


def test_a_short_passage_of_the_authors_scores_above_a_formal_one(voice):
    style = voice._archive.style
    own = "The tap has been mended, and I am told that it now drips in a different place. Nobody has been to look."
    formal = "Additionally, we're pleased to share that your tap is fixed, ensuring a more reliable experience for you."
    assert style.score(own) > style.score(formal) > style.score("")


def test_the_command_prints_its_verdict_after_the_copies(sample_file):
    lines = run("check", sample_file, ASSISTANT[0]).stdout.splitlines()
    result = json.loads(run("check", sample_file, ASSISTANT[0], "--json").stdout)
    assert list(result) == ["longest", "runs", "sounds_like", "likeness", "reasons"]
    assert (
        lines[0].startswith("The longest run shared")
        and "does not sound like you" in lines[-len(result["reasons"]) - 1]
    )
    assert lines[-1] == f"- {result['reasons'][-1]}"
