import json
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
import torch
from promises import Checker

import writealike
from writealike.engines.lstm.model import LstmSlots, NumpyLstm
from writealike.engines.lstm.tokenizer import tokenize
from writealike.text.tokens import GLUE
from writealike.train.lstm.fastai import OUR_MARKERS, read_checkpoint
from writealike.train.lstm.network import Network
from writealike.train.lstm.pretrained import transfer
from writealike.train.options import LstmOptions

pytestmark = pytest.mark.skipif(not find_spec("fastai"), reason="needs fastai: see docs/lstm.md")

SENTENCES = [
    "I don't think they've paid, and we can't say the bank's board won't.",
    'She said "no" (twice) to a long-term loan of $1,200.50 at 5%!',
    "The NEW rules are very very very very good and/or bad; who'd know?",
    "It's soooo late today",
]


@pytest.fixture(scope="module")
def folder(sample, tmp_path_factory):
    folder = tmp_path_factory.mktemp("fastai")
    general, author = ([block.text for block in article.blocks] for article in sample.articles[:2])
    (folder / "texts.json").write_text(json.dumps({"general": general, "author": author, "cut": SENTENCES}))
    script = subprocess.run([sys.executable, Path(__file__).with_name("fastai_writes.py"), folder], capture_output=True)
    assert script.returncode == 0, script.stderr.decode()
    return folder


@pytest.fixture(scope="module")
def theirs(folder):
    return json.loads((folder / "results.json").read_text())


def as_ours(tokens):
    return [OUR_MARKERS.get(token, token) for token in tokens]


@pytest.mark.parametrize("moment", ["before", "after"])
def test_the_same_logits_before_and_after_remapping(folder, theirs, moment):
    model, expected = read_checkpoint(folder / "models"), theirs[moment]
    if moment == "after":
        assert set(as_ours(expected["vocabulary"])) - set(model.vocabulary)
        model = transfer(model, as_ours(expected["vocabulary"]))

    slots = LstmSlots(NumpyLstm(model), 1)
    in_writing = np.concatenate([slots.feed({0: [token]}) for token in expected["tokens"]])
    network = Network(model.vocabulary, model.sizes, LstmOptions(), in_bfloat16=False).eval()
    network.load(model)
    in_training = network.read(torch.tensor([expected["tokens"]]), None)[0][0] @ network.embedding.T + network.bias
    is_word = np.not_equal(model.vocabulary, "xxfake")  # fastai's filler, which has several rows
    for logits in (in_writing, in_training.detach().numpy()):
        assert np.abs(logits - expected["logits"])[:, is_word].max() < 1e-4


def test_words_are_cut_where_fastai_cuts_them(theirs):
    for sentence, tokens in zip(SENTENCES, theirs["tokens"], strict=True):
        assert [token.strip(GLUE).lower() for token in tokenize(sentence)] == as_ours(tokens[1:])


def test_its_checkpoint_is_downloaded_tuned_and_writes(folder, site, pack, tune_command, voice_file, sample):
    site.publish(pack(folder / "models").read_bytes())
    assert tune_command("--epochs", 3, "--learning-rate", 0.03).exit_code == 0
    article = writealike.load(voice_file).write(engine="lstm", words=100, seed=0)
    assert Checker(sample.articles).in_article(article, 100) == []
