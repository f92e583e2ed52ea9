"""Each option is declared once, and every interface holds callers to that."""

import datetime
import inspect

import numpy as np
import pytest
from command_line import run

import writealike
from writealike import Article, Block, OptionError, WritealikeError
from writealike.options import flag_of
from writealike.read import ReadOptions, read
from writealike.sample import sample_paths

NEEDED = {
    "say": {},
    "write": {},
    "rewrite": {"draft": "Some words."},
    "paragraph": {"like": "Some words."},
    "next": {"words": "the"},
    "evidence": {"words": "the", "word": "shed"},
    "check": {"text": "Some words."},
    "score": {"sources": "a.md"},
    "compare": {},
    "real_or_imitation": {},
    "tune": {},
    "add": {"sources": "a.md"},
    "remove": {},
    "save": {"path": "a.voice"},
    "export": {"arpa": "a.arpa"},
}


@pytest.mark.parametrize("method", NEEDED)
def test_every_wrong_type_and_unknown_keyword_is_named(sample, method):
    call = getattr(sample, method)
    for name in [*inspect.signature(call).parameters, "temprature"]:
        for wrong in (object(), b"bytes", [object()], {"a": 1}):
            with pytest.raises(OptionError, match=name):
                call(**NEEDED[method] | {name: wrong})


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda voice: writealike.learn(sample_paths(), include_private="false"), "True or False"),
        (lambda voice: writealike.learn(3), "sources"),
        (lambda voice: writealike.learn(Article(blocks=("text",))), "Block"),
        (lambda voice: writealike.learn(Article(blocks=(Block("prose", "text"),))), "kind"),
        (lambda voice: writealike.learn_text(b"text"), "text"),
        (lambda voice: writealike.load(None), "path"),
        (lambda voice: writealike.blend(["a.voice"]), "Voice"),
        (lambda voice: writealike.blend([voice], ["1"]), "number"),
        (lambda voice: read(3), "sources"),
        (lambda voice: read("a.md", {"lines": True}), "ReadOptions"),
        (lambda voice: ReadOptions(autor="Me"), "Did you mean author"),
        (lambda voice: voice.say(True), "whole number"),
        (lambda voice: voice.say(2.5), "whole number"),
        (lambda voice: voice.say(1, "markov"), "by its name"),
        (lambda voice: voice.say(include=["a", "b"]), "text"),
        (lambda voice: voice.say(temperature=float("nan")), "--temperature"),
        (lambda voice: voice.next(), "words"),
    ],
)
def test_a_mistake_in_python_is_ours_to_explain(sample, mistake, message):
    with pytest.raises(WritealikeError, match=message):
        mistake(sample)


def test_what_plainly_means_the_same_is_taken(sample):
    dates = {"since": datetime.date(2024, 1, 1), "until": datetime.datetime(2024, 3, 2, 9, 30)}
    assert [a.date for a in writealike.learn(iter(sample_paths()), **dates).articles] == ["2024-01-27", "2024-03-02"]
    said = sample.say(2, seed=1, ban=["the"], temperature=1.0)
    assert sample.say(np.int64(2), seed=1, ban="the", temperature=1, start=None) == said


@pytest.mark.parametrize(("command", "options"), [("say", writealike.SayOptions), ("write", writealike.WriteOptions)])
def test_the_command_line_has_a_flag_for_each_option(command, options):
    shown = run(command, "--help").stdout.split()
    assert {name for name in options.declared if flag_of(name) not in shown} <= {"on_progress", "on_work"}
