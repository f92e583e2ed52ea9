import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers
from archives import post
from tiny_bases import save_base

import writealike
from writealike import store
from writealike.article import ROLES
from writealike.engines.neural import encode_article, encode_part, load_engine, log_softmax
from writealike.engines.transformer import base as bases
from writealike.engines.transformer.base import find_base
from writealike.engines.transformer.template import MarkdownTemplate
from writealike.errors import EngineError, TooLittleTextError
from writealike.sample import sample_paths
from writealike.train.learner import DistributedState
from writealike.train.options import TuneOptions
from writealike.train.run import Deadline, TuningRun
from writealike.train.transformer import integers
from writealike.train.transformer import recipe as transformer
from writealike.train.transformer.examples import alone, batches, cut
from writealike.train.transformer.network import AdaptedModel


@pytest.fixture(scope="module")
def template(tiny_base):
    return MarkdownTemplate(Path(tiny_base) / "tokenizer.json", start=0)


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("WRITEALIKE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "bases"


@pytest.mark.parametrize("role", ROLES)
@pytest.mark.parametrize(
    "text",
    ['"Don\'t," said McKay (long-term, U.S.): $1,200.50!', "## a", "\\## a", "<|endoftext|>", "a\nb", "naïve 猫 🙂"],
)
def test_any_text_round_trips(template, role, text):
    assert template.decode(role, template.encode(role, text)) == text


@pytest.mark.parametrize("window", [64, 200, 448])
def test_examples_teach_every_token_once_and_always_under_the_title(template, sample, window):
    article = max(sample.articles, key=lambda article: len(article.blocks))
    examples = list(cut(template, article, window))
    assert [token for tokens, given in examples for token in tokens[given:]] == encode_article(template, article)[1:]
    title = [template.start, *encode_part(template, "title", article.title)]
    assert all(tokens[: len(title)] == title for tokens, _ in examples)
    stacked = batches(examples, window, np.random.default_rng(0))
    assert sum(batch.tokens for batch in stacked) == len(encode_article(template, article)) - 1
    assert all(batch.inputs.numel() <= window for batch in stacked)


@pytest.mark.parametrize("in_bfloat16", [False, True])
@pytest.mark.parametrize(
    ("family", "settings"),
    [
        ("gpt2", {}),
        ("llama", {"rope_parameters": {"rope_type": "yarn", "factor": 2.0}, "tie_word_embeddings": True}),
        ("mistral", {}),
        ("qwen2", {}),
        ("qwen3", {}),
    ],
)
def test_decoding_in_8_bits_agrees_with_transformers(sample, tmp_path, monkeypatch, family, settings, in_bfloat16):
    monkeypatch.setattr(DistributedState, "has_fast_bfloat16", in_bfloat16)
    base = save_base(tmp_path, family, initializer_range=0.1, **settings)
    options = TuneOptions(base=base, epochs=1, learning_rate=1e-2)
    run = TuningRun(
        archive=sample._archive,
        articles=sample.articles[:2],
        validation=sample.articles[2:3],
        options=options,
        deadline=Deadline(600),
    )
    tuned, report = transformer.tune(run)
    assert report.after.loss < report.before.loss
    engine = load_engine("transformer", tuned)
    tokens = encode_article(engine.template, sample.articles[2])[:200]

    network = AdaptedModel(find_base(base), DistributedState(), tuned.arrays).eval()
    [batch] = batches([next(cut(engine.template, sample.articles[2], 200))], 200, np.random.default_rng(0))
    with torch.no_grad():
        in_training = network(batch).nats.item() / batch.tokens
        network.model.set_attn_implementation("eager")
        logits = network.model.float()(torch.tensor([tokens[:-1]])).logits[0].numpy()
    expected = -log_softmax(logits)[np.arange(len(logits)), tokens[1:]]
    assert np.abs(engine.surprisal(tokens) - expected).mean() < 0.03
    assert in_training == pytest.approx(expected[: batch.tokens].mean(), abs=0.02)


def test_the_voice_holds_the_adapter_and_tuning_again_goes_on_from_it(tuned_file, tiny_base):
    tuned = store.load(tuned_file("transformer")).tuned["transformer"]
    assert all("lora_" in name or name.startswith(("rotary.", "cache.")) for name in tuned.arrays)
    voice = writealike.learn(sample_paths())
    first, second = voice.tune(base=tiny_base, epochs=0.5), voice.tune(epochs=0.5)
    assert first.after.loss < first.before.loss
    assert second.before.loss == pytest.approx(first.after.loss, abs=0.005)


def test_ten_posts_and_a_long_budget_stop_early(sample, tiny_base):
    report = writealike.learn(sample.articles[:10]).tune(base=tiny_base, minutes=600, learning_rate=5e-3)
    assert report.ending == "stopped early"
    assert report.after is report.evaluations[-6]


def test_even_an_untrained_model_writes_a_finished_article(tmp_path):
    voice = writealike.learn(sample_paths())
    voice.tune(base=save_base(tmp_path, "gpt2", window=128), epochs=0.1)
    assert 180 <= voice.write(words=200, seed=0).words <= 220


def test_writing_needs_no_torch_even_with_an_empty_cache(tuned_file, own_cache):
    script = "import sys, writealike; writealike.load(sys.argv[1]).say(); sys.exit('torch' in sys.modules)"
    subprocess.run([sys.executable, "-c", script, tuned_file("transformer")], check=True)
    assert len(list(own_cache.glob("*/decoder.onnx"))) == 1


def test_writing_leaves_no_telemetry_in_the_home_folder(tuned_file, tmp_path):
    # ONNX Runtime also keeps quiet where it sees a CI variable, so the environment is a bare one.
    environment = {"HOME": str(tmp_path), "WRITEALIKE_CACHE": os.environ["WRITEALIKE_CACHE"]}
    subprocess.run([sys.executable, "-m", "writealike", "say", tuned_file("transformer")], check=True, env=environment)
    assert list(tmp_path.iterdir()) == []


def test_a_cache_left_half_made_or_damaged_is_mended(tuned_file, own_cache):
    (own_cache / "scratch").mkdir(parents=True)
    (own_cache / "scratch" / "decoder.onnx").write_text("killed here")
    expected = writealike.load(tuned_file("transformer")).say(seed=0)
    [weights] = own_cache.glob("*/decoder.weights")
    broken = weights.with_suffix(".part")
    broken.write_bytes(weights.read_bytes()[:1000])
    broken.replace(weights)
    assert writealike.load(tuned_file("transformer")).say(seed=0) == expected


def test_the_cache_drops_the_models_used_longest_ago(tuned_file, own_cache):
    for number in range(12):
        (own_cache / f"{number:032}").mkdir(parents=True)
    writealike.load(tuned_file("transformer")).say()
    assert sum(path.is_dir() for path in own_cache.iterdir()) == 4


def test_a_changed_base_is_detected_and_can_be_tuned_anew(tmp_path, tiny_base):
    base = shutil.copytree(tiny_base, tmp_path / "base")
    voice = writealike.learn(sample_paths())
    voice.tune(base=base, epochs=0.1)
    save_base(base, seed=1)
    for action in (voice.say, voice.tune):
        with pytest.raises(EngineError, match="has changed"):
            action()
    voice.tune(base=base, epochs=0.1, force=True)
    assert voice.say(seed=0)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        ({"model_type": "bert", "architectures": ["BertForMaskedLM"]}, "not a causal language model"),
        ({"model_type": "own", "auto_map": {"AutoModelForCausalLM": "own.Model"}}, "the known ones are"),
        ({"hidden_act": "relu"}, "only silu"),
        ({"num_hidden_layers": 3}, "do not fit"),
        ("config.json", "config.json is missing"),
        ("tokenizer.json", "tokenizer.json"),
        ("model.safetensors", "damaged"),
    ],
)
def test_a_base_that_cannot_be_used_leaves_the_voice_whole(tmp_path, tiny_base, spoil, cause):
    base = shutil.copytree(tiny_base, tmp_path / "base")
    if isinstance(spoil, dict):
        (base / "config.json").write_text(json.dumps(json.loads((base / "config.json").read_text()) | spoil))
    else:
        (base / spoil).write_bytes((base / spoil).read_bytes()[:100])
    voice = writealike.learn(sample_paths())
    with pytest.raises(EngineError, match=cause):
        voice.tune(base=base, epochs=0.1)
    assert "transformer" not in voice.engines


