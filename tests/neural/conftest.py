import functools

import pytest

import writealike
from writealike import store
from writealike.engines.neural import load_engine
from writealike.sample import sample_paths

torch = pytest.importorskip("torch", reason="needs the extra: pip install '.[neural]'")

ENGINES = ["transformer", "lstm"]
"""Every test that takes `engine_name`, `voice` or `engine` runs on each of these."""


@pytest.fixture(scope="session", autouse=True)
def one_thread():
    """Tiny models gain nothing from more, and on a busy machine the threads wait long for one another."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


@pytest.fixture(scope="session")
def tiny_base(tmp_path_factory):
    from tiny_bases import save_base

    return save_base(tmp_path_factory.mktemp("base"), steps=200)


@pytest.fixture(scope="session")
def chat_base(tiny_base, tmp_path_factory):
    from tiny_bases import with_chat_form

    from writealike.engines.transformer.base import find_base

    return find_base(with_chat_form(tiny_base, tmp_path_factory.mktemp("chat") / "base"))


@pytest.fixture(scope="session")
def quick_options(tiny_base):
    """For each engine, the options that tune it on the sample archive in a few seconds."""
    return {"transformer": {"base": tiny_base, "epochs": 2}, "lstm": {"base": "none", "epochs": 4}}


@pytest.fixture(scope="session")
def tuned_file(quick_options, tmp_path_factory):
    """From an engine's name to the sample voice with that engine tuned. Copy it before changing it."""

    @functools.cache
    def tune(engine_name):
        voice = writealike.learn(sample_paths())
        voice.tune(engine_name, **quick_options[engine_name])
        voice.save(path := tmp_path_factory.mktemp("tuned") / f"{engine_name}.voice")
        return path

    return tune


@pytest.fixture(scope="session", params=ENGINES)
def engine_name(request):
    return request.param


@pytest.fixture(scope="session")
def voice(tuned_file, engine_name):
    return writealike.load(tuned_file(engine_name))


@pytest.fixture(scope="session")
def engine(tuned_file, engine_name):
    return load_engine(engine_name, store.load(tuned_file(engine_name)).tuned[engine_name])
