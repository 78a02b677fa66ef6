import shutil

import pytest
from playwright.async_api import async_playwright, expect

from bot.history.files import importing
from tests.support.listeners import history, play_count

NOTE_EVERY_STATUS = """() => {
    window.statuses = [];
    const note = (changes) => statuses.push(...changes.flatMap((c) => [...c.addedNodes].map((n) => n.textContent)));
    new MutationObserver(note).observe(document.querySelector("#status"), { childList: true });
}"""


@pytest.fixture
async def page():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("install Chromium to run this test")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])
        yield await browser.new_page(locale="en-US")
        await browser.close()


async def send(page, name, content):
    await page.get_by_label("Files to import").set_input_files({"name": name, "mimeType": "", "buffer": content})
    await page.get_by_role("button", name="Import", exact=True).click()


async def test_a_member_uploads_a_history_in_a_browser(app, link, page, monkeypatch):
    monkeypatch.setattr(importing, "PROGRESS_EVERY_S", 0.02)
    status, errors = page.get_by_role("status"), []
    page.on("pageerror", lambda error: errors.append(error))
    await page.goto(link.url)
    await page.evaluate(NOTE_EVERY_STATUS)

    await send(page, "<b>notes.json", b'[{"ts": ')
    await expect(status).to_contain_text("Nothing was imported", timeout=120_000)
    await expect(page.get_by_role("listitem")).to_contain_text("<b>notes.json")

    await send(page, "history.json", history(12_000))
    await expect(status).to_contain_text("Imported.", timeout=120_000)
    await expect(page.get_by_role("listitem")).to_contain_text("history.json: 12,000 rows read: 12,000 added")
    statuses = await page.evaluate("statuses")
    assert "Uploading: 100%" in statuses and any(" of 12,000 rows" in words for words in statuses)
    assert await play_count(app.db) == 12_000

    await page.reload()
    await expect(status).to_contain_text("expired or been used")
    await expect(page.get_by_label("Files to import")).to_be_hidden()
    assert errors == []
