import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from archives import post
from promises import Checker

import writealike
from writealike import store
from writealike.engines.lstm.model import Model
from writealike.engines.lstm.tokenizer import RESERVED
from writealike.engines.protocol import Tuned
from writealike.errors import EngineError, OptionError, TooLittleTextError
from writealike.train.learner import DistributedState
from writealike.train.lstm.fastai import read_checkpoint
from writealike.train.lstm.pretrained import transfer
from writealike.train.lstm.recipe import Workload, triangle
from writealike.train.options import LstmOptions, TuneOptions
from writealike.train.run import Deadline, TuningRun

SMALL = {"base": "none", "sizes": (32, 48)}


@pytest.fixture(scope="module")
def general_file(sample, tmp_path_factory):
    """A voice with an lstm, which has not seen the newest of the sample's articles."""
    voice = writealike.learn(sample.articles[:14])
    voice.tune("lstm", base="none", epochs=8)
    voice.save(path := tmp_path_factory.mktemp("general") / "general.voice")
    return path


def tune_only(voice, previous=None, **options):
    """The engine's own result, without the slower calibration."""
    from writealike.train.lstm import recipe as lstm

    split, activities = voice.split(), []
    options = TuneOptions("lstm", **options)
    run = TuningRun(
        archive=voice._archive,
        articles=split.train,
        validation=split.validation,
        previous=previous,
        options=options,
        deadline=Deadline(options.seconds),
        on_progress=activities.append,
    )
    tuned, report = lstm.tune(run)
    return tuned, report, list(dict.fromkeys(p.activity for p in activities if p.fraction is not None))


def test_another_voice_is_a_better_start_than_none(sample, general_file):
    transferred, fresh = (writealike.learn(sample.articles[14:]) for _ in range(2))
    transferred.tune("lstm", base=general_file, epochs=3)
    fresh.tune("lstm", base="none", epochs=3)
    held_out = fresh.split().test
    assert transferred.score(held_out).bits_per_byte < fresh.score(held_out).bits_per_byte - 0.05


def test_a_voice_without_an_lstm_is_no_base(refusal, sample_file):
    assert "has no lstm. Add one with" in refusal("--base", sample_file)


def changes(sample, folder, **options):
    """How far each weight moved from the base's."""
    tuned, _, stages = tune_only(sample, base=folder, epochs=0.3, **options)
    model = Model.from_tuned(tuned)
    start = Model.from_tuned(transfer(read_checkpoint(folder), model.vocabulary).to_tuned({}))
    return stages, {name: np.abs(weight - start.weights[name]).mean() for name, weight in model.weights.items()}


def test_the_embedding_learns_first_and_alone(sample, state, save_checkpoint):
    stages, moved = changes(sample, save_checkpoint(state), frozen_share=0.9999)
    assert stages == ["tuning the embedding"]
    assert {name for name, distance in moved.items() if distance} == {"embedding", "bias"}


def test_then_every_layer_learns_at_a_rate_by_depth(sample, state, save_checkpoint):
    stages, moved = changes(sample, save_checkpoint(state))
    assert stages == ["tuning the embedding", "tuning every layer"]
    assert 0 < moved["layers.0.bias_ih_l0"] < moved["layers.1.bias_ih_l0"] < moved["layers.2.bias_ih_l0"]


def test_a_small_archive_stops_early_and_then_settles(sample):
    options = SMALL | {"epochs": 5000, "learning_rate": 0.2, "dropout_multiplier": 0}
    _, report, stages = tune_only(writealike.learn(sample.articles[:4]), **options)
    assert (report.ending, stages) == ("stopped early", ["tuning every layer", "settling"])
    assert report.after in report.evaluations[-11:-5]


def test_the_triangle():
    assert list(map(triangle(peak_at=0.5, floor=1 / 32), (0, 0.25, 0.5, 1))) == [1 / 32, 16.5 / 32, 1, 1 / 32]


def test_tuning_again_goes_on_unless_the_base_is_another(sample, state, save_checkpoint):
    folder = save_checkpoint(state)
    tuned, first, _ = tune_only(sample, base=folder, epochs=0.3)
    for base in (None, folder):
        _, again, stages = tune_only(sample, tuned, base=base, epochs=0.1)
        assert again.before.loss == pytest.approx(first.after.loss, abs=0.005)
        assert stages == ["tuning every layer"]
    assert Model.from_tuned(tune_only(sample, tuned, epochs=0.1, force=True, **SMALL)[0]).sizes == SMALL["sizes"]


def test_tuning_again_takes_in_new_words(sample):
    tuned, *_ = tune_only(sample, epochs=0.1, min_count=5, **SMALL)
    again, *_ = tune_only(sample, tuned, epochs=0.1, min_count=1)
    assert set(Model.from_tuned(tuned).vocabulary) < set(Model.from_tuned(again).vocabulary)


