from dataclasses import replace

import pytest
from archives import post
from selectolax.lexbor import LexborHTMLParser

import writealike
from writealike.judge.report import Row
from writealike.write.guards.repetition import repetition_rate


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


def test_the_verdict_opens_on_sense_and_ranks_no_engine_against_nothing(comparison):
    assert comparison.verdict.startswith("What markov and ngram write does not make sense.")
    assert "not ranked" in comparison.verdict and "best" not in comparison.verdict


def test_prediction_is_ranked_with_its_figures_and_claims_no_sense(comparison):
    engines = {"ngram": Row(bits_per_byte=2, style=0.9), "transformer": Row(bits_per_byte=1, style=9)}
    sense, prediction, _ = replace(comparison, engines=engines).findings
    assert sense.startswith("What ngram writes does not make sense.") and "no figure here shows" in sense
    assert prediction.endswith("best by transformer: 1.000 bits per byte, against 2.000 for ngram.")


@pytest.mark.parametrize(
    "author, shuffled, said",
    [
        (1.0, 1.1, "shows nothing here: even shuffled words are within"),
        (1.3, 1.5, "shows nothing here: even the author's unseen writing is outside"),
        (1.0, 1.5, "met by the author and ngram, and missed by markov and shuffled words"),
        (None, None, "too little"),
    ],
)
def test_style_counts_only_where_it_tells_the_author_from_shuffled_words(comparison, author, shuffled, said):
    rows = {"author": Row(style=author), "shuffled": Row(style=shuffled)}
    engines = {"markov": Row(style=2.0), "ngram": Row(style=1.1)}
    assert said in replace(comparison, engines=engines, style_limit=1.2, **rows).verdict


def test_an_author_whose_style_has_changed_fails_the_limit(sample):
    def shouted(article):
        return replace(
            article, blocks=tuple(replace(b, text=b.text.replace(" the ", "! You ")) for b in article.blocks)
        )

    comparison = writealike.learn([*sample.articles[:16], *map(shouted, sample.articles[16:])]).compare()
    assert comparison.author.style > comparison.style_limit


def test_the_report_is_self_contained(comparison):
    page = LexborHTMLParser(comparison.html())
    assert len(page.css("figure")) == len(page.css("article")) == 4
    assert not page.css("script, link, img")


def test_repetition_is_within_an_article():
    assert repetition_rate([post("a b c d", "a b c d")]) == 1 / 5
    assert repetition_rate([post("a b c d"), post("a b c d")]) == 0


def test_the_answer_has_no_jargon_and_each_figure_stands_under_its_own_heading(comparison):
    assert "does not make sense" in comparison.answer[0] and "bits" not in " ".join(comparison.answer)
    cells = comparison.engines["markov"].cells()
    assert cells["bits per byte"] == "-" and cells["coverage"].endswith("%")
    assert cells["coverage"] in comparison._repr_html_() and "<style" not in comparison._repr_html_()


def test_a_caption_follows_its_chart(comparison):
    strayed = replace(comparison, author=replace(comparison.author, style=9), shuffled=Row(style=9))
    assert "unseen writing is outside" in LexborHTMLParser(strayed.html()).css("figcaption")[1].text()
