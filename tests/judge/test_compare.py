from dataclasses import replace

import pytest
from archives import post
from selectolax.lexbor import LexborHTMLParser

import writealike
from writealike.judge.comparison import Row
from writealike.judge.repetition import repetition
from writealike.judge.style import Style
from writealike.text.corpus import Splitting


@pytest.fixture(scope="module")
def comparison(sample):
    return sample.compare()


def test_count_engines_are_judged_on_text_that_they_have_not_seen(sample, comparison):
    split = sample.split()
    held_out = writealike.learn(split.train).score(split.test).bits_per_byte
    assert comparison.engines["ngram"].bits_per_byte == pytest.approx(held_out)
    assert held_out > 1.5 * sample.score(split.test).bits_per_byte
    assert comparison.engines["markov"].bits_per_byte is None
    assert 0 < comparison.engines["markov"].coverage < 1


def test_every_row_is_measured_and_a_small_test_is_called_rough(comparison):
    assert all(row.style > 0 and row.repetition is not None for row in comparison.rows.values())
    assert all(3 < row.longest_copy <= 10 and row.words_per_second > 0 for row in comparison.engines.values())
    assert "rough" in comparison.basis
    assert comparison.verdict.startswith("Use ngram")


def test_style_never_decides(comparison):
    engines = {"ngram": Row(bits_per_byte=2, style=0.9), "transformer": Row(bits_per_byte=1, style=9)}
    verdict = replace(comparison, engines=engines).verdict
    assert verdict.startswith("Use transformer") and "outside" in verdict


def test_the_report_is_self_contained(comparison):
    page = LexborHTMLParser(comparison.html())
    assert len(page.css("figure")) == len(page.css("article")) == 4
    assert not page.css("script, link, img")


def test_style_tells_the_author_from_another_voice(sample):
    style = Style(sample.articles[:16], Splitting(), 500)
    other = post(*["You should try it! Why not? You can, if you want; you really can. Just do it!"] * 40)
    assert style.distances(sample.articles[16:]).mean() < style.limit < style.distances([other]).min()


def test_repetition_is_within_an_article():
    assert repetition([post("a b c d", "a b c d")]) == 1 / 5
    assert repetition([post("a b c d"), post("a b c d")]) == 0
