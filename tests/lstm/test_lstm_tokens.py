import pytest
from archives import post
from hypothesis import given
from hypothesis import strategies as st

from writealike.engines.lstm.tokenizer import MARKERS, RESERVED, WordTemplate, choose_vocabulary, join, tokenize
from writealike.text.tokens import GLUE

AWKWARD = ["a", "no ", "No ", "NO", "I", "İ", "ß", "ǅ", "Σ", "n't", "’S", "'", '"', ".", ",", "-", "!!", "4", "0"]
AWKWARD += [" ", "\n", "\xa0", "日", "ि", "\u200d", "👩", "U.S.", "<capital>", "no no no ", "aaa"]
awkward_text = st.lists(st.sampled_from(AWKWARD), max_size=40).map("".join)


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("The bank's NEW fees.", "<capital> the bank ~'s <capitals> new fees ~."),
        ("I don’t, can't, won't", "I do ~n’t ~, ca ~n't ~, wo ~n't"),
        ("(long-term, U.S.): $1,200.50!", "(~ long ~-~ term ~, <capitals> u.s. ~) ~: $~ 1,200.50 ~!"),
        ("McKay and O'Brien", "McKay and O'Brien"),
        ("sooooo good!!!! 10000", "s <repeat> 5 ~o good <repeat> 4 ~! 10000"),
        ("very very very very good good good", "<repeat-word> 4 very good good good"),
        ("No No No No", "<repeat-word> 4 <capital> no"),
        ("xxunk <capital>", "xxunk <~ capital ~>"),
        ("one\ntwo", "one ~\n~ two"),
        ("日本語 नमस्ते", "日 ~本 ~語 नमस्ते"),
    ],
)
def test_tokens(text, tokens):
    assert tokenize(text) == tokens.replace("~", GLUE).split(" ")
    assert join(tokenize(text)) == text


@given(st.lists(awkward_text | st.text(st.characters(exclude_characters=GLUE)), min_size=10, max_size=10))
def test_any_text_turns_back_into_itself(texts):
    assert [join(tokenize(text)) for text in texts] == texts


@pytest.mark.parametrize("text", ["!" * 250, "a" * 101, " ".join(["no"] * 150)])
def test_repeats_too_long_for_one_marker(text):
    assert join(tokenize(text)) == text


@given(st.lists(st.sampled_from([*MARKERS, "4", "2019", "word", f"{GLUE}.", f"({GLUE}", f"{GLUE}-{GLUE}"])))
def test_whatever_a_model_writes_only_grows_and_shows_no_marker(tokens):
    text = join(tokens)
    assert all(text.startswith(join(tokens[:length])) for length in range(len(tokens)))
    assert "<" not in text
    assert GLUE not in text


def test_a_sign_is_dropped_where_a_word_is_due():
    assert join("long ~-~ ~-~ ~, term".replace("~", GLUE).split()) == "long-term"


def test_rare_words_are_unknown_and_still_decoded():
    vocabulary = choose_vocabulary([post("rates rose", "Rates fell", "rates rose")], min_count=2, most=100)
    assert vocabulary == [*RESERVED, "rates", "rose"]
    template, text = WordTemplate(vocabulary), '"Don\'t," said McKay (long-term, U.S.): $1,200.50!'
    assert template.encode("paragraph", "rates fell")[1] in template.unwritable
    assert template.decode("paragraph", template.encode("paragraph", text)) == text


def test_a_full_vocabulary_keeps_the_commonest_words():
    assert choose_vocabulary([post("a b b c c c")], min_count=1, most=2) == [*RESERVED, "c", "b"]
