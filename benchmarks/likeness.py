"""Whether `check` accepts an author's unseen posts, and refuses other authors' and an assistant's.

Usage: python benchmarks/likeness.py SOURCE... [--others SOURCE...]    (one author a source)

The posts in assistant/ are model-written, under real titles of the authors that name the folders. Those in
assistant/register/ went into the table of registers, so they are not judged.
"""

import argparse
from pathlib import Path

import numpy as np
from harness import print_table

import writealike

FOLDS, FEWEST_WORDS, MOST_POSTS = 5, 500, 40
ASSISTANT = [path for path in Path(__file__).with_name("assistant").glob("*/*.md") if path.parent.name != "register"]


def posts_of(source):
    return sorted(writealike.learn(source).articles, key=lambda article: article.date or "")


def some_long(posts):
    posts = [post for post in posts if post.words >= FEWEST_WORDS]
    return posts[:: -(-len(posts) // MOST_POSTS) or 1]


def share(verdicts, wanted):
    return f"{np.mean([verdict is wanted for verdict in verdicts]):.0%} of {len(verdicts)}"


def rows(authors, others):
    """Each fifth of an archive, in order of date, is judged by a voice of the rest. So is a fifth of the strangers."""
    assistant, pooled = some_long(posts_of(ASSISTANT)), [[], [], [], []]
    yield "author", "own posts accepted", "of those, the newest fifth", "others' refused", "an assistant's refused"
    for name, posts in authors.items():
        strangers = [
            post for other, theirs in (authors | others).items() if other != name for post in some_long(theirs)
        ]
        own, foreign, assistants = [], [], []
        for fold in range(FOLDS):
            first, end = len(posts) * fold // FOLDS, len(posts) * (fold + 1) // FOLDS
            voice = writealike.learn(posts[:first] + posts[end:])
            own += (newest := [voice.check(post).sounds_like for post in some_long(posts[first:end])])
            foreign += [voice.check(post).sounds_like for post in strangers[fold::FOLDS]]
            assistants += [voice.check(post).sounds_like for post in assistant[fold::FOLDS]]
        columns = own, newest, foreign, assistants
        pooled = [total + verdicts for total, verdicts in zip(pooled, columns, strict=True)]
        yield Path(name).name, *map(share, columns, (True, True, False, False))
    yield "pooled", *map(share, pooled, (True, True, False, False))


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("authors", nargs="+")
    parser.add_argument("--others", nargs="+", default=[], help="authors who serve only as strangers")
    arguments = parser.parse_args()
    authors, others = ({source: posts_of(source) for source in each} for each in (arguments.authors, arguments.others))
    print_table(f"Posts of {FEWEST_WORDS} words or more", rows(authors, others))
