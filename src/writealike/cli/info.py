import click

import writealike
from writealike.cli.options import json_option, voice_argument
from writealike.cli.output import print_json
from writealike.text.phrasing import counted


@click.command()
@voice_argument
@json_option
def info(voice_path: str, as_json: bool) -> None:
    """Show what a voice holds, and check that its file is whole."""
    facts = writealike.load(voice_path).info()
    if as_json:
        print_json(facts)
        return
    fallbacks = [str(entry["order"]) for entry in facts["discounts"] if entry["fallback"]]
    rows = {
        "articles": f"{facts['articles']:,}" + " (short posts)" * facts["short_posts"],
        "words": f"{facts['words']:,}",
        "private": facts["private_posts"] and f"{counted(facts['private_posts'], 'post')}, not published to all",
        "dates": facts["first_date"] and f"{facts['first_date']} to {facts['last_date']}",
        "text": ", ".join(
            [f"language {facts['language']}", *(flag for flag in ("fold", "pretokenized") if facts[flag])]
        ),
        "engines": ", ".join(facts["engines"]),
        "markov": f"order {facts['order']}",
        "ngram": f"order {facts['ngram_order']}, "
        + (f"fallback discounts at order {', '.join(fallbacks)}" if fallbacks else "estimated discounts"),
        "format": f"version {facts['format_version']}",
    }
    for name, value in rows.items():
        if value:
            click.echo(f"{name:<9} {value}")
