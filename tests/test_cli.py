import json
import os
import re
import subprocess
import sys

import pytest
from command_line import run
from selectolax.lexbor import LexborHTMLParser

import writealike
from writealike.sample import sample_paths

SAMPLE = sample_paths()[0].parent


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def new_process(*arguments, **environment):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, check=True, env=os.environ | environment).stdout.decode()


def test_demo_prints_an_article():
    assert re.match(r"# .+\n\n\*.+\*\n\n", run("demo").stdout)


def test_learn_says_what_it_made_and_what_to_do_next():
    result = run("learn", SAMPLE, "-o", "me.voice", "--order", 3)
    assert result.stdout == ""
    assert all(text in result.stderr for text in ("20 articles", "full text", "writealike tune me.voice", "[neural]"))
    facts = json.loads(run("info", "me.voice", "--json").stdout)
    assert (facts["articles"], facts["engines"], facts["format_version"], facts["order"]) == (
        20,
        ["markov", "ngram"],
        1,
        3,
    )
    assert f"{facts['words']:,}" in run("info", "me.voice").stdout


@pytest.mark.parametrize("command", ["say", "write"])
def test_the_seed_that_is_named_repeats_the_run_from_a_voice_or_its_source(sample_file, command):
    first = run(command, sample_file)
    seed = re.fullmatch(r"engine markov, seed (\d+)\n", first.stderr)[1]
    assert run(command, SAMPLE, "--seed", seed).stdout == first.stdout


@pytest.mark.parametrize("engine", ["markov", "ngram"])
def test_a_seed_repeats_in_a_new_process_whatever_its_encoding(sample, sample_file, engine):
    arguments = "-m", "writealike", "write", sample_file, "--seed", 0, "--engine", engine
    printed = new_process(*arguments, PYTHONIOENCODING="ascii", PYTHONHASHSEED="7")
    assert printed.splitlines() == sample.write(seed=0, engine=engine).markdown().splitlines()


def test_saying_imports_no_parser_or_model_library(sample_file):
    code = f"import sys, writealike; writealike.load({str(sample_file)!r}).say(); print(*sys.modules)"
    assert {"torch", "jinja2", "selectolax", "markdown_it", "tqdm"}.isdisjoint(new_process("-c", code).split())


def test_next_from_standard_input():
    result = run("next", "-", "and the", "--json", input="the cat and the dog and the bird sat")
    assert json.loads(result.stdout) == {"dog": 0.5, "bird": 0.5}
    assert "context of 2 words" in result.stderr


def test_written_json_is_checked_and_scored(sample_file, tmp_path):
    run("write", sample_file, "-n", 3, "--seed", 1, "-o", "new.jsonl")
    assert len({json.loads(line)["title"] for line in (tmp_path / "new.jsonl").read_bytes().splitlines()}) == 3
    assert json.loads(run("check", sample_file, "new.jsonl", "--json").stdout)["longest"] <= 10
    score = json.loads(run("score", sample_file, "new.jsonl", "--json").stdout)
    assert score["engine"] == "ngram" and 0 < score["bits_per_byte"] < 2
    assert "coverage" in run("score", sample_file, "new.jsonl", "--engine", "markov").stdout


def test_check_names_the_source(sample_file):
    assert sample_paths()[2].name in run("check", sample_file, sample_paths()[2]).stdout.splitlines()[3]


def test_a_site_has_an_index_that_links_every_page(sample_file, tmp_path):
    run("write", sample_file, "-n", 4, "--format", "html", "-o", "site")
    links = [a.attributes["href"] for a in LexborHTMLParser((tmp_path / "site/index.html").read_bytes()).css("a")]
    assert len(links) == 4
    assert {*links, "index.html"} == {path.name for path in (tmp_path / "site").iterdir()}


def test_the_users_own_files_are_not_written_over(sample_file, tmp_path):
    (tmp_path / "index.html").write_text("Mine.")
    run("write", sample_file, "-n", 2, "--format", "html", "-o", ".", status=1)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["Mine."]
    run("write", SAMPLE, "-o", sample_file, status=1)
    assert writealike.load(sample_file).info()["articles"] == 20


