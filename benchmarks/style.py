"""Whether the style distance puts each author's held-out passages nearest to that author.

Usage: python benchmarks/style.py SOURCE...    (one author a source)
"""

import sys

import numpy as np
from harness import print_table

import writealike
from writealike.judge.style import Style
from writealike.text.corpus import Splitting


def rows(voices):
    splits = {name: voice.split() for name, voice in voices.items()}
    styles = [Style(split.train, Splitting()) for split in splits.values()]
    yield "author", "passages", "nearest their author", "within the author's variation", "others' passages within it"
    distances = [np.array([style.distances(s.validation + s.test) for style in styles]) for s in splits.values()]
    right = [table.argmin(axis=0) == at for at, table in enumerate(distances)]
    for at, name in enumerate(splits):
        within = [table[at] <= styles[at].limit for table in distances]
        own = within.pop(at)
        yield name, str(len(own)), *(f"{np.mean(hits):.0%}" for hits in (right[at], own, np.concatenate(within)))
    yield "pooled", str(sum(map(len, right))), f"{np.concatenate(right).mean():.1%}", "", ""


if __name__ == "__main__":
    voices = {source: writealike.learn(source) for source in sys.argv[1:]}
    print_table("Held-out passages of 1,000 words", rows(voices))