def test_the_minimum_is_stated_before_a_base_is_looked_for():
    voice = writealike.learn([post("One two three four five.", "Six is not so many.", "Nor is seven or eight.")])
    with pytest.raises(TooLittleTextError, match="at least"):
        voice.tune(base="./no-such-base")


@pytest.mark.parametrize(("family", "has_kernel"), [("llama", True), ("qwen2", False)])
def test_a_large_base_is_tuned_and_run_in_integers(sample, tmp_path, monkeypatch, family, has_kernel):
    monkeypatch.setattr(bases, "LARGE_WIDTH", 64)
    monkeypatch.setattr(integers, "_HAS_KERNEL", has_kernel and integers._HAS_KERNEL)
    base = find_base(save_base(tmp_path, family, initializer_range=0.1, intermediate_size=192))
    options = TuneOptions(base=base.name, epochs=1, learning_rate=1e-2)
    run = TuningRun(
        archive=sample._archive,
        articles=sample.articles[:2],
        validation=sample.articles[2:3],
        options=options,
        deadline=Deadline(600),
    )
    tuned, report = transformer.tune(run)
    assert report.after.loss < report.before.loss
    assert {name.split(".")[1] for name in tuned.arrays if "lora" in name} == {"1"}

    engine = load_engine("transformer", tuned)
    example = next(cut(engine.template, sample.articles[2], 200))
    in_integers = AdaptedModel(base, DistributedState(), tuned.arrays)
    monkeypatch.setattr(bases, "LARGE_WIDTH", 1024)
    monkeypatch.setattr(DistributedState, "has_fast_bfloat16", False)
    in_floats = AdaptedModel(find_base(base.name), DistributedState(), tuned.arrays)
    gradients = []
    for network in (in_integers, in_floats):
        (nats := network(alone(example)).nats).backward()
        assert nats.item() / (len(example.tokens) - 1) == pytest.approx(
            engine.surprisal(example.tokens).mean(), abs=0.02
        )
        gradients.append(torch.cat([network.adapter[name].grad.flatten() for name in in_integers.adapter]))
    assert torch.cosine_similarity(*gradients, dim=0) > 0.98


def test_voices_share_one_copy_of_the_base_and_the_adapter_can_be_off(chat_base, tiny_base, own_cache):
    voices = [writealike.learn(paths) for paths in (sample_paths()[:5], sample_paths()[5:10])]
    for voice in voices:
        voice.tune(base=chat_base.name, epochs=1, learning_rate=1e-2)
    engines = [voice._engine("transformer") for voice in voices]
    assert len(list(own_cache.glob("*/decoder.onnx"))) == 1
    tokens = encode_article(engines[0].template, voices[0].articles[0])[:30]
    plain = transformers.AutoModelForCausalLM.from_pretrained(tiny_base)(torch.tensor([tokens])).logits[0, -1].detach()
    for engine in engines:
        off, on = (
            np.abs(engine.assistant(adapted)[0].slots(1).feed({0: tokens})[0] - plain.numpy()).mean()
            for adapted in (False, True)
        )
        assert off < on / 2
