from dataclasses import replace

import pytest
from archives import post, voice_of

from writealike import Block, TooLittleTextError
from writealike.engines.archive import Archive, Settings
from writealike.train.split import split_archive


def sides(articles, kept=None):
    split = split_archive(Archive(lambda: articles, Settings()), kept)
    return split.train, split.validation, split.test


def test_by_date_whatever_the_source_order(sample):
    oldest_first = list(sample.articles)
    assert sides(oldest_first[::-1]) == (oldest_first[:16], oldest_first[16:18], oldest_first[18:])


def test_by_source_order_without_dates(sample):
    articles = [replace(article, date=None) for article in reversed(sample.articles)]
    assert sides(articles) == (articles[:16], articles[16:18], articles[18:])


@pytest.mark.parametrize("gap", [" ", "\n\n"])
def test_one_long_text_is_cut_into_contiguous_parts(sample, gap):
    text = gap.join(block.text for article in sample.articles for block in article.blocks)
    parts = [" ".join(b.text for a in side for b in a.blocks).split() for side in sides([post(*text.split("\n\n"))])]
    assert [word for part in parts for word in part] == text.split()
    assert [len(part) / len(text.split()) for part in parts] == pytest.approx([0.8, 0.1, 0.1], abs=0.01)


def test_a_near_duplicate_joins_the_older_post(sample):
    old = sample.articles[0]
    repost = replace(old, title="Again", date="2099-01-01", blocks=(Block("paragraph", "An old one."), *old.blocks[1:]))
    train, _, test = sides([*sample.articles, repost])
    assert repost in train
    assert test == list(sample.articles[18:])


def test_a_kept_split_never_holds_out_what_may_have_been_trained_on(sample):
    first = split_archive(Archive(lambda: sample.articles[:10], Settings()))
    retitled = replace(first.test[0], title="A copy")
    train, validation, test = sides([*sample.articles, retitled], first.ids())
    assert (validation, test) == (first.validation, [*first.test, retitled])
    assert train == [*first.train, *sample.articles[10:]]


def test_a_small_archive_is_told_how_much_more_it_needs():
    with pytest.raises(TooLittleTextError, match=r"has 3 words.*Add 997 more"):
        voice_of("Banks lend money.").compare()
