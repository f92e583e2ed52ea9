"""Held-out loss for the time spent, from scratch: `tune` beside fastai's default AWD-LSTM.

    python benchmarks/lstm_learning.py ARCHIVE --fastai 10 --ours 1 5

Both read the same tokens and are scored on the same batches. fastai's clock stops for loading and scoring.
"""

import argparse
import time

import torch
from fastai.text.all import Callback, CancelFitException, ParamScheduler
from lstm_peer import encoded, fastai_learner

import writealike
from writealike.train.lstm.recipe import held_out_batches

CHECKS = 5


class ByTheClock(Callback):
    """Fits the one-cycle schedule to a time budget, and prints the held-out loss along the way."""

    order = ParamScheduler.order - 1

    def __init__(self, seconds, held_out):
        super().__init__()
        self.seconds, self.held_out = seconds, held_out

    def before_fit(self):
        self.started, self.evaluations, self.tokens = time.monotonic(), 0, 0

    def before_batch(self):
        spent = time.monotonic() - self.started
        if spent >= self.seconds * (self.evaluations + 1) / CHECKS:
            loss = held_out_loss(self.model, self.held_out)
            print(f"fastai at {spent:.0f} s: loss {loss:.3f}, {self.tokens:,} tokens", flush=True)
            self.started, self.evaluations = time.monotonic() - spent, self.evaluations + 1
        if spent >= self.seconds:
            raise CancelFitException
        self.learn.pct_train = spent / self.seconds
        self.tokens += self.x.numel()


@torch.no_grad()
def held_out_loss(model, batches):
    carried, rows = model[0].hidden, model[0].bs
    model.eval().reset()
    nats = sum(
        torch.nn.functional.cross_entropy(model(inputs)[0].flatten(0, 1), targets.flatten(), reduction="sum").item()
        for inputs, targets in batches
    )
    model.train()
    model[0].hidden, model[0].bs = carried, rows
    return nats / sum(batch.tokens for batch in batches)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive")
    parser.add_argument("--fastai", type=float, nargs="*", default=[], metavar="MINUTES")
    parser.add_argument("--ours", type=float, nargs="*", default=[], metavar="MINUTES")
    parser.add_argument("--rate", type=float, default=1e-3, help="fastai's peak rate; the default is its own")
    arguments = parser.parse_args()

    for minutes in arguments.fastai:
        vocabulary, train, validation = encoded(writealike.learn(arguments.archive).split())
        clock = ByTheClock(60 * minutes, held_out_batches(validation))
        learner = fastai_learner(vocabulary, train)
        with learner.no_bar(), learner.no_logging():
            learner.fit_one_cycle(10_000, arguments.rate, div=10, cbs=clock)
    for minutes in arguments.ours:
        voice, started = writealike.learn(arguments.archive), time.monotonic()
        report = voice.tune("lstm", base="none", minutes=minutes)
        for check in report.evaluations[1:]:
            print(f"writealike at {check.seconds:.0f} s of training: loss {check.loss:.3f}")
        print(f"writealike, {time.monotonic() - started:.0f} s in all: loss {report.after.loss:.3f}")


if __name__ == "__main__":
    main()
