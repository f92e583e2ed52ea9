"""Kills `learn`, `add`, `tune`, `rewrite` and the preparing of a base at random moments, and looks at what is left.

Usage: python benchmarks/kills.py SOURCE [KILLS]
"""

import os
import random
import shutil
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from subprocess import DEVNULL, Popen

from harness import WRITEALIKE, print_table, run, seconds

import writealike
from writealike.sample import sample_paths

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from tiny_bases import save_base, with_chat_form


def voice_state(path):
    """Opens all of the voice, and writes with its latest engine."""
    voice = writealike.load(path)
    voice.say(seed=0)
    return voice.info()["articles"], voice.default_engine()


def outcomes(arguments, reset, path, kills, state=voice_state):
    rng, found = random.Random(0), Counter()
    reset()
    names = {state(path): "old"}
    reset()
    duration = seconds(lambda: run(WRITEALIKE, *arguments), repeats=1)
    names.setdefault(state(path), "new")
    for _ in range(kills):
        reset()
        with Popen([WRITEALIKE, *map(str, arguments)], stdout=DEVNULL, stderr=DEVNULL) as process:
            # The late moments, when files are written, get most of the kills.
            time.sleep(1.05 * duration * rng.random() ** 0.3)
            process.kill()
        found[names[state(path)]] += 1
    run(WRITEALIKE, *arguments)
    return str(found["old"]), str(found["new"])


def rows(source, folder, kills):
    path, old, cache = folder / "me.voice", folder / "old.voice", folder / "cache"
    os.environ["WRITEALIKE_CACHE"] = str(cache)
    writealike.learn(sample_paths()).save(old)
    (folder / "base").mkdir()
    base = with_chat_form(save_base(folder / "base", steps=100), folder / "chat")
    yield "killed", "the old file is left", "the new one"
    for name, *arguments in (
        ("learn", source, "-o", path),
        ("add", path, source),
        ("tune", path, "--base", base, "--epochs", 0.05),
    ):
        yield name, *outcomes((name, *arguments), lambda: shutil.copy(old, path), path, kills)
    yield (
        "preparing",
        *outcomes(("next", path, "the", "--engine", "transformer"), lambda: shutil.rmtree(cache), path, kills),
    )
    draft, post = Path(__file__).with_name("drafts") / "rough-laptop.md", folder / "post.md"
    rewrite = "rewrite", path, draft, "-o", post, "--force", "--seed", 0
    yield "rewrite", *outcomes(rewrite, lambda: post.write_text("An older post."), post, kills, Path.read_text)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        print_table("After each kill the file was whole", rows(sys.argv[1], Path(name), int([*sys.argv, 50][2])))
