from typing import Any

import click

import writealike
from writealike.cli.output import note, settle_engine_and_seed
from writealike.sample import sample_paths


@click.command()
@click.option("--seed", type=int, help="Repeat an earlier run.")
def demo(seed: int | None) -> None:
    """Learn the bundled sample archive and write an article."""
    voice = writealike.learn(sample_paths())
    options: dict[str, Any] = {"engine": None, "seed": seed}
    run = settle_engine_and_seed(voice, options)
    click.echo(voice.write(**options).markdown())
    note(f"Learned from {len(voice.articles)} issues of an invented, model-written newsletter; {run}.")
    note("Now try your own: writealike write YOUR-POSTS/")
