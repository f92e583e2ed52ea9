import pytest
from hypothesis import settings

import writealike
from writealike.sample import sample_paths

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def sample():
    """The bundled newsletter's voice. Tests that change a voice learn their own."""
    return writealike.learn(sample_paths())


@pytest.fixture(scope="session")
def sample_file(sample, tmp_path_factory):
    path = tmp_path_factory.mktemp("voices") / "sample.voice"
    sample.save(path)
    return path
