import textwrap
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from read.shapes import only, outline

from writealike.read import ReadOptions, read_text
from writealike.text.spacing import tidy, tidy_paragraphs

PROSE = (
    "The committee met on Tuesday to discuss the bridge, which had been closed since the flood - and, "
    "as usual, nobody had read the report. Mr. Okafor said that 3. was the only clause that mattered."
)
AWKWARD = st.text(st.sampled_from("ab e\u0301\n\r\t\x00\x1b\x85\xa0\u200b\u2028\ud800é"), max_size=20)


def blocks(text, **options):
    return [outline(article) for article in read_text(text, ReadOptions(**options))]


@given(AWKWARD)
@settings(derandomize=True, max_examples=300)
def test_tidy_text_has_single_gaps_and_stays_as_it_is(text):
    tidied = tidy(text)
    assert tidied.replace("\n", " ") == " ".join(tidied.split())
    assert tidied.replace("\n", "").isprintable()
    assert unicodedata.is_normalized("NFC", tidied)
    assert tidy(tidied) == tidied == "\n".join(tidy_paragraphs(text))


def test_tidy_keeps_joiners_and_drops_colour_codes():
    assert tidy(" \x1b[32mcafe\u0301\x1b[0m  👩\u200d🎨 \n\n so\xadft") == "café 👩\u200d🎨\nsoft"


@pytest.mark.parametrize("text", ["rates rose", "Rates Rose", "RATES ROSE", "## XDS <s>"])
def test_a_short_text_is_body(text):
    (article,) = read_text(text)
    assert (article.title, outline(article)) == (None, [text])


def test_a_sentence_a_line_keeps_each_and_their_repeats():
    assert blocks("Banks lend money.\nFunds lend shares.") == [["Banks lend money.", "Funds lend shares."]]
    assert blocks("rates rose\n" * 9) == [["rates rose"] * 9]
    assert blocks("Good morning\nRates rose.") == [["Good morning", "Rates rose."]]
    assert blocks("RATES ROSE\n\nRATES FELL") == [["RATES ROSE", "RATES FELL"]]
    assert blocks(" \n\n") == []


@pytest.mark.parametrize("width", range(45, 121, 5))
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_wrapped_prose_is_unwrapped(width, newline):
    text = "\n\n".join([textwrap.fill(PROSE, width)] * 2).replace("\n", newline)
    assert blocks(text) == [[PROSE, PROSE]]


def test_verse_and_speeches_keep_their_lines():
    verse = "The kettle sings its one unwearied note,\nThe window gathers rain upon the sill,\nAnd all is still."
    assert blocks(verse) == [[verse]]
    speeches = ["First Clerk:\nThe ledger will not balance, sir, and I\nhave tried.", "MANAGER:\nThen try again."]
    assert blocks("\n\n\n".join(speeches)) == [speeches]


def test_structure_is_found_by_its_looks():
    text = f"""On bridges\n\n{PROSE}\n\nCosts\n-----\n\nThere were two:\n- Steel\n- Time\n\n* * *\n
    "It will stand," she said,\n    "If nobody walks on it."\n\n> It fell.\n\nThat was all."""
    (article,) = read_text(text)
    assert article.title == "On bridges"
    assert outline(article) == [
        *(PROSE, "## Costs", "There were two:", "- Steel", "- Time"),
        *('> "It will stand," she said,\n"If nobody walks on it."', "> It fell.", "That was all."),
    ]


def test_lines_are_posts_and_repeats_count(read_file):
    assert blocks("a b\n\n a  b \n- c", lines=True) == [["a b"], ["a b"], ["- c"]]
    assert len(read_file("posts.txt", "rates rose\n" * 9, lines=True).articles) == 9


def test_pretokenized_text_is_split_on_ascii_space_only(read_file):
    reading = read_file("tokens.txt", "e\u0301  b\xa0c\t.\r\n\n# x\n# x\n", pretokenized=True)
    assert outline(only(reading)) == ["e\u0301 b\xa0c .", "# x", "# x"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252", "mac_roman"])
def test_any_encoding_gives_the_same_text(read_file, encoding):
    text = "We met José at the café, and he said “no” twice — it’s a plan that nobody in the office liked."
    assert outline(only(read_file("a.txt", text.encode(encoding)))) == [text]
