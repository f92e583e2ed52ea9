"""A server that a bot is left to ask."""

from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from command_line import run


def ask(address, endpoint, **fields):
    return httpx.post(f"{address}api/{endpoint}", json=fields, trust_env=False)


def test_nothing_is_said_twice_even_at_once_or_after_a_restart(serve, sample, tmp_path):
    history = tmp_path / "said.txt"
    with ThreadPoolExecutor(3) as pool:
        addresses = [serve(sample, history=history), serve(sample, history=history)] * 3
        said = list(pool.map(lambda address: ask(address, "say", seed=0).json()["sentences"][0], addresses))
    assert len(set(said)) == 6 and sorted(said) == sorted(history.read_text(encoding="utf-8").splitlines())


def test_the_servers_filters_hold_beside_a_requests_own(serve, sample, tmp_path):
    (bans := tmp_path / "bans.txt").write_text("slug*\n")
    address = serve(sample, ban_file=bans, allow=("example.com",))
    assert "slug" not in ask(address, "say", n=300, ban="shed", seed=0).text.lower()
    assert "--ban" in ask(address, "write", title="Slugs").json()["error"]
    assert ask(address, "say", start="example.com and example.org", allow="example.org").status_code == 200
    assert ask(address, "say", start="example.org").status_code == 400


def test_a_reply_comes_with_its_notes(serve, sample):
    address = serve(sample)
    assert ask(address, "say", about="slugs").json()["notes"] == []
    assert "any subject" in ask(address, "say", about="blorf").json()["notes"][0]


@pytest.mark.parametrize("field", ["ban_file", "history"])
def test_no_request_names_a_file_and_a_bad_one_stops_the_start(serve, sample, sample_file, tmp_path, field):
    assert ask(serve(sample), "say", **{field: str(tmp_path / "a.txt")}).status_code == 422
    assert str(tmp_path) in run("serve", sample_file, "--" + field.replace("_", "-"), tmp_path, status=1).stderr
