"""Whole words and the voice's language, with an engine whose every chance is known."""

import numpy as np
import pytest

from writealike.engines.neural import NeuralEngine
from writealike.engines.protocol import Calibration
from writealike.text.habits import Habits
from writealike.write.guards.repetition import RepetitionPenalty
from writealike.write.guards.rules import Guards
from writealike.write.guards.safety import Safety
from writealike.write.neural.context import ContextWindow
from writealike.write.neural.logits import NEVER, SentenceSpec
from writealike.write.neural.scheduler import Scheduler
from writealike.write.neural.sentence import SentenceWriter
from writealike.write.request import Request
from writealike.write.sampling import Sampling


class Chain(NeuralEngine):
    """Its own template and slots. The chances of each piece of text depend only on the one before."""

    start, stops, unwritable, lists_contents, rewinds = 0, (0,), (), False, False

    def __init__(self, chances):
        self.chances = chances
        self.pieces = list(dict.fromkeys(["\n", "a", ".", ":", *(piece for row in chances.values() for piece in row)]))
        super().__init__(self, len(self.pieces), None)

    def mark(self, role):
        return [0]

    def encode(self, role, text):
        piece = max((piece for piece in self.pieces if text.startswith(piece)), key=len, default="a")
        return [self.pieces.index(piece), *self.encode(role, text[len(piece) :])] if text else []

    def decode(self, role, tokens):
        return "".join(self.pieces[token] for token in tokens)

    def slots(self, count):
        return self

    def feed(self, tokens):
        rows = (self.chances.get(self.pieces[fed[-1]], {"\n": 1}) for fed in tokens.values())
        return np.log(np.array([[row.get(piece, 1e-9) for piece in self.pieces] for row in rows], np.float32))

    def snapshot(self, slot):
        return None

    def restore(self, slot, snapshot):
        pass

    def surprisal(self, tokens):
        return np.zeros(len(tokens) - 1)


def chain(*pieces, **others):
    return {before: {after: 1} for before, after in zip(("\n", *pieces), pieces, strict=False)} | others


def write(engine, language="en", names=(), **wanted):
    habits = Habits(True, True, 10, np.empty(0))
    guards = Guards(habits=habits, language=language, quotes=habits.quotes, safety=Safety(names))
    request = Request(guards, Sampling(top_k=1), np.random.default_rng(0))
    writer, window = SentenceWriter(engine, request, engine.calibration), ContextWindow.under(engine, [])
    window.open("paragraph")
    scheduler = Scheduler(engine, 1)
    scheduler.waiting.append(
        writer.write(window, SentenceSpec(admit=lambda _: True, repetition=RepetitionPenalty(1), **wanted), attempts=1)
    )
    return next(scheduler.results()).text


SHARP = chain("We", " all", " like", " C", "#", ".") | {" C": {"#": 0.7, ".": 0.3}}


def test_a_sign_that_the_author_never_uses_may_still_finish_a_name():
    engine = Chain(SHARP)
    engine.calibration = Calibration(np.array([-NEVER * (piece == "#") for piece in engine.pieces], np.float32))
    assert write(engine) == "We all like C#."


@pytest.mark.parametrize("push", [{"room": 4}, {"urge_to_stop": lambda text: 30.0 * text.endswith("C")}])
def test_no_push_to_end_cuts_a_word(push):
    assert write(Chain(SHARP), **push) == "We all like C#."


def test_steering_goes_on_past_a_word_that_only_holds_the_letters():
    engine = Chain(
        chain("She", " said", " so", ".") | {" said": {" so": 0.55, " AI": 0.45}, " AI": {"M": 0.6, ".": 0.4}}
    )
    assert write(engine, include="AI") == "She said AI."


@pytest.mark.parametrize("room", [4, 50])
def test_sentences_end_by_the_voices_language(room):
    engine = Chain(chain("Es", " war", " 3", ".", " Mai", "!"))
    assert write(engine, "de", room=room) == "Es war 3. Mai!"
    assert write(engine, "en", room=room) == "Es war 3."


def test_half_of_a_name_is_not_taken_for_a_link():
    assert (
        write(Chain(chain("See", " Web", ".", "con", "fig", " now", "!")), names=["Web.config"])
        == "See Web.config now!"
    )


def test_next_joins_pieces_into_words():
    after_we = {" prob": 0.4, " don": 0.2, "’": 0.1, ",": 0.1, " #": 0.1, " C": 0.06, " \ufffd": 0.04}
    words = {" prob": {"ably": 0.99, ".": 0.01}, " don": {"’": 1}, "’": {"t": 1}, " C": {"#": 1}}
    prediction = Chain({"\n": {" we": 1}, " we": after_we} | words).next("we", at_start=True)
    likely = {word: chance for word, chance in prediction.items() if chance > 1e-4}
    assert likely == pytest.approx({"probably": 0.396, "don’t": 0.2, ",": 0.1, "C#": 0.06}, abs=1e-3)
    assert [word for word in prediction.attached if word in likely] == [","]
