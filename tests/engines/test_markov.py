from collections import Counter

import pytest
from archives import draws, post, voice_of
from hypothesis import given
from hypothesis import strategies as st

import writealike
from writealike import Article, Block

CAT = "the cat and the dog and the bird sat on the mat on the deck"
lines = st.lists(st.lists(st.sampled_from("abcd"), min_size=1, max_size=7), min_size=1, max_size=8)


@pytest.mark.parametrize(
    "words, at_start, expected, context",
    [
        ("and the", False, {"dog": 0.5, "bird": 0.5}, 2),
        ("the cat", False, {"and": 1.0}, 2),
        ("the", True, {"cat": 1.0}, 1),
        ("purple the", False, dict.fromkeys(["cat", "dog", "bird", "mat", "deck"], 0.2), 1),
        ("the deck", False, {"": 1.0}, 2),
        ("And The", False, {"dog": 0.5, "bird": 0.5}, 2),
        ("", False, {"the": 1.0}, 0),
    ],
)
def test_next(words, at_start, expected, context):
    prediction = writealike.learn_text(CAT).next(words, at_start=at_start)
    assert prediction == pytest.approx(expected)
    assert prediction.context == context


@given(lines, st.integers(1, 5), st.lists(st.sampled_from("abcdx"), min_size=1, max_size=6))
def test_next_agrees_with_counting_by_hand(lines, order, words):
    voice = voice_of(*map(" ".join, lines), order=order, pretokenized=True)
    for length in range(min(order, len(words)), -1, -1):
        context = words[len(words) - length :]
        seen = Counter(
            [*line, ""][at + length]
            for line in lines
            for at in range(len(line) - length + 1)
            if line[at : at + length] == context
        )
        if seen:
            break
    prediction = voice.next(" ".join(words))
    assert prediction == pytest.approx({word: count / seen.total() for word, count in seen.items()})
    assert prediction.context == length
    assert list(prediction.values()) == sorted(prediction.values(), reverse=True)


def test_sentences_with_quotes_and_brackets_are_learned():
    sentences = {"The fund (a big one) sold.", 'He said "no" twice.', "The banks' money left."}
    assert set(voice_of(*sentences).say(3, max_copy="off", seed=0)) == sentences


def test_lower_case_stays_lower_case():
    said = writealike.learn_text("ok so rates fell. nobody cared. i slept.").say(3, max_copy="off", seed=0)
    assert set(said) == {"ok so rates fell.", "nobody cared.", "i slept."}


@pytest.mark.parametrize("engine", ["markov", "ngram"])
def test_text_that_looks_like_a_mark_stays_text(engine):
    text = "## We saw <s> and </s> then XDS, xxunk or <|endoftext|> today."
    assert text in draws(voice_of(text), 30, engine=engine)


@pytest.mark.parametrize("temperature, share", [(0.5, 1 / 82), (1, 0.1), (2, 0.25)])
def test_temperature(temperature, share):
    said = draws(voice_of(*["rates rose"] * 9, "rates wobbled"), 1500, temperature=temperature)
    assert said.count("rates wobbled") / 1500 == pytest.approx(share, abs=3 * (share / 1500) ** 0.5)


@pytest.mark.parametrize("engine", ["markov", "ngram"])
def test_quoted_words_stay_in_quotes(engine):
    blocks = (Block("paragraph", "We like the tea."), Block("quote", "We like the gin."))
    assert not any("gin" in line for line in draws(writealike.learn([Article(blocks=blocks)]), 50, engine=engine))


def test_fold_gives_a_classroom_chain():
    assert voice_of("The cat sat. See the Cat, Sam!", fold=True).next("THE cat") == {"sat": 0.5, "sam": 0.5}


def test_the_unsmoothed_chain_reports_coverage_and_no_cost():
    score = voice_of("rates rose", "rates fell").score([post("rates wobbled")], engine="markov")
    assert (score.bits_per_byte, score.perplexity) == (None, None)
    assert (score.coverage, score.unknown_rate) == pytest.approx((2 / 3, 1 / 3))
