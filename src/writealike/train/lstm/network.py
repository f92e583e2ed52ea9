"""The AWD-LSTM (Merity, Keskar and Socher, 2017), as the training loop calls it."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.func import functional_call
from torch.nn.functional import cross_entropy, dropout, embedding, linear

from writealike.engines.lstm.model import LAYERS, Model, Sizes
from writealike.train.learner import Batch, Outcome
from writealike.train.options import LstmOptions

State = Sequence[tuple[Tensor, Tensor] | None]
"""Each layer's output and cell, both (1, rows, features)."""

_LOGITS_AT_ONCE = 2**22  # larger arrays are mapped afresh from the system at every step, which halves the speed
_MOST_FEATURES_A_ROW = 30  # on a CPU, a wide layer's backward pass over few rows is slower in bfloat16 than in 32 bits


class Network(nn.Module):
    def __init__(self, vocabulary: Sequence[str], sizes: Sizes, options: LstmOptions, in_bfloat16: bool) -> None:
        super().__init__()
        self._vocabulary, self._options, self._dropouts = vocabulary, options, options.scaled_dropouts
        self._hidden, self._dtype = sizes.hidden, torch.bfloat16 if in_bfloat16 else torch.float32
        self.embedding = nn.Parameter(torch.empty(len(vocabulary), sizes.embedding).uniform_(-0.1, 0.1))
        self.bias = nn.Parameter(torch.zeros(len(vocabulary)))
        self.layers = nn.ModuleList(nn.LSTM(inputs, outputs, batch_first=True) for inputs, outputs in sizes.layers)

    @property
    def parameters_by_depth(self) -> list[list[nn.Parameter]]:
        return [*(list(layer.parameters()) for layer in self.layers), [self.embedding, self.bias]]

    def load(self, model: Model) -> None:
        self.load_state_dict({name: torch.from_numpy(weight) for name, weight in model.weights.items()})

    def model(self) -> Model:
        return Model(self._vocabulary, {name: weight.cpu().numpy() for name, weight in self.state_dict().items()})

    def forward(self, batch: Batch, carried: State | None = None) -> Outcome:
        raw, carried = self.read(batch.inputs, carried)
        dropped = self._drop_features(raw, self._dropouts.output)
        nats, correct = self._decode(dropped.flatten(0, 1), batch.targets.flatten())
        penalty = self._options.activation_penalty * dropped.square().mean()
        if raw.shape[1] > 1:
            penalty = penalty + self._options.temporal_penalty * raw.diff(dim=1).square().mean()
        return Outcome(nats, correct, penalty, carried)

    def read(self, tokens: Tensor, carried: State | None) -> tuple[Tensor, State]:
        """From tokens (rows, time) to the last layer's output (rows, time, embedding), and the state after them."""
        kept_words = dropout(torch.ones_like(self.bias), self._dropouts.embedding, self.training)
        x = embedding(tokens, self.embedding) * kept_words[tokens, None]
        shares = [self._dropouts.input] + [self._dropouts.hidden] * (LAYERS - 1)
        states = []
        gains = not tokens.is_cpu or self._hidden <= _MOST_FEATURES_A_ROW * len(tokens)
        with torch.autocast(tokens.device.type, torch.bfloat16, enabled=gains and self._dtype == torch.bfloat16):
            for layer, share, state in zip(self.layers, shares, carried or [None] * LAYERS, strict=True):
                recurrent = dropout(layer.get_parameter("weight_hh_l0"), self._dropouts.weight, self.training)
                x, (output, cell) = functional_call(
                    layer, {"weight_hh_l0": recurrent}, (self._drop_features(x, share), state)
                )
                states.append((output.detach(), cell.detach()))
        return x.float(), states

    def _drop_features(self, x: Tensor, share: float) -> Tensor:
        """A row loses the same features for the whole window."""
        return x * dropout(x.new_ones(len(x), 1, x.shape[2]), share, self.training)

    def _decode(self, outputs: Tensor, targets: Tensor) -> tuple[Tensor, Tensor]:
        """The summed loss of outputs (tokens, embedding), and how many of the targets were the first guess."""
        weight, bias = self.embedding.to(self._dtype), self.bias.to(self._dtype)
        nats, correct = outputs.new_zeros(()), targets.new_zeros(())
        at_once = max(1, _LOGITS_AT_ONCE // len(bias))
        for rows, wanted in zip(outputs.to(self._dtype).split(at_once), targets.split(at_once), strict=True):
            logits = linear(rows, weight, bias).float()  # (at_once, vocabulary)
            nats = nats + cross_entropy(logits, wanted, reduction="sum")
            if not self.training:
                correct += (logits.argmax(-1) == wanted).sum()
        return nats, correct
