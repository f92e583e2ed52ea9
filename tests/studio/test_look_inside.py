"""The Look inside tab, in a real browser."""

import re

from archives import voice_of
from desk import bars
from playwright.sync_api import expect

CATS = ("The cat sat (quite still) on the <b>mat</b>.", "The cat sat by the door.", "A dog ran—and the cat ran")


def look_inside(visit, voice, words):
    page = visit(voice, "inside")
    (box := page.get_by_label("Begin a sentence")).fill(words)
    return page, box


def pick(page, engine, word):
    bars(page, engine).filter(has=page.get_by_text(word, exact=True)).click()


def test_picked_pieces_join_as_the_author_wrote_them(visit):
    page, box = look_inside(visit, voice_of(*CATS), "The cat sat")
    for word in ("(", "quite", "still", ")", "on"):
        pick(page, "ngram", word)
    expect(box).to_have_value("The cat sat (quite still) on")


def test_why_gives_the_counts_that_explain_a_bar(visit):
    page, box = look_inside(visit, voice_of(*CATS), "on the")
    expect(bars(page, "markov")).to_have_text(["<b>mat</b>.100%"])
    page.locator("[data-engine=markov] .why").click()
    expect(page.locator("#evidence mark")).to_have_text("on the <b>mat</b>.")

    box.fill("my cat")
    page.locator("[data-engine=ngram] ol:not([inert])").get_by_label("Why sat?").click()
    expect(page.locator("#evidence h3")).to_contain_text("2 of 3 times after “cat”")
    expect(page.locator("#evidence td:nth-child(2)")).to_contain_text(["never seen", "2 of 3 times", "2 of "])
    page.locator("[data-engine=ngram]").get_by_label("Why the?", exact=True).click()
    expect(page.locator("#evidence h3")).to_contain_text("by backing off. It never came after “cat”")


def test_the_bars_are_for_what_the_box_holds(visit):
    page, box = look_inside(visit, voice_of(*CATS), "and the cat ran")
    status = page.locator("[data-engine=markov] .status")
    pick(page, "markov", "(end of sentence)")
    expect(bars(page, "markov")).to_have_text(["The67%", "A33%"])
    for text, basis, offered in [
        ("Look at this, by the", "After “by the”", ["door.100%"]),
        ("The blorf sat.", "How sentences open", ["The67%", "A33%"]),
        ("The blorf sat. A", "After “A” at a sentence’s start", ["dog100%"]),
    ]:
        box.fill(text)
        expect(status).to_contain_text(basis)
        expect(bars(page, "markov")).to_have_text(offered)
    box.fill("The blorf")
    expect(status).to_contain_text("Never saw “blorf”")


def test_old_bars_cannot_be_picked_and_a_slow_engine_holds_up_no_other(visit):
    page, box = look_inside(visit, voice_of(*CATS), "A")
    expect(bars(page, "ngram").first).to_contain_text("dog")
    held = []
    page.route("**/api/next", lambda r: held.append(r) if "ngram" in r.request.post_data else r.continue_())
    bars(page, "ngram").first.dblclick()
    expect(bars(page, "markov")).to_have_text(["ran—and100%"])
    expect(box).to_have_value("A dog")
    held[0].abort()
    expect(page.locator("[data-engine=ngram] .status")).to_contain_text("does not answer")
    expect(page.locator("[data-engine=ngram] .word")).to_have_count(0)


def test_the_end_of_a_long_sentence_stays_in_sight(visit):
    page, box = look_inside(visit, voice_of("so " + "and on " * 9), "and on " * 80)
    page.set_viewport_size({"width": 360, "height": 640})
    pick(page, "markov", "and")
    expect(box).to_have_value(re.compile("on and$"))
    assert box.evaluate("b => b.scrollWidth <= b.clientWidth && b.scrollHeight - b.scrollTop <= b.clientHeight + 1")
    expect(box).to_be_in_viewport(ratio=1)
