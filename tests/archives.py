"""Small archives for tests."""

from dataclasses import replace

import numpy as np

import writealike
from writealike import Article, Block
from writealike.engines.protocol import Tuned


def post(*paragraphs, **fields):
    return Article(blocks=tuple(Block("paragraph", text) for text in paragraphs), **fields)


def voice_of(*sentences, **options):
    """One article, with a paragraph for each sentence."""
    return writealike.learn([post(*sentences)], **options)


def draws(voice, count, **options):
    """One sentence for each seed, with the copy rule off."""
    return [voice.say(seed=seed, max_copy="off", **options)[0] for seed in range(count)]


def with_engine(voice, weight=1.0):
    """As `tune` leaves a voice, without the minutes."""
    tuned = {"transformer": Tuned({}, {"weights": np.full(3, weight)})}
    return writealike.Voice(replace(voice._contents, tuned=tuned, split=voice.split().ids()))
