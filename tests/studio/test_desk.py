"""The Write tab, in a real browser."""

import re
import shlex
from contextlib import chdir

import pytest
from archives import post, voice_of
from command_line import run
from desk import HOSTILE, copied, paste, press, wait_for_piece, write
from playwright.sync_api import expect

import writealike


def test_write_mark_and_download(visit, sample):
    page = visit(sample, "write")
    page.get_by_label("Creativity").fill("2")
    write(page, 200, HOSTILE)
    expect(page.locator("#sheet h1")).to_have_text(HOSTILE)
    expect(page.locator("#likeness")).to_contain_text(re.compile("ounds? like"))

    seed = int(re.search(r"--seed (\d+)", page.locator("#command").inner_text())[1])
    article = sample.write(title=HOSTILE, words=200, temperature=1.3, seed=seed)
    for suffix, text in (("md", article.markdown()), ("html", article.html())):
        with page.expect_download() as download:
            press(page, f"Download .{suffix}")
        assert download.value.path().read_text(encoding="utf-8") == text

    unmarked = page.locator("#sheet").inner_text()
    page.get_by_label("Mark runs").check()
    expect(page.locator("#source")).to_contain_text("runs of five")
    assert page.locator("#sheet").inner_text() == unmarked
    runs = sample.check(article).runs
    for text, title in page.locator("#sheet mark").evaluate_all("marks => marks.map(m => [m.textContent, m.title])"):
        assert any(text in run.text and run.source in title for run in runs)


def test_a_run_has_one_colour_across_lines_and_blocks_and_in_text_without_spaces(visit):
    page = visit(voice_of("One two three four five six seven.", "他说今天天气很好，我们一起去公园散步吧。"), "write")
    paste(page, "So one two  \nthree four\n\nfive six and more.")
    page.get_by_label("Mark runs").check()
    expect(page.locator("#source")).to_contain_text("1 run of")
    expect(page.locator("#sheet mark:not(.other)")).to_have_text(["one two three four", "five six"])
    paste(page, "So 你看今天天气很好，我们一起去公园玩 then")
    expect(page.locator("#sheet mark")).to_have_text(["今天天气很好，我们一起去公园"])


def test_editing_in_place_redoing_and_undoing(visit, sample):
    page = visit(sample, "write")
    write(page, 150, "Leeks")
    written, paragraphs = copied(page), page.locator(".paragraph-block .text")
    first, count = paragraphs.first.inner_text(), paragraphs.count()
    paragraphs.first.click()
    for key in ("Control+End", "Enter", *"<b>Mine.", "Escape"):
        page.keyboard.press(key)
    expect(paragraphs).to_have_count(count + 1)
    edited = copied(page)
    assert edited == written.replace(first, f"{first}\n\n<b>Mine.")
    expect(page.locator("#command")).to_be_hidden()

    press(page, "Redo paragraph 1")
    wait_for_piece(page, "Redone")
    assert copied(page) == edited.replace(first, paragraphs.first.inner_text()) != edited
    for button, text in (("Undo", edited), ("Undo", written), ("Put back", edited)):
        press(page, button)
        assert copied(page) == text


def test_a_draft_keeps_its_markup_and_an_untuned_voice_says_what_it_lacks(visit, sample):
    page = visit(sample, "write")
    paste(page, draft := f"See [the shed](https://example.com).\n\n<script>alert(1)</script>\n\n`{HOSTILE}`\n")
    expect(page.locator("#sheet .text")).to_have_text(["See the shed.", "<script>alert(1)</script>", HOSTILE])
    expect(page.locator("#likeness")).to_contain_text("Too little text")
    assert copied(page) == draft
    expect(page.get_by_role("button", name="Rewrite")).to_be_disabled()
    expect(page.locator("#untuned")).to_contain_text("Rewriting takes a voice that is tuned")
    expect(page.locator(".redo")).to_have_count(0)


