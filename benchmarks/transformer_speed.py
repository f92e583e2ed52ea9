"""The speed, memory and 8-bit accuracy of writing with a tuned voice, beside Transformers and llama.cpp.

    python benchmarks/transformer_speed.py ME.voice [--llama-bench PATH]

llama.cpp's figure is `llama-bench`'s, which leaves out loading and sampling. It needs a Llama-family base.
"""

import argparse
import json
import math
import statistics
import sys
import tempfile
import time
from pathlib import Path

import gguf
import numpy as np
import torch
from harness import WRITEALIKE, peak_megabytes, print_table, run, seconds
from safetensors.torch import load_file

import writealike
from writealike import store
from writealike.engines.neural import encode_article, load_engine
from writealike.engines.transformer.base import Reference
from writealike.train.learner import DistributedState
from writealike.train.transformer.network import AdaptedModel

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


def save_q8_0(base, path):
    """The base's weights for llama-bench, which feeds random tokens and so needs no tokenizer."""
    config, shape = json.loads((base.folder / "config.json").read_bytes()), base.architecture
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_tokenizer_model("none")
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(shape.layers)
    writer.add_head_count(shape.heads)
    writer.add_head_count_kv(shape.key_heads)
    writer.add_layer_norm_rms_eps(shape.norm_epsilon)
    names, q8_0 = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, shape.layers), gguf.GGMLQuantizationType.Q8_0
    for file in base.weight_files:
        for name, tensor in load_file(file).items():
            name, array = names.get_name(name, try_suffixes=(".weight",)), tensor.float().numpy()
            if array.ndim == 2:
                writer.add_tensor(name, gguf.quantize(array, q8_0), raw_dtype=q8_0)
            else:
                writer.add_tensor(name, array)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def llama_tokens_a_second(llama_bench, base, tokens):
    with tempfile.TemporaryDirectory() as folder:
        save_q8_0(base, path := Path(folder) / "base.gguf")
        results = json.loads(run(llama_bench, "-m", path, "-p", 0, "-n", tokens, "-r", 1, "-fa", "0,1", "-o", "json"))
    return max(max(result["samples_ts"]) for result in results)


@torch.no_grad()
def bits_per_byte_in_8_and_32_bits(engine, tuned, articles):
    """On as much of four articles as fits in one window, so that both see the same context."""
    texts = [encode_article(engine.template, article)[: engine.window] for article in articles[-4:]]
    network = AdaptedModel(Reference.of(tuned).base(), DistributedState())
    network.load_adapter(tuned.arrays)
    model = network.model.float().eval()
    model.set_attn_implementation("sdpa")
    in_32 = sum(model(row := torch.tensor([text]), labels=row).loss.item() * (len(text) - 1) for text in texts)
    in_8 = sum(engine.surprisal(text).sum() for text in texts)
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
        peers["llama.cpp Q8_0"] = kept / llama_tokens_a_second(arguments.llama_bench, base, kept)
    rows += [(name, f"{peer:.2f}", f"{kept / peer:.0f}", f"{peer / took:.1f}×") for name, peer in peers.items()]
    print_table(arguments.voice, rows)
    print(f"\nPeak memory to write: {peak_megabytes(*write_command(arguments.voice, titles[0], 0)):.0f} MB")
    print("Bits per byte: {:.4f} in 8 bits, {:.4f} in 32".format(*bits_per_byte_in_8_and_32_bits(engine, tuned, test)))


if __name__ == "__main__":
    main()
