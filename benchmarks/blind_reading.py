"""Rewrites, read blind beside the untouched drafts, the untuned base shown four examples, and the author.

    python benchmarks/blind_reading.py prepare ME.voice FOLDER DRAFT... [--other ARCHIVE]
    python benchmarks/blind_reading.py tally FOLDER...

`prepare` writes voice.md and meaning.md, which each say what to score. Give each to a fresh reader who sees nothing
else, and save the answers as voice.json and meaning.json. The scores are model-labelled if the reader is a model. The
drafts in benchmarks/drafts are model-written; `--other` adds the openings of two posts by another author.
"""

import argparse
import json
import random
import re
from collections import defaultdict
from pathlib import Path
from statistics import fmean

import numpy as np
from harness import print_table

import writealike
from writealike import Article
from writealike.write.neural.logits import TokenSampler
from writealike.write.neural.scheduler import Scheduler
from writealike.write.sampling import Sampling

WORDS = 190
VOICE = """Below are three real posts by one author, and then short texts in random order. Score each text on its own.

- sense: 5 is one line of thought with no contradiction; 4, one small slip; 3, on topic with jumps, repeats or
  contradictions; 2, grammatical rambling; 1, nonsense.
- voice: 5 is just like the author, and 1 nothing like. Judge how it is written, and not its subject.

Answer in JSON: {"1": {"sense": 4, "voice": 2}, ...}
"""
MEANING = """Each item is a paragraph and a rewording of it. Say whether the meaning has changed: a claim is
reversed, invented or lost, or a fact is altered. A change of tone, or of words alone, is none.

Answer in JSON: {"1": false, "2": true, ...}
"""


def paragraphs(markdown):
    return [block for block in markdown.strip().split("\n\n") if not block.startswith("#")]


def opening(article, words=WORDS):
    """Its title and its first paragraphs, up to the first thing that is no paragraph."""
    blocks = []
    for block in article.blocks:
        if block.kind != "paragraph" or block.text.endswith(":") or Article(blocks=tuple(blocks)).words >= words:
            break
        blocks.append(block)
    return Article(title=article.title, blocks=tuple(blocks))


def openings(articles, count):
    whole = [found for article in reversed(articles) if (found := opening(article)).words >= 0.8 * WORDS]
    return [article.markdown() for article in whole[:count]]


def by_the_untuned_base(voice, drafts):
    engine = voice._engine("transformer")
    own = [
        b.text
        for a in voice.split().train[-20:]
        for b in a.blocks
        if b.kind == "paragraph" and 40 < len(b.text.split()) < 70
    ]
    system = "You rewrite the user's paragraph, and answer with the rewritten paragraph alone."
    samples = "\n\n".join(["Samples of my style, on other subjects:", *random.Random(0).sample(own, 4)])
    order = "Now rewrite the paragraph below in my style. Keep its meaning, names and numbers, and add nothing."
    tokenizer, sampler = (
        engine.template._tokenizer,
        TokenSampler(Sampling(temperature=0.5, min_p=0.1), np.random.default_rng(0)),
    )
    start, end = map(tokenizer.token_to_id, ("<|im_start|>", "<|im_end|>"))

    def turn(role, text=None):
        closing = [end, *tokenizer.encode("\n").ids] if text else []
        return [start, *tokenizer.encode(f"{role}\n{text or ''}").ids, *closing]

    def answer(paragraph):
        prompt = turn("system", system) + turn("user", samples) + turn("assistant", "I have noted your style.")
        prompt, tokens = prompt + turn("user", f"{order}\n\n{paragraph}") + turn("assistant"), []
        while len(tokens) < 3 * len(paragraph.split()):
            if (token := sampler.draw((yield prompt + tokens).copy(), lambda token: 0)) == end:
                break
            tokens.append(token)
        return paragraph, " ".join(tokenizer.decode(tokens).split())

    scheduler = Scheduler(engine.slots(12, adapted=False), 12)
    scheduler.waiting.extend(answer(paragraph) for draft in drafts for paragraph in paragraphs(draft))
    answers = dict(scheduler.results())
    return ["\n\n".join(answers.get(block, block) for block in draft.strip().split("\n\n")) for draft in drafts]


