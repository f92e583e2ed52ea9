"""Training and writing speed beside fastai's, on a model of fastai's default size, and the gap between their logits.

    python benchmarks/lstm_speed.py ARCHIVE [--minutes 1]

fastai writes the checkpoint that `tune` starts from, so the two models have the same size and vocabulary.
"""

import argparse
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from fastai.text.all import Callback, CancelFitException, save_pickle
from harness import WRITEALIKE, print_table, run, seconds
from lstm_peer import encoded, fastai_learner

import writealike
from writealike.engines.lstm.checkpoint import read_checkpoint
from writealike.engines.lstm.engine import LstmEngine
from writealike.engines.lstm.tokens import tokenize

ROWS, WINDOW = 52, 70
STEPS, PREDICTED, WORDS = 10, 100, 800


class Stopwatch(Callback):
    """Times the steps after the first, which warms up."""

    def after_batch(self):
        if self.iter == 0:
            self.started = time.perf_counter()
        elif self.iter == STEPS:
            self.tokens_a_second = STEPS * ROWS * WINDOW / (time.perf_counter() - self.started)
            raise CancelFitException


def training_speed(voice, base, minutes):
    """Tokens a second with every layer learning, leaving out the steps that end in a held-out check."""
    steps = []
    options = {"base": base, "minutes": minutes, "batch_size": ROWS, "frozen_share": 0, "learning_rate": 5e-3}
    report = voice.tune(
        "lstm", on_progress=lambda progress: steps.append((time.perf_counter(), progress.check)), **options
    )
    steps = [step for step in steps if step[1]]
    times = [end - start for (start, check), (end, later) in pairwise(steps) if check is later]
    return report.tokens / len(steps) / np.mean(times)


def logit_gap(learner, folder, tokens):
    learner.model.eval().reset()
    with torch.no_grad():
        theirs = learner.model(tokens[None])[0][0].numpy()
    lanes = LstmEngine(read_checkpoint(folder)).lanes(1)
    return np.abs(np.concatenate([lanes.feed({0: [token]}) for token in tokens.tolist()]) - theirs).max()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive")
    parser.add_argument("--minutes", type=float, default=1, help="for `tune`; a model that can write needs about one")
    arguments = parser.parse_args()

    voice = writealike.learn(arguments.archive)
    vocabulary, train, validation = encoded(voice.split())
    learner, stopwatch = fastai_learner(vocabulary, train, bs=ROWS, seq_len=WINDOW), Stopwatch()
    with learner.no_bar(), learner.no_logging():
        learner.fit(1, cbs=stopwatch)
    predicting = [
        PREDICTED / seconds(lambda last=last: learner.predict("2 3", PREDICTED, no_bar=True, only_last_word=last), 1)
        for last in (False, True)
    ]

    with tempfile.TemporaryDirectory() as name:
        folder, path = Path(name), Path(name) / "lstm.voice"
        torch.save(learner.model.state_dict(), folder / "model.pth")
        save_pickle(folder / "vocabulary.pkl", vocabulary)
        gap = logit_gap(learner, folder, validation[0][:100])
        training = training_speed(voice, folder, arguments.minutes)
        voice.save(path)
        articles = []
        writing = seconds(lambda: articles.extend(voice.write(words=WORDS, seed=seed) for seed in range(3)), 1)
        command = seconds(lambda: run(WRITEALIKE, "write", path, "--words", WORDS, "--seed", 0))
    kept = sum(len(tokenize(text)) for article in articles for _, text in article.parts()) / writing

    rows = [
        ("training", stopwatch.tokens_a_second, training),
        ("writing, against `predict`", predicting[0], kept),
        ("writing, against `predict(only_last_word=True)`", predicting[1], kept),
    ]
    table = [(what, f"{theirs:,.0f}", f"{ours:,.0f}", f"{ours / theirs:.1f}×") for what, theirs, ours in rows]
    print_table("Tokens a second", [("", "fastai", "writealike", "ratio"), *table])
    print(f"\nThe whole command for {WORDS} words: {command:.1f} s. Largest gap between logits: {gap:.1e}.")


if __name__ == "__main__":
    main()
