"""Has the real fastai train and save a small model in a folder, and record what it computes.

It is a script of its own because importing fastai patches torch.
"""

import json
import sys
from pathlib import Path

import torch
from fastai.text.all import (
    AWD_LSTM,
    Datasets,
    LMDataLoader,
    Numericalize,
    Tokenizer,
    WordTokenizer,
    awd_lstm_lm_config,
    language_model_learner,
    save_pickle,
)

folder = Path(sys.argv[1])
texts = json.loads((folder / "texts.json").read_text())
tokenizer = Tokenizer(WordTokenizer())


def learner(texts, **options):
    datasets = Datasets(
        texts, [[tokenizer, Numericalize(min_freq=1)]], splits=[range(len(texts)), [0]], dl_type=LMDataLoader
    )
    loaders = datasets.dataloaders(bs=4, seq_len=20, num_workers=0, path=folder, device="cpu")
    return language_model_learner(loaders, AWD_LSTM, awd_lstm_lm_config | {"emb_sz": 20, "n_hid": 36}, **options)


def record(learner):
    tokens = torch.arange(60)
    learner.model.eval().reset()
    return {
        "vocabulary": learner.dls.vocab,
        "tokens": tokens.tolist(),
        "logits": learner.model(tokens[None])[0][0].tolist(),
    }


torch.manual_seed(0)
pretrained = learner(texts["general"], pretrained=False)
pretrained.fit_one_cycle(2, 1e-2)
pretrained.save("lstm_fwd")
save_pickle(folder / "models" / "itos.pkl", pretrained.dls.vocab)
remapped = learner(texts["author"], pretrained_fnames=["lstm_fwd", "itos"])
results = {
    "before": record(pretrained),
    "after": record(remapped),
    "tokens": [list(tokenizer(t)) for t in texts["cut"]],
}
(folder / "results.json").write_text(json.dumps(results))