def test_a_short_run_counts_only_the_words_that_it_reaches_and_forgets_none(sample, monkeypatch):
    monkeypatch.setattr("writealike.train.run.PORTION_WORDS", 3000)
    tuned, sizes = None, []
    for epochs in (0.05, 0.5, 0.05):
        tuned = tune_only(sample, tuned, epochs=epochs, **SMALL)[0]
        sizes.append(len(Model.from_tuned(tuned).vocabulary))
    assert sizes[0] < sizes[1] == sizes[2]


def test_the_rate_finder_chooses_the_rate_and_is_plotted(tune_command, tmp_path):
    result = tune_command("--base", "none", "--find-lr", "--min-count", 3, "--plot", tmp_path / "curves.svg")
    assert all(words in result.stderr for words in ("The rate finder chose", "held-out loss", "perplexity", "accuracy"))
    assert "rate chosen" in (tmp_path / "curves.svg").read_text()


def test_the_found_rate_is_the_one_used(sample):
    options = SMALL | {"epochs": 0.5, "dropout_multiplier": 0}
    _, found, _ = tune_only(sample, find_lr=True, **options)
    _, given, _ = tune_only(sample, learning_rate=found.rate_curve.suggestion, **options)
    assert found.after.loss == given.after.loss < found.before.loss


def test_network_and_batch_grow_with_the_archive_and_the_budget():
    def plan(tokens, **budget):
        workload = Workload(tokens, 10_000, LstmOptions(**budget), DistributedState())
        return workload.sizes(), workload.batch_size(workload.sizes())

    assert plan(5_000, minutes=600) < plan(200_000, minutes=600) < plan(10**7, minutes=6000) == ((400, 1152), 52)
    assert plan(10**7, minutes=0.001) < plan(10**7, minutes=6000)
    assert plan(10**7, epochs=0.5)[1] < plan(10**7, epochs=10)[1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"min_count": 0}, "--min-count is 0"),
        ({"batch_size": 2.5}, "whole number"),
        ({"dropouts": (0.1, 0.2)}, "5 values"),
        ({"dropout_multiplier": 4}, "drop everything"),
        ({"betas": (0.8, 1)}, "under 1"),
        ({"weight_decay": float("nan")}, "weight_decay is nan"),
        ({"find_lr": True, "learning_rate": 0.1}, "Drop one"),
        ({"windows": 3}, "no option called windows"),
    ],
)
def test_options_are_checked(sample, options, message):
    with pytest.raises(OptionError, match=message):
        sample.tune("lstm", **options)


def test_a_base_fixes_the_sizes(sample, general_file):
    with pytest.raises(OptionError, match="Drop sizes"):
        sample.tune("lstm", base=general_file, sizes=(10, 10))


def test_too_few_known_words_are_refused_before_any_download(sample, site):
    with pytest.raises(TooLittleTextError, match="Lower --min-count"):
        sample.tune("lstm", min_count=10_000)
    assert site.requests == 0


def test_an_unknown_word_costs_its_spelling(general_file):
    voice = writealike.load(general_file)
    short, long = (voice.score([post(f"the {word} fell")]) for word in ("qzx", "qzxjvkqzxjvk"))
    assert short.perplexity == long.perplexity
    assert short.unknown_rate == long.unknown_rate > 0
    assert long.bits_per_byte * len("the qzxjvkqzxjvk fell.") > short.bits_per_byte * len("the qzx fell.") + 9 * 5


def test_an_article_goes_on_from_unknown_words_and_shows_no_marker(general_file):
    voice = writealike.load(general_file)
    article = voice.write(start="the Bundesbank said", words=500, temperature=1.3, min_p=0, seed=0)
    assert Checker(voice.articles).in_article(article, 500) == []
    assert article.title
    assert article.blocks[0].text.startswith("the Bundesbank said")
    assert not any(marker in article.text().lower() for marker in RESERVED)


def test_the_whole_prompt_is_context(general_file):
    voice = writealike.load(general_file)
    ending = "it had been a long year for all of us, and the"
    assert voice.next(f"Slugs {ending}", engine="lstm") != voice.next(f"Dennis {ending}", engine="lstm")


def test_writing_does_not_import_torch(general_file):
    script = "import sys, writealike; writealike.load(sys.argv[1]).write(words=50); sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script, general_file]).returncode == 0


@pytest.mark.parametrize("name", ["vocabulary", "bias", "embedding"])
def test_a_damaged_engine_says_so_and_can_be_tuned_anew(general_file, tmp_path, name):
    contents = store.load(shutil.copy(general_file, tmp_path / "copy.voice"))
    tuned = contents.tuned["lstm"]
    damaged = Tuned(tuned.settings, {**tuned.arrays, name: tuned.arrays[name][:-1]})
    voice = writealike.Voice(replace(contents, tuned={"lstm": damaged}))
    for use in (voice.say, lambda: voice.tune("lstm", epochs=0.1)):
        with pytest.raises(EngineError, match=r"damaged. Tune it anew by giving --base"):
            use()
    voice.tune("lstm", epochs=0.1, force=True, **SMALL)
    assert voice.next("of the", engine="lstm")
