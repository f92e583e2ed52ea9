"""A large site is read by several processes."""

import subprocess
import sys
import time

import pytest

from writealike import ReadError
from writealike.read import ReadOptions, read
from writealike.read.html import shelves

PAGE = """<html><title>Post {0}</title><div><a href=/>Home</a></div><h1>Post {0}</h1><div>
<p>The slugs of plot {0} came back on day {0}, and ate all {0} rows of the lettuces that we had put out for them.</p>
<p class=members-only>Members alone may know of trap {0}.</p><p>A newsletter of the allotments.</p></div>"""
LISTING = "<html><title>All</title>" + "".join(f"<h2><a href={n}>Post {n}</a></h2><p>More.</p>" for n in range(3))
SITE = {f"{n:02}.html": PAGE.format(n) for n in range(30)} | {
    "00-all.html": LISTING,
    "00-deep.html": "<div>" * 6000,
    "15.txt": "A note that lies among the pages.",
}


@pytest.fixture
def helpers(monkeypatch):
    """Every site has a helper, which is ready before the first page."""
    started, start = [], shelves._Helper.__init__

    def wait(helper, waiting):
        start(helper, waiting)
        started.append(helper)
        while helper.feeder.is_alive() and not helper.is_ready:
            time.sleep(0.01)

    for name, value in {"WORTH_HELPERS": 0, "BATCH_LENGTH": 600, "cores": lambda: 2}.items():
        monkeypatch.setattr(shelves, name, value)
    monkeypatch.setattr(shelves._Helper, "__init__", wait)
    return started


@pytest.mark.parametrize("options", [ReadOptions(), ReadOptions(include_private=True)])
def test_helpers_change_nothing(save, request, options):
    alone = read(folder := save(SITE), options)
    started = request.getfixturevalue("helpers")
    shared, [helper] = read(folder, options), started
    assert (shared.articles, shared.left_out) == (alone.articles, alone.left_out)
    assert len(shared.articles) == 31 and helper.is_ready and helper._process.poll() is not None


def test_a_helper_that_cannot_start_is_done_without(save, helpers, monkeypatch):
    monkeypatch.setattr(shelves, "_START", "raise SystemExit")
    assert len(read(save(SITE)).articles) == 31


def test_a_helper_that_dies_loses_no_page_in_silence(save, helpers):
    with pytest.raises(ReadError, match="stopped"):
        read(save(SITE), on_progress=lambda done, total: helpers and done == total and helpers[0]._process.kill())


def test_a_script_without_a_main_guard_runs_once(save, tmp_path):
    (script := tmp_path / "script.py").write_text(
        "import sys, writealike; from writealike.read.html import shelves\n"
        "shelves.WORTH_HELPERS, shelves.cores = 0, lambda: 2\n"
        "print(len(writealike.read_sources(sys.argv[1]).articles))"
    )
    result = subprocess.run([sys.executable, script, save(SITE)], capture_output=True, text=True)
    assert (result.stdout, result.stderr) == ("31\n", "")
