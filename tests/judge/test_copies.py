from archives import post, voice_of
from hypothesis import given
from hypothesis import strategies as st

import writealike

words = st.lists(st.sampled_from("abc"), min_size=1, max_size=40)


def test_case_and_punctuation_do_not_hide_a_copy():
    voice = writealike.learn([post("Other words."), post("The bank sold the bonds today.", source="bank.md")])
    copies = voice.check("Well — the Bank sold, the Bonds — today! Fine.")
    assert copies.longest == 6
    assert [(run.text, run.words, run.source) for run in copies.runs] == [
        ("the Bank sold, the Bonds — today!", 6, "bank.md")
    ]


def test_nothing_shared():
    assert voice_of("Some words.").check("Nothing alike").longest == voice_of("Some words.").check("").longest == 0


@given(st.lists(words, min_size=1, max_size=3), words)
def test_runs_agree_with_a_plain_search(archive, text):
    sources = ["".join(article) for article in archive]
    spans = {
        (a, b)
        for a in range(len(text))
        for b in range(a + 1, len(text) + 1)
        if any("".join(text[a:b]) in s for s in sources)
    }
    maximal = [" ".join(text[a:b]) for a, b in spans if b - a >= 5 and not {(a - 1, b), (a, b + 1)} & spans]

    voice = writealike.learn([post(" ".join(source), source=source) for source in sources])
    copies = voice.check(" ".join(text))
    assert copies.longest == max((b - a for a, b in spans), default=0)
    assert sorted(run.text for run in copies.runs) == sorted(maximal)
    assert all(run.text.replace(" ", "") in run.source for run in copies.runs)
