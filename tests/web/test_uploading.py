import asyncio
import io
import socket

import aiohttp
import pytest

from bot.errors import UserError
from bot.history.files import uploads
from bot.members import consent, context
from bot.settings import Settings
from bot.web import uploading
from bot.web.server import listen
from tests.support.listeners import ANA, GUILD, files_holding, history, play_count
from tests.support.process import eventually


async def post(link, body):
    page, _, secret = link.url.partition("#")
    async with aiohttp.request("POST", f"{page}files", data=body, headers={"X-Upload-Link": secret}) as response:
        return await response.json()


async def state(link):
    page, _, secret = link.url.partition("#")
    async with aiohttp.request("GET", f"{page}files", headers={"X-Upload-Link": secret}) as response:
        return await response.json()


async def upload(link, *contents):
    form = aiohttp.FormData(quote_fields=False)
    for number, content in enumerate(contents):
        form.add_field("file", io.BytesIO(content), filename=f"histoire é{number}.json")
    return await post(link, form)


async def test_a_link_imports_once_and_leaves_no_file(app, link):
    outcome = await upload(link, history(5), history(8))
    assert outcome["lines"] == [
        "histoire é0.json: 5 rows read: 5 added, 0 already known.",
        "histoire é1.json: 8 rows read: 3 added, 5 already known.",
    ]
    assert await upload(link, history(9)) == {"error": uploads.DEAD_LINK}
    assert await play_count(app.db) == 8
    for words in ("master_metadata", link.url.partition("#")[2]):
        assert files_holding(app.settings.data_dir, words) == []


async def test_of_two_uploads_at_once_one_is_imported(link):
    outcomes = await asyncio.gather(upload(link, history(5)), upload(link, history(5)))
    assert sorted("error" in outcome for outcome in outcomes) == [False, True]


@pytest.mark.parametrize("end", ["expiry", "a newer link", "erasure"])
async def test_what_ends_a_link(app, link, clock, end):
    if end == "expiry":
        clock.advance(hours=1)
    elif end == "a newer link":
        await uploads.link(app, await context.on_discord(app, ANA, GUILD))
    else:
        await consent.erase(app, ANA)
    assert await upload(link, history(5)) == {"error": uploads.DEAD_LINK}
    assert await play_count(app.db) == 0


@pytest.mark.parametrize("end", ["an hour", "a newer link", "erasure"])
async def test_what_ends_the_showing_of_a_result(app, link, clock, end):
    clock.advance(minutes=59)
    await upload(link, history(5))
    clock.advance(minutes=59)
    assert (await state(link)).items() >= {"headline": "Imported", "open": False}.items()
    if end == "an hour":
        clock.advance(minutes=1)
    elif end == "a newer link":
        await uploads.link(app, await context.on_discord(app, ANA, GUILD))
    else:
        await consent.erase(app, ANA)
    assert await state(link) == {"error": uploads.DEAD_LINK}


async def test_a_refusal_says_why_and_does_not_spend_the_link(link, monkeypatch):
    broken = await upload(link, history(5)[:-20])
    assert not broken["lines"] and "histoire é0.json" in broken["refusals"][0]
    assert await post(link, b"no form") == {"error": "Choose a file to import."}
    assert await upload(link, *[b"x"] * (uploading.MOST_FILES + 1)) == {"error": uploading.TOO_LARGE}
    for module, limit, value, words in (
        (uploading, "MOST_BYTES", 0, "One upload"),
        (uploads, "SPARE_BYTES", 2**60, "no room"),
    ):
        with monkeypatch.context() as patch:
            patch.setattr(module, limit, value)
            assert words in (await upload(link, history(6000)))["error"]
    assert (await upload(link, history(5)))["headline"] == "Imported"


async def test_an_upload_that_breaks_off_can_be_sent_again(app, link):
    secret = link.url.partition("#")[2]
    _, writer = await asyncio.open_connection("127.0.0.1", app.settings.web_port)
    writer.write(
        f"POST /upload/files HTTP/1.1\r\nHost: here\r\nX-Upload-Link: {secret}\r\nContent-Length: 99999\r\n"
        "Content-Type: multipart/form-data; boundary=b\r\n\r\n"
        '--b\r\nContent-Disposition: form-data; name="file"; filename="h.json"\r\n\r\n[{'.encode()
    )
    await eventually(lambda: list(app.settings.data_dir.glob("uploads*/*/0")))
    writer.close()
    await eventually(lambda: not list(app.settings.data_dir.glob("uploads*/*")))
    assert (await upload(link, history(5)))["headline"] == "Imported"


def test_it_listens_on_loopback_and_refuses_a_chosen_port_that_is_taken():
    with listen(Settings(web_port=0)) as taken:
        host, port = taken.getsockname()
        assert host == "127.0.0.1"
        with pytest.raises(UserError, match="AUXCORD_WEB_PORT"):
            listen(Settings(web_port=port))


def test_the_default_port_gives_way():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        by_default = Settings.model_construct(set(), web_port=taken.getsockname()[1])
        with listen(by_default) as listener:
            assert listener.getsockname() != taken.getsockname()
