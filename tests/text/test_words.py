"""One definition of "the same word", wherever words are compared."""

import pytest
from archives import draws, post, voice_of
from hypothesis import given
from hypothesis import strategies as st

import writealike
from writealike.text.bans import Bans
from writealike.text.phrases import Phrase
from writealike.text.punctuation import cut
from writealike.text.tokens import GLUE
from writealike.text.words import fold_text, fold_word, fold_words

SAME = [
    ("Bank", "(bank),"), ("don't", "DON’T"), ("м'ясо", "мʼясо"), ("Straße", "STRASSE"), ("café", "cafe\u0301"),
    ("İstanbul", "istanbul"), ("fine", "ﬁne"), ("bank", "ｂａｎｋ"), ("Acme", "Acme™"), ("замок", "за\u0301мок"),
    ("كتب", "كَتَـبَ"), ("שלום", "שָׁלוֹם"), ("C#", "c♯."), ("C++", "“c++”"), ("net", "...net"), ("tag", "#tag"),
    ("18", "18+"),
]  # fmt: skip
DIFFERENT = [
    ("C++", "C#"), ("C", "C++"), ("C", "C#"), (".NET", "net"), ("दिल", "दाल"), ("दल", "दाल"), ("कम", "कमी"),
    ("பல்", "பால்"), ("cafe", "café"), ("ọkọ́", "ọkọ̀"), ("мои", "мой"),
]  # fmt: skip


@pytest.mark.parametrize("one, other", SAME + DIFFERENT)
def test_copies_bans_and_wanted_phrases_agree_on_what_is_the_same_word(one, other):
    same, text = (one, other) in SAME, f"so we say {other} to them"
    assert voice_of(f"so we say {one} to them").check(text).longest == (6 if same else 3)
    assert Bans([one]).are_in(text) == Phrase(one).is_in(text) == same


@pytest.mark.parametrize("piece", ["—", "++", "❤\ufe0f", "\u0361°", "\u093e", "..."])
def test_signs_alone_are_no_word_and_so_break_no_copied_run(piece):
    assert voice_of("we met at the gate").check(f"we met {piece} at the gate").longest == 5


@given(st.text("aC1+#.,(-'दि", min_size=1, max_size=8))
def test_cutting_punctuation_off_and_folding_leave_a_word_the_same(token):
    [word] = [piece for piece in cut([token], ())[0] if GLUE not in piece]
    assert fold_word(word) == fold_word(token)
    assert fold_words(fold_text(token)) == fold_words(token)


@pytest.mark.parametrize(
    "ban, text, banned",
    [
        ("tax", "a tax+fraud case", True), ("C++", "in C/C++11 only", True), ("C#", "C#'s way", True),
        (".NET", "on ASP.NET", True), ("e-mail", "an email", True), ("C", "C++11", False), ("AI", "she said", False),
    ],
)  # fmt: skip
def test_a_ban_reaches_into_compounds(ban, text, banned):
    assert Bans([ban]).are_in(text) == banned


@pytest.mark.parametrize("phrase, text", [("AI", "she said"), ("tax", "tax-free"), ("we'll", "well"), ("don", "don’t")])
def test_a_wanted_phrase_must_stand_whole(phrase, text):
    assert not Phrase(phrase).is_in(text)
    assert Phrase(phrase).is_in(f"{text} ({phrase})")


@pytest.mark.parametrize("engine", ["markov", "ngram"])
@pytest.mark.parametrize("wanted, banned", [("C#", "C++"), ("C", "C#"), ("दाल", "दिल")])
def test_one_word_is_included_while_its_lookalike_is_banned(engine, wanted, banned):
    voice = voice_of(*(f"We like {word} a lot." for word in ("C", "C#", "C++", "दाल", "दिल")))
    assert all(wanted in line.split() for line in draws(voice, 5, engine=engine, include=wanted, ban=banned))


def test_titles_that_differ_by_a_sign_are_different_titles():
    voice = writealike.learn([post(f"Post {n}.", title=f"Why I love {n}") for n in ("C", "C#", "C++")])
    voice.remove(title="why i love c++")
    assert [article.title for article in voice.articles] == ["Why I love C", "Why I love C#"]
