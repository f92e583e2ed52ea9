import json
import os
import shutil
import signal
import subprocess
import sys

import httpx
import pytest
from promises import Checker
from tiny_bases import save_base

import writealike
from writealike.train import loop
from writealike.write.neural.rewriter import Lexicon


@pytest.fixture
def voice_file(sample_file, tmp_path):
    return shutil.copy(sample_file, tmp_path / "me.voice")


def command(*arguments):
    return [sys.executable, "-m", "writealike", *map(str, arguments)]


def run(*arguments, **environment):
    return subprocess.run(command(*arguments), capture_output=True, encoding="utf-8", env=os.environ | environment)


def test_a_base_from_the_hub_is_tuned_and_writes(voice_file, sample, tmp_path, pytestconfig):
    try:  # without our own downloader, whose failure must fail the test
        httpx.head("https://huggingface.co/HuggingFaceTB/SmolLM2-135M/resolve/main/config.json", timeout=20)
    except httpx.TransportError:
        pytest.skip("huggingface.co cannot be reached")
    hub = {"HF_HUB_CACHE": str(pytestconfig.cache.mkdir("hub")), "HF_HUB_ETAG_TIMEOUT": str(2**31)}
    tuned = run(
        "tune",
        voice_file,
        "--base",
        "HuggingFaceTB/SmolLM2-135M",
        "--minutes",
        0.3,
        "--plot",
        tmp_path / "loss.png",
        **hub,
    )
    assert (tuned.returncode, tuned.stdout) == (0, ""), tuned.stderr
    assert all(words in tuned.stderr for words in ("before: held-out loss", "after:", "the training articles"))
    assert (tmp_path / "loss.png").read_bytes().startswith(b"\x89PNG")

    subject = "--title=Growing tomatoes", "--heading=When to plant tomatoes", "--heading=How to water tomatoes"
    written = run("write", voice_file, *subject, "--words=200", "--format=json", "--seed=0", HF_HUB_OFFLINE="1")
    article = writealike.Article.from_dict(json.loads(written.stdout))
    assert Checker(sample.articles).in_article(article, 200) == []
    assert "tomato" in " ".join(block.text for block in article.blocks if block.kind != "heading").lower()

    # It takes a real vocabulary to tell a program's name from a rare word.
    voice = writealike.load(voice_file)
    facts = Lexicon(voice._archive, voice._engine("transformer").template).facts
    source = facts("We are utilizing aas-sign, which alleviates the burden.")
    assert source.departure(facts("We use aas-sign, which reduces the burden.")) is None
    assert source.departure(facts("We use as-sign, which reduces the burden.")) == "changed a name"


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_saves_what_was_learned(voice_file, tiny_base):
    arguments = command("tune", voice_file, "--base", tiny_base, "--minutes", 600, "--learning-rate", 1e-5)
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, encoding="utf-8") as process:
        next(line for line in process.stderr if line.startswith("tuning"))
        process.send_signal(signal.SIGINT)
        assert "Interrupted, and kept what was learned" in process.stderr.read()
    assert process.returncode == 0
    assert writealike.load(voice_file).default_engine() == "transformer"


def test_two_processes_share_a_pass(voice_file, tiny_base):
    launcher = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", "--rdzv-backend=c10d"]
    launcher += ["--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
    arguments = command("tune", voice_file, "--base", tiny_base, "--epochs", 1)[1:]
    tuned = subprocess.run([*launcher, *arguments], capture_output=True, encoding="utf-8", timeout=120)
    assert tuned.returncode == 0, tuned.stderr
    assert tuned.stderr.count("Tuned the transformer on 2 × ") == 1
    assert "1.0 passes over" in tuned.stderr
    assert "No check was better" not in tuned.stderr
    assert writealike.load(voice_file).say(engine="transformer", seed=0)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "give --base a local folder"),
        (["--base", "./nowhere"], "is not a folder"),
        (["--base", "not a name"], "neither a folder nor a model"),
        (["--minutes", 1, "--epochs", 1], "not both"),
        (["--plot", "loss.txt"], ".png"),
        (["--plot", "/dev/null/loss.png"], "Cannot write"),
    ],
)
def test_mistakes_are_named_before_any_long_work(voice_file, tmp_path, arguments, message):
    before = voice_file.read_bytes()
    failed = run("tune", voice_file, *arguments, HF_HUB_OFFLINE="1", HF_HUB_CACHE=str(tmp_path / "hub"))
    assert failed.returncode in (1, 2)
    assert message in failed.stderr
    assert "Traceback" not in failed.stderr
    assert voice_file.read_bytes() == before


@pytest.mark.parametrize(("missing", "action"), [("torch", "tune"), ("onnxruntime", "write")])
def test_without_the_extra(tuned_file, missing, action):
    script = f"import sys; sys.modules[{missing!r}] = None; from writealike.cli import main; main()"
    failed = subprocess.run(
        [sys.executable, "-c", script, action, tuned_file("transformer")], capture_output=True, text=True
    )
    assert failed.returncode == 1
    assert "pip install '.[neural]'" in failed.stderr


def test_a_cache_that_cannot_be_written_is_named_before_training(voice_file, tiny_base):
    failed = run("tune", voice_file, "--base", tiny_base, "--minutes", 600, WRITEALIKE_CACHE="/dev/null/cache")
    assert "WRITEALIKE_CACHE" in failed.stderr.splitlines()[-1]
    assert "Traceback" not in failed.stderr


@pytest.mark.parametrize("crash_at", ["tuning", "preparing to write"])
def test_a_crash_keeps_what_was_learned(voice_file, engine_name, quick_options, monkeypatch, crash_at):
    def crash(progress):
        if progress.activity.startswith(crash_at) and (progress.fraction or 1) > 0.5:
            raise MemoryError

    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0.2 if crash_at == "tuning" else 1000)
    with pytest.raises(MemoryError):
        writealike.load(voice_file).tune(
            engine_name, save_to=voice_file, on_progress=crash, **quick_options[engine_name]
        )
    kept = writealike.load(voice_file)
    assert kept.default_engine() == engine_name
    assert kept.score(kept.split().validation).perplexity < 500


def test_another_base_replaces_a_tuning_only_by_force(tuned_file, tmp_path):
    voice, other = writealike.load(tuned_file("transformer")), save_base(tmp_path, seed=1)
    with pytest.raises(writealike.OptionError, match="--force"):
        voice.tune(base=other, epochs=0.1)
    assert voice.tune(base=other, epochs=0.1, force=True).before.perplexity > 500


def test_removing_a_post_clears_the_tuned_models_that_older_releases_cached(tuned_file, cache):
    (old := cache / "transformer" / ("0" * 32)).mkdir(parents=True)
    voice = writealike.load(tuned_file("transformer"))
    voice.remove(voice.articles[0], drop_engines=True)
    assert not old.exists()
