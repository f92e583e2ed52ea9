from collections import Counter
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import writealike
from writealike.engines.count.sorting import sort_text
from writealike.engines.count.trie import count_ngrams
from writealike.sample import sample_paths
from writealike.text.tokens import END, START

VOCABULARY = 7
texts = st.lists(st.lists(st.integers(2, VOCABULARY - 2), min_size=1, max_size=8), min_size=1, max_size=12)


def bands_of(size):
    return patch("writealike.engines.count.bands.IN_CACHE", size)


@given(texts, st.integers(2, 6), st.sampled_from([1, 3, 1000]))
def test_counts_and_suffixes_are_those_of_a_plain_count(text, order, band):
    sentences = [(START, *words, END) for words in text]
    expected = Counter(s[at : at + n] for s in sentences for n in range(1, order + 1) for at in range(len(s) - n + 1))
    del expected[START,]

    with bands_of(band):
        tokens = np.concatenate(sentences, dtype=np.int32)
        ngrams = count_ngrams(tokens, sort_text(tokens, VOCABULARY, order), order)
        parents = ngrams.parents()
    spelled = [()]
    for parent, token in zip(parents[1:], ngrams.token[1:].tolist(), strict=True):
        spelled.append((*spelled[parent], token))

    assert {ngram: count for ngram, count in zip(spelled, ngrams.count, strict=True) if count} == expected
    assert spelled == sorted(spelled, key=lambda ngram: (len(ngram), ngram))
    assert [spelled[suffix] for suffix in ngrams.suffix] == [ngram[1:] for ngram in spelled]


@pytest.mark.parametrize("engine", ["markov", "ngram"])
@pytest.mark.parametrize("controls", [{}, {"min_p": 0.1}, {"top_k": 3, "top_p": 0.9}])
def test_the_size_of_a_band_changes_nothing(engine, controls):
    def results():
        first, second = writealike.learn(sample_paths()[:4]), writealike.learn(sample_paths()[4:8])
        voices = first, writealike.blend([first, second])
        return [(v.say(3, engine=engine, seed=1, **controls), v.next("of the", engine=engine)) for v in voices]

    whole = results()
    with bands_of(100):
        assert results() == whole
