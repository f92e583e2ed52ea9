import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from writealike.text.bans import Bans
from writealike.text.habits import Habits
from writealike.text.sentences import Ending
from writealike.text.words import hash_words
from writealike.write.guards.copying import HEAD, CopyGuard, CopyIndex
from writealike.write.guards.repetition import loops
from writealike.write.guards.rules import Guards, Rule
from writealike.write.guards.safety import Safety

NOTHING = hash_words("")


def fault(text, ban=()):
    habits = Habits(False, False, 10, np.empty(0))
    guards = Guards(habits=habits, language="en", quotes=habits.quotes, safety=Safety(), banned=Bans(ban))
    return guards.fault(text, set(Ending))


@pytest.mark.parametrize(
    "text",
    [
        "We sold (at a [small] loss) today.",
        'He said "no (twice)," and "go."',
        "“It’s ‘fine’,” said the banks’ man in the ’90s.",
        "'Tis true, 'fine' words butter no parsnips o' Sundays.",
        "Er sagte „nein“ und »ja«.",
        "Il a dit « non » hier.",
        'He said--"no"--and left.',
        'She said " no " again .',
        "From 1914-1918, or on 2024-03-01, it cost $1,200,000.50 (e.g. in Node.js, U.S. style).",
    ],
)
def test_finished_text_passes(text):
    assert fault(text) is None


@pytest.mark.parametrize(
    "text",
    ["We sold (at a loss.", "A loss) today.", "It (is [so) odd].", 'He said "no.', 'No," he said "go.', "“No\" then.",
     "It was ‘fine.", "It was fine,’ he said.", "He said 'never again.", "Il a dit « non."],
)  # fmt: skip
def test_open_quotes_and_brackets_are_caught(text):
    assert fault(text) is Rule.UNCLOSED


@pytest.mark.parametrize(
    "text",
    ["Ask @pat.", "(@pat)", "pat@example.com", "See https://x", "Not the www.",
     "See example.com.", "Try t.co/abc", "On sr.ht now",
     "Call (555) 010-4477.", "Call +44 20 7946 0958.", "Call 555-0100.", "01.23.45.67.89", "At 10.0.0.1 now",
     "Call 1-800-FLOWERS.", "пример.рф"],
)  # fmt: skip
def test_links_addresses_numbers_and_handles_are_caught(text):
    assert fault(text) is Rule.UNSAFE


@pytest.mark.parametrize(
    "ban, text, banned",
    [
        ("tax fraud", "I love Tax, fraud!", True),
        ("tax", "A tax-free taxi.", True),
        ("tax", "A taxi.", False),
        ("don't", "I don’t.", True),
        ("—", "So — no.", True),
        ("a.+", "Anything.", False),
    ],
)
def test_bans_match_whole_words(ban, text, banned):
    assert (fault(text, [ban]) is Rule.BANNED) == banned


def test_loops():
    assert loops("it is very very very very good")
    assert loops("so we go and we go and we go and stop")
    assert not loops("it is very very very good and we go and we go")


@given(st.integers(1, 30), st.integers(0, 100), st.integers(0, 40))
def test_the_guard_refuses_just_the_runs_past_its_limit(limit, first, cut):
    archive = hash_words(" ".join(f"w{n}" for n in range(200)))
    guard = CopyGuard(CopyIndex.of(archive, min(HEAD, limit + 1)), limit)
    run, other = archive[first : first + limit + 1], hash_words("quite other words")
    cut = min(cut, limit)
    assert guard.copies(np.append(other, run[:cut]), run[cut:], other)
    assert guard.copies(other, run[: cut + 1], np.append(run[cut + 1 :], other))
    assert not guard.copies(NOTHING, run[:-1], NOTHING)
    assert not guard.copies(other, run[::-1], other)


@pytest.mark.parametrize(
    "copied, new, refused", [(4, 0, False), (4, 1, True), (3, 2, False), (8, 2, True), (7, 3, False)]
)
def test_a_sentence_alone_may_share_seven_tenths(copied, new, refused):
    archive = hash_words(" ".join(f"w{n}" for n in range(50)))
    words = np.append(archive[:copied], hash_words("x y z")[:new])
    assert CopyGuard(CopyIndex.of(archive), 10).copies_alone(words) == refused
