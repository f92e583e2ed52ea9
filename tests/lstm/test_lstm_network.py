import numpy as np
import pytest
import torch

from writealike.engines.lstm.model import LstmEngine, Sizes
from writealike.engines.lstm.tokenizer import RESERVED
from writealike.train.learner import IGNORED, Batch
from writealike.train.lstm.network import Network
from writealike.train.lstm.recipe import held_out_batches, training_batches
from writealike.train.options import Dropouts, LstmOptions

VOCABULARY = [*RESERVED, *"abcdefghijklmnopq"]
TOKENS = torch.randint(len(VOCABULARY), (4, 301), generator=torch.Generator().manual_seed(0))
BATCH = Batch(TOKENS[:, :-1], TOKENS[:, 1:])


def network(in_bfloat16=False, **options):
    torch.manual_seed(0)
    network = Network(VOCABULARY, Sizes(16, 24), LstmOptions(**options), in_bfloat16)
    with torch.no_grad():  # large enough for every gate to matter
        for weight in network.parameters():
            weight.normal_(0, 0.4)
    return network


def only(dropout):
    shares = Dropouts(0, 0, 0, 0, 0)._replace(**{dropout: 0.5})
    return network(dropouts=shares, dropout_multiplier=1)


def test_the_engine_computes_what_was_trained():
    trained = network().eval()
    engine = LstmEngine(trained.model())
    nats = sum(engine.surprisal(row.tolist()).sum() for row in TOKENS)
    assert nats == pytest.approx(trained(BATCH).nats.item(), rel=1e-5)


def test_bfloat16_changes_the_loss_little(monkeypatch):
    monkeypatch.setattr(torch.backends.mkldnn, "enabled", False)  # its LSTM needs a CPU that has bfloat16
    assert network(in_bfloat16=True).eval()(BATCH).nats.item() == pytest.approx(
        network().eval()(BATCH).nats.item(), rel=0.01
    )


def test_state_carries_from_window_to_window():
    model = network().eval()
    first = model(Batch(BATCH.inputs[:, :7], BATCH.targets[:, :7]))
    second = model(Batch(BATCH.inputs[:, 7:], BATCH.targets[:, 7:]), first.carried)
    whole = model(BATCH)
    assert (first.nats + second.nats).item() == pytest.approx(whole.nats.item(), rel=1e-6)
    assert first.correct + second.correct == whole.correct > 0


@pytest.mark.parametrize("dropout", Dropouts._fields)
def test_each_dropout_acts_in_training_only(dropout):
    model = only(dropout)
    assert model.train()(BATCH).nats != model(BATCH).nats
    assert model.eval()(BATCH).nats == network(dropout_multiplier=0).train()(BATCH).nats


def test_dropped_recurrent_weights_sit_out_a_step_unharmed():
    model = only("weight")
    before = model.layers[0].weight_hh_l0.clone()
    model(BATCH).nats.backward()
    recurrent = model.layers[0].weight_hh_l0
    assert (recurrent.grad == 0).float().mean() == pytest.approx(0.5, abs=0.05)
    assert torch.equal(recurrent, before)


@pytest.mark.parametrize(("dropout", "layer"), [("input", 0), ("hidden", 1), ("hidden", 2)])
def test_a_feature_is_dropped_for_the_whole_window(dropout, layer):
    model = only(dropout)
    model(Batch(BATCH.inputs[:1], BATCH.targets[:1])).nats.backward()
    assert 0.2 < (model.layers[layer].weight_ih_l0.grad == 0).all(dim=0).float().mean() < 0.8


def test_the_penalties_are_ar_and_tar():
    model = network(dropout_multiplier=0, activation_penalty=3, temporal_penalty=5)
    output, _ = model.read(BATCH.inputs, None)
    expected = 3 * (output**2).mean() + 5 * ((output[:, 1:] - output[:, :-1]) ** 2).mean()
    assert model(BATCH).penalty.item() == pytest.approx(expected.item())


@pytest.mark.parametrize("length", [30, 1003, 20_000])
@pytest.mark.parametrize(
    "cut", [held_out_batches, lambda texts: training_batches(texts, 3, 70, np.random.default_rng(0))]
)
def test_batches_predict_each_token_once_from_the_one_before(cut, length):
    inputs, targets = (torch.cat(side, dim=1).flatten() for side in zip(*cut([torch.arange(length)]), strict=True))
    assert inputs[targets != IGNORED].tolist() == list(range(length))
    assert targets[targets != IGNORED].tolist() == [*range(1, length), 0]


def test_windows_vary_around_their_length_and_a_few_are_halved():
    batches = training_batches([torch.arange(140_000)], 2, 70, np.random.default_rng(0))
    lengths = np.array([batch.inputs.shape[1] for batch in batches])
    assert np.median(lengths) == pytest.approx(70, abs=1)
    assert lengths[lengths > 50].std() == pytest.approx(5, abs=0.5)
    assert (lengths < 50).mean() == pytest.approx(0.05, abs=0.02)
