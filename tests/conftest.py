import threading
from contextlib import ExitStack

import pytest
from hypothesis import settings

import writealike
from writealike.sample import sample_paths
from writealike.studio.server import Studio

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def cache(tmp_path_factory):
    """The tests leave the user's own cache and state folders alone."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        patch.setenv("WRITEALIKE_CACHE", str(folder := tmp_path_factory.mktemp("cache")))
        yield folder


@pytest.fixture(scope="session")
def sample():
    """The bundled newsletter's voice. Tests that change a voice learn their own."""
    return writealike.learn(sample_paths())


@pytest.fixture(scope="session")
def sample_file(sample, tmp_path_factory):
    path = tmp_path_factory.mktemp("voices") / "sample.voice"
    sample.save(path)
    return path


@pytest.fixture
def serve():
    """Starts a real studio on a free loopback port, and gives its address."""
    with ExitStack() as running:

        def start(voice, path="me.voice", **standing):
            studio = Studio(voice, str(path), port=0, **standing)
            thread = threading.Thread(target=studio.run)
            thread.start()
            running.callback(thread.join)
            running.callback(studio.stop)
            return studio.address

        yield start