def test_pieces_and_drafts_survive_the_next_write_a_reload_and_a_restart(visit, serve, sample):
    page = visit(sample, "write")
    write(page, title="First")
    first = copied(page)
    write(page, title="Second")
    page.get_by_label("A draft").check()
    page.get_by_label("Your draft").fill("Half a thought")
    page.reload()
    expect(page.get_by_label("Your draft")).to_have_value("Half a thought")

    expect(page.locator("#likeness")).to_be_visible()
    serve.stop()
    page.locator("#sheet h1").click()
    page.keyboard.press("End")
    page.keyboard.type(" thoughts")
    expect(page.locator("#unsaved")).to_contain_text("will be saved")
    page.goto("about:blank")
    page.goto(serve.restart(sample))
    expect(page.locator("#sheet h1")).to_have_text("Second thoughts")
    page.on("dialog", lambda dialog: dialog.accept())
    press(page, "Delete this piece")
    expect(page.locator("#pieces button")).to_have_count(1)
    page.locator("#pieces button").click()
    expect(page.locator("#sheet h1")).to_have_text("First")
    assert copied(page) == first and b"Second thoughts" not in (serve.folder / "desk.sqlite").read_bytes()


@pytest.mark.parametrize("ending", ["Stopped.", "The studio was stopped."])
def test_what_is_on_screen_can_be_copied_when_the_writing_stops(visit, serve, held, ending):
    page = visit(held, "write")
    press(page, "Write")
    expect(page.locator("#sheet h1")).to_be_visible()
    press(page, "Stop") if ending == "Stopped." else serve.stop()
    expect(page.locator("#write-status")).to_contain_text(ending)
    assert held.ended.wait(20) and not held.completed
    title = page.locator("#sheet h1").inner_text()
    assert title in copied(page) and f"<h1>{title}" in copied(page, "HTML")
    expect(page.get_by_role("button", name="Write", exact=True)).to_be_enabled()


def test_a_failed_write_leaves_something_to_copy(visit):
    page = visit(voice_of("Banks lend money."), "write")
    paste(page, "My own words.")
    page.get_by_label("A title").check()
    page.get_by_label("Words").fill("30")
    press(page, "Write")
    expect(page.locator("#write-status")).to_contain_text("too small")
    assert copied(page).split() == page.locator("#sheet .text").inner_text().split()
    expect(page.locator("#pieces")).to_contain_text("My own words.")


def test_the_command_wraps_and_writes_the_same_from_elsewhere_and_after_add(visit, tmp_path):
    (folder := tmp_path / ("long" * 50)).mkdir()
    (voice := writealike.learn(writealike.sample_paths()[:10])).save(path := folder / "me.voice")
    with chdir(folder):
        page = visit(voice, "write", path="me.voice")
    write(page)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    form, sheet = (page.locator(part).bounding_box() for part in ("#write-form", "#sheet"))
    assert form["x"] + form["width"] < sheet["x"]

    voice.add([*writealike.sample_paths()[10:], post("One more post.")])
    voice.save(path)
    expect(page.locator("#command-hint")).to_contain_text("The voice has changed")
    press(page, "Write")
    expect(page.locator("#command")).to_contain_text("--seed")
    assert run(*shlex.split(page.locator("#command").inner_text())[1:]).stdout == copied(page)


def test_at_a_phones_width_copy_is_near_the_top_and_tabs_work_by_keyboard(visit, sample):
    page = visit(sample, "write")
    page.set_viewport_size({"width": 360, "height": 740})
    write(page, 800)
    page.evaluate("scrollTo(0, 0)")
    expect(page.get_by_role("button", name="Copy Markdown")).to_be_in_viewport()
    page.get_by_role("tab", name="Write").focus()
    for panel in ("inside", "game", "compare", "voice", "write"):
        page.keyboard.press("ArrowRight")
        expect(page.locator(f"#{panel}-panel")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
