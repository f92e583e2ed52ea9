"""How a tuned voice's articles compare with the author's held-out posts under the same 20 titles.

    python benchmarks/transformer_quality.py ME.voice --others ARCHIVE ARCHIVE ... [--save articles.md]

None of the judges takes part in tuning: two authorship classifiers, a sentence-embedding model and gpt2.
"""

import argparse
import math
from pathlib import Path

import numpy as np
import torch
from harness import print_table
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from transformers import AutoModel, AutoModelForCausalLM, AutoTokenizer

import writealike
from writealike.write.guards.repetition import repetition_rate

ARTICLES, WORDS, PASSAGE_WORDS = 20, 800, 170


def prose(blocks):
    return [block.text for block in blocks if block.kind in ("paragraph", "item")]


def passages(articles):
    for article in articles:
        words = " ".join(prose(article.blocks)).split()
        for start in range(0, len(words) - PASSAGE_WORDS + 1, PASSAGE_WORDS):
            yield " ".join(words[start : start + PASSAGE_WORDS])


def sections(article):
    """The text under each heading, cut again at the block that passes 200 words. Scraps are left out."""
    found = [[]]
    for block in article.blocks:
        if block.kind == "heading" or len(found[-1]) > 200:
            found.append([])
        if block.kind != "heading":
            found[-1] += block.text.split()
    return [" ".join(words) for words in found if len(words) >= 30]


class Judges:
    def __init__(self, author, others):
        authors = [list(passages(articles))[-1000:] for articles in (author, *others)]
        texts = [text for written in authors for text in written]
        labels = np.repeat(range(len(authors)), list(map(len, authors)))
        small_words = TfidfVectorizer(token_pattern=r"\w+|[^\w\s]", max_features=150, use_idf=False)
        letters = TfidfVectorizer(analyzer="char", ngram_range=(3, 3), max_features=3000, lowercase=False)
        self.classifiers = {
            name: make_pipeline(
                features,
                StandardScaler(with_mean=False),
                LogisticRegression(C=0.05, class_weight="balanced", max_iter=500),
            ).fit(texts, labels)
            for name, features in (("common words and punctuation", small_words), ("character trigrams", letters))
        }
        embedder, reader = "sentence-transformers/all-MiniLM-L6-v2", "openai-community/gpt2"
        self.embedder = AutoTokenizer.from_pretrained(embedder), AutoModel.from_pretrained(embedder)
        self.reader = AutoTokenizer.from_pretrained(reader), AutoModelForCausalLM.from_pretrained(reader)

    @torch.no_grad()
    def measure(self, articles):
        texts = list(passages(articles))
        attributed = {
            f"given to the author by {name}": f"{np.mean(classifier.predict(texts) == 0):.0%} of {len(texts)}"
            for name, classifier in self.classifiers.items()
        }
        return attributed | {
            "4-grams repeated within an article": f"{repetition_rate(articles):.2%}",
            "sections matched to their own title": self._title_matches(articles),
            "bits per byte under gpt2": f"{self._bits_per_byte(articles):.3f}",
        }

    def _title_matches(self, articles):
        tokenizer, model = self.embedder

        def embed(text):
            states = model(**tokenizer(text, truncation=True, max_length=256, return_tensors="pt")).last_hidden_state
            return torch.nn.functional.normalize(states[0].mean(0), dim=0)

        titles = torch.stack([embed(article.title) for article in articles])
        hits = [(titles @ embed(text)).argmax() == own for own, a in enumerate(articles) for text in sections(a)]
        return f"{np.mean(hits):.0%} of {len(hits)}"

    def _bits_per_byte(self, articles):
        """Of each article's first 256 tokens of prose."""
        tokenizer, model = self.reader
        nats = size = 0
        for article in articles:
            tokens = tokenizer("\n".join(prose(article.blocks)), truncation=True, max_length=256).input_ids
            batch = torch.tensor([[tokenizer.bos_token_id, *tokens]])
            nats += model(batch, labels=batch).loss.item() * len(tokens)
            size += len(tokenizer.decode(tokens).encode())
        return nats / math.log(2) / size


def held_out_posts(split):
    return [article for article in split.validation + split.test if article.title and article.words > 300][-ARTICLES:]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("voice")
    parser.add_argument("--others", nargs="+", required=True, help="archives of other authors, for the classifiers")
    parser.add_argument("--seed", type=int, default=100)
    parser.add_argument("--save", type=Path)
    arguments = parser.parse_args()

    voice = writealike.load(arguments.voice)
    split = voice.split()
    posts = held_out_posts(split)
    written = [voice.write(title=post.title, words=WORDS, seed=seed) for seed, post in enumerate(posts, arguments.seed)]
    if arguments.save:
        arguments.save.write_text("\n\n".join(article.markdown() for article in written), encoding="utf-8")
    judges = Judges(split.train, [writealike.learn(archive).articles for archive in arguments.others])
    ours, theirs = judges.measure(written), judges.measure(posts)
    rows = [(name, ours[name], theirs[name]) for name in ours]
    print_table(arguments.voice, [("", "writealike", "the author"), *rows])


if __name__ == "__main__":
    main()
