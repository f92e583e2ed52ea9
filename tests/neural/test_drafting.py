"""Articles from notes and from a draft of the base's. A tiny base drafts, and a script says it again."""

import re
from dataclasses import replace

import pytest
from archives import with_engine
from command_line import run
from desk import press
from playwright.sync_api import expect
from promises import Checker
from scripted import Scripted

import writealike
from writealike import Article, Block, EngineError, OptionError, store
from writealike.engines.neural import load_engine
from writealike.train.transformer.pairs import Prompts
from writealike.write.draft import Draft
from writealike.write.guards.fidelity import Facts, NotesGuard
from writealike.write.neural.body import BodyWriter, Chunk, WordBudget
from writealike.write.neural.expander import Expander
from writealike.write.neural.scheduler import Scheduler
from writealike.write.outline import BlockPlan
from writealike.write.request import Controls

NOTES = """\
# The new tap

- old tap dripped for 3 years
- Priya found a washer
- it doesn't drip now

## What it took
- we needed three things:
  - a spanner
  - 2 hands
- details at https://example.com/tap
"""


def in_prose(note):
    return f"{note}, in the end."


def hedged(draft):
    return draft.removesuffix(".") + ", really."


@pytest.fixture(scope="module")
def bare(tuned_file, chat_base):
    tuned = store.load(tuned_file("transformer")).tuned["transformer"]
    return load_engine("transformer", replace(tuned, settings={**tuned.settings, "chat": Prompts(chat_base).form}))


@pytest.fixture
def scripted(sample, tiny_base, bare, monkeypatch):
    monkeypatch.setattr(Expander, "_IS_ADAPTED", True)  # which is the side that has the script

    def make(reply=str, expand=in_prose):
        voice = with_engine(sample)
        voice._neural["transformer"] = engine = Scripted(tiny_base, reply, bare, expand)
        engine.is_large = True
        return voice

    return make


def test_notes_become_an_article_with_their_points_in_order(scripted):
    article = scripted().write(notes=NOTES, seed=0)
    assert (article.title, article.notes) == ("The new tap", ())
    assert article.blocks == (
        Block(
            "paragraph",
            "Old tap dripped for 3 years, in the end. Priya found a washer, in the end. "
            "It doesn't drip now, in the end.",
        ),
        Block("heading", "What it took"),
        Block("paragraph", "We needed three things, in the end:"),
        Block("item", "a spanner"),
        Block("item", "2 hands"),
        Block("paragraph", "Details at https://example.com/tap, in the end."),
    )


def test_the_sentences_are_then_said_in_the_voice(scripted):
    assert scripted(hedged).write(notes=NOTES, seed=0).blocks[0].text.endswith("now, in the end, really.")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("3 years", "years"),
        ("Priya", "somebody"),
        ("doesn't", "does"),
        ("found a washer", "came"),
        ("washer", "washer in Leeds"),
    ],
)
def test_a_point_that_is_not_made_faithfully_is_kept_and_named(scripted, old, new):
    article = scripted(expand=lambda note: in_prose(note.replace(old, new))).write(notes=NOTES, seed=0)
    assert all(words in article.blocks[0].text for words in ("3 years", "Priya found a washer", "doesn't drip"))
    assert "Leeds" not in article.text()
    assert article.blocks[0].text.count("in the end") == 3 or old in " ".join(article.notes)


def test_a_title_is_made_and_adds_no_number(scripted):
    article = scripted().write(notes="the old tap dripped\nthe committee found a washer\n", seed=0)
    assert article.title and not re.search(r"\d", f"{article.title} {article.subtitle}")


def test_notes_are_not_padded_to_a_length_or_let_past_it(scripted):
    [note] = scripted().write(notes=NOTES, words=400).notes
    assert re.search(r"fill \d\d of the 400 words", note)
    assert scripted().write(notes=NOTES, words=28).words <= 28 * 1.1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"notes": " \n"}, "empty"),
        ({"notes": "# A title\n\n## And a heading\n"}, "no point"),
        ({"notes": "- the tap drips\n" * 2_000}, "limit is 5,000"),
        ({"notes": NOTES, "words": 10}, "more than --words 10"),
        ({"notes": "notes.md"}, "Path"),
        ({"notes": "- 水龙头一直在滴水"}, "language"),
        ({"notes": NOTES, "about": "taps"}, "Drop --about"),
        ({"notes": NOTES, "ban": "washer"}, "--ban"),
    ],
    ids=range(8),
)
def test_notes_that_cannot_be_used_get_the_cause(scripted, options, message):
    with pytest.raises(OptionError, match=message):
        scripted().write(**options)


