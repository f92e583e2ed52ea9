"""A saved voice and a blend make their rows as they are needed, which must change no result."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from archives import voice_of

import writealike
from writealike.engines.count import growing
from writealike.store import contents

CONTROLS = [{}, {"start": "The slugs"}, {"min_p": 0.1, "backoff": 1}, {"top_k": 3, "top_p": 0.9}, {"include": "shed"}]


def results(voice, controls):
    prediction = voice.next("in the", engine="ngram", explain=True)
    return voice.say(2, engine="ngram", seed=1, **controls), prediction, prediction.contexts


@pytest.mark.parametrize("overhead", [0, 150, 10**6], ids=["row by row", "then all", "all at once"])
def test_a_saved_voice_writes_and_scores_as_the_learned_one_does(sample, sample_file, monkeypatch, overhead):
    monkeypatch.setattr(growing, "OVERHEAD", overhead)
    voice = writealike.load(sample_file)
    with ThreadPoolExecutor(len(CONTROLS)) as pool:
        assert list(pool.map(results, [voice] * len(CONTROLS), CONTROLS)) == [results(sample, c) for c in CONTROLS]
    assert voice.score(sample.articles[:2]) == sample.score(sample.articles[:2])


@pytest.mark.parametrize("engine", ["markov", "ngram"])
def test_a_blend_says_the_same_whatever_it_has_said_before(sample, monkeypatch, engine):
    voices = [writealike.learn(sample.articles[:4]), writealike.learn(sample.articles[4:8], order=3, ngram_order=4)]
    expected = writealike.blend(voices).say(3, engine=engine, seed=0)
    monkeypatch.setattr(growing, "OVERHEAD", 0)
    blend = writealike.blend(voices)
    blend.say(engine=engine, seed=1, temperature=2)
    assert blend.say(3, engine=engine, seed=0) == expected


def test_a_saved_voice_answers_without_its_articles(sample, sample_file, monkeypatch):
    monkeypatch.delattr(contents, "_articles")
    voice = writealike.load(sample_file)
    assert voice.info() == sample.info()
    assert voice.say(engine="ngram", seed=0) and writealike.blend([voice, voice]).say(seed=0)


@pytest.mark.parametrize("options", [{}, {"pretokenized": True}])
def test_a_saved_voice_exports_the_same_model(tmp_path, options):
    (voice := voice_of("Mr. Lee rose.", "Rates rose, and fell.", **options)).save(tmp_path / "a.voice")
    voice.export(arpa=tmp_path / "learned.arpa")
    writealike.load(tmp_path / "a.voice").export(arpa=tmp_path / "saved.arpa")
    assert (tmp_path / "saved.arpa").read_bytes() == (tmp_path / "learned.arpa").read_bytes()
