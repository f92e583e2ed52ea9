"""Sets fastai up to read the very tokens that the lstm engine reads."""

import torch
from fastai.text.all import (
    AWD_LSTM,
    BaseTokenizer,
    Datasets,
    LMDataLoader,
    Numericalize,
    Tokenizer,
    language_model_learner,
)

from writealike.engines.lstm.tokenizer import WordTemplate, choose_vocabulary
from writealike.train.lstm.recipe import encode


def encoded(split):
    vocabulary = choose_vocabulary(split.train, min_count=2, most=60_000)
    template = WordTemplate(vocabulary)
    return vocabulary, encode(template, split.train), encode(template, split.validation)


def fastai_learner(vocabulary, articles, **batching):
    """fastai's default model, untrained. Its words are our ids, and its texts are cut only at spaces."""
    torch.manual_seed(0)
    words = ["xxunk", "xxpad", *map(str, range(2, len(vocabulary)))]
    texts = [" ".join(words[token] for token in article.tolist()) for article in articles]
    steps = [Tokenizer(BaseTokenizer(), rules=[]), Numericalize(words)]
    datasets = Datasets(texts, [steps], splits=[range(len(texts)), []], dl_type=LMDataLoader)
    return language_model_learner(datasets.dataloaders(num_workers=0, **batching), AWD_LSTM, pretrained=False)