def test_an_engine_that_cannot_follow_notes_names_the_remedy(sample):
    with pytest.raises(EngineError, match=r"cannot write from notes.*writealike tune"):
        sample.write(notes=NOTES)


def test_the_command_reads_notes_from_a_file_or_a_pipe(scripted, tuned_file, tmp_path, monkeypatch):
    monkeypatch.setattr(writealike, "load", lambda path: scripted())
    (path := tmp_path / "notes.txt").write_text(NOTES.replace("\n", "\r\n"), encoding="utf-16", newline="")
    command = ("write", tuned_file("transformer"), "--seed", 1, "--words", 300, "--notes")
    piped = run(*command, "-", input=NOTES)
    assert piped.stdout == run(*command, path).stdout and "Priya" in piped.stdout and "fill" in piped.stderr
    assert "Cannot read" in run(*command, tmp_path / "missing.md", status=1).stderr


@pytest.mark.parametrize("options", [{}, {"title": "On sheds", "heading": ["The roof", "The door"]}], ids=range(2))
def test_a_drafted_article_is_said_again_and_keeps_the_promises(scripted, sample, options):
    shown, shares = [], []
    voice = scripted(lambda draft: draft.replace(" the ", " yonder ", 1))  # no longer, since the draft may be full
    article = voice.write(words=120, seed=0, on_progress=shown.append, on_work=shares.append, **options)
    assert " yonder " in article.text() and not Checker(sample.articles).in_article(article, 120)
    assert all(article.text().startswith(each.text().strip()) for each in shown) and shown[-1] == article
    assert shares[0] < 0.2 < 0.8 < shares[-1]


@pytest.mark.parametrize(("first_words", "is_written"), [(20, True), (90, False)])
def test_a_spare_paragraph_makes_up_the_length_before_the_ending(sample, monkeypatch, first_words, is_written):
    plans = [BlockPlan("paragraph", (100,)), BlockPlan("paragraph", (60,))]
    request = sample._writer.request(sample._engine("markov"), Controls(seed=0))
    draft, asked = Draft(plans, 160, request, "", list, ()), {}
    first, ending = draft.body
    chunks = [Chunk([first, spare := draft.add_spare(first)]), Chunk([ending])]

    def write_block(self, chunk, passage, window, words, is_owed):
        asked[passage], passage.text = words, "word " * (first_words if passage is first else round(words))
        yield from ()

    monkeypatch.setattr(BodyWriter, "_write_block", write_block)
    body = BodyWriter(draft, WordBudget(draft, chunks), None, None, Scheduler(None, 0))
    for chunk in chunks:
        list(body.write(chunk, None))
    assert (spare in asked) == is_written and asked[ending] <= 70
    assert [passage.at for passage in (first, spare, ending)] == [0, 1, 2]


@pytest.mark.parametrize(
    ("note", "sentence", "fault"),
    [
        ("Certificate expired.", "The certificate had expired.", None),
        ("Certificate expired.", "The train ticket expired.", "left something out"),
        ("Half a year later, fewer questions.", "A year later, there were fewer questions.", "changed a number"),
    ],
)
def test_a_short_point_keeps_its_subject_and_its_amounts(note, sentence, fault):
    source, text = (Facts.of(each, "en", lambda word: True, lambda word: False) for each in (note, sentence))
    assert NotesGuard(source).fault(text) == fault


def test_the_users_own_words_are_not_said_again(scripted):
    own = Block("paragraph", "The shed leans to the left. It has done so since the flood.")
    draft = Article(title="Mine", blocks=(own, Block("paragraph", "We propped it up. Nobody on the")))
    article = scripted(hedged).write(continue_=draft, words=100, seed=0)
    assert article.blocks[0] == own and article.blocks[1].text.startswith(draft.blocks[1].text)


def test_direct_sampling_stays_available(scripted, bare, monkeypatch):
    voice = scripted()
    voice._neural["transformer"] = bare
    plain = voice.write(words=40, seed=0)
    monkeypatch.setattr(bare, "rewrites", True)
    monkeypatch.setattr(bare, "is_large", True)
    assert voice.write(words=40, seed=0, direct=True) == plain


def test_the_desk_writes_from_notes_and_names_a_point_that_was_not_made(scripted, visit, monkeypatch):
    monkeypatch.setattr(writealike.Voice, "can_rewrite", True)
    page = visit(scripted(expand=lambda note: in_prose(note.replace("Priya", "Somebody"))), "write")
    page.get_by_role("radio", name="Notes").check()
    page.locator("textarea[name=notes]").fill(NOTES)
    press(page, "Write")
    expect(page.locator("#sheet")).to_contain_text("Old tap dripped for 3 years, in the end.")
    expect(page.get_by_text(re.compile("still read as a note.*Priya found a washer"))).to_be_visible()
