"""Small archives for tests."""

import writealike
from writealike import Article, Block


def post(*paragraphs, **fields):
    return Article(blocks=tuple(Block("paragraph", text) for text in paragraphs), **fields)


def voice_of(*sentences, **options):
    """One article, with a paragraph for each sentence."""
    return writealike.learn([post(*sentences)], **options)


def draws(voice, count, **options):
    """One sentence for each seed, with the copy rule off."""
    return [voice.say(seed=seed, max_copy="off", **options)[0] for seed in range(count)]
