"""Training and writing speed beside fastai's, on a model of fastai's default size, and the gap between their logits.

    python benchmarks/lstm_speed.py VOICE

VOICE has an lstm. It is widened with zeros, so that it writes as it was tuned to and costs what the full size costs.
"""

import argparse
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from fastai.text.all import Callback, CancelFitException, save_pickle
from harness import WRITEALIKE, print_table, run, seconds
from lstm_peer import encoded, fastai_learner

import writealike
from writealike import store
from writealike.engines.lstm.model import LstmEngine, Sizes
from writealike.engines.lstm.tokenizer import tokenize
from writealike.train.learner import DistributedState, Learner, Stage, TrainingPlan
from writealike.train.lstm.fastai import read_checkpoint
from writealike.train.lstm.network import Network
from writealike.train.lstm.recipe import training_batches
from writealike.train.options import LstmOptions

SIZES, ROWS, WINDOW = Sizes(400, 1152), 52, 70
STEPS, PREDICTED, WORDS = 6, 100, 800


class Stopwatch(Callback):
    """Times the steps after the first, which warms up."""

    def after_batch(self):
        if self.iter == 0:
            self.started = time.perf_counter()
        elif self.iter == STEPS:
            self.tokens_a_second = STEPS * ROWS * WINDOW / (time.perf_counter() - self.started)
            raise CancelFitException


def training_speed(vocabulary, articles, in_bfloat16):
    network = Network(vocabulary, SIZES, LstmOptions(), in_bfloat16)
    stage = Stage("", torch.optim.Adam(network.parameters(), fused=True), schedule=lambda done: 1)
    course = TrainingPlan(
        network=network,
        portion=lambda _, rng: training_batches(articles, ROWS, WINDOW, rng),
        held_out=[],
        stages=[stage],
        max_gradient_norm=0.3,
    )
    learner = Learner(course, seed=0)
    learner.begin(stage)
    learner.step(stage, 1)
    warm_up = learner.tokens
    spent = seconds(lambda: [learner.step(stage, 1) for _ in range(STEPS)], 1)
    return (learner.tokens - warm_up) / spent


def logit_gap(learner, vocabulary, tokens, folder):
    torch.save(learner.model.state_dict(), folder / "model.pth")
    save_pickle(folder / "vocabulary.pkl", vocabulary)
    learner.model.eval().reset()
    with torch.no_grad():
        theirs = learner.model(tokens[None])[0][0].numpy()
    slots = LstmEngine(read_checkpoint(folder)).slots(1)
    return np.abs(np.concatenate([slots.feed({0: [token]}) for token in tokens.tolist()]) - theirs).max()


def save_widened(source, path):
    contents = store.load(source)
    tuned = contents.tuned["lstm"]
    arrays = dict(tuned.arrays)
    for name, shape in SIZES.shapes(len(arrays["bias"])):
        gates = 4 if name.startswith("layers") else 1
        wide = np.zeros(shape, np.float16)
        narrow = arrays[name].reshape(gates, -1, *arrays[name].shape[1:])
        wide.reshape(gates, -1, *shape[1:])[tuple(map(slice, narrow.shape))] = narrow
        arrays[name] = wide
    store.save(path, replace(contents, tuned={"lstm": replace(tuned, arrays=arrays)}))


def writing_speed(voice):
    """Tokens of finished articles, so refused sentences count against it."""
    articles = []
    voice.say(seed=0)  # loads the engine
    spent = seconds(lambda: articles.extend(voice.write(words=WORDS, seed=seed) for seed in range(3)), 1)
    return sum(len(tokenize(text)) for article in articles for _, text in article.parts()) / spent


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("voice", type=Path)
    source = parser.parse_args().voice

    vocabulary, train, validation = encoded(writealike.load(source).split())
    learner, stopwatch = fastai_learner(vocabulary, train, bs=ROWS, seq_len=WINDOW), Stopwatch()
    with learner.no_bar(), learner.no_logging():
        learner.fit(1, cbs=stopwatch)
    rows = [("training in 32 bits", stopwatch.tokens_a_second, training_speed(vocabulary, train, False))]
    if DistributedState().has_fast_bfloat16:
        rows.append(("training in bfloat16", stopwatch.tokens_a_second, training_speed(vocabulary, train, True)))

    with tempfile.TemporaryDirectory() as folder:
        gap = logit_gap(learner, vocabulary, validation[0][:100], Path(folder))
        save_widened(source, path := Path(folder) / "wide.voice")
        writing = writing_speed(writealike.load(path))
        command = seconds(lambda: run(WRITEALIKE, "write", path, "--words", WORDS, "--seed", 0), 2)
    for last in (False, True):
        spent = seconds(lambda last=last: learner.predict("2 3", PREDICTED, no_bar=True, only_last_word=last), 1)
        rows.append((f"writing, against `predict(only_last_word={last})`", PREDICTED / spent, writing))

    table = [(what, f"{theirs:,.0f}", f"{ours:,.0f}", f"{ours / theirs:.1f}×") for what, theirs, ours in rows]
    print_table("Tokens a second", [("", "fastai", "writealike", "ratio"), *table])
    print(f"\nThe whole command for {WORDS} words: {command:.1f} s. Largest gap between logits: {gap:.1e}.")


if __name__ == "__main__":
    main()
