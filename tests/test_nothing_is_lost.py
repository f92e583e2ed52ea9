"""No command replaces or deletes the user's writing, a file that they edited, or a tuning."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest
from archives import post, with_engine
from command_line import run
from selectolax.lexbor import LexborHTMLParser

import writealike
from writealike import OptionError, VoiceFileError
from writealike.sample import sample_paths


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, sample_file):
    monkeypatch.chdir(tmp_path)
    shutil.copy(sample_file, "me.voice")


def save(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")
    return Path(name)


@pytest.mark.parametrize(
    "command", ["write me.voice -o", "write posts -o", "export me.voice --arpa", "compare me.voice --report"]
)
def test_only_our_own_unedited_output_is_replaced(command):
    shutil.copytree(sample_paths()[0].parent, "posts")
    mine = save("posts/a.md", "My own post.")
    assert "--force" in run(*command.split(), mine, status=1).stderr
    assert mine.read_text() == "My own post."

    run(*command.split(), "out.md")
    run(*command.split(), "out.md")
    edited = save("out.md", Path("out.md").read_text(encoding="utf-8") + "And mine.")
    run(*command.split(), edited, status=1)
    assert edited.read_text(encoding="utf-8").endswith("And mine.")
    run(*command.split(), edited, "--force")
    assert not edited.read_text(encoding="utf-8").endswith("And mine.")


def test_a_site_grows_and_keeps_the_pages_that_were_edited():
    def listed():
        return [a.attributes["href"] for a in LexborHTMLParser(Path("site/index.html").read_bytes()).css("a")]

    command = "write me.voice -n 3 --words 60 --format html -o site --seed"
    run(*command.split(), 1)
    run(*command.split(), 1)
    first = listed()
    assert len(first) == 3
    edited = save(f"site/{first[0]}", Path("site", first[0]).read_text(encoding="utf-8") + "Mine.")
    Path("site", first[1]).unlink()
    run(*command.split(), 2)
    assert (listed()[:2], len(listed())) == ([first[0], first[2]], 5)
    run(*command.split(), 1)
    assert edited.read_text(encoding="utf-8").endswith("Mine.")
    assert {*listed(), "index.html"} == {path.name for path in Path("site").iterdir()}


@pytest.mark.parametrize("name", ["d.md", "d.txt", "d.Rmd"])
def test_a_draft_is_finished_in_place_and_stays_the_users(name):
    draft = "---\ntitle: Mine\n---\n\nSee [this](https://example.com) and `that`.\n\n```\ncode\n```\n\nThen Mrs Thrupp"
    save(name, draft)
    run("write", "me.voice", "--continue", name, "-o", name, "--format", "json", status=1)
    run("write", "me.voice", "--continue", name, "-o", name, "--words", 100)
    finished = Path(name).read_text(encoding="utf-8")
    assert finished.startswith(draft) and len(finished.split()) > 90
    run("write", "me.voice", "-o", name, status=1)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_draft_keeps_its_encoding_and_line_ends(encoding):
    draft = "We sat in the café, naïve as ever.\r\n\r\nThen Mrs Thrupp".encode(encoding)
    Path("d.md").write_bytes(draft)
    run("write", "me.voice", "--continue", "d.md", "-o", "d.md", "--words", 150, "--seed", 1)
    finished = Path("d.md").read_bytes()
    assert finished.startswith(draft)
    assert "\n" not in finished.decode(encoding).replace("\r\n", "")


@pytest.mark.parametrize(
    ("name", "draft"), [("d.md", "In the café we".encode("utf-16")[:-1]), ("d.rst", b"And then we")]
)
def test_a_draft_that_cannot_be_kept_whole_is_not_finished_in_place(name, draft):
    Path(name).write_bytes(draft)
    assert "another path" in run("write", "me.voice", "--continue", name, "-o", name, status=1).stderr
    assert Path(name).read_bytes() == draft
    run("write", "me.voice", "--continue", name, "-o", "other.md")


@pytest.mark.parametrize("output", ["d.txt", "other.txt"])
def test_a_plain_draft_goes_on_as_plain_text(output):
    draft = "It rained all day on the plot, and so\nwe stayed in *sigh. Then Mrs Thrupp"
    steering = "--title", "Rain", "--heading", "5*3 <ducks>", "--seed", 1
    run("write", "me.voice", "--continue", save("d.txt", draft), "-o", output, *steering)
    finished = Path(output).read_text(encoding="utf-8")
    assert finished.startswith(f"Rain\n\n{draft}") and "\n\n5*3 <ducks>\n\n" in finished
    assert finished.count("*") == 2


@pytest.mark.parametrize("front", ["---\ndraft: true\n...", '{\n"draft": true\n}', "Date: 2024-01-01\nStatus: draft"])
def test_a_new_title_goes_below_any_front_matter(front):
    text = run("write", "me.voice", "--continue", save("d.md", f"{front}\n\nThen we"), "--title", "Rain").stdout
    assert text.startswith(f"{front}\n\n# Rain\n\nThen we")


@pytest.mark.parametrize(
    ("draft", "written"),
    [
        (
            "So we painted the\n\n[^1]: That was the hard part.",
            r"So we painted the \w.+\n\n\[\^1\]: That was the hard part\.\n",
        ),
        ("So we painted the\n\n<!-- mind the\n-->", r"So we painted the \w.+\n\n<!-- mind the\n-->\n"),
        ("It was done.\n\n~~~~\nx = 1", r"It was done\.\n\n~~~~\nx = 1\n~~~~\n\n\S"),
        ("It was done.\n\n<!-- say more", r"It was done\.\n\n<!-- say more\n-->\n\n\S"),
        ("It was done.\n\n<pre>\nx = 1", r"It was done\.\n\n<pre>\nx = 1\n</pre>\n\n\S"),
        ("We liked **very much the", r"We liked \*\*very much the [^*]+[.?!]\W?\*\*"),
        ("It was done.\n\n**very much the**", r"It was done\.\n\n\*\*very much the\*\* \w"),
        ("1. First\n2. Second and the", r"1\. First\n2\. Second and the \w"),
        ("- It rained.\n- Mrs Thrupp", r"- It rained\.\n- Mrs Thrupp.+[.?!]"),
        ("- Leeks\n- Slugs", r"- Leeks\n- Slugs\n"),
    ],
)
def test_a_draft_goes_on_where_its_prose_stops(draft, written):
    text = run("write", "me.voice", "--continue", save("d.md", draft), "--words", 120, "--seed", 1).stdout
    assert re.match(written, text)
    assert writealike.learn(save("out.md", text)).articles[0].words > 100


def test_learning_again_keeps_a_tuning_that_is_still_good_and_otherwise_refuses():
    Path("posts").mkdir()
    paths = [Path(shutil.copy(path, "posts")) for path in sample_paths()]
    tuned = with_engine(writealike.learn(paths[:-1]))
    tuned.save("me.voice")
    save(paths[0], paths[0].read_text(encoding="utf-8") + "\n\nOne more line.")
    assert "Kept the tuned transformer" in run("learn", "posts", "-o", "me.voice").stderr
    again = writealike.load("me.voice")
    assert (len(again.articles), again.default_engine(), again.split().test) == (20, "transformer", tuned.split().test)

    paths[0].unlink()
    before = Path("me.voice").read_bytes()
    assert "--force" in run("learn", "posts", "-o", "me.voice", status=1).stderr
    assert Path("me.voice").read_bytes() == before
    run("learn", "posts", "-o", "me.voice", "--force")
    assert writealike.load("me.voice").default_engine() == "markov"


def test_of_two_tunings_neither_is_lost(sample):
    with_engine(sample).save("me.voice")
    with_engine(sample).save("me.voice")
    with pytest.raises(VoiceFileError, match="saved as") as error:
        with_engine(sample, weight=2.0).save("me.voice")
    assert writealike.load(error.value.path).default_engine() == "transformer"


def test_a_text_file_named_like_a_voice_is_left_alone(sample):
    with pytest.raises(VoiceFileError, match="left alone"):
        sample.save(save("notes.voice", "Mine."))


def test_a_title_names_one_post_and_the_post_is_named():
    titles = ["Why I love C++", "Why I love C", "Why I love C#", "Why I love C?", "It’s C"]
    writealike.learn([post(f"Words about {title} here.", title=title) for title in titles]).save("c.voice")
    assert 'Removed "Why I love C++"\nRemoved 1 article' in run("remove", "c.voice", "--title", titles[0]).stderr
    assert "Did you mean" in run("remove", "c.voice", "--title", titles[0], status=1).stderr
    run("remove", "c.voice", "--title", "it's c")
    assert [article.title for article in writealike.load("c.voice").articles] == titles[1:4]


@pytest.mark.parametrize("flag", ["--author Bob", "--since 2021", "--exclude apples"])
def test_remove_takes_only_the_posts_that_its_flags_choose(flag):
    save("a.csv", "title,text,author,date\nA,Apples are good.,Ann,2020-01-01\nB,Boats can sink.,Bob,2021-01-01")
    run("learn", "a.csv", save("b.md", "# C\n\nCats sleep."), "-o", "a.voice")
    run("remove", "a.voice", "a.csv", "--until", 1999, status=1)
    run("remove", "a.voice", "a.csv", *flag.split())
    assert [article.title for article in writealike.load("a.voice").articles] == ["A", "C"]


def test_a_relative_path_means_the_file_that_it_meant_then(tmp_path, monkeypatch):
    head = "---\ntitle: Notes\ndate: 2024-01-01\n---\n"
    for name, text in {
        "a/posts/index.md": "I planted beans today.",
        "b/posts/index.md": "My boat sank at last.",
    }.items():
        save(name, head + text)
    save("a/posts/gone.md", "This one is soon deleted.")
    monkeypatch.chdir("a")
    voice = writealike.learn("posts")
    voice.save("../a.voice")
    assert os.fsencode(tmp_path) not in Path("../a.voice").read_bytes()

    monkeypatch.chdir("../b")
    voice = writealike.load("../a.voice")
    with pytest.raises(OptionError, match="Nothing in posts"):
        voice.remove("posts")
    assert voice.add("posts/index.md").added == 1
    Path("../a/posts/gone.md").unlink()
    assert [article.source for article in voice.remove("../a/posts/gone.md").gone] == [os.path.join("posts", "gone.md")]  # noqa: PTH118


@pytest.mark.skipif(os.name == "nt", reason="reads POSIX permissions")
def test_what_holds_private_posts_is_for_its_owner_alone():
    save("posts/a.md", "All may read this.")
    save("posts/b.md", "---\ndraft: true\n---\nNobody has read this.")
    run("learn", "posts", "-o", "me.voice")
    Path("me.voice").chmod(0o644)
    assert json.loads(run("info", "me.voice", "--json").stdout)["private_posts"] == 0
    run("add", "me.voice", "posts", "--include-private")
    run("export", "me.voice", "--arpa", "me.arpa")
    run("read", "posts", "--include-private", "-o", "clean")
    assert {path.stat().st_mode & 0o77 for path in (Path("me.voice"), Path("me.arpa"), *Path("clean").iterdir())} == {0}
    assert re.search("private +1 post", run("info", "me.voice").stdout)


@pytest.mark.skipif(os.name == "nt", reason="makes a symbolic link")
@pytest.mark.parametrize(
    "command",
    [
        "write me.voice -o loop",
        "write me.voice -n 2 -o loop/site",
        "write me.voice --continue loop",
        "say me.voice --history loop",
        "export me.voice --arpa loop",
        "learn a.md -o loop",
        "read a.md -o loop",
        "remove me.voice loop",
        "say loop",
    ],
)
def test_a_loop_of_links_gets_one_line(command):
    Path("loop").symlink_to("loop")
    save("a.md", "Some words.")
    [line] = run(*command.split(), status=1).stderr.splitlines()
    assert "loop" in line
    assert Path("loop").is_symlink()
