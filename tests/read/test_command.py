import json

import pytest
from click.testing import CliRunner

from writealike.cli.read import read as command
from writealike.errors import OptionError
from writealike.read import read

POSTS = {
    "a.html": "<nav>Home</nav><h1>Fees &amp; *stars*</h1><p class=subtitle>Why</p><p>1. They rose,<br># a lot.</p>",
    "2024-03-01-b.md": "## Odds\n\n> Quoted.\n\n- One\n- Two",
    "c.md": "---\ntitle: Later\ndraft: true\n---\nHalf done.",
}


def run(*arguments, **options):
    return CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False, **options)


def test_it_shows_what_was_taken_and_what_was_not(save):
    result = run(save(POSTS))
    for line in (
        "Fees & *stars*",
        "2 articles, 10 words",
        "c.md (Later): draft",
        'navigation: 1 word in 1 article, such as "Home"',
    ):
        assert line in result.stdout
    assert result.stderr == "Left out 1 post: draft (--include-private takes it)\n"


def test_json_lines_read_back(save, read_file):
    folder = save(POSTS)
    assert read_file("a.jsonl", run(folder, "--json").stdout).articles == read(folder).articles


def test_saved_markdown_reads_back_and_edits_are_not_overwritten(save, tmp_path):
    folder, output = save(POSTS), tmp_path / "clean"
    run(folder, "-o", output)
    saved, original = ({(each.id, each.date) for each in read(path).articles} for path in (output, folder))
    assert saved == original
    (output / "article.md").write_text("Edited.")
    with pytest.raises(OptionError, match="left alone"):
        run(folder, "-o", output)


def test_standard_input_is_recognised_and_folded():
    article = json.loads(run("-", "--json", "--fold", input="<h1>Fees!</h1><p>They ROSE, a lot.</p>").stdout)
    assert (article["title"], article["blocks"][0]["text"]) == ("fees", "they rose a lot")
