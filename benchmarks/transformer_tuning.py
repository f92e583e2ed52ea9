"""Held-out loss for the time spent: `tune` beside a plain PEFT LoRA loop on the same base and text.

    python benchmarks/transformer_tuning.py ARCHIVE --plain 10 --ours 2 5

Both are scored on the opening 256 tokens of each validation article, which is the plain loop's own window.
"""

import argparse
import time

import numpy as np
import torch
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForCausalLM

import writealike
from writealike.engines import transformer
from writealike.engines.neural import spell
from writealike.engines.training import TuneOptions
from writealike.engines.transformer.base import DEFAULT_BASE, Base, find_base
from writealike.engines.transformer.codec import MarkdownCodec

WINDOW = 256


def plain_loop(base: Base, stream: torch.Tensor, minutes: float) -> tuple[torch.nn.Module, int]:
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
def loss_of(model: torch.nn.Module, texts: list[list[int]]) -> float:
    losses = [model(torch.tensor([text]), labels=torch.tensor([text])).loss.item() for text in texts]
    return float(np.average(losses, weights=[len(text) - 1 for text in texts]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive")
    parser.add_argument("--plain", type=float, nargs="*", default=[], metavar="MINUTES")
    parser.add_argument("--ours", type=float, nargs="*", default=[], metavar="MINUTES")
    parser.add_argument("--base", default=DEFAULT_BASE)
    arguments = parser.parse_args()

    split, base = writealike.learn(arguments.archive).split(), find_base(arguments.base)
    codec = MarkdownCodec(base.tokenizer_file, base.architecture.start_token)
    openings = [spell(codec, article)[:WINDOW] for article in split.validation]
    stream = torch.tensor([token for article in split.train for token in spell(codec, article)[:-1]])
    for minutes in arguments.plain:
        model, tokens = plain_loop(base, stream, minutes)
        print(f"plain loop, {minutes} minutes: loss {loss_of(model, openings):.4f}, {tokens:,} tokens")
    for minutes in arguments.ours:
        options = TuneOptions(minutes=minutes, base=base.name)
        tuned, report = transformer.tune(split.train, split.validation, None, options, lambda _: None)
        engine = transformer.load(tuned)
        loss = np.concatenate([engine.surprisal(opening) for opening in openings]).mean()
        print(f"writealike, {minutes} minutes: loss {loss:.4f} in 8 bits, {report.tokens:,} tokens")


if __name__ == "__main__":
    main()
