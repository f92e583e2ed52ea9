from itertools import pairwise

import numpy as np
import pytest

from writealike import OptionError
from writealike.engines.archive import Archive, Settings
from writealike.write.count.samplers import sampler_for
from writealike.write.sampling import Sampling, reshape


@pytest.mark.parametrize(
    "sampling, expected",
    [
        (Sampling(), [1, 4, 2, 3]),
        (Sampling(temperature=0.5), [1, 16, 4, 9]),
        (Sampling(top_k=2), [0, 4, 0, 3]),
        (Sampling(top_p=0.7), [0, 4, 0, 3]),
        (Sampling(top_p=0.71), [0, 4, 2, 3]),
        (Sampling(top_p=1e-12), [0, 4, 0, 0]),
        (Sampling(min_p=0.5), [0, 4, 2, 3]),
        (Sampling(temperature=0.5, min_p=0.5), [0, 16, 0, 9]),
    ],
)
def test_each_row_is_reshaped_on_its_own_and_ties_are_kept(sampling, expected):
    rows = reshape(np.array([5, 5, 5, 1, 4, 2, 3, 9]), np.array([0, 3, 3, 7, 8]), sampling)
    assert rows == pytest.approx([1 / 3] * 3 + [weight / sum(expected) for weight in expected] + [1])


@pytest.mark.parametrize("engine", ["markov", "ngram"])
@pytest.mark.parametrize("words", ["", "Mrs Thrupp said that", "in the", "zebra"])
@pytest.mark.parametrize(
    "sampling",
    [
        Sampling(),
        Sampling(temperature=0.6),
        Sampling(top_k=5),
        Sampling(temperature=1.3, top_p=0.4),
        Sampling(temperature=0.8, min_p=0.1),
    ],
)
def test_the_fast_samplers_draw_from_the_whole_reshaped_row(sample, engine, words, sampling):
    engine = getattr(Archive(lambda: sample.articles, Settings()), engine)
    state = engine.prose.ngrams.state_of(engine.encode(words, at_start=not words))
    tokens, probabilities = engine.prose.probabilities(state)
    expected = np.zeros(len(engine.corpus.hashes))
    expected[tokens] = reshape(probabilities, np.array([0, len(tokens)]), sampling)

    sampler, draws = sampler_for(engine.prose, sampling), 20_000
    drawn = sampler.token[sampler.step(np.full(draws, state, np.int32), np.random.default_rng(0))]
    seen = np.bincount(drawn, minlength=len(expected))
    assert not seen[expected == 0].any()
    assert (abs(seen - draws * expected) < 5 * np.sqrt(draws * expected) + 3).all()


def test_a_low_backoff_keeps_to_word_pairs_that_the_author_used(sample):
    text = " ".join(article.text() for article in sample.articles)

    def new_pairs(backoff):
        lines = [line.split() for line in sample.say(200, engine="ngram", seed=0, temperature=1, backoff=backoff)]
        pairs = [" ".join(pair) for line in lines for pair in pairwise(line) if "".join(pair).isalpha()]
        return sum(pair not in text for pair in pairs) / len(pairs)

    assert new_pairs(0.1) < 0.01 < 0.15 < new_pairs(1)


@pytest.mark.parametrize(
    "option", [{"temperature": 0}, {"temperature": float("nan")}, {"top_k": 0}, {"top_p": 1.1}, {"min_p": -1}]
)
def test_a_control_out_of_range_is_named(option):
    with pytest.raises(OptionError, match=next(iter(option)).replace("_", "-")):
        Sampling(**option)
