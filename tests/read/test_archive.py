import io
import subprocess
import sys
import zipfile

import pytest
from read.shapes import bodies, titles

from writealike.errors import OptionError, ReadError
from writealike.read import ReadOptions, finder, read

BINARY = bytes(range(256)) * 8


def post(title, body, **fields):
    return "\n".join(["---", f"title: {title}", *(f"{key}: {value}" for key, value in fields.items()), "---", body])


def test_clutter_in_a_folder_is_passed_over_and_an_unreadable_file_is_named(read_export):
    reading = read_export(
        {
            "b.html": "<p>Second.",
            "a.txt": "First.",
            "b_files/frame.html": "<p>An advertisement.",
            "__MACOSX/a.txt": "No.",
            "._a.txt": BINARY,
            ".git/notes.txt": "No.",
            "README.md": "How to build the site.",
            "site.js": "let no = 1",
            "key": "-----BEGIN RSA PRIVATE KEY-----\nabc",
            "photo.JPG": BINARY,
            "broken.txt": BINARY,
            "paper.pdf": "%PDF-1.4",
            "trip/README.md": "Third.",
        }
    )
    assert bodies(reading) == [["First."], ["Second."], ["Third."]]
    broken, paper = reading.notes()
    assert "broken.txt: it is a binary file" in broken
    assert "paper.pdf: PDF is not read; save it as text" in paper


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ({}, "it is empty"),
        ({"a.png": BINARY}, r"only 1 file passed over \(image"),
        ({"a.txt": BINARY}, "binary file"),
        ({"a.zip": b"PK\x03\x04 cut short"}, "zip is damaged"),
        ({"a.md": post("A", "Text.", draft="true")}, r"It holds 1 post: draft \(--include-private takes it\)"),
        ({"a.html": "<div>" * 6000}, "nest more than 5,000 deep"),
    ],
)
def test_nothing_usable_is_one_line_of_cause_and_remedy(save, content, message):
    with pytest.raises(ReadError, match=message) as raised:
        read(save(content))
    assert "\n" not in str(raised.value)


@pytest.mark.parametrize(
    ("source", "message"), [("gone", "does not exist"), ("https://example.com", "save the site's feed")]
)
def test_a_source_that_is_no_path(save, source, message):
    with pytest.raises(ReadError, match=message):
        read([save({"a.txt": "Text."}), source])


def nested(depth):
    name, content = "a.txt", b"Deep."
    for _ in range(depth):
        with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
            archive.writestr(name, content)
        name, content = "inner.zip", stream.getvalue()
    return content


def test_zips_nest_up_to_a_limit(read_file):
    assert bodies(read_file("a.zip", nested(3))) == [["Deep."]]
    with pytest.raises(ReadError, match="nested more than 3 deep"):
        read_file("a.zip", nested(4))


def test_a_zip_that_swells_is_refused_but_media_does_not_count(save, monkeypatch):
    monkeypatch.setattr(finder, "_RATIO_APPLIES_FROM", 1 << 20)
    zeros = bytes(2 << 20)
    assert bodies(read(save({"a.txt": "Text.", "film.mp4": zeros}, "media.zip"))) == [["Text."]]
    with pytest.raises(ReadError, match="unpacks past the limit of 500 times"):
        read(save({"a.txt": zeros}, "swells.zip"))


def test_a_zips_paths_are_only_names(save, tmp_path):
    path = save({"../../out.txt": "Text."}, "a.zip")
    assert read(path).articles[0].source == f"{path.as_posix()}/out.txt"
    assert list(tmp_path.iterdir()) == [path]


def test_authors_are_reported_and_chosen(read_export):
    names = ["Ann Lee", "Ann Okafor", "Ann Okafor"]
    reading = read_export({f"{n}.md": post(n, f"Text {n}.", author=name) for n, name in enumerate(names)})
    assert reading.notes() == ["Found 2 authors: Ann Okafor (2), Ann Lee (1); choose one with --author"]
    assert titles(read_export(author="okafor")) == ["1", "2"]
    for name, fault in (("Ann", "More than one author"), ("Pat", "No author")):
        with pytest.raises(ReadError, match=f"{fault}.*Ann Okafor"):
            read_export(author=name)


