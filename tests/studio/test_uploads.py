"""What an upload may do to the disk, and what it may not."""

import io
import tempfile
import zipfile
from contextlib import chdir

import httpx
import pytest
from command_line import run

import writealike

POST = b"# Leeks\n\nThe leeks are in, and the slugs know it."


@pytest.fixture
def client(serve, tmp_path, monkeypatch):
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    with httpx.Client(base_url=serve() + "api/voices/", trust_env=False, timeout=60) as client:
        yield client


def read(client, files):
    held = client.post("upload", files=[("file", each) for each in files.items()]).json()
    return held if "error" in held else held | client.post("read", json={"upload": held["upload"]}).json()


def make(client, reading, name, without=()):
    fields = {"upload": reading["upload"], "reading": reading["reading"], "name": name, "without": list(without)}
    return client.post("make", json=fields)


def zipped(name, content):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize(
    "name, content",
    [
        ("export.zip", zipped("a.md", POST)[:40]),
        ("empty.md", b""),
        ("draft.md", b"---\ndraft: true\n---\nNot yet."),
        ("deep.zip", zipped("a.zip", zipped("b.zip", zipped("c.zip", zipped("d.md", POST))))),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_upload_gets_the_command_lines_message(client, tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with chdir(tmp_path):
        assert f"Error: {read(client, {name: content})['error']}\n" == run("read", name, status=1).stderr


@pytest.mark.parametrize("name", ["../a.md", "posts/../../a.md", "..\\a.md", "{here}/a.md", ".."])
def test_a_files_name_cannot_leave_its_folder(client, tmp_path, name):
    assert "cannot be an uploaded file's name" in read(client, {name.format(here=tmp_path): POST})["error"]
    assert [path.name for path in tmp_path.rglob("*")] == ["temporary"]


def test_a_voices_name_cannot_leave_the_folder_or_replace_a_voice(client, serve):
    assert make(client, read(client, {"a.md": POST}), "Mine").status_code == 200
    saved, reading = (serve.folder / "Mine.voice").read_bytes(), read(client, {"mine.md": b"Other words here."})
    for name in ("Mine", "mine ", "../Mine", "a/b", "a\\b", ".hidden", "", "NUL", "a\0", "x" * 300):
        assert make(client, reading, name).status_code == 400
    assert [path.name for path in serve.folder.parent.rglob("*.voice")] == ["Mine.voice"]
    assert (serve.folder / "Mine.voice").read_bytes() == saved and reading["name"] == "mine 2"


def test_the_voice_knows_its_files_by_their_own_names_and_no_copy_is_left(client, serve, tmp_path):
    make(client, read(client, {"blog/leeks.md": POST}), "blog")
    assert [article.source for article in writealike.load(serve.folder / "blog.voice").articles] == ["blog/leeks.md"]
    read(client, {"unused.md": POST})
    serve.stop()
    assert not list(tmp_path.rglob("*.md"))


def test_ticks_from_an_earlier_reading_are_refused(client):
    reading = read(client, {"a.md": POST})
    client.post("read", json={"upload": reading["upload"], "include_private": True})
    assert "read again" in make(client, reading, "a").json()["error"]


def test_without_a_voice_a_program_is_told_so_and_no_file_is_made(client, serve):
    assert "No voice is open" in client.post("../say", json={}).json()["error"]
    assert client.get("../kept/pieces").json() == [] and not serve.folder.exists()
