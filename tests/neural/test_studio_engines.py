"""All four engines in every tab, and tuning from the page, in a real browser."""

import re
import signal
import subprocess
import sys
from dataclasses import replace

import pytest
from desk import bars, copied, press, wait_for_piece, write
from playwright.sync_api import expect

import writealike
from writealike import store

ENGINES = ["markov", "ngram", "lstm", "transformer"]


@pytest.fixture(scope="module")
def four_engines(tuned_file, tmp_path_factory):
    lstm, transformer = (store.load(tuned_file(name)) for name in ENGINES[2:])
    voice = writealike.Voice(replace(lstm, tuned={**lstm.tuned, **transformer.tuned}))
    voice.save(path := tmp_path_factory.mktemp("four") / "four.voice")
    return path


def test_every_engine_works_in_every_tab(visit, four_engines):
    page = visit(writealike.load(four_engines), "write", path=four_engines)
    for engine in ENGINES:
        page.locator("#write-engine").select_option(engine)
        write(page)
        expect(page.locator("#command")).to_contain_text(f"--engine {engine}")
        press(page, "Redo paragraph 1")
        wait_for_piece(page, "Redone")

    page.get_by_role("tab", name="Look inside").click()
    for engine in ENGINES:
        (box := page.get_by_label("Begin a sentence")).fill("I think")
        for _ in range(3):
            bars(page, engine).first.click()
        assert re.fullmatch(r"I think(?:[.,;:!?]?\s+\w+(?:[’-]\w+)*)*[.,;:!?]?\n?", box.input_value())

    page.get_by_role("tab", name="Real or imitation").click()
    for engine in ENGINES:
        page.locator("#game-engine").select_option(engine)
        page.locator("#passages button:enabled").first.click()
        expect(page.locator("#passages")).to_contain_text(f"Machine-written by {engine}")

    page.get_by_role("tab", name="Compare").click()
    report = page.frame_locator("#report")
    expect(report.locator("th[scope=row]")).to_have_text([*ENGINES, "the author", "shuffled words"], timeout=180_000)
    expect(report.locator("main > p").first).to_contain_text("guessed the author's words best")


def test_ctrl_c_during_compare_and_write_is_quiet(visit, four_engines):
    command = [sys.executable, "-m", "writealike", "serve", four_engines, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            page = visit(re.search(r"http\S+", server.stderr.readline())[0], "write")
            page.get_by_label("Words").fill("5000")
            press(page, "Write")
            expect(page.locator("#sheet .text").first).to_be_visible()
            page.get_by_role("tab", name="Compare").click()
            expect(page.locator("#compare-status")).to_contain_text(" is ")
        finally:
            server.send_signal(signal.SIGINT)
        assert (server.stderr.read(), server.wait()) == ("", 0)
    expect(page.locator("#compare-status")).to_contain_text("The studio was stopped")
    page.get_by_role("tab", name="Write").click()
    assert copied(page)


def test_tuning_outlives_the_tab_and_stopping_keeps_what_was_learned(visit, serve, tiny_base):
    page = visit(None, "", base=tiny_base)
    address = page.url
    press(page, "Try the sample")
    press(page, "Make the voice")
    page.get_by_role("link", name="Tune the voice").click()
    press(page, "Tune")
    expect(page.locator("#tuning-progress")).to_be_visible()
    page.goto("about:blank")
    page.goto(address.replace("#voice", "#write"))
    write(page)

    page.get_by_role("tab", name="Voice").click()
    expect(page.locator("#loss")).to_contain_text("at first", timeout=180_000)
    expect(page.locator("#tuning-status")).to_have_text(re.compile(r"Tuning: about 1\d minutes left"))
    press(page, "Stop and keep it")
    expect(page.locator("#tuning-status")).to_have_text("Stopped, and kept what was learned.")
    assert writealike.load(serve.folder / "allotment.voice").tuned_engines == ["transformer"]
    page.get_by_role("tab", name="Write").click()
    expect(page.locator("#write-engine")).to_have_value("transformer")
