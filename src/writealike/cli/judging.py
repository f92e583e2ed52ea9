"""The commands that judge a text or an engine: `check`, `score` and `compare`."""

import textwrap
from dataclasses import asdict, replace
from pathlib import Path

import click
from tqdm import tqdm

import writealike
from writealike.api.options import CompareOptions
from writealike.cli.flags import flags, force_option, json_option, sources_argument, voice_argument
from writealike.cli.shared import Given, note, print_json, read_sources
from writealike.engines.protocol import EngineChoice
from writealike.errors import counted
from writealike.judge.report import Comparison
from writealike.read import ReadOptions
from writealike.store import check_output, write_output
from writealike.text.tokens import UNTIDY
from writealike.train.progress import Progress

_VERDICTS = {
    True: "This sounds like you (likeness {:.2f}).",
    False: "This does not sound like you (likeness {:.2f}).",
    None: "There is too little text to say whether this sounds like you.",
}


@click.command()
@voice_argument
@click.argument("file")
@json_option
@flags("reading", ReadOptions)
def check(voice_path: str, file: str, as_json: bool, reading: Given) -> None:
    """Say whether FILE sounds like the author, and list the runs that it copies."""
    voice = writealike.load(voice_path)
    # A draft is just what one wants to check, and nothing here is learned.
    result = voice.check(read_sources([file], replace(ReadOptions(**reading), include_private=True)).articles)
    if as_json:
        print_json(asdict(result))
        return
    click.echo(f"The longest run shared with the archive is {counted(result.longest, 'word')}.")
    for run in result.runs:
        click.echo(f"\n{run.words:>4}  {run.text}\n      {UNTIDY.sub('?', run.source)}")
    click.echo("\n" + _VERDICTS[result.sounds_like].format(result.likeness))
    for reason in result.reasons:
        click.echo(f"- {reason}")


@click.command()
@voice_argument
@sources_argument
@flags("options", EngineChoice)
@json_option
@flags("reading", ReadOptions)
def score(voice_path: str, sources: tuple[str, ...], options: Given, as_json: bool, reading: Given) -> None:
    """Measure how well an engine predicts a text."""
    voice = writealike.load(voice_path)
    drafts_too = replace(voice.reading_options(ReadOptions(**reading)), include_private=True)
    result = voice.score(read_sources(sources, drafts_too), **options)
    note(f"engine {result.engine}, {result.tokens:,} tokens")
    if as_json:
        print_json(asdict(result))
        return
    if result.coverage is None:
        click.echo(f"bits per byte  {result.bits_per_byte:.4f}\nperplexity     {result.perplexity:,.2f}")
    else:
        click.echo(f"coverage       {result.coverage:.2%} (an unsmoothed chain has no finite perplexity)")
    click.echo(f"unknown words  {result.unknown_rate:.2%}")


@click.command()
@voice_argument
@click.option("--report", type=Path, metavar="R.html", help="Also write a page with charts and samples.")
@flags("options", CompareOptions)
@force_option
@json_option
def compare(voice_path: str, report: Path | None, options: Given, force: bool, as_json: bool) -> None:
    """Judge every engine on articles that it has not seen."""
    if report:
        check_output(report, force)
    voice = writealike.load(voice_path)
    with tqdm(total=1, bar_format="{l_bar}{bar}| {elapsed}", leave=False, disable=None) as bar:

        def show(progress: Progress) -> None:
            bar.set_description(progress.activity, refresh=False)
            bar.update((progress.fraction or 0) - bar.n)

        comparison = voice.compare(on_progress=show, **options)
    if report:
        write_output(report, [comparison.html().encode()], force=force, private=voice.private)
        note(f"Wrote {report}")
    if as_json:
        print_json(comparison.to_dict())
    else:
        verdict, *remarks = (textwrap.fill(text, 100) for text in (comparison.verdict, *_remarks(comparison)))
        click.echo("\n\n".join([verdict, _table(comparison), *remarks]))


def _table(comparison: Comparison) -> str:
    lines = [["", *comparison.author.cells()]] + [
        [name, *row.cells().values()] for name, row in comparison.rows.items()
    ]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join(
        name.ljust(widths[0]) + "".join(map(str.rjust, cells, (w + 3 for w in widths[1:]), strict=True))
        for name, *cells in lines
    )


def _remarks(comparison: Comparison) -> list[str]:
    return [
        comparison.basis,
        "Fewer bits per byte is better; markov has no such figure, only its coverage: the share of the text that it "
        "could have written. In style, the author's typical passage is 1.00, and about nine in ten of their passages "
        f"are within the limit of {comparison.style_limit:.2f}. Style does not look at sense.",
        *(f"{name}: {row.problem}" for name, row in comparison.engines.items() if row.problem),
    ]
