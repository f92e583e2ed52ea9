"""Puts 20,000 sentences and 50 articles from each count engine through the tests' independent checker.

Usage: python benchmarks/kept_promises.py SOURCE...
"""

import sys
from collections import Counter
from pathlib import Path

import writealike

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from promises import Checker

LENGTHS = (150, 400, 800, 800, 1500)


def rates(articles):
    kinds = Counter(block.kind for article in articles for block in article.blocks)
    words = sum(article.words for article in articles)
    return ", ".join(f"{1000 * kinds[kind] / words:.1f} {kind}s" for kind in ("paragraph", "heading", "quote", "item"))


def count_broken(source):
    voice = writealike.learn(source)
    checker, total = Checker(voice.articles), 0
    print(f"{source}\n  author  in 1,000 words: {rates(voice.articles)}")
    for engine in voice.engines:
        broken = checker.in_sentences(voice.say(20_000, engine=engine, seed=0))
        articles = []
        for seed, words in enumerate(LENGTHS * 10):
            articles.append(voice.write(engine=engine, words=words, seed=seed))
            broken += checker.in_article(articles[-1], words)
        print(f"  {engine:<7} in 1,000 words: {rates(articles)}; {len(broken)} broken", *broken[:5], sep="\n    ")
        total += len(broken)
    return total


if __name__ == "__main__":
    sys.exit(sum(map(count_broken, sys.argv[1:])) > 0)
