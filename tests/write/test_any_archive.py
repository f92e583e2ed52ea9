"""On any archive and with any options, the result keeps the promises. Only a poor archive may be refused."""

import random

import pytest
from hypothesis import HealthCheck, event, given, settings
from hypothesis import strategies as st
from promises import Checker

import writealike
from writealike import Article, Block, CannotWriteError

ODD = ["(so", "far)", '"yes', 'no"', "“ah”", "@pat", "pat@example.com", "https://x.org", "555", "010-4477", "—", "it's",
       "Mr.", "3.5", "so,", "é", "世界", "<s>", "##", "*x*", "[1]", "a\nb", "a\xa0b", "😀",
       "it’s", "C++", "C#", ".NET", "दाल", "दिल"]  # fmt: skip


def random_archive(seed, size, oddness, vocabulary):
    rng = random.Random(seed)
    plain = [rng.choice("bcdfg") + rng.choice("aeiou") + rng.choice(["", "n", "st"]) for _ in range(vocabulary)]

    def phrase(most):
        rest = (rng.choice(ODD if rng.random() < oddness else plain) for _ in range(rng.randrange(most)))
        return " ".join([rng.choice(plain).title(), *rest, rng.choice(plain)])

    def block(kind):
        sentences = (phrase(16) + rng.choice("..?!") for _ in range(rng.randint(1, 4)))
        return Block(kind, phrase(4) if kind == "heading" else " ".join(sentences))

    kinds = ["paragraph"] * 4 + ["heading", "quote", "item"]
    return [
        Article(
            title=phrase(4) if seed % 2 else None,
            blocks=(block("paragraph"), *map(block, rng.choices(kinds, k=rng.randrange(8)))),
        )
        for _ in range(size)
    ]


def broken_promises(articles, engine, order, max_copy, words):
    voice = writealike.learn(articles, order=order, ngram_order=order + 1)
    checker, options = Checker(voice.articles, max_copy), {"engine": engine, "max_copy": max_copy, "seed": 0}
    sentences = voice.say(10, **options)
    assert len(sentences) == 10
    return checker.in_sentences(sentences) + checker.in_article(voice.write(words=words, **options), words)


@settings(max_examples=30, suppress_health_check=list(HealthCheck))
@given(
    st.builds(
        random_archive,
        st.integers(0, 1000),
        st.sampled_from([1, 3, 12]),
        st.sampled_from([0, 0.03, 0.2]),
        st.sampled_from([4, 40]),
    ),
    st.sampled_from(["markov", "ngram"]),
    st.sampled_from([1, 2, 3]),
    st.sampled_from([4, 10, 20]),
    st.sampled_from([9, 50, 250]),
)
def test_the_promises_hold_on_any_archive(articles, engine, order, max_copy, words):
    try:
        assert broken_promises(articles, engine, order, max_copy, words) == []
    except CannotWriteError as error:
        event("refused")
        assert "most attempts" in str(error)


@pytest.mark.parametrize("engine", ["markov", "ngram"])
@pytest.mark.parametrize("oddness", [0, 0.03, 0.2])
@pytest.mark.parametrize("seed, order, words", [(0, 1, 50), (1, 2, 250), (2, 2, 50), (3, 1, 250)])
def test_an_archive_of_fair_size_is_never_refused(seed, oddness, engine, order, words):
    assert broken_promises(random_archive(seed, 30, oddness, 40), engine, order, 10, words) == []
