"""Prints src/writealike/text/registers.tsv: how often each kind of English has each trait of style.

Usage: python scripts/count_registers.py NAME=SOURCE...    (docs/judging.md lists the sources)
"""

import sys

import numpy as np

import writealike
from writealike.text.corpus import Splitting
from writealike.text.traits import Prose, Traits

PRIOR_WORDS = 2_000

if __name__ == "__main__":
    sources = dict(argument.split("=", 1) for argument in sys.argv[1:])
    texts = [Prose.of_articles(writealike.learn(source).articles, Splitting()) for source in sources.values()]
    traits = Traits.common_to(texts)
    counts = np.array([traits.find(text).by_passage(1).counts[0] for text in texts])
    words = np.array([[text.words] for text in texts])
    # A small sample lacks many traits by chance, so each leans toward the rates of all together.
    rates = (counts + PRIOR_WORDS * (counts.sum(axis=0) + 0.5) / words.sum()) / (words + PRIOR_WORDS)

    sizes = ", ".join(f"{name} {text.words:,}" for name, text in zip(sources, texts, strict=True))
    print(f"# Times in a million words, from scripts/count_registers.py. Words counted: {sizes}.")
    print("trait", *sources, sep="\t")
    for name, row in zip(traits.names, rates.T, strict=True):
        print(name, *(max(1, round(rate * 1e6)) for rate in row), sep="\t")
