import os
import random
from pathlib import Path

import pytest
from archives import voice_of
from hypothesis import example, given, settings
from hypothesis import strategies as st
from safetensors.numpy import load_file

import writealike
from writealike import VoiceFileError
from writealike.store import container, contents


def test_a_voice_is_one_safetensors_file_that_can_be_moved(sample, tmp_path):
    sample.save(tmp_path / "a.voice")
    moved = (tmp_path / "a.voice").rename(tmp_path / "anything")
    assert list(tmp_path.iterdir()) == [moved]
    assert writealike.load(moved).articles == sample.articles
    assert sample.articles[0].title in load_file(moved)["articles.jsonl"].tobytes().decode()


@settings(max_examples=150)
@example(text="\xa0", options={"pretokenized": True})
@given(
    text=st.text("ab .:\n\t\r\x00\x01\x02\x1b\x1c\x7f\x85\xa0\u2028\u200b\ufeff") | st.text(),
    options=st.sampled_from([{}, {"lines": True}, {"pretokenized": True}, {"fold": True}]),
)
def test_whatever_can_be_learned_can_be_opened_again(tmp_path_factory, text, options):
    voice, path = writealike.learn_text(f"Some words.\n{text}", **options), tmp_path_factory.getbasetemp() / "any.voice"
    voice.save(path)
    assert writealike.load(path).articles == voice.articles
    assert writealike.load(path).say(max_copy="off", seed=0) == voice.say(max_copy="off", seed=0)


@pytest.mark.parametrize("path", sorted(Path(__file__).with_name("voices").glob("*.voice")), ids=lambda path: path.stem)
def test_a_voice_of_each_released_format_opens_whole(path):
    voice = writealike.load(path)
    facts = voice.info()
    assert (facts["articles"], facts["words"], facts["order"], facts["ngram_order"]) == (2, 28, 1, 3)
    assert (voice.articles[0].title, voice.articles[0].date) == ("On sheds", "2024-03-01")
    # This fails if tables are now built differently, and the number of the derived ones was not raised.
    anew = writealike.learn(voice.articles, order=1, ngram_order=3)
    assert voice.say(5, seed=0) == anew.say(5, seed=0)


def test_a_loaded_voice_can_be_saved_over_itself(sample_file, tmp_path):
    path = tmp_path / "a.voice"
    path.write_bytes(sample_file.read_bytes())
    path.chmod(0o640)
    voice = writealike.load(path)
    voice.save(path)
    assert path.read_bytes() == sample_file.read_bytes()
    assert voice.say(seed=0) == writealike.load(path).say(seed=0)
    assert os.name == "nt" or path.stat().st_mode & 0o777 == 0o640


def test_tables_of_another_release_are_rebuilt_from_the_articles(sample, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(contents, "_DERIVED", "derived0/")
        sample.save(tmp_path / "a.voice")
    assert writealike.load(tmp_path / "a.voice").say(5, seed=0) == sample.say(5, seed=0)


def test_a_newer_format_asks_for_an_upgrade(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(container, "FORMAT_VERSION", container.FORMAT_VERSION + 1)
        voice_of("Hello there.").save(tmp_path / "a.voice")
    with pytest.raises(VoiceFileError, match="Upgrade"):
        writealike.load(tmp_path / "a.voice")


@pytest.mark.parametrize("seed", range(40))
def test_damage_is_refused(sample_file, tmp_path, seed):
    data, rng = bytearray(sample_file.read_bytes()), random.Random(seed)
    at = rng.randrange(len(data) if seed % 2 else 2000)
    if seed % 4 < 2:
        del data[at:]
    else:
        data[at] ^= 1 << rng.randrange(8)
    (tmp_path / "a.voice").write_bytes(data)
    with pytest.raises(VoiceFileError):
        writealike.load(tmp_path / "a.voice").info()


def test_a_failed_save_leaves_the_old_voice_whole(sample, tmp_path, monkeypatch):
    def disk_full(descriptor):
        raise OSError(28, "No space left on device")

    voice_of("The old voice.").save(tmp_path / "a.voice")
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(VoiceFileError, match="No space"):
        sample.save(tmp_path / "a.voice")
    assert writealike.load(tmp_path / "a.voice").say(max_copy="off") == ["The old voice."]
    assert len(list(tmp_path.iterdir())) == 1


def test_a_file_that_is_no_voice_is_never_replaced(sample, tmp_path):
    (tmp_path / "notes.md").write_text("Mine.")
    with pytest.raises(VoiceFileError, match="left alone"):
        sample.save(tmp_path / "notes.md")
    assert (tmp_path / "notes.md").read_text() == "Mine."
