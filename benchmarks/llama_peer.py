"""llama.cpp as a peer. Its figures are `llama-bench`'s, which leave out loading and sampling."""

import json
import tempfile
from collections import defaultdict
from pathlib import Path

import gguf
from harness import run
from safetensors.torch import load_file


def llama_seconds(llama_bench, base, kind, read, written):
    """To read so many tokens and write so many in one stream, each with flash attention or without, as is faster."""
    with tempfile.TemporaryDirectory() as folder:
        save_gguf(base, path := Path(folder) / "base.gguf", gguf.GGMLQuantizationType[kind])
        printed = run(llama_bench, "-m", path, "-p", read, "-n", written, "-r", 1, "-fa", "0,1", "-o", "json")
    times = defaultdict(list)
    for result in json.loads(printed):
        times[result["n_prompt"]].append(result["avg_ns"] / 1e9)
    return sum(map(min, times.values()))


def save_gguf(base, path, kind):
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
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, shape.layers)
    for file in base.weight_files:
        for name, tensor in load_file(file).items():
            name, array = names.get_name(name, try_suffixes=(".weight",)), tensor.float().numpy()
            if array.ndim == 2:
                writer.add_tensor(name, gguf.quantize(array, kind), raw_dtype=kind)
            else:
                writer.add_tensor(name, array)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
