"""The upload page in Chromium at a phone's size, behind a proxy that serves it under a path of its own."""

import asyncio
import json
import shutil
from contextlib import suppress

import aiohttp
import pytest
from aiohttp import web
from playwright.async_api import async_playwright, expect

from bot.history.files import importing, storing
from tests.support.listeners import history, play_count

PHONE = {"width": 360, "height": 640}
expect.set_options(timeout=60_000)


class Proxy:
    """Holds back a whole request before it passes it on, as nginx does."""

    def __init__(self, site):
        self.site, self.largest = site, 2**30
        self.timed_out = None  # an event, at which it stops waiting for the reply to an upload
        self.passed_on = []

    async def handle(self, request):
        body = await request.read()
        if len(body) > self.largest:
            return web.Response(status=413, text="<h1>Too large</h1>")
        reply = asyncio.create_task(self.pass_on(request, body))
        self.passed_on.append(reply)
        if request.method == "POST" and self.timed_out:
            await self.timed_out.wait()
            return web.Response(status=504, text="<h1>Timed out</h1>")
        return await reply

    async def pass_on(self, request, body):
        headers = {name: request.headers[name] for name in ("Content-Type", "X-Upload-Link") if name in request.headers}
        address = f"{self.site}/{request.match_info['path']}"
        async with aiohttp.request(request.method, address, data=body, headers=headers, allow_redirects=False) as reply:
            return web.Response(status=reply.status, body=await reply.read(), headers=reply.headers)


@pytest.fixture
async def proxy(link):
    site, _, secret = link.url.partition("/upload/")
    proxy, front = Proxy(site), web.Application(client_max_size=2**30)
    front.router.add_route("*", "/music/{path:.*}", proxy.handle)
    runner = web.AppRunner(front, shutdown_timeout=0.1)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    proxy.url = f"http://127.0.0.1:{runner.addresses[0][1]}/music/upload/{secret}"
    yield proxy
    await runner.cleanup()
    with suppress(aiohttp.ClientError):
        await asyncio.gather(*proxy.passed_on)


@pytest.fixture
async def page(proxy):
    if not (chromium := shutil.which("chromium")):
        pytest.skip("install Chromium to run this test")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])
        page, errors = await browser.new_page(locale="en-US", viewport=PHONE, is_mobile=True, has_touch=True), []
        page.on("pageerror", lambda error: errors.append(error))
        yield page
        await browser.close()
    assert errors == []


@pytest.fixture
def held(monkeypatch):
    """An import reports 2 of 5 rows stored, and goes on once this event is set."""
    released, store = asyncio.Event(), storing.store

    async def slowly(*arguments):
        arguments[-1](2, 5)
        await released.wait()
        return await store(*arguments)

    monkeypatch.setattr(importing, "PROGRESS_EVERY_S", 0.02)
    monkeypatch.setattr(storing, "store", slowly)
    return released


async def send(page, files):
    chosen = [{"name": name, "mimeType": "", "buffer": content} for name, content in files.items()]
    await page.get_by_label("Files to import").set_input_files(chosen)
    await page.get_by_role("button", name="Import", exact=True).click()


async def shows(page, headline, *lines):
    """The result has the focus, and its first line is in view with no scrolling sideways."""
    await expect(page.get_by_role("status")).to_contain_text(headline)
    await expect(page.get_by_role("listitem")).to_contain_text(list(lines))
    await expect(page.get_by_role("region")).to_be_focused()
    first = page.get_by_role("listitem").first if lines else page.get_by_role("status")
    await expect(first).to_be_in_viewport(ratio=1)
    assert await page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


@pytest.mark.parametrize("proxied", [False, True])
async def test_coming_back_shows_the_progress_and_then_the_result(app, link, proxy, page, held, proxied):
    await page.goto((proxy.url if proxied else link.url).replace("/upload/", "/upload"))
    await send(page, {"history.json": history(5)})
    await expect(page.get_by_role("status")).to_have_text("history.json: 2 of 5 rows")
    await page.reload()
    await expect(page.get_by_role("status")).to_have_text("history.json: 2 of 5 rows")
    held.set()
    for _ in ("as it ends", "after a reload"):
        await shows(page, "Imported", "history.json: 5 rows read: 5 added")
        await expect(page.get_by_label("Files to import")).to_be_hidden()
        await page.reload()
    assert await play_count(app.db) == 5


async def test_wrong_and_broken_files_are_explained_and_the_link_still_works(app, proxy, page):
    await page.goto(proxy.url)
    await send(page, {"Streaming_History_Video_2020.json": history(3)})
    await shows(page, "Nothing was imported", "Streaming_History_Audio")

    await send(page, {'<b>my "export".zip': b"PK\x03\x04 and no more"})
    for _ in ("as it ends", "after a reload"):
        await shows(page, "Nothing was imported", '<b>my "export".zip: the zip is damaged or cut short')
        await page.reload()

    await send(page, {"to-do.txt": b"Monday - buy milk\nTuesday - mend the net"})
    await shows(page, "Imported as a playlist", "to-do.txt: 2 rows read")
    await expect(page.get_by_role("region")).to_contain_text("/import undo")

    twice = json.dumps(json.loads(history(5)) * 2).encode()
    await send(page, {"a.json": twice, "b.json": history(8), "c.json": history(9)[:-20]})
    cut_short = "c.json: it is damaged or cut short. Download or export it again."
    await shows(page, "2 of 3 files", cut_short, "5 added, 5 repeated in the file.", "3 added, 5 already known.")

    await send(page, {"c.json": history(9)})
    await shows(page, "Imported", "c.json: 9 rows read: 1 added")
    assert await play_count(app.db) == 9


async def test_a_proxys_limits_on_size_and_time_lose_nothing(app, proxy, page, held):
    await page.goto(proxy.url)
    proxy.largest = 100
    await send(page, {"history.json": history(5)})
    await shows(page, "refuses files this large")

    proxy.largest, proxy.timed_out = 2**30, asyncio.Event()
    # Playwright starts listening for responses without waiting, so this must come before a step in the browser.
    async with page.expect_response(lambda response: response.status == 504, timeout=120_000):
        await send(page, {"history.json": history(5)})
        await expect(page.get_by_role("status")).to_have_text("history.json: 2 of 5 rows")
        proxy.timed_out.set()
    held.set()
    await shows(page, "Imported", "history.json: 5 rows read: 5 added")


async def test_a_link_that_has_expired_says_how_to_get_another(proxy, page, clock):
    clock.advance(hours=1)
    await page.goto(proxy.url)
    await shows(page, "Run /import file in Discord for a new one")
    await expect(page.get_by_label("Files to import")).to_be_hidden()
