"""`writealike rewrite`, which prints the draft as it is settled."""

from pathlib import Path

import click

import writealike
from writealike.api.rewriting import Rewrite
from writealike.cli.flags import flags, force_option, voice_argument
from writealike.cli.progress import progress_bar
from writealike.cli.shared import Given, draw_seed, note, text_or_path
from writealike.store import check_output, write_output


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
    source, shown = text_or_path(draft), 0
    with progress_bar("Rewriting") as bar:

        def show(rewritten: Rewrite) -> None:
            nonlocal shown
            # Whole lines only, since the bar is drawn below them.
            if not output and (end := rewritten.source.rfind("\n") + 1) > shown:
                with bar.external_write_mode():
                    click.echo(rewritten.source[shown:end], nl=False)
                shown = end
            bar.show(rewritten.done)

        result = voice.rewrite(source, on_progress=show, **options)
    if output:
        is_draft = draft != "-" and output.exists() and output.samefile(draft)
        write_output(output, [result.source.encode()], force=force, is_users=is_draft)
        note(f"Wrote {output}")
    note("\n".join([*result.notes, f"engine transformer, seed {seed}"]))
