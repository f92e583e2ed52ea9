import os
import pickle

import numpy as np
import pytest
import torch

from writealike.engines.lstm.model import Model
from writealike.engines.lstm.tokenizer import RESERVED, tokenize
from writealike.train.lstm.fastai import read_checkpoint
from writealike.train.lstm.pretrained import transfer


class MakesAFolder:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)


def test_a_checkpoint_is_a_folder_a_weights_file_or_an_archive(state, save_checkpoint, pack):
    folder = save_checkpoint({"model": state, "opt": {"lr": np.float64(0.1)}})
    model, *others = map(read_checkpoint, (folder, folder / "lstm_fwd.pth", pack(folder)))
    assert {other.digest for other in others} == {model.digest}
    assert model.sizes == (8, 12)
    assert np.array_equal(model.weights["layers.1.weight_hh_l0"], state["0.rnns.1.weight_hh_l0_raw"])


def test_the_generation_of_2018(state, save_checkpoint):
    old = {
        key.replace("weight_hh_l0_raw", "module.weight_hh_l0_raw").replace("_dp.emb", "_with_dropout.embed"): weight
        for key, weight in state.items()
        if not key.endswith(("weight_hh_l0", "decoder.bias"))
    }
    words = ["_unk_", "_pad_", "t_up", "xbos", *"abcdefg"]
    model = read_checkpoint(save_checkpoint(old, words, "fwd_wt103.h5", _use_new_zipfile_serialization=False))
    assert model.vocabulary[:4] == ["<unknown>", "<padding>", "<capitals>", "<article>"]
    assert not model.weights["bias"].any()
    assert np.array_equal(model.weights["layers.2.weight_hh_l0"], state["0.rnns.2.weight_hh_l0_raw"])


def test_a_file_from_before_torch_zipped_them(state, save_checkpoint):
    flat = torch.cat([weight.flatten() for weight in state.values()])  # as cuDNN keeps an LSTM's weights
    pieces = flat.split([weight.numel() for weight in state.values()])
    views = {key: piece.view_as(state[key]) for key, piece in zip(state, pieces, strict=True)}
    views["1.decoder.weight"] = torch.nn.Parameter(state["1.decoder.weight"].T.contiguous().T)
    folder = save_checkpoint({"model": views, "opt": {"lr": np.float64(0.1)}}, _use_new_zipfile_serialization=False)
    assert read_checkpoint(folder).digest == read_checkpoint(save_checkpoint(state)).digest


def test_a_tensor_cannot_reach_outside_an_unzipped_file(state, save_checkpoint, refusal):
    folder = save_checkpoint(state | {"x": torch.zeros(1).expand(2**40)}, _use_new_zipfile_serialization=False)
    assert "weights are damaged" in refusal("--base", folder)
    path = save_checkpoint(state, _use_new_zipfile_serialization=False) / "lstm_fwd.pth"
    path.write_bytes(path.read_bytes()[:-4])
    assert "weights are damaged" in refusal("--base", path)


def test_transfer_keeps_known_rows_and_gives_the_others_the_mean(state, save_checkpoint):
    base = read_checkpoint(save_checkpoint(state))
    vocabulary = [*RESERVED, *tokenize("shed’s. I marrow xxmaj")]
    moved = transfer(base, vocabulary)
    for name in ("embedding", "bias"):
        old, new = base.weights[name], moved.weights[name]
        known = [old[base.vocabulary.index(word)] for word in ("shed", "'s", ".", "i")]
        assert np.array_equal(new[len(RESERVED) :], [*known, old.mean(axis=0), old.mean(axis=0)])
        assert np.array_equal(new[RESERVED.index("<capital>")], old[3])
    assert np.array_equal(moved.weights["layers.0.weight_ih_l0"], base.weights["layers.0.weight_ih_l0"])


def test_transfer_onto_the_same_vocabulary_changes_nothing(state, save_checkpoint):
    weights = read_checkpoint(save_checkpoint(state)).weights
    model = Model(tokenize("it’s he's I i “a” ’ '"), weights)
    assert transfer(model, model.vocabulary).digest == model.digest


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"0.rnns.1.module.weight_ih_l0": torch.zeros(48, 11)}, "has the shape (48, 11), where (48, 12)"),
        ({"0.rnns.3.weight_hh_l0_raw": torch.zeros(32, 8)}, "not an AWD-LSTM of 3 layers"),
        ({"0.rnns.2.module.bias_hh_l0": None}, "not an AWD-LSTM of 3 layers"),
        ({"0.rnns.0.weight_hh_l0_raw": torch.zeros(3)}, "has no matrix"),
        ({"1.decoder.bias": torch.full([11], torch.nan)}, "not finite"),
        ({"1.decoder.weight": torch.zeros(11, 8)}, "not tied"),
        ({"0.encoder.weight": None}, "not tied"),
    ],
)
def test_a_checkpoint_of_the_wrong_shape(state, save_checkpoint, refusal, change, message):
    assert message in refusal("--base", save_checkpoint(state | change))


@pytest.mark.parametrize(
    ("words", "message"), [(["a", "b"], "has 2 words, and its weights are for 11"), ({"a": 0}, "not a list of words")]
)
def test_a_vocabulary_that_does_not_match(state, save_checkpoint, refusal, words, message):
    assert message in refusal("--base", save_checkpoint(state, words))


def test_files_that_are_no_checkpoint(state, save_checkpoint, pack, refusal, tmp_path):
    assert "does not exist" in refusal("--base", tmp_path / "nowhere")
    assert "needs one .pth or .h5 file, and has 0" in refusal("--base", tmp_path)
    assert "not those of an AWD-LSTM" in refusal("--base", save_checkpoint([1, 2]))
    folder = save_checkpoint(state)
    for path, message in ((pack(folder), "cut short"), (folder / "lstm_fwd.pth", "weights are damaged")):
        path.write_bytes(path.read_bytes()[:-4])
        assert message in refusal("--base", path)


@pytest.mark.parametrize("as_zip", [True, False])
def test_no_code_in_a_checkpoint_runs(state, save_checkpoint, refusal, tmp_path, as_zip):
    trap = MakesAFolder(tmp_path / "it ran")
    folder = save_checkpoint({"model": state, "opt": trap}, _use_new_zipfile_serialization=as_zip)
    assert "hold code" in refusal("--base", folder)
    assert "more than a list of words" in refusal("--base", save_checkpoint(state, [trap]))
    assert not trap.path.exists()
    pickle.loads(pickle.dumps(trap))
    assert trap.path.exists()
