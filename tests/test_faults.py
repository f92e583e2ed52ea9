"""Kills, closed pipes, threads, and voices that a stranger has forged."""

import json
import os
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from archives import post
from safetensors.numpy import load_file

import writealike
from writealike import VoiceFileError, WritealikeError
from writealike.sample import sample_paths
from writealike.store.container import write_arrays

# Dies without any clean-up at the n-th thing that it does to the voice's folder.
KILLED = """
import os, sys
from writealike.cli import main
folder, left = sys.argv.pop(1), int(sys.argv.pop(1))
def count(event, arguments):
    global left
    if arguments and folder in str(arguments[0]) and (left := left - 1) < 0:
        os._exit(9)
sys.addaudithook(count)
main()
"""


def test_a_run_killed_at_any_step_leaves_the_old_voice_or_the_new(tmp_path):
    path, found = tmp_path / "me.voice", set()
    for step in range(100):
        writealike.learn(sample_paths()[:2]).save(path)
        assert list(tmp_path.iterdir()) == [path]  # what the killed run left is gone
        arguments = tmp_path, step, "add", path, sample_paths()[2]
        status = subprocess.run([sys.executable, "-c", KILLED, *map(str, arguments)], capture_output=True).returncode
        found.add((status, writealike.load(path).info()["articles"]))
        if status != 9:
            break
    assert found == {(9, 2), (9, 3), (0, 3)}


@pytest.mark.skipif(not hasattr(signal, "SIGXFSZ"), reason="needs a limit on file size")
def test_a_full_disk_is_one_line_and_leaves_the_voice_whole(tmp_path):
    path = tmp_path / "me.voice"
    writealike.learn([post("The old voice.")]).save(path)
    limited = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (50_000,) * 2); import writealike.__main__"
    command = [sys.executable, "-c", limited, "learn", *sample_paths(), "-o", path]
    [line] = subprocess.run(command, capture_output=True, text=True).stderr.splitlines()
    assert "Cannot save" in line
    assert (writealike.load(path).say(max_copy="off"), list(tmp_path.iterdir())) == (["The old voice."], [path])


@pytest.mark.skipif(os.name == "nt", reason="Windows has no broken pipe signal")
def test_a_closed_pipe_is_no_error_message(sample_file):
    command = [sys.executable, "-m", "writealike", "say", sample_file, "-n", "20000"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline()
        process.stdout.close()
        assert b"rror" not in process.stderr.read()


def test_one_voice_serves_many_threads_from_its_first_use(sample, sample_file):
    def use(voice, seed):
        options = {"engine": ("markov", "ngram")[seed % 2], "seed": seed, "top_k": (None, 20, 50)[seed % 3]}
        return voice.say(5, include="slugs", **options), voice.write(words=80, **options)

    voice = writealike.load(sample_file)
    with ThreadPoolExecutor(12) as pool:
        assert list(pool.map(use, [voice] * 12, range(12))) == [use(sample, seed) for seed in range(12)]


@pytest.fixture(scope="module")
def arrays(tmp_path_factory):
    path = tmp_path_factory.mktemp("forgery") / "a.voice"
    writealike.learn(sample_paths()[:4]).save(path)
    return load_file(path)


def use_in_every_way(path):
    voice = writealike.load(path)
    options = {"seed": 0, "max_copy": 50}
    voice.say(3, **options), voice.say(start="The slugs", temperature=2, **options), voice.next("of the")
    voice.write(words=40, **options), voice.check("The slugs are back."), voice.info()


def use_ngram(path):
    voice = writealike.load(path)
    voice.say(engine="ngram", seed=0, max_copy=50), voice.next("of the", engine="ngram"), voice.info()


NGRAM_ARRAYS = re.compile(r"/(cut|abbreviations|sorted|predecessors|tallies|summary)\.")
FORGERIES = {
    "huge": lambda array: np.full_like(array, np.iinfo(array.dtype).max if array.dtype.kind in "iu" else 1e18),
    "zeros": np.zeros_like,
    "reversed": lambda array: np.flip(array),
    "halved": lambda array: array.reshape(-1)[: array.size // 2],
    "retyped": lambda array: array.astype(np.float32),
    "rolled": lambda array: np.roll(array, 1),
}


@pytest.mark.parametrize("forgery", FORGERIES)
def test_an_array_forged_with_its_checksum_is_refused_or_harmless(arrays, tmp_path, forgery):
    refused = 0
    for name, array in arrays.items():
        write_arrays(tmp_path / "a.voice", arrays | {name: FORGERIES[forgery](array)})
        try:
            (use_ngram if NGRAM_ARRAYS.search(name) else use_in_every_way)(tmp_path / "a.voice")
        except WritealikeError as error:
            refused += isinstance(error, VoiceFileError)
    assert refused > sum(array.size > 1 for array in arrays.values()) / 2


@pytest.mark.parametrize(
    "name, old, new",
    [
        ("voice.json", b'"order":2', b'"order":2.5'),
        ("voice.json", b'"order":2', b'"order":1000000000'),
        ("voice.json", b'"language":"en"', b'"language":"\\u001b[2J"'),
        ("voice.json", b'"tuned":{}', b'"tuned":{"../cli":{}}'),
        ("articles.jsonl", b"slugs", b"\\u001b[2J"),
        ("articles.jsonl", b'"kind":"heading"', b'"kind":"script"'),
        ("articles.jsonl", b"{", b"[" * 100_000),
        ("derived3/corpus.spellings", b"slugs", b"\x1b[2J!"),
        ("derived3/corpus.spellings", b"slugs", "\x9b2J!".encode()),
        ("derived3/corpus.spellings", b" slugs ", b"  "),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_a_forged_record_is_refused(arrays, tmp_path, name, old, new):
    forged = np.frombuffer(arrays[name].tobytes().replace(old, new, 1), np.uint8)
    write_arrays(tmp_path / "a.voice", arrays | {name: forged})
    with pytest.raises(VoiceFileError, match="damaged"):
        use_in_every_way(tmp_path / "a.voice")


def test_a_header_that_claims_a_huge_array_is_refused(sample_file, tmp_path):
    data = sample_file.read_bytes()
    size = int.from_bytes(data[:8], "little")
    header = json.loads(data[8 : 8 + size])
    header["articles.jsonl"] |= {"shape": [2**50], "data_offsets": [0, 2**50]}
    forged = json.dumps(header, separators=(",", ":")).encode()
    (tmp_path / "a.voice").write_bytes(len(forged).to_bytes(8, "little") + forged + data[8 + size :])
    with pytest.raises(VoiceFileError, match="damaged"):
        writealike.load(tmp_path / "a.voice")
