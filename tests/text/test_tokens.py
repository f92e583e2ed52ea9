import pytest
from archives import post
from hypothesis import given
from hypothesis import strategies as st

from writealike.language_guess import guess_language
from writealike.segmentation import has_unspaced
from writealike.text.corpus import Corpus, Splitting
from writealike.text.punctuation import abbreviations, cut_corpus
from writealike.text.sentences import split_sentences
from writealike.text.spacing import tidy
from writealike.text.tokens import START, join, tokenize
from writealike.text.words import fold_text, hash_words

AWKWARD = '"Don\'t," said McKay (long-term, U.S.): $1,200.50!'
prose = st.text("ab Z.,!?:\"'()—\n\xa0é世1") | st.text("世界我们は。「」！，a .ไปม่") | st.text()
tidy_text = prose.map(tidy).filter(bool)


def decoded(corpus):
    return "".join(corpus.decode(corpus.tokens[corpus.tokens != START])).lstrip()


@given(tidy_text | st.just(AWKWARD))
def test_tokens_join_to_the_same_text(text):
    assert join(tokenize(text)) == text


@given(tidy_text | st.just(AWKWARD))
def test_both_count_engines_corpora_decode_to_the_same_text_and_words(text):
    words = Corpus.of([post(text)], Splitting())
    for corpus in (words, cut_corpus(words, abbreviations(words))):
        assert decoded(corpus) == text
        assert corpus.words()[:-1].tolist() == hash_words(text).tolist()


@given(tidy_text)
def test_sentences_join_to_the_same_text(text):
    sentences = split_sentences(text)
    assert "".join(sentences) == text
    assert all(s.strip() and (s[0].isspace() or has_unspaced(text)) for s in sentences[1:])


@pytest.mark.parametrize(
    "expected",
    [
        ["ok so rates fell.", " nobody cared.", " i slept."],
        ["Acme Inc. Chief Dana quit.", " The U.S. Treasury said no."],
        ['"Why?" she asked.', " It was 5%.", "\nSo did I."],
        ["It was the last year--i.e., from May.", " Then it was not."],
        ["Er kam am 3. Mai, und das ist z. B. nicht gut.", " Die Katze schläft."],
        ["Он не знал, что это так.", " И я не знал!"],
        ["It was the '90s.", " We were young.", " The boys' hats fell."],
        ["Llegó a las 3 p. m. con la niña.", " Y se fue."],
        ["यह ठीक है।", " वह घर गया।"],
        ["他说：“好。”", "然后走了！", "apt 呢？"],
        ["「そうですね。」と言った。", "雨が降った。"],
        ["วันนี้อากาศดีมากและฉันไปตลาดกับแม่ ตอนเช้า"],
        ["วันนี้อากาศดีมากและฉันไปตลาดกับแม่", " พรุ่งนี้เราจะไปทะเลกับเพื่อน"],
    ],
)
def test_sentences_part_where_a_reader_would(expected):
    text = "".join(expected)
    assert split_sentences(text, guess_language(text)) == expected


@pytest.mark.parametrize("unit, count", [('He said "no (really) twice." It was so. ', 6000), ("word ", 1)])
def test_a_huge_paragraph_splits_as_small_ones_do(unit, count):
    assert len(split_sentences((unit * (3000 if count > 1 else 30_000)).strip())) == count


def test_folding_keeps_letters_of_every_script():
    assert fold_text("Don't GO — Straße, हिन्दी!") == "dont go straße हिन्दी"
