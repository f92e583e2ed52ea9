import re
from collections import Counter

import pytest
from archives import draws, post, voice_of
from promises import Checker, text_of, words_of

import writealike
from writealike import Article, Block, CannotWriteError, OptionError

both_engines = pytest.mark.parametrize("engine", ["markov", "ngram"])


@pytest.fixture(scope="module")
def prose(sample):
    return [w for a in sample.articles for b in a.blocks if b.kind == "paragraph" for w in b.text.split()]


@both_engines
def test_every_word_seen_once_can_be_included_among_words_that_the_author_put_beside_it(sample, prose, engine):
    counts, text = Counter(words_of(" ".join(map(text_of, sample.articles)))), " ".join(words_of(" ".join(prose)))
    once = [word for word in prose if word.isalpha() and counts[word] == 1][::20]
    lines = [sample.say(include=word, engine=engine, seed=0)[0] for word in once]
    assert len(once) > 20 and Checker(sample.articles).in_sentences(lines) == []
    trios = [re.search(rf"\w+ {word} \w+", " ".join(words_of(line))) for word, line in zip(once, lines, strict=True)]
    assert sum(bool(trio and trio[0] in text) for trio in trios) >= (1 if engine == "markov" else 0.8) * len(once)


@both_engines
@pytest.mark.parametrize(
    "options, pattern",
    [
        ({"include": "COMPOST HEAP"}, r".*\bcompost heap\b.*"),
        ({"include": "slugs marrow"}, r".*\b[Ss]lugs marrow\b.*"),
        ({"end": "the shed"}, r".+ the shed\."),
        ({"end": "of the quantum yaks!"}, r".+ of the quantum yaks!"),
        ({"start": "Mrs Thrupp", "include": "marrow"}, r"Mrs Thrupp\b.*\bmarrow\b.*"),
        ({"start": "Mrs Thrupp", "include": "thrupp"}, r"Mrs Thrupp\b.+"),
        ({"start": "The committee", "end": "the gate."}, r"The committee\b.* the gate\."),
        ({"start": "I", "include": "slugs", "end": "the shed", "max_words": 20}, r"I\b.*slugs.* the shed\."),
        ({"include": "slugs", "max_chars": 50}, r"(?=.*[Ss]lugs).{,50}"),
        ({"max_words": 6}, r"\S+( \S+){,5}"),
        ({"min_words": 60}, r"\S+( \S+){59,}"),
        ({"min_words": 12, "max_words": 12, "include": "the"}, r"\S+( \S+){11}"),
    ],
)
def test_constraints_are_met_within_the_promises(sample, engine, options, pattern):
    lines = sample.say(3, engine=engine, seed=0, **options)
    assert all(re.fullmatch(pattern, line) for line in lines), lines
    assert Checker(sample.articles).in_sentences(lines) == []


def test_include_draws_as_the_chain_would():
    said = Counter(draws(voice_of(*["we like tea"] * 3, "they like gin", "we hate tea", order=1), 2000, include="like"))
    shares = {"we like tea": 9 / 16, "we like gin": 3 / 16, "they like tea": 3 / 16, "they like gin": 1 / 16}
    assert {line: count / 2000 for line, count in said.items()} == pytest.approx(shares, abs=0.035)


def test_a_long_typed_phrase_is_exempt_from_the_copy_rule(sample):
    phrase = next(m[0] for a in sample.articles for b in a.blocks if (m := re.search(r"(?<= )([a-z]+ ){12}", b.text)))
    assert phrase.strip() in sample.say(include=phrase, seed=0)[0]


@pytest.mark.parametrize(
    "options, named",
    [
        ({"include": "escrow"}, 'never saw "escrow"'),
        ({"end": "escrow"}, 'never saw "escrow"'),
        ({"include": "slugs", "ban": "slugs"}, "--ban"),
        ({"min_words": 9, "max_words": 8}, "--min-words needs more than --max-words"),
        ({"start": "The committee met", "max_words": 2}, "--start needs more than --max-words"),
        ({"min_words": 15, "max_chars": 35}, "--max-chars"),
        ({"include": "wheelbarrow", "max_chars": 11}, "--max-chars"),
    ],
)
def test_constraints_that_cannot_be_met_name_the_one_in_the_way(sample, options, named):
    with pytest.raises(writealike.WritealikeError, match=named):
        sample.say(seed=0, **options)


def test_a_bot_never_says_the_same_thing_twice(tmp_path):
    voice, history = voice_of("Rates rose.", "Rates fell.", "Rates held."), tmp_path / "said.txt"
    history.write_text("Rates held.")
    said = [voice.say(history=history, max_copy="off", seed=0)[0] for _ in range(2)]
    with pytest.raises(CannotWriteError, match="repeated"):
        voice.say(history=history, max_copy="off", seed=0)
    assert history.read_text().splitlines() == ["Rates held.", *said]
    assert sorted(said) == ["Rates fell.", "Rates rose."]


def test_about_keeps_to_a_subject(sample):
    def mentions(**options):
        return sum(sample.write(seed=seed, words=300, **options).text().count("wheelbarrow") for seed in range(5))

    assert mentions(about="wheelbarrow") > 3 * mentions() + 5


@pytest.mark.parametrize("words", [40, 600])
def test_headings_give_the_outline(sample, words):
    article = sample.write(heading=["Slugs", "2. The shed", "Slugs"], words=words, seed=0)
    assert [block.text for block in article.blocks if block.kind == "heading"] == ["Slugs", "2. The shed", "Slugs"]
    assert Checker(sample.articles).in_article(article, words) == []


@pytest.mark.parametrize(
    "last", [Block("paragraph", "Fine :) and then. But Mrs Thrupp"), Block("heading", "Next"), None]
)
def test_a_draft_is_kept_and_finished(sample, last):
    blocks = (*sample.articles[0].blocks[:2], *filter(None, [last]))
    article = sample.write(continue_=Article(title="Mine", blocks=blocks), words=400, seed=0)
    assert (article.title, article.subtitle, article.blocks[:2]) == ("Mine", None, blocks[:2])
    assert article.blocks[len(blocks) - 1].text.startswith(blocks[-1].text)
    assert article.words == pytest.approx(400, rel=0.1)
    assert all(block.text[-1] in ".?!:”)" for block in article.blocks if block.kind == "paragraph")


@pytest.mark.parametrize("source", ["# Slugs again\n", "---\ntitle: Slugs again\ndraft: true\n---\n"])
def test_a_draft_may_be_only_a_title(sample, tmp_path, source):
    (tmp_path / "draft.md").write_text(source)
    article = sample.write(continue_=tmp_path / "draft.md", words=100, seed=0)
    assert (article.title, article.words) == ("Slugs again", pytest.approx(100, rel=0.1))


@pytest.mark.parametrize("item, goes_on", [("Tea for the committee", False), ("Tea for the committee,", True)])
def test_a_last_list_item_is_finished_only_if_it_breaks_off(sample, item, goes_on):
    last = sample.write(continue_=Article(blocks=(Block("item", item),)), words=100, seed=0).blocks[0]
    assert (last.kind, last.text.startswith(item), last.text != item) == ("item", True, goes_on)


def test_a_draft_longer_than_the_article_is_refused(sample):
    with pytest.raises(CannotWriteError, match="--words"):
        sample.write(continue_=sample.articles[0], words=100)
    with pytest.raises(OptionError, match="--start"):
        sample.write(continue_=post("Hello."), start="And")
