"""Tuned voices whose checksums are right because a stranger made them so."""

import json
import os
import shutil
from dataclasses import replace

import huggingface_hub
import numpy as np
import pytest

import writealike
from writealike import store
from writealike.engines.protocol import Tuned
from writealike.errors import EngineError

COMMIT = "a" * 40
LAYER = "layers.0.mlp.up_proj"


@pytest.fixture
def forge(tuned_file, tmp_path, monkeypatch):
    monkeypatch.setenv("WRITEALIKE_CACHE", str(tmp_path / "cache"))

    def forged(engine="transformer", arrays=lambda old: {}, bias=lambda old: old, **settings):
        contents = store.load(tuned_file(engine))
        shutil.rmtree(tmp_path / "cache", ignore_errors=True)
        old = contents.tuned[engine]
        calibration = old.calibration._replace(logit_bias=bias(old.calibration.logit_bias))
        tuned = Tuned({**old.settings, **settings}, {**old.arrays, **arrays(old.arrays)}, calibration)
        store.save(tmp_path / "a.voice", replace(contents, tuned={engine: tuned}), force=True)
        return writealike.load(tmp_path / "a.voice")

    return forged


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """An empty cache, and a record of what would have been downloaded."""
    asked = []

    def download(name, *_, revision=None, **__):
        asked.append((name, revision))
        raise OSError

    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    monkeypatch.setattr(huggingface_hub, "snapshot_download", download)
    return asked


def test_a_voice_cannot_choose_what_is_downloaded(forge, hub):
    voice = forge(base="someone/huge", revision=COMMIT)
    for action in (voice.say, voice.tune):
        with pytest.raises(EngineError, match=f"hf download someone/huge --revision {COMMIT}"):
            action()
    with pytest.raises(EngineError, match="not a folder"):
        forge(base="someone/huge").say()
    assert hub == []

    with pytest.raises(EngineError, match="could not be downloaded"):
        forge(base="HuggingFaceTB/SmolLM2-135M", revision=COMMIT).say()
    assert hub == [("HuggingFaceTB/SmolLM2-135M", None)]


def test_a_base_that_the_user_has_fetched_is_used(forge, hub, tiny_base, tmp_path):
    expected = forge().say(seed=0)
    shutil.copytree(tiny_base, tmp_path / "hub" / "models--someone--tiny" / "snapshots" / COMMIT)
    assert forge(base="someone/tiny", revision=COMMIT).say(seed=0) == expected
    assert hub == []


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_only_a_model_with_the_right_digest_is_parsed(forge, tiny_base, tmp_path):
    folder = shutil.copytree(tiny_base, tmp_path / "private")
    (folder / "config.json").write_text(json.dumps({"model_type": "a secret"}))
    with pytest.raises(EngineError, match="has changed") as refusal:
        forge(base=str(folder)).say()
    assert "secret" not in str(refusal.value)

    (folder / "config.json").unlink()
    os.mkfifo(folder / "config.json")  # to open it would be to wait for ever
    with pytest.raises(EngineError, match="has changed"):
        forge(base=str(folder)).say()
    with pytest.raises(EngineError, match="not a folder"):
        forge(base=f"/{tiny_base}").say()


@pytest.mark.parametrize(
    "settings",
    [
        {"base": "a/b", "revision": "../../../etc"},
        {"base": "a/b; rm -rf ~", "revision": COMMIT},
        {"base": "/\x1b[2J"},
        {"base": ["a"]},
        {"adapter_scale": float("nan")},
        {"epochs": "many"},
        {"arrays": lambda old: {f"{LAYER}.lora_A": np.ones((1, 10**6)), f"{LAYER}.lora_B": np.ones((10**6, 1))}},
        {"arrays": lambda old: {f"{LAYER}.lora_A": old[f"{LAYER}.lora_A"][:, :3]}},
    ],
)
def test_forged_settings_and_adapters_are_refused(forge, hub, settings):
    voice = forge(**settings)
    for action in (voice.say, voice.tune):
        with pytest.raises(EngineError, match="damaged"):
            action()


@pytest.mark.parametrize("name", ["cache.scales", "rotary.frequencies", "rotary.scale"])
@pytest.mark.parametrize("spoil", [lambda array: np.append(array, array), lambda array: array * np.nan])
def test_decoding_arrays_that_do_not_fit_are_refused(forge, name, spoil):
    with pytest.raises(EngineError, match="damaged"):
        forge(arrays=lambda old: {name: spoil(old[name])}).say()


@pytest.mark.parametrize("spoil", [lambda array: np.append(array, array), lambda array: array * np.nan])
def test_a_calibration_that_does_not_fit_is_refused(forge, spoil):
    with pytest.raises(EngineError, match="damaged"):
        forge(bias=spoil).say()


@pytest.mark.parametrize("word", ["\x1b[2J", "\ud800"])
def test_an_lstm_cannot_send_commands_to_the_terminal(forge, word):
    def with_word(old):
        words = [word if known == "the" else known for known in json.loads(old["vocabulary"].tobytes())]
        return {"vocabulary": np.frombuffer(json.dumps(words).encode(), np.uint8)}

    with pytest.raises(EngineError, match="damaged"):
        forge("lstm", arrays=with_word).next("of", engine="lstm")