def runs_kept(draft, text):
    ours, theirs = (
        {*zip(w, w[1:], w[2:], strict=False)} for w in (re.findall(r"\w+", t.lower()) for t in (draft, text))
    )
    return len(ours & theirs) / len(ours)


def prepare(arguments):
    voice, folder = writealike.load(arguments.voice), Path(arguments.folder)
    drafts = {Path(path).stem: Path(path).read_text(encoding="utf-8") for path in arguments.drafts}
    others = openings(writealike.learn(arguments.other).articles, 2) if arguments.other else []
    drafts |= {f"other-{number}": text for number, text in enumerate(others, 1)}
    rewrites = [voice.rewrite(draft, seed=0) for draft in drafts.values()]
    rows = {
        "the draft": list(drafts.values()),
        "untuned, with four examples": by_the_untuned_base(voice, list(drafts.values())),
        "rewrite": [rewrite.markdown() for rewrite in rewrites],
    }
    for (name, draft), rewrite in zip(drafts.items(), rewrites, strict=True):
        print(
            f"{name}: {runs_kept(draft, rewrite.markdown()):.0%} of its runs remain;", *rewrite.notes or ["none kept"]
        )

    split, rng = voice.split(), random.Random(0)
    texts = [(row, text) for row, found in rows.items() for text in found]
    texts += [("the author", text) for text in openings([*split.validation, *split.test], 4)]
    pairs = [
        (row, before, after)
        for row in list(rows)[1:]
        for draft, text in zip(drafts.values(), rows[row], strict=True)
        for before, after in zip(paragraphs(draft), paragraphs(text), strict=True)
    ]
    rng.shuffle(texts), rng.shuffle(pairs)
    real = [article.markdown() for article in reversed(split.train) if 400 < article.words < 1_200][:3]
    pages = {
        "voice.md": [VOICE, *(f"===== A REAL POST\n\n{text}" for text in real)]
        + [f"===== TEXT {number}\n\n{text}" for number, (_, text) in enumerate(texts, 1)],
        "meaning.md": [MEANING, *(f"===== {n}\n\n{pair[1]}\n\n{pair[2]}" for n, pair in enumerate(pairs, 1))],
        "key.json": [json.dumps({"voice": texts, "meaning": pairs})],
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, pieces in pages.items():
        (folder / name).write_text("\n\n".join(pieces), encoding="utf-8")


def tally(arguments):
    for folder in map(Path, arguments.folders):
        key, voice, meaning = (
            json.loads((folder / f"{name}.json").read_bytes()) for name in ("key", "voice", "meaning")
        )
        scores, changes = defaultdict(list), defaultdict(list)
        for number, (row, _) in enumerate(key["voice"], 1):
            scores[row].append(voice[str(number)])
        for number, (row, *_) in enumerate(key["meaning"], 1):
            changes[row].append(meaning[str(number)])
        rows = [("", "texts", "sense", "voice", "paragraphs with a changed meaning")]
        for row, found in sorted(scores.items()):
            means = (f"{fmean(score[name] for score in found):.1f}" for name in ("sense", "voice"))
            rows.append(
                (row, str(len(found)), *means, f"{sum(changes[row])} of {len(changes[row])}" * bool(changes[row]))
            )
        print_table(folder.name, rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    preparing, tallying = commands.add_parser("prepare"), commands.add_parser("tally")
    preparing.add_argument("voice")
    preparing.add_argument("folder")
    preparing.add_argument("drafts", nargs="+")
    preparing.add_argument("--other", metavar="ARCHIVE")
    preparing.set_defaults(action=prepare)
    tallying.add_argument("folders", nargs="+")
    tallying.set_defaults(action=tally)
    (arguments := parser.parse_args()).action(arguments)


if __name__ == "__main__":
    main()