def test_compare(sample_file, tmp_path):
    found = json.loads(run("compare", sample_file, "--json", "--report", "r.html").stdout)
    assert {"bits_per_byte", "style", "repetition", "longest_copy", "words_per_second"} < found["engines"][
        "ngram"
    ].keys()
    assert "shuffled words" in (tmp_path / "r.html").read_text(encoding="utf-8")
    assert run("compare", sample_file).stdout.startswith("What markov and ngram write does not make sense.")


def test_pretokenized_text_is_scored_as_it_was_learned(tmp_path):
    (tmp_path / "a.txt").write_text("a b . c\na b . d\n")
    run("learn", "a.txt", "--pretokenized", "-o", "a.voice")
    assert json.loads(run("score", "a.voice", "a.txt", "--json").stdout)["tokens"] == 10
    run("export", "a.voice", "--arpa", "a.arpa")
    assert "\t<s> a b . c\n" in (tmp_path / "a.arpa").read_text()


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ("learn empty -o me.voice", "empty"),
        ("learn picture.bin -o me.voice", "picture.bin"),
        ("learn nowhere -o me.voice", "nowhere"),
        ("say nowhere.voice", "No such file"),
        ("say cut.voice", "damaged"),
        ("info picture.bin", "not a voice"),
        ("say me.voice --engine lstm", "writealike tune"),
        ("say me.voice --top-p 2", "--top-p"),
    ],
)
def test_a_mistake_gets_one_line_and_leaves_the_voice_whole(sample_file, tmp_path, arguments, cause):
    voice = sample_file.read_bytes()
    (tmp_path / "empty").mkdir()
    (tmp_path / "picture.bin").write_bytes(bytes(range(256)) * 8)
    (tmp_path / "me.voice").write_bytes(voice)
    (tmp_path / "cut.voice").write_bytes(voice[:-9])
    [line] = run(*arguments.split(), status=1).stderr.splitlines()
    assert cause in line
    assert (tmp_path / "me.voice").read_bytes() == voice


def test_learning_flags_are_not_dropped_in_silence(sample_file):
    assert "learned already" in run("say", sample_file, "--order", 3, status=2).stderr


def test_add_remove_and_blend(tmp_path):
    (tmp_path / "tea.txt").write_text("we like tea\n" * 9)
    (tmp_path / "gin.txt").write_text("we like gin\n")
    for name in ("tea", "gin"):
        run("learn", f"{name}.txt", "--lines", "-o", f"{name}.voice")

    def gin(*voices):
        return json.loads(run("next", *voices, "we like", "--json").stdout).get("gin", 0)

    assert gin("tea.voice", "gin.voice", "--share", "0.7,0.3") == pytest.approx(0.3)
    run("add", "tea.voice", "gin.txt", "--lines")
    assert gin("tea.voice") == pytest.approx(0.1)
    run("remove", "tea.voice", "gin.txt")
    assert b"gin" not in (tmp_path / "tea.voice").read_bytes()


def test_a_markdown_draft_is_kept_to_the_letter(sample_file, tmp_path):
    draft = "---\ntitle: Mine\ndraft: true\n---\n\nA *first* [link][a].\n\n```\ncode\n```\n\nAnd then Mrs Thrupp"
    (tmp_path / "draft.md").write_text(draft + "\n\n[a]: https://example.com\n")
    written = run("write", sample_file, "--continue", "draft.md", "--words", 200, "--seed", 0).stdout
    assert re.match(re.escape(draft) + r"[ ,].+\n\n\[a\]: https://example.com\n\n\S", written)
    assert len(written.split()) > 180


def test_add_says_when_a_learned_post_is_no_longer_public(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.md").write_text(f"---\ntitle: Post {name}\n---\nWords of {name}.")
    run("learn", ".", "-o", "me.voice")
    (tmp_path / "a.md").write_text("---\ntitle: Post a\ndraft: true\n---\nWords of a.")
    assert "writealike remove me.voice --title 'Post a'" in run("add", "me.voice", ".").stderr
