"""The game and Compare, in a real browser."""

import re
import textwrap
from dataclasses import replace

from archives import voice_of
from desk import press
from playwright.sync_api import expect

import writealike
from writealike import Block


def with_texts(voice, change):
    articles = (replace(a, blocks=tuple(Block(b.kind, change(b.text)) for b in a.blocks)) for a in voice.articles)
    return writealike.learn(list(articles))


def test_the_game_keeps_a_score_for_each_engine_through_a_restart(visit, serve, sample):
    page = visit(voice := with_texts(sample, "<i> {}".format), "game")
    real = {block.text for article in voice.articles for block in article.blocks}

    def pick(the_real_one):
        cards = page.locator("#passages button:enabled")
        expect(cards).to_have_count(2)
        next(card for card in cards.all() if (card.text_content() in real) == the_real_one).click()

    pick(True)
    page.keyboard.press("Enter")
    pick(False)
    page.locator("#game-engine").select_option("ngram")
    pick(True)
    score = ["Against markov: 1 of 2 right", "Against ngram: 1 of 1 right"]
    expect(page.locator("#score li")).to_have_text(score)
    serve.restart(voice)
    page.reload()
    expect(page.locator("#score li")).to_have_text(score)


def test_in_a_play_the_lines_do_not_tell(visit, sample):
    def as_speech(text):
        return "\n".join(["MARJORIE:", *(line[0].upper() + line[1:] for line in textwrap.wrap(text, 42))])

    page = visit(with_texts(sample, as_speech), "game")
    for _ in range(4):
        expect(cards := page.locator("#passages button")).to_have_count(2)
        for speech in cards.all_inner_texts():
            assert speech.startswith("MARJORIE:\n") and not re.search(r"\n[a-z]", speech)
        press(page, "Next pair")


def test_compare_shows_its_progress_outlives_a_restart_and_can_be_read_on_a_phone(visit, serve, held):
    page = visit(held, "compare")
    page.set_viewport_size({"width": 360, "height": 700})
    expect(page.locator("#compare-status")).to_have_text("markov is writing…")
    assert 0 < page.locator("#compare-bar").evaluate("bar => bar.value") < 1
    serve.restart(held)
    expect(page.locator("#compare-status")).to_contain_text("The studio was stopped")
    assert held.ended.wait(20) and not held.completed
    held.go_on.set()
    press(page, "Try again")

    report = page.frame_locator("#report")
    expect(report.locator(".subtitle").first).to_contain_text("does not make sense")
    expect(report.locator("td[data-heading='bits per byte']").first).to_have_text("-")
    expect(report.locator("figcaption").nth(1)).to_contain_text("is met by the author")
    assert all(
        box["x"] + box["width"] <= 360 for box in (cell.bounding_box() for cell in report.locator("tbody td").all()[:7])
    )


def test_too_small_an_archive_is_told_what_it_needs(visit):
    expect(visit(voice_of("Banks lend money."), "compare").locator("#compare-status")).to_contain_text("Add 997 more")
