from collections import Counter
from dataclasses import replace

import pytest
from archives import voice_of
from promises import Checker, words_of

import writealike
from writealike import Article, Block, CannotWriteError, OptionError


@pytest.fixture(scope="module")
def articles(sample):
    return [sample.write(seed=seed) for seed in range(30)]


def headings(article):
    return [block.text for block in article.blocks if block.kind == "heading"]


@pytest.mark.parametrize("engine", ["markov", "ngram"])
@pytest.mark.parametrize("words, max_copy", [(12, 10), (60, 10), (300, 5), (700, 10), (3000, 10)])
def test_articles_keep_the_promises(sample, engine, words, max_copy):
    checker = Checker(sample.articles, max_copy)
    for seed in range(3):
        assert checker.in_article(sample.write(engine=engine, words=words, max_copy=max_copy, seed=seed), words) == []


def test_blocks_come_at_about_the_authors_rates(sample, articles):
    def rates(articles):
        kinds = Counter(block.kind for article in articles for block in article.blocks)
        return {kind: count / sum(article.words for article in articles) for kind, count in kinds.items()}

    assert rates(articles) == pytest.approx(rates(sample.articles), rel=0.4)
    assert all(article.title and article.subtitle for article in articles)


def test_a_recurring_heading_keeps_its_rate_and_place(articles):
    assert sum(headings(article)[-1] == "Odds and ends" for article in articles) >= 27
    assert all(len(set(headings(article))) == len(headings(article)) for article in articles)
    assert 8 <= sum("From the shed" in headings(article) for article in articles) <= 22


def test_too_few_titles_are_made_from_the_headings(sample):
    voice = writealike.learn([replace(article, title=None, subtitle=None) for article in sample.articles])
    article = next(a for seed in range(40) if len(headings(a := voice.write(words=900, seed=seed))) == 5)
    assert article.title == "{}, {} and {}".format(*headings(article))
    assert article.subtitle == "Also {3} and {4}".format(*headings(article))


def test_an_author_without_titles_or_headings_gets_none(sample):
    article = voice_of(*(b.text for a in sample.articles for b in a.blocks if b.kind == "paragraph")).write(seed=0)
    assert (article.title, article.subtitle, {block.kind for block in article.blocks}) == (None, None, {"paragraph"})
    assert article.words == pytest.approx(1000, rel=0.1)


def test_title_and_opening_are_kept_as_typed(sample):
    article = sample.write(title="On *meetings*", start="the bank said", words=200, seed=0)
    assert article.title == "On *meetings*"
    assert article.blocks[0].kind == "paragraph"
    assert article.blocks[0].text.startswith("the bank said ")


def test_a_section_keeps_to_its_heading():
    def section(heading, nouns):
        sentences = [
            f"We saw the {a} by the {b} and then the {c} went away."
            for a, b, c in zip(nouns, nouns[1:], nouns[2:], strict=False)
        ]
        return Block("heading", heading), Block("paragraph", " ".join(sentences))

    def article(n):
        return Article(blocks=tuple(b for s in subjects for b in section(s, [f"{s}{n}x{k}" for k in range(8)])))

    subjects = ["sea", "farm", "town", "sky"]
    voice = writealike.learn([article(n) for n in range(3)])
    blocks = [block for seed in range(4) for block in voice.write(seed=seed).blocks]
    nouns = [
        word.startswith(heading.text)
        for heading, paragraph in zip(blocks[::2], blocks[1::2], strict=True)
        for word in words_of(paragraph.text)
        if "x" in word
    ]
    assert sum(nouns) / len(nouns) > 0.5  # by chance, a quarter


def test_a_ban_holds_across_sentence_ends(sample, articles):
    first, second = words_of(articles[0].blocks[0].text)[-1], words_of(articles[0].blocks[1].text)[0]
    text = " ".join(words_of(sample.write(seed=0, ban=[f"{first} {second}", "slugs"]).text()))
    assert f" {first} {second} " not in text and "slugs" not in text


def test_progress_shows_a_growing_opening_of_the_article(sample):
    shown = []
    article = sample.write(seed=0, on_progress=lambda part: shown.append(part.markdown().rstrip()))
    assert len(set(shown)) > 20
    assert all(article.markdown().startswith(text) for text in shown)


def test_what_cannot_be_written_says_why(sample):
    with pytest.raises(CannotWriteError, match=r"500 words.*too small"):
        voice_of("Banks lend money.", "Funds lend shares.").write(words=500)
    with pytest.raises(OptionError, match="--ban"):
        sample.write(title="Slugs", ban="slugs")
    with pytest.raises(OptionError, match="--words"):
        sample.write(words=10**6)
