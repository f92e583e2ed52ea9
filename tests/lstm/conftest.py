import hashlib
import pickle
import shutil
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

torch = pytest.importorskip("torch", reason="needs the extra: pip install '.[neural]'")

from writealike.train.lstm import pretrained  # noqa: E402

BASE_WORDS = ["xxunk", "xxpad", "xxbos", "xxmaj", "the", ".", ",", "shed", "'s", "i", "zeppelin"]


class Site(ThreadingHTTPServer):
    """Stands in for the host of the published model."""

    body = None
    sent = None
    """What it sends in place of `body`, while still announcing the length of that."""
    requests = 0

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            site = self.server
            site.requests += 1
            if site.body is None:
                self.send_error(404)
                return
            self.send_response(200)
            self.send_header("Content-Length", str(len(site.body)))
            self.end_headers()
            self.wfile.write(site.sent or site.body)

        def log_message(self, *arguments):
            pass

    def publish(self, body):
        self.body = body
        url = f"http://127.0.0.1:{self.server_port}/wt103-fwd.tgz"
        pretrained.WT103 = pretrained.Published(url, len(body or b"?"), hashlib.md5((body or b"")[: 2**20]).hexdigest())


@pytest.fixture(autouse=True)
def site(tmp_path, monkeypatch):
    """No test can reach the real address, or the user's cache."""
    monkeypatch.setenv("WRITEALIKE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(pretrained, "WT103", None)
    with Site(("127.0.0.1", 0), Site.Handler) as server:
        server.publish(None)
        threading.Thread(target=server.serve_forever, args=[0.005]).start()
        yield server
        server.shutdown()


@pytest.fixture
def state():
    """Random weights under the keys of fastai's current checkpoint, with sizes of 8 and 12."""
    torch.manual_seed(0)
    embedding = torch.randn(len(BASE_WORDS), 8)
    state = dict.fromkeys(("0.encoder.weight", "0.encoder_dp.emb.weight", "1.decoder.weight"), embedding)
    state["1.decoder.bias"] = torch.randn(len(BASE_WORDS))
    for number, sizes in enumerate([(8, 12), (12, 12), (12, 8)]):
        layer = torch.nn.LSTM(*sizes).state_dict()
        state[f"0.rnns.{number}.weight_hh_l0_raw"] = layer["weight_hh_l0"]
        layer["weight_hh_l0"] = torch.zeros_like(layer["weight_hh_l0"])  # the working copy
        state |= {f"0.rnns.{number}.module.{name}": weight for name, weight in layer.items()}
    return state


@pytest.fixture
def save_checkpoint(tmp_path):
    def save(state, words=BASE_WORDS, name="lstm_fwd.pth", **options):
        (folder := tmp_path / "wt103-fwd").mkdir(exist_ok=True)
        torch.save(state, folder / name, **options)
        (folder / "itos_wt103.pkl").write_bytes(pickle.dumps(words))
        return folder

    return save


@pytest.fixture
def pack(tmp_path):
    """From a folder to a .tgz of it."""

    def pack(folder):
        with tarfile.open(path := tmp_path / "packed.tgz", "w:gz") as archive:
            archive.add(folder, folder.name)
        return path

    return pack


@pytest.fixture
def voice_file(sample_file, tmp_path):
    return shutil.copy(sample_file, tmp_path / "me.voice")


@pytest.fixture
def tune_command(voice_file):
    """Runs `writealike tune` in this process, where the published model's address is that of `site`."""
    from click.testing import CliRunner

    from writealike.cli import commands

    def tune(*arguments):
        arguments = ["tune", voice_file, "--engine", "lstm", "--epochs", 0.1, *arguments]
        return CliRunner().invoke(commands, list(map(str, arguments)), catch_exceptions=False)

    return tune


@pytest.fixture
def refusal(tune_command, voice_file):
    """The one line of a `tune` that fails and leaves the voice whole."""

    def refusal(*arguments):
        before = voice_file.read_bytes()
        result = tune_command(*arguments)
        assert result.exit_code in (1, 2)
        assert voice_file.read_bytes() == before
        return result.stderr.splitlines()[-1]

    return refusal
