"""Whether `check` accepts an author's unseen posts, and refuses other authors' and an assistant's.

Usage: python benchmarks/likeness.py SOURCE... [--others SOURCE...]    (one author a source; see --help)

The posts in assistant/ are model-written, under real titles of the authors that name the folders. Those in
assistant/register/ went into the table of registers, so they are not judged.
"""

import argparse
import codecs
from dataclasses import replace
from pathlib import Path

import numpy as np
from harness import print_table

import writealike

FOLDS, FEWEST_WORDS, MOST_POSTS = 5, 500, 40
ASSISTANT = [path for path in Path(__file__).with_name("assistant").glob("*/*.md") if path.parent.name != "register"]


def posts_of(source, is_foreign):
    posts = sorted(writealike.learn(source).articles, key=lambda article: article.date or "")
    return list(map(enciphered, posts)) if is_foreign else posts


def enciphered(post):
    return replace(post, blocks=tuple(replace(b, text=codecs.encode(b.text, "rot13")) for b in post.blocks))


def opening(post, words):
    blocks = [block for block in post.blocks if block.kind in ("paragraph", "item")]
    sizes = np.cumsum([len(block.text.split()) for block in blocks])
    return replace(post, blocks=tuple(blocks[: sizes.searchsorted(words * 1.05) + 1])) if words else post


def some_long(posts):
    posts = [post for post in posts if post.words >= FEWEST_WORDS]
    return posts[:: 1 + len(posts) // (MOST_POSTS + 1)]


def cells(*columns):
    wanted = True, True, False, False
    return [f"{np.mean([v is w for v in c]):.0%} of {len(c)}" for c, w in zip(columns, wanted, strict=True)]


def rows(arguments):
    """Each fifth of an archive is judged by a voice of the rest. So is a fifth of the strangers' posts."""
    everyone = {source: posts_of(source, arguments.foreign) for source in arguments.authors + arguments.others}
    assistant, pooled = posts_of(sorted(ASSISTANT), arguments.foreign), [[], [], [], []]
    yield "author", "own posts accepted", "in the last fifth", "others' refused", "an assistant's refused"
    for source in arguments.authors:
        posts, own, foreign, assistants = everyone[source], [], [], []
        strangers = [post for other, theirs in everyone.items() if other != source for post in some_long(theirs)]
        folds = [at % FOLDS if arguments.interleaved else at * FOLDS // len(posts) for at in range(len(posts))]
        for fold in range(FOLDS):
            voice = writealike.learn([post for post, its in zip(posts, folds, strict=True) if its != fold])
            unseen = some_long([post for post, its in zip(posts, folds, strict=True) if its == fold])
            last, *refused = (
                [voice.check(opening(post, arguments.words)).sounds_like for post in judged]
                for judged in (unseen, strangers[fold::FOLDS], assistant[fold::FOLDS])
            )
            own, foreign, assistants = own + last, foreign + refused[0], assistants + refused[1]
        pooled = [total + more for total, more in zip(pooled, (own, last, foreign, assistants), strict=True)]
        yield "/".join(Path(source).parts[-2:]), *cells(own, last, foreign, assistants)
    yield "pooled", *cells(*pooled)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("authors", nargs="+")
    parser.add_argument("--others", nargs="+", default=[], help="authors who serve only as strangers")
    parser.add_argument("--interleaved", action="store_true", help="hold out every fifth post, not a stretch of years")
    parser.add_argument("--words", type=int, help="judge only the paragraphs that give about so many words")
    parser.add_argument("--foreign", action="store_true", help="encipher all text, so that it is judged as no English")
    print_table(f"Posts of {FEWEST_WORDS} words or more", rows(parser.parse_args()))
