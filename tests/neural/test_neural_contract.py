"""What the writing layer relies on, of every neural engine."""

import math
import re

import numpy as np
import pytest
from archives import post

import writealike
from writealike.article import ROLES
from writealike.engines.neural import AFTER_A_SENTENCE, encode_article, log_softmax
from writealike.engines.protocol import size_in_bytes
from writealike.sample import sample_paths

# 8-bit kernels round a little differently for each shape of batch.
CLOSE = {"abs": 0.05}


@pytest.fixture(scope="module")
def tokens(engine, sample):
    return encode_article(engine.template, sample.articles[0])[:60]


def after(engine, tokens):
    return engine.slots(1).feed({0: tokens})[0]


@pytest.mark.parametrize("role", ROLES)
def test_the_authors_text_round_trips_and_never_ends_a_block(engine, voice, role):
    template = engine.template
    known = [text for _, text in voice.split().train[0].parts() if engine.unknown_words(post(text))[0] == 0]
    assert known
    for text in known:
        assert template.decode(role, encoded := template.encode(role, text)) == text
        assert not set(encoded) & set(template.stops)


@pytest.mark.parametrize("text", ["<s> XDS", "xxunk xxbos", "a <|endoftext|> b", "## Not a heading", "- x", "a\nb"])
def test_text_that_looks_like_a_mark_stays_text(engine, text):
    template = engine.template
    spelled = template.mark("paragraph") + template.encode("paragraph", text)
    assert not set(template.encode("paragraph", text)) & set(template.stops)
    for role in set(ROLES) - {"paragraph"}:
        assert spelled[: len(template.mark(role))] != template.mark(role)


def test_every_mark_opens_with_a_stop(engine):
    assert {engine.template.start, *(engine.template.mark(role)[0] for role in ROLES)} <= set(engine.template.stops)


def test_feeding_in_pieces_equals_feeding_at_once(engine, tokens):
    slots = engine.slots(1)
    for piece in (tokens[:7], tokens[7:8], tokens[8:]):
        logits = slots.feed({0: piece})
    assert logits[0] == pytest.approx(after(engine, tokens), **CLOSE)


def test_slots_do_not_disturb_one_another(engine, tokens):
    slots = engine.slots(3)
    slots.feed({0: tokens[:5], 1: tokens[:20], 2: tokens[:9]})
    last, first = slots.feed({2: tokens[9:10], 0: tokens[5:8]})
    assert first == pytest.approx(after(engine, tokens[:8]), **CLOSE)
    assert last == pytest.approx(after(engine, tokens[:10]), **CLOSE)
    assert slots.feed({1: tokens[20:21]})[0] == pytest.approx(after(engine, tokens[:21]), **CLOSE)


def test_a_slot_goes_back_to_its_own_snapshot_or_anothers(engine, tokens):
    slots = engine.slots(2)
    slots.feed({0: tokens[:10], 1: tokens[30:50]})
    snapshot = slots.snapshot(0)
    slots.feed({0: tokens[40:60]})
    slots.restore(1, snapshot)
    slots.restore(0, snapshot)
    for logits in slots.feed({0: tokens[10:12], 1: tokens[10:12]}):
        assert logits == pytest.approx(after(engine, tokens[:12]), **CLOSE)


def test_scoring_agrees_with_stepping(engine, tokens):
    slots = engine.slots(1)
    rows = log_softmax(np.concatenate([slots.feed({0: [token]}) for token in tokens[:-1]]))
    assert np.exp(rows).sum(axis=1) == pytest.approx(1, abs=1e-4)
    assert engine.surprisal(tokens) == pytest.approx(-rows[np.arange(len(rows)), tokens[1:]], **CLOSE)


def test_a_score_pays_for_every_token_of_a_text_longer_than_the_window(engine, voice):
    article = max(voice.split().train, key=lambda article: article.words)
    score = engine.score([article])
    assert score.tokens == len(encode_article(engine.template, article)) - 1 > (engine.window or 0)
    nats = math.log(score.perplexity) * score.tokens + engine.unknown_words(article)[1]
    assert score.bits_per_byte == pytest.approx(nats / math.log(2) / size_in_bytes([article]))


def test_next_gives_whole_words_with_the_chances_that_scoring_gives(engine):
    prediction = engine.next("It is one of", at_start=True)
    assert list(prediction.values()) == sorted(prediction.values(), reverse=True)
    assert 0.1 < sum(prediction.values()) <= 1.001
    opening = [engine.template.start, *engine.template.mark("paragraph")]
    shorter, longer = (
        opening + engine.template.encode("paragraph", f"{AFTER_A_SENTENCE} {text}")
        for text in ("It is one of", "It is one of the")
    )
    chance = math.exp(-engine.surprisal(longer)[len(shorter) - 1 :].sum())
    assert 0.5 * chance < prediction["the"] <= 1.05 * chance


@pytest.mark.parametrize("words", ["", "It is one of", "The committee", "I don", "The wheel"])
def test_next_offers_only_words_and_closing_punctuation(engine, words):
    prediction = engine.next(words, at_start=True)
    shape = r"\w+(['’.-]\w+)*" + r"|[.,;:!?…)—–]|" * bool(words)
    assert prediction and all(re.fullmatch(shape, word) for word in prediction), prediction


def test_the_same_seed_repeats_a_run_and_saving_changes_nothing(voice, engine_name, quick_options):
    again = writealike.learn(sample_paths())
    again.tune(engine_name, **quick_options[engine_name])
    assert again.next("of the", engine=engine_name) == voice.next("of the", engine=engine_name)
    assert again.write(words=120, seed=0) == voice.write(words=120, seed=0)
