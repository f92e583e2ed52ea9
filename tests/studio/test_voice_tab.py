"""Making and switching voices, in a real browser."""

import zipfile

import pytest
from archives import voice_of
from desk import HOSTILE, press, wait_for_piece
from playwright.sync_api import expect

import writealike


@pytest.fixture
def blog(tmp_path):
    (folder := tmp_path / "blog").mkdir()
    for path in writealike.sample_paths()[:3]:
        (folder / path.name).write_bytes(path.read_bytes())
    (folder / "odd.md").write_text(f"---\ntitle: '{HOSTILE}'\nplain_title: true\n---\nZebras are my secret.")
    (folder / "later.md").write_text("---\ntitle: Not yet\ndraft: true\n---\nThis one is unfinished.")
    return folder


def test_three_clicks_lead_from_an_export_to_an_article(visit, tmp_path):
    with zipfile.ZipFile(export := tmp_path / "my export.zip", "w") as archive:
        for path in writealike.sample_paths():
            archive.write(path, path.name)
    page = visit(None, "")
    with page.expect_file_chooser() as chooser:
        press(page, "Choose files")
    chooser.value.set_files(export)
    press(page, "Make the voice")
    press(page, "Write")
    wait_for_piece(page, "Machine-written by markov")
    expect(page.locator("#voice-name")).to_have_text("my export")


def test_what_was_read_and_left_out_is_shown_and_an_unticked_post_is_not_learned(visit, serve, blog):
    page = visit(None, "")
    page.locator("#folder-files").set_input_files(blog)
    expect(page.locator("#left-out")).to_contain_text("Not yet (blog/later.md)")
    page.get_by_label(HOSTILE).uncheck()
    expect(page.locator("#ticked")).to_contain_text("3 of 4 posts")
    page.get_by_text("Read it another way").click()
    page.get_by_label("Take drafts").check()
    expect(page.locator("#ticked")).to_contain_text("4 of 5 posts")
    press(page, "Make the voice")
    expect(page.locator("#voice-name")).to_have_text("blog")
    texts = [article.text() for article in writealike.load(serve.folder / "blog.voice").articles]
    assert len(texts) == 4 and "Zebras" not in "".join(texts)


def test_a_bad_drop_is_explained_and_voices_can_be_switched(visit, serve, tmp_path):
    (voice := voice_of("Banks lend money.")).save(path := tmp_path / "me.voice")
    page = visit(voice, "voice", path=path)
    expect(page.locator("#folder")).to_have_text(str(serve.folder))
    page.evaluate("""() => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File(["PK\\x03\\x04 cut short"], "export.zip"));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }""")
    expect(page.locator("#making-status")).to_contain_text("Cannot read export.zip: the zip is damaged")
    press(page, "Try the sample")
    press(page, "Make the voice")
    expect(page.locator("#write-panel")).to_be_visible()
    page.get_by_role("tab", name="Voice").click()
    expect(page.locator("#voices button")).to_have_text(["me", "allotment"])
    press(page, "me")
    expect(page.locator("#voice-name")).to_have_text("me")


def test_the_page_notices_a_restart_with_another_voice(visit, serve, sample):
    page = visit(sample, "inside")
    serve.restart(voice_of("Banks lend money."), "banker.voice")
    expect(page.locator("#voice-name")).to_have_text("banker")
    expect(page.locator("[data-engine=markov] .word")).to_have_text(["Banks100%"])
    assert page.request.post(page.url.replace("#inside", "api/say"), data={}, headers={"X-Voice": "old"}).status == 409
