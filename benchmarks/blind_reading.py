"""What the transformer writes, shuffled with the author's own posts for a reader who sees nothing else.

    python benchmarks/blind_reading.py rewrites ME.voice FOLDER DRAFT... [--other ARCHIVE]
    python benchmarks/blind_reading.py articles ME.voice FOLDER NOTES... [--titles N]
    python benchmarks/blind_reading.py tally FOLDER...

The first two write pages that each say what to score: voice.md, and meaning.md or points.md. Give each to a fresh
reader, and save the answers beside it as JSON. The scores are model-labelled if the reader is a model. The files in
benchmarks/drafts and benchmarks/notes are model-written; `--other` adds the openings of two posts by another author.
"""

import argparse
import json
import random
import re
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import numpy as np
from harness import print_table

import writealike
from writealike import Article
from writealike.write.neural.logits import TokenSampler
from writealike.write.neural.scheduler import Scheduler
from writealike.write.sampling import FAITHFUL

WORDS, ARTICLE_WORDS = 190, 400
VOICE = """Below are three real posts by one author, and then texts in random order, some cut short.
Score each text on its own.

- sense: 5 is one line of thought with no contradiction; 4, one small slip; 3, on topic with jumps, repeats or
  contradictions; 2, grammatical rambling; 1, nonsense.
- voice: 5 is just like the author, and 1 nothing like. Judge how it is written, and not its subject.

Answer in JSON: {"1": {"sense": 4, "voice": 2}, ...}
"""
MEANING = """Each item is a paragraph and a rewording of it. Say whether the meaning has changed: a claim is
reversed, invented or lost, or a fact is altered. A change of tone, or of words alone, is none.

Answer in JSON: {"1": false, "2": true, ...}
"""
POINTS = """Each item is someone's notes, and an article written from them. Count the points in the notes,
and how many of them the article makes without changing their meaning. Count too the numbers and names that the article
has and the notes lack.

Answer in JSON: {"1": {"points": 9, "made": 8, "invented": 0}, ...}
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
    engine, chat = voice._engine("transformer").assistant(adapted=False)
    own = [
        b.text
        for a in voice.split().train[-20:]
        for b in a.blocks
        if b.kind == "paragraph" and 40 < len(b.text.split()) < 70
    ]
    system = "You rewrite the user's paragraph, and answer with the rewritten paragraph alone."
    samples = "\n\n".join(["Samples of my style, on other subjects:", *random.Random(0).sample(own, 4)])
    order = "Now rewrite the paragraph below in my style. Keep its meaning, names and numbers, and add nothing."
    sampler = TokenSampler(FAITHFUL, np.random.default_rng(0))

    def answer(paragraph):
        prompt, tokens = chat.opening(system, samples, "I have noted your style.", f"{order}\n\n{paragraph}"), []
        while len(tokens) < 3 * len(paragraph.split()):
            if (token := sampler.draw((yield prompt + tokens).copy(), lambda token: 0)) == chat.stops[-1]:
                break
            tokens.append(token)
        return paragraph, " ".join(chat.decode("paragraph", tokens).split())

    scheduler = Scheduler(engine.slots(12), 12)
    scheduler.waiting.extend(answer(paragraph) for draft in drafts for paragraph in paragraphs(draft))
    answers = dict(scheduler.results())
    return ["\n\n".join(answers.get(block, block) for block in draft.strip().split("\n\n")) for draft in drafts]


def runs_kept(draft, text):
    ours, theirs = (
        {*zip(w, w[1:], w[2:], strict=False)} for w in (re.findall(r"\w+", t.lower()) for t in (draft, text))
    )
    return len(ours & theirs) / len(ours)


def prepare_rewrites(arguments):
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

    split = voice.split()
    texts = [(row, text) for row, found in rows.items() for text in found]
    texts += [("the author", text) for text in openings([*split.validation, *split.test], 4)]
    pairs = [
        (row, before, after)
        for row in list(rows)[1:]
        for draft, text in zip(drafts.values(), rows[row], strict=True)
        for before, after in zip(paragraphs(draft), paragraphs(text), strict=True)
    ]
    save_pages(folder, split, voice=texts, meaning=pairs)


def prepare_articles(arguments):
    """Under the titles of held-out posts, which are first taken out of the voice so that nothing is drawn from them."""
    voice, folder = writealike.load(arguments.voice), Path(arguments.folder)
    split, texts, points = voice.split(), [], []
    voice.remove(split.test)
    held_out = [article for article in split.test if article.title and article.words > 0.8 * ARTICLE_WORDS]
    notes = [Path(path).read_text(encoding="utf-8") for path in arguments.notes]
    wanted = [("from notes", {"notes": text}) for text in notes]
    wanted += [("from a title", {"title": a.title, "words": ARTICLE_WORDS}) for a in held_out[-arguments.titles :]]
    for row, options in wanted:
        started = time.perf_counter()
        article = voice.write(seed=0, **options)
        print(f"{row}: {article.words} words in {time.perf_counter() - started:.0f} s", *article.notes, sep="\n  ")
        texts.append((row, article.markdown()))
        points += [(row, options["notes"], article.markdown())] if "notes" in options else []
    for article in held_out[: arguments.titles]:
        ends = np.cumsum([len(block.text.split()) for block in article.blocks])
        texts.append(
            ("the author", replace(article, blocks=article.blocks[: ends.searchsorted(ARTICLE_WORDS) + 1]).markdown())
        )
    save_pages(folder, split, voice=texts, points=points)


def save_pages(folder, split, **pages):
    """Each page's items are a row's name, which only the key has, and then the texts."""
    real = [article.markdown() for article in reversed(split.train) if 400 < article.words < 1_200][:3]
    heads = {
        "voice": [VOICE, *(f"===== A REAL POST\n\n{text}" for text in real)],
        "meaning": [MEANING],
        "points": [POINTS],
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, items in pages.items():
        random.Random(0).shuffle(items)
        numbered = (f"===== {number}\n\n" + "\n\n-----\n\n".join(item[1:]) for number, item in enumerate(items, 1))
        (folder / f"{name}.md").write_text("\n\n".join([*heads[name], *numbered]), encoding="utf-8")
    (folder / "key.json").write_text(json.dumps(pages), encoding="utf-8")


def tally(arguments):
    """Over all of the folders together."""
    answers = defaultdict(lambda: defaultdict(list))
    for folder in map(Path, arguments.folders):
        for page, items in json.loads((folder / "key.json").read_bytes()).items():
            given = json.loads((folder / f"{page}.json").read_bytes())
            for number, (row, *_) in enumerate(items, 1):
                answers[row][page].append(given[str(number)])
    rows = [("", "texts", "sense", "voice", "")]
    for row, pages in sorted(answers.items()):
        means = (f"{fmean(score[name] for score in pages['voice']):.1f}" for name in ("sense", "voice"))
        made, points, invented = (
            sum(each[name] for each in pages["points"]) for name in ("made", "points", "invented")
        )
        more = f"{sum(pages['meaning'])} of {len(pages['meaning'])} paragraphs changed in meaning" * bool(
            pages["meaning"]
        )
        more += f"{made} of {points} points made, {invented} numbers or names invented" * bool(points)
        rows.append((row, str(len(pages["voice"])), *means, more))
    print_table("Read blind", rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    rewrites, articles, tallying = map(commands.add_parser, ("rewrites", "articles", "tally"))
    for command, given, action in ((rewrites, "drafts", prepare_rewrites), (articles, "notes", prepare_articles)):
        command.add_argument("voice")
        command.add_argument("folder")
        command.add_argument(given, nargs="+")
        command.set_defaults(action=action)
    rewrites.add_argument("--other", metavar="ARCHIVE")
    articles.add_argument("--titles", type=int, default=6)
    tallying.add_argument("folders", nargs="+")
    tallying.set_defaults(action=tally)
    (arguments := parser.parse_args()).action(arguments)


if __name__ == "__main__":
    main()
