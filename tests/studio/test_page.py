"""Each tab, in a real browser."""

import re
import shutil
from dataclasses import replace

import pytest
from archives import voice_of
from playwright.sync_api import expect, sync_playwright

import writealike
from writealike import Block

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium or google-chrome on PATH")
expect.set_options(timeout=30_000)

HOSTILE = "<img src=x onerror=alert(1)> & *stars*"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-quic"])


@pytest.fixture
def visit(browser, serve):
    """Opens a voice's studio, and fails the test on any script error or request to elsewhere."""
    page, problems = browser.new_page(), []
    page.on("pageerror", problems.append)

    def open_tab(voice, tab):
        address = serve(voice)
        page.on("request", lambda request: request.url.startswith((address, "blob:")) or problems.append(request.url))
        page.goto(address)
        page.get_by_role("tab", name=tab).click()
        return page

    yield open_tab
    page.close()
    assert problems == []


def test_write_mark_and_download(visit, sample):
    page = visit(sample, "Write")
    page.get_by_label("Title", exact=True).fill(HOSTILE)
    page.get_by_label("Words").fill("200")
    page.get_by_label("Creativity").fill("2")
    page.get_by_label("Words").press("Enter")
    expect(page.locator("#command")).to_contain_text("--temperature 1.3")
    expect(page.locator("#sheet h1")).to_have_text(HOSTILE)

    seed = int(re.search(r"--seed (\d+)", page.locator("#command").inner_text())[1])
    article = sample.write(title=HOSTILE, words=200, temperature=1.3, seed=seed)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download .md").click()
    assert download.value.path().read_text(encoding="utf-8") == article.markdown()

    unmarked = page.locator("#sheet").inner_text()
    page.get_by_label("Mark runs").check()
    assert page.locator("#sheet").inner_text() == unmarked
    runs, marks = sample.check(article).runs, page.locator("#sheet mark").all()
    assert len(marks) > 5
    for mark in marks:
        assert any(mark.text_content() in run.text and run.source in mark.get_attribute("title") for run in runs)


def test_the_article_streams_in_and_stop_stops_it(visit, held):
    page = visit(held, "Write")
    page.get_by_role("button", name="Write", exact=True).click()
    expect(page.locator("#sheet h1")).to_be_visible()
    page.get_by_role("button", name="Stop").click()
    expect(page.locator("#write-status")).to_have_text("Stopped.")
    assert held.ended.wait(20) and not held.completed
    expect(page.get_by_role("button", name="Write", exact=True)).to_be_enabled()


def test_look_inside(visit):
    page = visit(voice_of("the cat and the <b>dog</b> and the bird sat on the mat"), "Look inside")
    page.get_by_label("Begin a sentence").fill("and the")
    markov = page.locator("[data-engine=markov]")
    expect(markov.locator(".word")).to_have_text(["<b>dog</b>50%", "bird50%"])
    expect(page.locator("[data-engine=ngram] .word").first).to_be_visible()
    markov.get_by_label("Passages behind <b>dog</b>").click()
    expect(page.locator("#evidence mark")).to_have_text("and the <b>dog</b>")
    markov.locator(".word").last.click()
    expect(page.get_by_label("Begin a sentence")).to_have_value("and the bird")
    expect(markov.locator(".word")).to_have_text(["sat100%"])


def test_the_game_keeps_a_score_for_each_engine(visit, sample):
    marked = [replace(a, blocks=tuple(Block(b.kind, f"<i> {b.text}") for b in a.blocks)) for a in sample.articles]
    real = {block.text for article in marked for block in article.blocks}
    page = visit(writealike.learn(marked), "Real or imitation")

    def pick(the_real_one):
        cards = page.locator("#passages button:enabled")
        expect(cards).to_have_count(2)
        next(card for card in cards.all() if (card.text_content() in real) == the_real_one).click()

    pick(True)
    page.keyboard.press("Enter")
    pick(False)
    page.locator("#game-engine").select_option("ngram")
    pick(True)
    expect(page.locator("#score li")).to_have_text(["Against markov: 1 of 2 right", "Against ngram: 1 of 1 right"])


def test_compare(visit, sample):
    expect(visit(sample, "Compare").frame_locator("#report").locator("table")).to_contain_text("shuffled words")


def test_errors_are_shown_and_tabs_work_by_keyboard_at_a_phones_width(visit):
    page = visit(voice_of("Banks lend money."), "Write")
    page.set_viewport_size({"width": 360, "height": 700})
    for panel in ("inside", "game", "compare", "write"):
        page.keyboard.press("ArrowRight")
        expect(page.locator(f"#{panel}-panel")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
    expect(page.locator("#compare-status")).to_contain_text("Add 997 more")
    page.get_by_label("Words").fill("500")
    page.get_by_label("Words").press("Enter")
    expect(page.locator("#write-status")).to_contain_text("too small")


def test_a_run_is_marked_inside_text_without_spaces(visit, sample):
    page = visit(sample, "Write")
    marked = page.evaluate("""async () => {
        const { markRuns } = await import("/static/marks.js");
        const sheet = Object.assign(document.createElement("p"), { textContent: "So 他说今天天气很好，走吧 then" });
        markRuns(sheet, [{ text: "今天天气很好，", words: 5, first: 1, source: "a" }], document.createElement("p"));
        return [sheet.querySelector("mark").textContent, sheet.textContent];
    }""")
    assert marked == ["今天天气很好，", "So 他说今天天气很好，走吧 then"]
