"""What pretraining is worth: bits per byte on an archive's newest articles, with a base, without one, and by counting.

    python benchmarks/lstm_transfer.py pretrain general.voice OTHER_ARCHIVE... --minutes 30
    python benchmarks/lstm_transfer.py tune ARCHIVE --base general.voice --minutes 10
    python benchmarks/lstm_transfer.py tune ARCHIVE --base none --minutes 10

The general corpus is the State of the Union addresses and the other archives. ARCHIVE must not be among them.
"""

import argparse
import random
import time
from dataclasses import replace

from harness import sotu_addresses

import writealike


def general_voice(archives):
    """Shuffled and undated, so that no archive is held out whole for being the newest."""
    articles = [article for archive in archives for article in writealike.learn(archive).articles]
    articles += [article for address in sotu_addresses() for article in writealike.learn_text(address).articles]
    random.Random(0).shuffle(articles)
    return writealike.learn([replace(article, date=None) for article in articles])


def tune(voice, **options):
    started = time.monotonic()
    report = voice.tune("lstm", **options)
    for check in report.evaluations:
        print(f"  {check.seconds:4.0f} s of training, {check.epochs:5.2f} passes: held-out loss {check.loss:.3f}")
    print(f"{report.ending} after {time.monotonic() - started:.0f} s and {report.tokens:,} tokens; kept {report.after}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    pretraining, tuning = commands.add_parser("pretrain"), commands.add_parser("tune")
    pretraining.add_argument("save", metavar="VOICE")
    pretraining.add_argument("archives", nargs="*")
    tuning.add_argument("archive")
    tuning.add_argument("--base", required=True)
    tuning.add_argument("--save", metavar="VOICE")
    for command in (pretraining, tuning):
        command.add_argument("--minutes", type=float)
        command.add_argument("--epochs", type=float)
        command.add_argument("--batch-size", type=int)
    arguments = parser.parse_args()
    options = {name: getattr(arguments, name) for name in ("minutes", "epochs", "batch_size")}

    if arguments.command == "pretrain":
        voice = general_voice(arguments.archives)
        print(f"{voice.info()['words']:,} words")
        tune(voice, base="none", min_count=5, **options)
    else:
        voice = writealike.learn(arguments.archive)
        tune(voice, base=arguments.base, **options)
        split = voice.split()
        print(writealike.learn(split.train).score(split.test, engine="ngram"))
        print(voice.score(split.test, engine="lstm"))
    if arguments.save:
        voice.save(arguments.save)


if __name__ == "__main__":
    main()
