import polars as pl
import pytest
from sqlalchemy import select

from bot.catalog.sql import resolver
from bot.db import state
from bot.db.tables import music
from bot.history.sources import Source
from bot.history.sql import origins, plays
from bot.members.sql import members

T = 1_780_000_000  # seconds


class History:
    """One member's plays of one song, reported in seconds after T."""

    def __init__(self, conn, now):
        self.conn, self.now = conn, now

    async def origin(self, source, member=1):
        await members.ensure(self.conn, member)
        return await origins.create(self.conn, member, source, "test", self.now)

    async def report(self, origin, *rows, member=1):
        song = (await resolver.resolve(self.conn, pl.DataFrame({"artist": ["Foxglen"], "title": ["Tin Orchard"]})))[0]
        padded = [(*row, None, None, None)[:4] for row in rows]
        rows = [(member, origin, song, (T + end) * 1000, s and s * 1000, skip, ref) for end, s, skip, ref in padded]
        columns = ["member", "origin", "song", "ended_ms", "played_ms", "skipped", "ref"]
        source = pl.lit((await origins.get(self.conn, origin)).source)
        given = pl.DataFrame(rows, schema=columns, orient="row").with_columns(source=source)
        return (await plays.report(self.conn, given)).height

    async def stored(self):
        rows = await self.conn.execute(select(music.plays).order_by(music.plays.c.ended_ms, music.plays.c.id))
        return [(row.ended_ms // 1000 - T, row.played_ms and row.played_ms // 1000, row.skipped) for row in rows]


@pytest.fixture
async def history(db, clock):
    async with db.write() as conn:
        yield History(conn, clock())


async def test_a_looped_song_is_a_play_each_time(history):
    live = await history.origin(Source.PRESENCE)
    assert await history.report(live, (150, 150, False, 1), (300, 150, False, 2)) == 2
    assert await history.report(live, (301, 1, True, 3)) == 1


async def test_a_resume_hours_later_updates_the_play(history):
    live = await history.origin(Source.PRESENCE)
    await history.report(live, (300, 300, False, 7))
    assert await history.report(live, (7800, 600, False, 7)) == 0
    assert await history.stored() == [(7800, 600, False)]


async def test_a_scrobble_stamped_at_the_end_merges_and_the_next_is_a_repeat(history):
    """https://github.com/FoxxMD/multi-scrobbler/issues/709"""
    await history.report(await history.origin(Source.PRESENCE), (240, 240, False, 1))
    assert await history.report(await history.origin(Source.LASTFM), (238,), (480,)) == 1
    assert await history.stored() == [(240, 240, False), (480, None, None)]


async def test_an_export_that_gives_only_the_minute_meets_the_live_play(history):
    """https://github.com/Yooooomi/your_spotify/issues/562"""
    await history.report(await history.origin(Source.PRESENCE), (47, 20, True, 1))
    assert await history.report(await history.origin(Source.SPOTIFY_ACCOUNT), (0, 20, True)) == 0
    assert await history.stored() == [(47, 20, True)]


@pytest.mark.parametrize("scrobbles_first", [True, False])
async def test_scrobbles_of_a_loop_pair_off_with_live_plays_which_keep_their_skips(history, scrobbles_first):
    live, lastfm = await history.origin(Source.PRESENCE), await history.origin(Source.LASTFM)
    steps = [(live, [(150, 150, False, 1), (300, 150, False, 2), (345, 45, True, 3)]), (lastfm, [(0,), (150,), (300,)])]
    for origin, rows in reversed(steps) if scrobbles_first else steps:
        for row in rows:
            await history.report(origin, row)
    assert await history.stored() == [(150, 150, False), (300, 150, False), (345, 45, True)]


async def test_a_scrobble_one_song_earlier_is_another_play(history):
    await history.report(await history.origin(Source.PRESENCE), (240, 240, False, 1))
    assert await history.report(await history.origin(Source.LASTFM), (-240,)) == 1


async def test_an_origin_that_repeats_itself_adds_nothing_and_touches_nobody(history):
    lastfm = await history.origin(Source.LASTFM)
    assert await history.report(lastfm, (0,), (0,), (40,)) == 2
    before = await state.counts(history.conn)
    assert await history.report(lastfm, (0,), (40,)) == 0
    assert await state.counts(history.conn) == before


async def test_members_do_not_share_plays(history):
    for member in (1, 2):
        assert await history.report(await history.origin(Source.LASTFM, member), (0,), member=member) == 1


async def test_undo_leaves_what_others_reported_as_they_reported_it(history):
    await history.report(await history.origin(Source.LASTFM), (0,))
    export = await history.origin(Source.SPOTIFY_EXTENDED)
    await history.report(export, (200, 200, False), (9000, 5, True))
    assert await history.stored() == [(200, 200, False), (9000, 5, True)]
    await origins.undo(history.conn, export)
    assert await history.stored() == [(0, None, None)]
    assert await origins.remove_unused_songs(history.conn) == 0


async def test_presence_origins_are_made_once(history):
    await members.ensure(history.conn, 1)
    first = await origins.ensure_named(history.conn, Source.PRESENCE, {(1, "Plex")}, history.now)
    await members.ensure(history.conn, 2)
    both = await origins.ensure_named(history.conn, Source.PRESENCE, {(1, "Plex"), (2, "Plex")}, history.now)
    assert both[1, "Plex"] == first[1, "Plex"] != both[2, "Plex"]
