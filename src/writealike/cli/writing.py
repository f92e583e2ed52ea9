"""The commands that write: `demo`, `write`, `say` and `next`."""

import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import click

import writealike
from writealike.api.imitator import Imitator
from writealike.api.options import LearnOptions, NextOptions
from writealike.article import Article
from writealike.cli.flags import flags, force_option, json_option, share_option, voices_or_sources_argument
from writealike.cli.shared import Given, draw_seed, learn_sources, note, print_json, text_or_path
from writealike.engines.prediction import Context
from writealike.errors import counted
from writealike.render.formats import FORMATS
from writealike.store import is_voice

if TYPE_CHECKING:
    from writealike.cli.destination import Stream

_BAR = 30
_END = "(end of sentence)"


@click.command()
@click.option("--seed", type=int, help="Repeat an earlier run.")
def demo(seed: int | None) -> None:
    """Learn the bundled sample archive and write an article."""
    from writealike.sample import sample_paths

    voice, options = writealike.learn(sample_paths()), Given({} if seed is None else {"seed": seed})
    run = _settle_engine_and_seed(voice, options)
    click.echo(voice.write(**options).markdown())
    note(f"Learned from {len(voice.articles)} issues of an invented, model-written newsletter; {run}.")
    note("Now try your own: writealike write YOUR-POSTS/")


@click.command()
@voices_or_sources_argument
@click.option("--format", "form", type=click.Choice(list(FORMATS)), help="[default: by -o's suffix, or markdown]")
@click.option("-n", type=click.IntRange(1, 10_000), default=1, metavar="N", help="How many articles.")
@click.option("-o", "--output", metavar="PATH", help="A file, or a folder for several. In HTML, a folder is a site.")
@force_option
@flags("options", writealike.WriteOptions)
@share_option
@flags("learning", LearnOptions)
def write(
    sources: Sequence[str],
    form: str | None,
    n: int,
    output: str | None,
    force: bool,
    options: Given,
    share: list[float] | None,
    learning: Given,
) -> None:
    """Write a whole article."""
    import random

    from writealike.cli.destination import Destination, Stream

    if output and os.path.realpath(output) in map(os.path.realpath, sources):
        raise click.UsageError(f"-o {output} is what the voice comes from. Choose another path.")
    destination = Destination(form, output, n, Path(options["continue_"]) if "continue_" in options else None, force)
    voice = _open_voice(sources, share, learning)
    if "notes" in options:
        options["notes"] = text_or_path(options["notes"])
        if "transformer" in voice.engines:
            options.setdefault("engine", "transformer")
    run = _settle_engine_and_seed(voice, options)
    options["continue_"] = destination.manuscript and destination.manuscript.article
    more_seeds = random.Random(first := options.pop("seed"))
    seeds = [first, *(more_seeds.getrandbits(63) for _ in range(n - 1))]
    if options["engine"] in voice.tuned_engines:
        is_watched = n == 1 and not output and destination.form in ("markdown", "text") and sys.stdout.isatty()
        articles = _write_slowly(voice, options, seeds, Stream(destination) if is_watched else None)
    else:
        articles, is_watched = [voice.write(seed=seed, **options) for seed in seeds], False
    if not is_watched:
        destination.put(articles)
    note("\n".join([*dict.fromkeys(line for article in articles for line in article.notes), run]))


def _write_slowly(voice: Imitator, options: Given, seeds: list[int], stream: Stream | None) -> list[Article]:
    """With a bar, which gives way to the text once some of that is streamed."""
    from writealike.cli.progress import progress_bar

    articles: list[Article] = []
    with progress_bar("Writing") as bar:

        def show(article: Article) -> None:
            if stream and any(article.parts()):
                bar.close()
                stream.show(article)

        def advance(share: float) -> None:
            bar.show((len(articles) + share) / len(seeds))

        for seed in seeds:
            articles.append(voice.write(seed=seed, on_progress=show if stream else None, on_work=advance, **options))
    if stream:
        stream.show(articles[0])
        click.echo()
    return articles


@click.command()
@voices_or_sources_argument
@flags("options", writealike.SayOptions)
@share_option
@flags("learning", LearnOptions)
def say(sources: Sequence[str], options: Given, share: list[float] | None, learning: Given) -> None:
    """Write new sentences or titles, one a line."""
    voice = _open_voice(sources, share, learning)
    run = _settle_engine_and_seed(voice, options)
    lines = voice.say(**options)
    click.echo("\n".join(lines))
    note("\n".join([*lines.notes, run]))


@click.command("next")
@voices_or_sources_argument
@click.argument("words")
@click.option("--top", type=click.IntRange(1), default=15, show_default=True, metavar="N", help="Rows of the table.")
@json_option
@flags("options", NextOptions)
@share_option
@flags("learning", LearnOptions)
def next_words(
    sources: Sequence[str],
    words: str,
    top: int,
    as_json: bool,
    options: Given,
    share: list[float] | None,
    learning: Given,
) -> None:
    """Show what may come after some words, with probabilities."""
    prediction = _open_voice(sources, share, learning).next(words, **options)
    contexts = prediction.contexts
    note(f"engine {options.get('engine', 'markov')}, context of {counted(prediction.context, 'word')}")
    if as_json:
        print_json({"next": prediction, "contexts": list(map(asdict, contexts))} if contexts else prediction)
        return
    rows = {word or _END: chance for word, chance in islice(prediction.items(), top)}
    width, likeliest = max(map(len, rows)), max(rows.values())
    for word, chance in rows.items():
        click.echo(f"{word:<{width}}  {chance:.3f}  {'█' * round(_BAR * chance / likeliest)}".rstrip())
    if rest := list(prediction.values())[top:]:
        click.echo(f"and {len(rest):,} more, {sum(rest):.3f} in all")
    for context in contexts:
        click.echo("\n" + "\n".join(_explained(context, list(islice(prediction, top)), width)))


def _explained(context: Context, words: Sequence[str], width: int) -> Iterator[str]:
    if not context.seen:
        yield f"After {context.name}: never seen, so it backs off."
        return
    backing_off = f", and backs off with weight {context.backoff:.3f}" * bool(context.backoff)
    yield f"After {context.name}: seen {counted(context.seen, 'time')}. It gives out {context.weight:.3f}{backing_off}."
    for word in filter(context.counts.__contains__, words):
        count = f"{context.counts[word]:,}".rjust(len(f"{context.seen:,}"))
        yield f"  {word or _END:<{width}}  {count} of {context.seen:,}  adds {context.shares.get(word, 0):.3f}"


def _open_voice(sources: Sequence[str], share: list[float] | None, learning: Given) -> Imitator:
    """A saved voice, a blend of several, or one learned on the spot."""
    if not all(is_voice(path) or (path.suffix == ".voice" and not path.exists()) for path in map(Path, sources)):
        if share:
            raise click.UsageError("--share blends saved voices. Run `writealike learn` on each source first.")
        return learn_sources(sources, learning)
    if learning:
        raise click.UsageError(
            f"{sources[0]} is learned already. Give reading and learning flags to `writealike learn`."
        )
    voices = [writealike.load(source) for source in sources]
    return writealike.blend(voices, share) if share or len(voices) > 1 else voices[0]


def _settle_engine_and_seed(voice: Imitator, options: Given) -> str:
    """Fills in the two options that a run needs in order to be repeated, and returns a note that names them."""
    engine = options.setdefault("engine", voice.default_engine())
    return f"engine {engine}, seed {options.setdefault('seed', draw_seed())}"