def test_dates_choose_posts_with_both_ends_included(read_export):
    dates = ["2023-12-31", "2024-01-01", "2024-02-29", "2024-03-01", ""]
    posts = {f"{n}.md": post(n, f"Text {n}.", date=date) for n, date in enumerate(dates)}
    assert titles(read_export(posts, since="2024", until="2024-02")) == ["1", "2"]


@pytest.mark.parametrize(
    "options",
    [
        {"since": "1/2/2024"},
        {"until": "2024-13"},
        {"since": "2025", "until": "2024"},
        {"lines": True, "pretokenized": True},
    ],
)
def test_bad_options_are_refused(options):
    with pytest.raises(OptionError):
        ReadOptions(**options)


def test_a_post_met_twice_is_kept_once_in_its_fuller_form(save):
    opening = "The allotment flooded again in March, and the beans floated off."
    item = f"<title>Floods</title><pubDate>2024-03-01</pubDate><description>{opening} […]</description>"
    feed = f"<rss><item>{item}</item></rss>"
    reading = read(
        save({"feed.xml": feed, "floods.md": post("Floods", f"{opening}\n\nI found them in June, in the hedge.")})
    )
    assert [(each.date, len(each.blocks)) for each in reading.articles] == [("2024-03-01", 2)]


def test_a_sign_off_goes_and_a_recurring_heading_stays(save):
    disclaimer = "Nothing in this letter is advice, and the author may own shares in any firm that it names. " * 3
    body = "Week {0} was wet.\n\n{1}\n\n## Odds and ends\n\nRain: {0} mm.\n\n## Support\n\nYours, Ann"
    reading = read(save({f"{n}.md": post("Weekly", body.format(n, disclaimer)) for n in range(3)}))
    assert bodies(reading) == [[f"Week {n} was wet.", "## Odds and ends", f"Rain: {n} mm."] for n in range(3)]


def test_progress_runs_to_its_total(save):
    calls = []
    read(save({"a.txt": "One.", "b.csv": "text\nTwo.\nThree.\n"}), on_progress=lambda *call: calls.append(call))
    assert calls == sorted(calls)
    assert calls[-1] == (21, 21)
    assert len(set(calls)) > 2


def test_plain_text_loads_no_parser():
    code = "import sys; from writealike.read import read_text; read_text('Hi.'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"selectolax", "lxml", "pyromark", "yaml", "chardet", "dateutil"}.intersection(loaded)


def test_articles_that_only_a_flag_lets_in_are_marked_restricted(read_export):
    files = {"a.md": post("Open", "One."), "b.md": post("Draft", "Two.", draft="true")}
    assert [article.private for article in read_export(files).articles] == [False]
    reading = read_export(include_private=True)
    assert [article.title for article in reading.articles if article.private] == ["Draft"]


@pytest.mark.parametrize("pattern", ["diary/*.md", "C++", "my [EX]"])
def test_exclude_matches_a_path_a_title_or_text(read_export, pattern):
    files = {"a.md": post("On C", "My exam."), "diary/b.md": post("On C++", "I met my [ex] today.")}
    reading = read_export(files, exclude=(pattern,))
    assert titles(reading) == ["On C"]
    assert reading.notes() == ["Left out 1 post: matched by --exclude"]


def test_exclude_minds_neither_the_sources_own_name_nor_file_names_in_text(save):
    folder = save({"a.md": "My diary is in index.html.", "b.html": "<p>Second."}, "blog")
    reading = read(folder, ReadOptions(exclude=("blog", "*.html")))
    assert bodies(reading) == [["My diary is in index.html."]]
    assert reading.notes()[-1] == '--exclude "blog" matches no post'
