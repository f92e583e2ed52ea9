import json

import pytest
from archives import voice_of
from command_line import run

import writealike

CATS = ("The cat sat on the mat.", "The cat sat by the door.", "The cat ran (fast) to Mr. Fox.", "A cat ran.")


@pytest.mark.parametrize("engine", ["markov", "ngram"])
@pytest.mark.parametrize("words", ["", "of the", "the blorf", "blorf the", "I am sorry to"])
@pytest.mark.parametrize("blended", [False, True])
def test_the_shares_of_the_contexts_make_up_each_probability(sample, engine, words, blended):
    voice = writealike.blend([sample, voice_of(*CATS)]) if blended else sample
    prediction = voice.next(words, engine=engine, top=10, explain=True)
    assert prediction == voice.next(words, engine=engine, top=10)
    assert sum(context.weight for context in prediction.contexts) == pytest.approx(1)
    shares = {word: sum(context.shares.get(word, 0) for context in prediction.contexts) for word in prediction}
    assert shares == pytest.approx(prediction, rel=1e-3)


def test_each_context_tried_comes_with_its_counts():
    contexts = voice_of(*CATS).next("my cat", engine="ngram", at_start=True, explain=True).contexts
    assert [(context.name, context.seen, context.counts.get("sat")) for context in contexts[:3]] == [
        ("“my cat” at a sentence’s start", 0, None),
        ("“my cat”", 0, None),
        ("“cat”", 4, 2),
    ]
    assert contexts[3].weight == pytest.approx(contexts[2].backoff)


def test_evidence_says_what_its_count_is_a_count_of():
    voice = voice_of(*CATS)
    found = voice.evidence("my cat", "sat")
    assert (found.count, found.after, found.out_of) == (2, "cat", 4)
    assert voice.evidence("The cat", ".", engine="ngram").after == ""


@pytest.mark.parametrize(
    "text, sentence", [("It sat. The cat", "The cat"), ("It sat.", ""), ("It ran to Mr.", "It ran to Mr."), ("", "")]
)
def test_only_the_sentence_in_progress_counts(text, sentence):
    voice = voice_of(*CATS)
    assert voice.next(text, last_sentence=True) == voice.next(sentence, at_start=True)


def test_a_prediction_says_which_candidates_take_no_space():
    voice = voice_of(*CATS)
    assert voice.next("cat ran", engine="ngram", top=2).attached == ["."]
    assert voice.next("cat ran (", engine="ngram", top=1).attached == ["fast"]


def test_the_command_explains(tmp_path):
    voice_of(*CATS).save(path := tmp_path / "cats.voice")
    shown = run("next", path, "my cat", "--engine", "ngram", "--explain").stdout
    assert "After “my cat”: never seen" in shown and "backs off with weight 0." in shown and "2 of 4" in shown
    assert json.loads(run("next", path, "cat", "--explain", "--json").stdout)["contexts"][0]["counts"]["ran."] == 1
