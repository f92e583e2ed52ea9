"""The speed, memory and 8-bit accuracy of writing with a tuned voice, beside Transformers and llama.cpp.

    python benchmarks/transformer_speed.py ME.voice [--llama-bench PATH]

llama.cpp needs a Llama-family base.
"""

import argparse
import copy
import json
import math
import statistics
import sys
import time
from pathlib import Path

import numpy as np
import torch
import transformers
from harness import WRITEALIKE, peak_megabytes, print_table, run, seconds
from llama_peer import llama_seconds

import writealike
from writealike import store
from writealike.engines.neural import encode_article, load_engine, log_softmax
from writealike.engines.transformer.base import Reference

ARTICLES = 6
GENERATE = """
import sys, torch, transformers
model = transformers.AutoModelForCausalLM.from_pretrained(sys.argv[1], dtype=getattr(torch, sys.argv[3]))
prompt = transformers.AutoTokenizer.from_pretrained(sys.argv[1])("# On meetings", return_tensors="pt")
model.generate(**prompt, do_sample=True, min_new_tokens=int(sys.argv[2]), max_new_tokens=int(sys.argv[2]))
"""


def write_command(voice, title, seed):
    return WRITEALIKE, "write", voice, "--title", title, "--words", 800, "--seed", seed, "--format", "json"


def time_articles(voice, titles, template):
    """The seconds of each whole command, and the tokens that it kept, the title apart."""
    for seed, title in enumerate(titles):
        started = time.perf_counter()
        printed = run(*write_command(voice, title, seed))
        took = time.perf_counter() - started
        article = writealike.Article.from_dict(json.loads(printed))
        yield took, sum(len(template.encode(role, text)) + 1 for role, text in article.parts() if role != "title")


@torch.no_grad()
def bits_per_byte_in_8_and_32_bits(engine, base, articles):
    """The bare base, on the first 512 tokens of four articles."""
    texts = [encode_article(engine.template, article)[:512] for article in articles[-4:]]
    model = transformers.AutoModelForCausalLM.from_pretrained(base.folder, dtype=torch.float32)
    bare = copy.copy(engine)
    bare._inputs = engine._inputs | engine._no_adapter
    in_8 = in_32 = 0
    for text in texts:
        in_32 += model(row := torch.tensor([text]), labels=row).loss.item() * (len(text) - 1)
        logits = bare.slots(1).read(0, text[:-1], predict_from=0)
        in_8 -= log_softmax(logits)[np.arange(len(logits)), text[1:]].sum()
    size = sum(len(engine.template.decode("paragraph", text[1:]).encode()) for text in texts)
    return in_8 / math.log(2) / size, in_32 / math.log(2) / size


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("voice")
    parser.add_argument("--llama-bench", help="the path of llama.cpp's llama-bench")
    parser.add_argument("--generate", nargs="*", default=["float32", "bfloat16"], metavar="DTYPE")
    arguments = parser.parse_args()

    tuned, test = store.load(Path(arguments.voice)).tuned["transformer"], writealike.load(arguments.voice).split().test
    engine, base = load_engine("transformer", tuned), Reference.of(tuned).base()
    titles = [article.title for article in test][-ARTICLES:]
    times, tokens = zip(*time_articles(arguments.voice, titles, engine.template), strict=True)
    took, kept = statistics.mean(times), round(np.mean(tokens))
    rows = [("", "seconds", "tokens a second", "writealike is faster by")]
    rows.append(
        (
            f"writealike write, {kept} tokens",
            f"{took:.2f} ({min(times):.2f} to {max(times):.2f})",
            f"{kept / took:.0f}",
            "",
        )
    )
    peers = {
        f"Transformers generate, {dtype}": seconds(
            lambda d=dtype: run(sys.executable, "-c", GENERATE, base.folder, kept, d), 1
        )
        for dtype in arguments.generate
    }
    if arguments.llama_bench:
        peers["llama.cpp Q8_0"] = llama_seconds(arguments.llama_bench, base, "Q8_0", 0, kept)
    rows += [(name, f"{peer:.2f}", f"{kept / peer:.0f}", f"{peer / took:.1f}×") for name, peer in peers.items()]
    print_table(arguments.voice, rows)
    print(f"\nPeak memory to write: {peak_megabytes(*write_command(arguments.voice, titles[0], 0)):.0f} MB")
    print("Bits per byte: {:.4f} in 8 bits, {:.4f} in 32".format(*bits_per_byte_in_8_and_32_bits(engine, base, test)))


if __name__ == "__main__":
    main()
