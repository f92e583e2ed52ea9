"""The promises, kept by every neural engine however badly its tiny model writes."""

import subprocess
import sys
from itertools import pairwise

import pytest
from archives import post
from promises import Checker, words_of

import writealike
from writealike import Article, Block
from writealike.errors import CannotWriteError
from writealike.write.guards.repetition import loops, repetition_rate


@pytest.fixture(scope="module")
def checker(sample):
    return Checker(sample.articles)


@pytest.mark.parametrize("words", [12, 30, 100, 400, 1500])
@pytest.mark.parametrize("seed", range(3))
def test_articles(voice, checker, words, seed):
    article = voice.write(words=words, seed=seed)
    assert checker.in_article(article, words) == []
    assert article.title


def test_sentences(voice, checker):
    sentences = voice.say(50, seed=0)
    assert len(sentences) == 50
    assert checker.in_sentences(sentences) == []


def test_typed_words_stand_as_typed(voice):
    article = voice.write(title="On <b>Zebras</b> & *stars*", start="the bank said", words=150, seed=0)
    assert article.title == "On <b>Zebras</b> & *stars*"
    assert words_of(article.blocks[0].text)[:3] == ["the", "bank", "said"]
    assert article.blocks[0].text.startswith("the bank said")


def test_a_title_and_an_opening_longer_than_the_window(voice, checker):
    start = " ".join(f"Plot {number} is wet." for number in range(100))
    article = voice.write(title="Mud " * 300, start=start, words=500, seed=0)
    assert article.blocks[0].text.startswith(start)
    assert 450 <= article.words <= 550


def test_a_short_sentence_is_whole(voice, checker):
    sentences = voice.say(5, start="The committee met", max_chars=60, seed=0)
    assert all(len(sentence) <= 60 and sentence.startswith("The committee met") for sentence in sentences)
    assert checker.in_sentences(sentences) == []


def test_a_ban_holds(voice):
    assert "shed" not in words_of(voice.write(words=300, ban="shed", seed=0).text())


@pytest.mark.parametrize("sampling", [{"temperature": 0.2}, {"top_k": 1}])
def test_a_loop_is_broken_and_the_sentence_ends(voice, checker, sampling):
    [sentence] = voice.say(start="very very very", seed=0, **sampling)
    assert not loops(sentence)
    assert checker.in_text(sentence) == []


def test_cold_sampling_repeats_no_more_than_the_author(voice):
    articles = [voice.write(words=300, temperature=0.5, seed=seed) for seed in range(4)]
    assert repetition_rate(articles) <= 1.5 * repetition_rate(voice.articles)


def test_what_cannot_be_written_names_the_rule(voice):
    with pytest.raises(CannotWriteError, match="--max-chars"):
        voice.say(20, start="The committee met on", max_chars=21, seed=0)


def test_the_article_streams_from_its_beginning(voice):
    shown = []
    article = voice.write(words=300, seed=1, on_progress=lambda opening: shown.append(opening.text().rstrip()))
    assert len(set(shown)) > 3
    assert all(article.text().startswith(text) for text in shown)


def test_a_seed_repeats_in_a_new_process(voice, tuned_file, engine_name):
    command = [sys.executable, "-m", "writealike", "write", tuned_file(engine_name), "--words=100", "--seed=0"]
    printed = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    assert printed.stdout.strip() == voice.write(words=100, seed=0).markdown().strip()
    assert f"engine {engine_name}" in printed.stderr
    assert voice.write(words=100, seed=1) != voice.write(words=100, seed=0)


def test_a_model_that_knows_the_posts_by_heart_does_not_copy(sample, engine_name, quick_options):
    paragraphs = [block.text for block in sample.articles[0].blocks if block.kind == "paragraph"][:2]
    # Held-out posts share these paragraphs' sentences, so learning them by heart is never stopped early.
    others = [b.text for article in sample.articles[1:] for b in article.blocks if b.kind == "paragraph"]
    posts = [post(paragraphs[0], *others[4 * n : 4 * n + 4], title=f"Letter {n}") for n in range(20)]
    voice = writealike.learn(posts)
    voice.tune(engine_name, **quick_options[engine_name] | {"epochs": 12, "learning_rate": 1e-2})
    options = {"title": "Letter", "words": 80, "temperature": 0.3}
    assert any(Checker(posts).in_article(voice.write(max_copy="off", seed=seed, **options), 80) for seed in range(3))
    for seed in range(3):
        assert Checker(posts).in_article(voice.write(seed=seed, **options), 80) == []


