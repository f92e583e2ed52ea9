"""What a user does on the studio's page."""

from playwright.sync_api import expect

HOSTILE = "<img src=x onerror=alert(1)> & *stars*"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def write(page, words=60, title=""):
    page.get_by_label("Title", exact=True).fill(title)
    page.get_by_label("Words").fill(str(words))
    press(page, "Write")
    wait_for_piece(page, "Machine-written")


def wait_for_piece(page, status):
    expect(page.locator("#write-status")).to_contain_text(status)
    expect(page.locator("#likeness")).to_be_visible()


def paste(page, draft, button="Just edit it"):
    page.get_by_label("A draft").check()
    page.get_by_label("Your draft").fill(draft)
    press(page, button)


def copied(page, form="Markdown"):
    page.evaluate("navigator.clipboard.writeText('')")
    press(page, f"Copy {form}")
    while not (text := page.evaluate("navigator.clipboard.readText()")):
        expect(page.locator("#write-status")).to_have_text("Copied.")
    return text


def bars(page, engine):
    """Those that can be picked."""
    return page.locator(f"[data-engine={engine}] ol:not([inert]) .word")
