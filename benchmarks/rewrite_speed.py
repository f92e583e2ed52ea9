"""The whole `rewrite` command on a draft of about 400 words, beside llama.cpp reading it and writing as much.

An article of that length takes two such passes, since its draft's prompt is about as long.

python benchmarks/rewrite_speed.py ME.voice --llama-bench PATH
"""

import argparse
import tempfile
import time
from pathlib import Path

from harness import WRITEALIKE, peak_megabytes, print_table
from llama_peer import llama_seconds
from transformer_speed import bits_per_byte_in_8_and_32_bits

import writealike
from writealike import store
from writealike.engines.neural import load_engine
from writealike.engines.transformer.base import Reference

DRAFTS = [Path(__file__).with_name("drafts") / name for name in ("assistant-onboarding.md", "rough-oncall.md")]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("voice")
    parser.add_argument("--llama-bench", required=True, help="the path of llama.cpp's llama-bench")
    arguments = parser.parse_args()

    text, ours = "\n".join(path.read_text(encoding="utf-8") for path in DRAFTS), {}
    with tempfile.TemporaryDirectory() as folder:
        (draft := Path(folder, "draft.md")).write_text(text, encoding="utf-8")
        for name, passes, (command, *flags) in (
            ("rewrite --candidates 1", 1, ("rewrite", draft, "--candidates", 1)),
            ("rewrite", 1, ("rewrite", draft)),
            ("write --title", 2, ("write", "--title", "On meetings", "--words", len(text.split()))),
        ):
            started = time.perf_counter()
            peak = peak_megabytes(WRITEALIKE, command, arguments.voice, *flags, "--seed", 0)
            ours[name] = time.perf_counter() - started, peak, passes

    tuned = store.load(Path(arguments.voice)).tuned["transformer"]
    engine, base = load_engine("transformer", tuned), Reference.of(tuned).base()
    tokens = len(engine.template.encode("paragraph", text))
    peer = llama_seconds(arguments.llama_bench, base, "Q4_0", tokens, tokens)
    rows = [("", "seconds", "peak MB", "llama.cpp Q4_0, seconds", "writealike is faster by")]
    rows += [
        (name, f"{took:.1f}", f"{peak:.0f}", f"{passes * peer:.1f}", f"{passes * peer / took:.1f}×")
        for name, (took, peak, passes) in ours.items()
    ]
    print_table(f"{len(text.split())} words, {tokens} tokens", rows)
    bits = bits_per_byte_in_8_and_32_bits(engine, base, writealike.load(arguments.voice).split().test)
    print("\nBits per byte: {:.4f} in integers, {:.4f} in 32 bits".format(*bits))


if __name__ == "__main__":
    main()
