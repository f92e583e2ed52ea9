import json
import shlex
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from archives import voice_of
from click.testing import CliRunner

from writealike import OptionError
from writealike.cli import commands
from writealike.studio.server import Studio


def connect(address):
    return httpx.Client(base_url=address, trust_env=False, timeout=60)


@pytest.fixture
def client(serve, sample, sample_file):
    with connect(serve(sample, sample_file)) as client:
        yield client


def test_twenty_clients_at_once_get_what_python_gives(client, sample):
    options = [
        {"engine": ("markov", "ngram")[seed % 2], "seed": seed, "temperature": 1 + seed % 3 / 10} for seed in range(20)
    ]

    def through_the_studio(options):
        said = client.post("api/say", json=options | {"n": 5}).json()["sentences"]
        return said, client.post("api/write", json=options | {"words": 120}).json()["markdown"]

    with ThreadPoolExecutor(20) as pool:
        answers = list(pool.map(through_the_studio, options))
    assert answers == [(sample.say(5, **each), sample.write(words=120, **each).markdown()) for each in options]


def test_titles_and_likeness_are_what_python_gives(client, sample):
    said = client.post("api/say", json={"titles": True, "about": "compost", "n": 3, "seed": 1}).json()["sentences"]
    assert said == sample.say(3, titles=True, about="compost", seed=1)
    text = sample.articles[0].markdown()
    answer, check = client.post("api/check", json={"text": text}).json(), sample.check(text)
    assert (answer["sounds_like"], answer["likeness"], answer["reasons"]) == (True, check.likeness, check.reasons)


def test_the_command_writes_the_streamed_article_again(client):
    request = {"title": "It's $HOME; `x`", "heading": ["-a", "b"], "words": 150, "temperature": 1.2, "stream": True}
    *growing, last = map(json.loads, client.post("api/write", json=request).text.splitlines())
    assert all(event.keys() == {"html"} for event in growing)
    assert CliRunner().invoke(commands, shlex.split(last["command"])[1:]).stdout == last["markdown"]


@pytest.mark.parametrize("stream", [True, False])
def test_a_client_that_leaves_stops_its_article(serve, held, stream):
    with connect(serve(held)) as client, pytest.raises(httpx.ReadTimeout):
        client.post("api/write", json={"words": 3000, "stream": stream}, timeout=0.1)
    assert held.ended.wait(20) and not held.completed


def test_next_and_the_passages_behind_it(serve):
    voice = voice_of("The cat and the dog, and the bird sat on the mat.", "I fed the dog, twice.")
    with connect(serve(voice)) as client:
        assert client.post("api/next", json={"words": "and the"}).json() == {
            "next": [["dog,", 0.5], ["bird", 0.5]],
            "context": 2,
            "attached": [],
            "contexts": [],
        }
        found = client.post("api/evidence", json={"words": "and the", "word": "dog,"}).json()
        [sighting] = found["sightings"]
        assert (sighting["before"], sighting["match"]) == ("The cat ", "and the dog,")
        assert (
            client.post("api/evidence", json={"words": "the dog", "word": ",", "engine": "ngram"}).json()["count"] == 2
        )


def test_a_round_has_one_real_passage_and_an_imitation_of_like_length(client, sample):
    real = {block.text for article in sample.articles for block in article.blocks}
    rounds = [client.post("api/round", json={"seed": seed}).json() for seed in range(10)]
    for round_ in rounds:
        assert [text in real for text in round_["passages"]] == [at == round_["real"] for at in range(2)]
        assert len(round_["passages"][0].split()) == pytest.approx(len(round_["passages"][1].split()), rel=0.12)
    assert {round_["real"] for round_ in rounds} == {0, 1}


@pytest.mark.parametrize(
    "headers",
    [{"Host": "example.test"}, {"Host": "localhost.example.test"}, {"Origin": "https://example.test"},
     {"Origin": "null"}, {"Origin": "http://127.0.0.1:1"}, {"Sec-Fetch-Site": "cross-site"}],
)  # fmt: skip
def test_other_sites_are_refused(client, headers):
    assert client.get("api/info").json()["articles"] == 20
    assert client.get("api/info", headers=headers).status_code == 403
    for path in ("say", "voices/upload", "voices/sample", "voices/tune", "kept/version"):
        assert client.post(f"api/{path}", json={}, headers=headers).status_code == 403


@pytest.mark.parametrize(
    "path, body, status, cause",
    [
        ("say", {"n": 10**6}, 422, "n:"),
        ("say", {"history": "said.txt"}, 422, "history"),
        ("write", {"continue_": "draft.md"}, 422, "continue_"),
        ("write", {"words": 10**6}, 422, "words"),
        ("write", {"top_p": 7, "stream": True}, 400, "--top-p"),
        ("say", {"engine": "lstm"}, 400, "tune"),
        ("say", [], 422, "JSON object"),
        ("check", {"text": "a " * 600_000}, 413, "at most"),
        ("voices/tune", {"engine": "transformer", "minutes": 1, "base": "gpt2"}, 422, "base"),
        ("voices/tune", {"engine": "transformer", "minutes": 10**6}, 422, "minutes"),
        ("voices/switch", {"voice": "other.voice"}, 400, "no longer"),
        ("voices/read", {"upload": "posts"}, 400, "once more"),
        ("desk/redo", {"markdown": "# Title", "block": 0, "engine": "markov"}, 400, "no paragraph"),
        ("nothing", {}, 404, "Not Found"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_request_gets_its_cause(client, path, body, status, cause):
    response = client.post(f"api/{path}", json=body)
    assert response.status_code == status
    assert cause in response.json()["error"]


def test_a_port_in_use_is_named(client, sample):
    with pytest.raises(OptionError, match="--port"):
        Studio(sample, "me.voice", client.base_url.port)


def test_allow_reaches_the_safety_filter(serve, sample_file):
    with connect(serve(voice_of("See example.com now."), sample_file)) as client:
        assert client.post("/api/say", json={"max_copy": "off"}).status_code == 400
        reply = client.post("/api/say", json={"max_copy": "off", "allow": ["example.com"]})
    assert reply.json()["sentences"] == ["See example.com now."]
