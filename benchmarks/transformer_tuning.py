"""Held-out loss for the time spent: `tune` beside a plain PEFT LoRA loop on the same base and articles.

    python benchmarks/transformer_tuning.py ARCHIVE --plain 10 --ours 10 [--base BASE] [--save ME.voice] [--busy]

Both are scored on the held-out sample that `tune` reports, and on the first 256 tokens of each held-out article.
--busy runs it all beside a program that keeps one core busy.
"""

import argparse
import atexit
import resource
import subprocess
import sys
import time

import numpy as np
import torch
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForCausalLM

import writealike
from writealike.engines.neural import encode_article
from writealike.engines.transformer.base import find_base
from writealike.engines.transformer.template import MarkdownTemplate
from writealike.train.learner import Batch
from writealike.train.transformer.recipe import held_out

WINDOW = 256


def plain_loop(base, stream, minutes):
    """Rank 16 on all linear layers, AdamW at 5e-4 falling linearly, two windows a step. Loading is free."""
    torch.manual_seed(0)
    lora = LoraConfig(r=16, lora_alpha=32, target_modules="all-linear")
    model = get_peft_model(AutoModelForCausalLM.from_pretrained(base.folder, dtype=torch.float32), lora)
    optimizer = torch.optim.AdamW([weight for weight in model.parameters() if weight.requires_grad])
    windows = stream[: len(stream) // WINDOW * WINDOW].view(-1, WINDOW)
    started, tokens = time.monotonic(), 0
    while True:
        for batch in windows[torch.randperm(len(windows))].split(2):
            done = (time.monotonic() - started) / (60 * minutes)
            if done >= 1:
                return model.eval(), tokens
            optimizer.param_groups[0]["lr"] = 5e-4 * (1 - done)
            model(batch, labels=batch, use_cache=False).loss.backward()
            optimizer.step()
            optimizer.zero_grad()
            tokens += batch.numel()


@torch.no_grad()
def loss_of(model, batches):
    nats = 0.0
    for inputs, targets in batches:
        nats += torch.nn.functional.cross_entropy(
            model(inputs).logits.flatten(0, 1), targets.flatten(), reduction="sum"
        )
    return float(nats) / sum(batch.tokens for batch in batches)


def run_plain(split, base, minutes):
    template = MarkdownTemplate(base.tokenizer_file, base.architecture.start_token)
    stream = torch.tensor([token for article in split.train for token in encode_article(template, article)[:-1]])
    model, tokens = plain_loop(base, stream, minutes)
    openings = [torch.tensor([encode_article(template, article)[:WINDOW]]) for article in split.validation]
    print(f"plain loop, {minutes} minutes: {tokens:,} tokens")
    print(f"  held-out loss {loss_of(model, held_out(base, split.validation)):.4f}")
    print(f"  on openings {loss_of(model, [Batch(opening[:, :-1], opening[:, 1:]) for opening in openings]):.4f}")


def run_ours(voice, base, minutes):
    started, checks = time.monotonic(), {}

    def note_the_time(progress):
        checks.setdefault(progress.evaluation, time.monotonic() - started)

    report = voice.tune(minutes=minutes, base=base.name, on_progress=note_the_time)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"tune, {minutes} minutes: {report.tokens:,} tokens, {report.epochs:.2f} passes, {report.ending}")
    print(f"  {time.monotonic() - started:.0f} s in all, {peak:.2f} GB at most")
    for check in report.evaluations:
        print(f"  held-out loss {check.loss:.4f} at {checks.get(check, 0):.0f} s")
    engine, validation = voice._engine("transformer"), voice.split().validation
    costs = [engine.surprisal(encode_article(engine.template, article)[:WINDOW]) for article in validation]
    print(f"  on openings, in 8 bits {np.concatenate(costs).mean():.4f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive")
    parser.add_argument("--plain", type=float, metavar="MINUTES")
    parser.add_argument("--ours", type=float, metavar="MINUTES")
    parser.add_argument("--base", default="HuggingFaceTB/SmolLM2-135M")
    parser.add_argument("--save", metavar="ME.voice")
    parser.add_argument("--busy", action="store_true")
    arguments = parser.parse_args()
    if arguments.busy:
        atexit.register(subprocess.Popen([sys.executable, "-c", "while True: pass"]).kill)

    voice, base = writealike.learn(arguments.archive), find_base(arguments.base)
    if arguments.ours:
        run_ours(voice, base, arguments.ours)
    if arguments.save:
        voice.save(arguments.save)
    if arguments.plain:
        run_plain(voice.split(), base, arguments.plain)


if __name__ == "__main__":
    main()
