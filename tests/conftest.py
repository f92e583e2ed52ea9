import shutil
import threading
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from hypothesis import settings

import writealike
from writealike.sample import sample_paths
from writealike.studio.server import Studio

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.parent.name in ("lstm", "neural", "studio"):
            item.add_marker("slow")


@pytest.fixture(scope="session", autouse=True)
def cache(tmp_path_factory):
    """The tests leave the user's own cache, state and data folders alone."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))
        patch.setenv("WRITEALIKE_CACHE", str(folder := tmp_path_factory.mktemp("cache")))
        yield folder


@pytest.fixture(scope="session", autouse=True)
def short_trials():
    """A tiny model's trial would take as long as its tuning. Commands in other processes still write a whole one."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("writealike.train.calibration._TRIAL_TOKENS", 600)
        yield


@pytest.fixture(scope="session")
def sample():
    """The bundled newsletter's voice. Tests that change a voice learn their own."""
    return writealike.learn(sample_paths())


@pytest.fixture(scope="session")
def sample_file(sample, tmp_path_factory):
    path = tmp_path_factory.mktemp("voices") / "sample.voice"
    sample.save(path)
    return path


class Studios:
    """Starts a real studio on a free loopback port, and gives its address."""

    def __init__(self, folder):
        self.folder, self._running, self._port = folder, ExitStack(), 0

    def __call__(self, voice=None, path="me.voice", port=0, **standing):
        studio = Studio(voice, voice and str(path), port, self.folder, **standing)
        thread = threading.Thread(target=studio.run)
        thread.start()
        self._running.callback(thread.join)
        self._running.callback(studio.stop)
        self._port = urlsplit(studio.address).port
        return studio.address

    def stop(self):
        self._running.close()

    def restart(self, *arguments):
        self.stop()
        return self(*arguments, port=self._port)


@pytest.fixture
def serve(tmp_path_factory):
    yield (studios := Studios(tmp_path_factory.mktemp("studio") / "voices"))
    studios.stop()


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import expect, sync_playwright

    if not (chromium := next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)):
        pytest.skip("needs chromium or google-chrome on PATH")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])


@pytest.fixture
def visit(browser, serve):
    """Opens a voice's studio, or an address, and fails the test on any script error or request to elsewhere."""
    page, problems = browser.new_page(permissions=["clipboard-read", "clipboard-write"]), []
    page.on("pageerror", lambda error: problems.append(error))

    def open_tab(voice, tab, **settings):
        address = voice if isinstance(voice, str) else serve(voice, **settings)
        page.on("request", lambda request: request.url.startswith((address, "blob:")) or problems.append(request.url))
        page.goto(f"{address}#{tab}")
        page.locator("[role=tabpanel]:visible").wait_for()
        return page

    yield open_tab
    page.close()
    assert problems == []
