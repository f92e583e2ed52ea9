"""`writealike rewrite`, which prints the draft as it is settled."""

import sys
from pathlib import Path

import click
from tqdm import tqdm

import writealike
from writealike.api.rewriting import Rewrite
from writealike.cli.flags import flags, force_option, voice_argument
from writealike.cli.shared import Given, draw_seed, note
from writealike.read.files import decode
from writealike.store import check_output, write_output

_MOST_PIPED = 10_000_000  # bytes; well past the limit on a draft, which is then named


@click.command()
@voice_argument
@click.argument("draft")
@click.option("-o", "--output", type=Path, metavar="PATH", help="Save it here, in place of printing it.")
@force_option
@flags("options", writealike.RewriteOptions)
def rewrite(voice_path: str, draft: str, output: Path | None, force: bool, options: Given) -> None:
    """Say a draft again in the author's voice. DRAFT may be - for standard input."""
    output = None if str(output) == "-" else output
    if output:
        check_output(output, force)  # the draft itself too, since its wording would be lost
    voice, seed = writealike.load(voice_path), options.setdefault("seed", draw_seed())
    source = decode(sys.stdin.buffer.read(_MOST_PIPED) or b" ") + "\n" if draft == "-" else Path(draft)
    shown, shape = 0, "{l_bar}{bar}| {elapsed}<{remaining}"
    with tqdm(desc="Rewriting", total=1, bar_format=shape, leave=False, disable=None, smoothing=0) as bar:

        def show(rewritten: Rewrite) -> None:
            nonlocal shown
            # Whole lines only, since the bar is drawn below them.
            if not output and (end := rewritten.source.rfind("\n") + 1) > shown:
                bar.clear()
                click.echo(rewritten.source[shown:end], nl=False)
                shown = end
            bar.update(rewritten.done - bar.n)
            bar.refresh()

        result = voice.rewrite(source, on_progress=show, **options)
    if output:
        is_draft = draft != "-" and output.exists() and output.samefile(draft)
        write_output(output, [result.source.encode()], force=force, is_users=is_draft)
        note(f"Wrote {output}")
    note("\n".join([*result.notes, f"engine transformer, seed {seed}"]))
