"""A file that was misread is corrected by importing it again."""

import hashlib
from datetime import timedelta

import pytest
from sqlalchemy import update

from bot.clock import to_ms
from bot.db.tables import music
from bot.history.files import importing
from bot.members.sql import members
from tests.support import exports
from tests.support.exports import START, Heard, as_csv, as_json, stream

EBB, NEAP = Heard("Ivo", "Ebb"), Heard("Ivo", "Neap", START + timedelta(days=1))
UPLOADED = EBB._replace(ended=START + timedelta(hours=8, seconds=7))
OFFLINE = as_json([stream(UPLOADED, offline=True, offline_timestamp=to_ms(EBB.started)), stream(NEAP)])
RIGHT = [("Ebb", "2014-03-13T18:00:00Z"), ("Neap", "2014-03-14T18:00:00Z")]


async def misread(importer, data, as_if):
    """Store `as_if` as the first release's import of `data`."""
    await importer(as_if)
    async with importer.app.db.write() as conn:
        origin = music.origins.c.id == importer.last
        await conn.execute(update(music.origins).where(origin).values(digest=hashlib.sha256(data).hexdigest()))


async def test_wrong_times_are_corrected_and_meet_their_scrobbles(importer, app):
    await misread(importer, OFFLINE, exports.spotify_extended([UPLOADED, NEAP]))
    await importer(exports.lastfm([EBB, NEAP]))
    assert len(await importer.plays("title")) == 3
    for _ in range(2):
        assert (await importer(OFFLINE)).added == 0
        assert await importer.plays("title", "ended_at") == RIGHT
        assert len(await importing.imports(app, 1)) == 2


async def test_invented_plays_go_and_skips_that_counted_as_listens_become_skips(importer):
    heard = [EBB._replace(played_ms=3_000), NEAP]
    data = as_csv(exports.deezer_rows(heard))
    await misread(importer, data, exports.lastfm([Heard("Ivo", "Invented"), *heard]))
    assert (await importer(data)).added == 0
    assert await importer.plays("title", "skipped") == [("Ebb", True), ("Neap", False)]


async def test_swapped_names_in_a_playlist_are_corrected(importer):
    data = b"#EXTINF:9,Ebb - Ivo\n/Music/Ivo/Tides/01 Ebb.m4a"
    await misread(importer, data, b"Ebb - Ivo")
    await importer(data)
    assert await importer.playlists() == [("file", ["Ebb"])]


async def test_a_log_is_read_again_in_the_time_zone_that_was_set_since(importer, app):
    log = exports.rockbox([EBB], "UNKNOWN")
    await importer(log)
    async with app.db.write() as conn:
        await members.change(conn, 1, timezone="Asia/Tokyo")
    await importer(log)
    assert await importer.plays("ended_at") == [("2014-03-13T08:56:40Z",)]


async def test_a_newer_export_doubles_no_offline_play_of_an_older_one(importer, app):
    await importer(exports.spotify_extended([UPLOADED]))
    await importer(exports.spotify_account([UPLOADED]), member=2)
    assert [(await importer(OFFLINE, member=member)).added for member in (2, 1)] == [1, 1]
    assert await importer.plays("title", "ended_at") == RIGHT
    await importing.undo(app, 1, importer.last)
    assert await importer.plays("title", "ended_at") == RIGHT[:1]


@pytest.mark.parametrize("order", ["extended year year", "year extended year"])
@pytest.mark.parametrize("rounded_up", [False, True])
async def test_the_years_history_doubles_no_offline_play_in_any_order(importer, order, rounded_up):
    offline = [EBB, Heard("Rua", "As Long", START + timedelta(minutes=10))]
    rows = [
        stream(one._replace(ended=UPLOADED.ended), offline=True, offline_timestamp=to_ms(one.started))
        for one in offline
    ]
    listed = [one._replace(ended=UPLOADED.ended + timedelta(minutes=rounded_up)) for one in offline]
    files = {"extended": as_json(rows), "year": exports.spotify_account(listed)}
    assert [(await importer(files[name])).added for name in order.split()] == [2, 0, 0]
    assert await importer.plays("title", "ended_at") == [RIGHT[0], ("As Long", "2014-03-13T18:10:00Z")]


async def test_a_play_that_ends_as_its_offline_twin_is_uploaded_keeps_its_time(importer):
    data = as_json([stream(UPLOADED, offline=True, offline_timestamp=to_ms(EBB.started)), stream(UPLOADED)])
    assert [(await importer(data)).added for _ in range(2)] == [2, 0]
    assert await importer.plays("title", "ended_at") == [RIGHT[0], ("Ebb", "2014-03-14T02:00:07Z")]
