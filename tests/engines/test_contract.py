"""What holds for both count engines."""

import math

import pytest
from archives import post

import writealike

pytestmark = pytest.mark.parametrize("engine", ["markov", "ngram"])


@pytest.mark.parametrize("words", ["", "the", "Mrs Thrupp said", "zebra quark", "the shed,"])
def test_probabilities_sum_to_one(sample, engine, words):
    assert sum(sample.next(words, engine=engine).values()) == pytest.approx(1)


def test_scoring_agrees_with_stepping(sample, engine):
    words = ["Mrs", "Thrupp", "said", "that", "the", "slugs"]
    steps = [sample.next(" ".join(words[:at]), engine=engine, at_start=True) for at in range(len(words) + 1)]
    chances = [step.get(word, 0) for step, word in zip(steps, [*words, ""], strict=True)]
    score = sample.score([post(" ".join(words))], engine=engine)
    if engine == "markov":
        assert score.coverage == pytest.approx(sum(map(bool, chances)) / len(chances))
    else:
        assert score.perplexity == pytest.approx(math.prod(chances) ** (-1 / len(chances)), rel=1e-3)


def test_saving_and_loading_changes_nothing(sample, sample_file, engine):
    loaded = writealike.load(sample_file)
    assert loaded.next("of the", engine=engine) == sample.next("of the", engine=engine)
    assert loaded.say(20, engine=engine, seed=0) == sample.say(20, engine=engine, seed=0)
    assert loaded.write(engine=engine, seed=0) == sample.write(engine=engine, seed=0)
