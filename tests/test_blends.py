from collections import Counter
from dataclasses import replace

import pytest
from archives import draws, voice_of
from promises import Checker

import writealike
from writealike import Block, OptionError

TEA, GIN = voice_of(*["we like tea"] * 99), voice_of("we like gin")


@pytest.mark.parametrize("share, tea", [(None, 0.5), ([0.7, 0.3], 0.7), ([1, 3], 0.25)])
def test_shares_are_of_probability_whatever_the_sizes(share, tea):
    blend = writealike.blend([TEA, GIN], share)
    assert blend.next("we like") == pytest.approx({"tea": tea, "gin": 1 - tea})
    assert Counter(draws(blend, 600))["we like tea"] / 600 == pytest.approx(tea, abs=0.06)


@pytest.mark.parametrize("engine", ["markov", "ngram"])
def test_a_voice_blended_with_itself_predicts_as_it_does(sample, engine):
    for words in ("said that the", "zebra"):
        blended = writealike.blend([sample, sample], [0.9, 0.1]).next(words, engine=engine)
        assert blended == pytest.approx(sample.next(words, engine=engine), rel=1e-3)


@pytest.mark.parametrize("engine", ["markov", "ngram"])
def test_a_blend_copies_none_of_its_archives(sample, engine):
    blend = writealike.blend([writealike.learn(sample.articles[:12]), writealike.learn(sample.articles[12:])])
    checker = Checker(sample.articles)
    assert checker.in_sentences(blend.say(300, engine=engine, seed=0)) == []
    assert checker.in_sentences(blend.say(5, engine=engine, include="slugs", seed=0)) == []
    assert checker.in_article(blend.write(engine=engine, words=500, seed=0), 500) == []


def test_one_voices_habits_do_not_silence_another(sample):
    lowered = [replace(a, blocks=tuple(Block(b.kind, b.text.lower()) for b in a.blocks)) for a in sample.articles[:5]]
    said = writealike.blend([sample, writealike.learn(lowered)]).say(200, max_copy="off", seed=0)
    assert 70 < sum(line[0].islower() for line in said) < 130


def test_what_cannot_be_blended():
    for voices, share in ([TEA, GIN], [1]), ([TEA, GIN], [1, -1]), ([TEA, voice_of("We like.", fold=True)], None):
        with pytest.raises(OptionError):
            writealike.blend(voices, share)
    with pytest.raises(OptionError, match="markov, ngram"):
        writealike.blend([TEA, GIN]).say(engine="transformer")