def test_markup_is_not_written_even_where_the_archive_shows_some(sample, engine_name, quick_options):
    texts = [block.text for article in sample.articles for block in article.blocks if block.kind == "paragraph"]
    voice = writealike.learn([post(*(text.replace(" the ", " <br> * the ") for text in texts))])
    voice.tune(engine_name, **quick_options[engine_name] | {"learning_rate": 1e-2})
    written = " ".join(block.text for block in voice.write(words=300, seed=0).blocks)
    assert "<br" not in written
    assert "*" not in written


def test_a_play_keeps_its_speakers_and_line_breaks(sample, engine_name, quick_options):
    lines = [block.text.replace(", ", ",\n") for article in sample.articles for block in article.blocks]
    speeches = [f"{('ANN', 'First Citizen')[n % 2]}:\n{line}" for n, line in enumerate(lines) if line.endswith(".")]
    voice = writealike.learn([Article(blocks=tuple(Block("paragraph", speech) for speech in speeches))])
    voice.tune(engine_name, **quick_options[engine_name] | {"learning_rate": 1e-2})
    blocks = voice.write(words=200, seed=0).blocks
    assert all(block.text.startswith(("ANN:\n", "First Citizen:\n")) for block in blocks)
    assert sum(block.text.partition("\n")[2][0].isupper() for block in blocks) > len(blocks) / 2
    assert not [sentence for sentence in voice.say(10, seed=0) if sentence.startswith(("ANN:", "First Citizen:"))]


@pytest.mark.parametrize("phrase", ["wheelbarrow", "Mrs Thrupp", "the waiting list"])
def test_a_phrase_is_worked_in(voice, checker, phrase):
    sentences = voice.say(5, include=phrase, seed=0)
    assert all(phrase.lower() in sentence.lower() for sentence in sentences)
    assert checker.in_sentences(sentences) == []


def test_a_word_that_the_archive_lacks(voice, engine_name):
    if engine_name == "lstm":
        with pytest.raises(CannotWriteError, match="does not know"):
            voice.say(include="escrow")
    else:
        assert "escrow" in words_of(voice.say(include="escrow", seed=0)[0])


@pytest.mark.parametrize(("fewest", "most"), [(3, 6), (30, 36)])
def test_a_sentence_has_the_length_asked_for(voice, fewest, most):
    assert all(fewest <= len(line.split()) <= most for line in voice.say(5, min_words=fewest, max_words=most, seed=0))


def test_typed_headings_are_the_outline(voice, checker):
    article = voice.write(heading=["Mud", "More mud"], words=200, seed=0)
    assert [block.text for block in article.blocks if block.kind == "heading"] == ["Mud", "More mud"]
    assert checker.in_article(article, 200) == []


def test_a_draft_is_kept_and_finished(voice):
    blocks = (Block("paragraph", "It rained."), Block("heading", "Mud"), Block("paragraph", "It was wet. Then the"))
    article = voice.write(continue_=Article(title="Rain", blocks=blocks), words=150, seed=0)
    assert (article.title, article.blocks[:2]) == ("Rain", blocks[:2])
    assert article.blocks[2].text.startswith("It was wet. Then the ")
    assert 135 <= article.words <= 165


def test_a_subject_reaches_the_title(voice):
    titles = [voice.write(about="the wheelbarrow", words=30, seed=seed).title for seed in range(6)]
    assert sum("wheelbarrow" in title.lower() for title in titles) >= 3


def test_titles(voice):
    titles = voice.say(8, titles=True, max_chars=60, ban="shed", seed=0)
    real = [words_of(article.title) for article in voice.articles]
    assert len(set(titles)) == 8
    assert all(len(title) <= 60 and "shed" not in words_of(title) and words_of(title) not in real for title in titles)
    assert "slugs" in words_of(voice.say(titles=True, about="any news of the slugs?", seed=0)[0])


def test_a_list_or_a_quote_comes_only_where_the_text_announces_it(voice):
    for seed in range(3):
        blocks = voice.write(words=400, seed=seed).blocks
        for before, block in pairwise([Block("heading", ""), *blocks]):
            assert (
                block.kind not in ("item", "quote") or before.text.endswith(":") or before.kind == block.kind == "item"
            )
