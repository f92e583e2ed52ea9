import sys
import textwrap
from pathlib import Path

import click

import writealike
from writealike.cli.options import force_option, json_option, voice_argument
from writealike.cli.output import note, print_json
from writealike.judge.report import Comparison
from writealike.store import check_output, write_output


@click.command()
@voice_argument
@click.option("--report", type=Path, metavar="R.html", help="Also write a page with charts and samples.")
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True, help="For the articles it writes.")
@force_option
@json_option
def compare(voice_path: str, report: Path | None, seed: int, force: bool, as_json: bool) -> None:
    """Judge every engine on articles that it has not seen."""
    if report:
        check_output(report, force)
    on_progress = (lambda engine: note(f"Judging {engine}…")) if sys.stderr.isatty() else None
    voice = writealike.load(voice_path)
    comparison = voice.compare(seed=seed, on_progress=on_progress)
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
        name.ljust(widths[0]) + "".join(map(str.rjust, cells, (w + 3 for w in widths[1:]))) for name, *cells in lines
    )


def _remarks(comparison: Comparison) -> list[str]:
    return [
        comparison.basis,
        "Fewer bits per byte is better; markov has no such figure, only the share of the text that it could have "
        "written. In style, the author's typical passage is 1.00, and 19 in 20 of their training passages are within "
        f"the limit of {comparison.style_limit:.2f}. Style does not look at word order or sense.",
        *(f"{name}: {row.problem}" for name, row in comparison.engines.items() if row.problem),
    ]
