"""Plays that several sources report in different ways count once, and none from a pause counts at all."""

import json
from datetime import timedelta
from itertools import permutations

import polars as pl
import pytest

from bot.clock import EPOCH, to_ms
from bot.history.files import importing
from bot.history.ingest import ingest
from bot.history.sources import Source
from bot.history.sql import origins
from bot.members import consent, context, exporting, feedback
from bot.stats import listening, who_knows
from bot.stats.listening import Ranked
from bot.stats.periods import ALL_TIME
from tests.support.listeners import ANA, GUILD, play_count

T = 1_700_000_000_000


@pytest.fixture
async def report(app):
    """Stores rows for Ana under a new origin."""
    await consent.start(app, ANA, GUILD)

    async def store(source, rows):
        async with app.db.write() as conn:
            origin = await origins.create(conn, ANA, source, "test", EPOCH)
            return await ingest(conn, pl.DataFrame(rows).with_columns(origin=origin))

    return store


def evening(titles):
    """Each song's title, start and end, one straight after another. "Long" lasts twelve minutes."""
    at, played = T, []
    for title in titles:
        played.append((title, at, at := at + (720_000 if title == "Long" else 200_000)))
    return played


@pytest.mark.parametrize("order", list(permutations(range(3))))
async def test_scrobbles_stamped_at_their_start_and_at_their_end_are_one_play(app, report, order):
    played = evening([*"ABCABDEF", "Long", *["Loop"] * 8, *"GHG"])
    sources = [
        (Source.LASTFM, [{"title": title, "ended_ms": start} for title, start, _ in played]),
        (Source.LISTENBRAINZ, [{"title": title, "ended_ms": end} for title, _, end in played]),
        (
            Source.SPOTIFY_EXTENDED,
            [{"title": t, "ended_ms": end, "played_ms": end - start} for t, start, end in played],
        ),
    ]
    for source, rows in (sources[index] for index in order):
        await report(source, [row | {"artist": "Ivo"} for row in rows])
        assert await play_count(app.db) == 20


async def test_a_song_scrobbled_again_after_another_is_a_new_play(report):
    await report(Source.LASTFM, {"artist": "Ivo", "title": ["A", "B"], "ended_ms": [T, T + 200_000]})
    assert (await report(Source.LISTENBRAINZ, {"artist": "Ivo", "title": ["A"], "ended_ms": T + 400_000})).added == 1


@pytest.mark.parametrize("joined", ["Ivo, Rua", "Ivo & Rua", "Ivo x Rua", "Ivo feat. Rua", "Ivo / Rua", "ivo and RUA"])
@pytest.mark.parametrize("status_first", [True, False])
async def test_a_collaboration_is_one_play_for_each_artist_however_it_is_joined(app, report, joined, status_first):
    """https://github.com/Yooooomi/your_spotify/issues/444"""
    status = (Source.PRESENCE, {"artist": "Ivo; Rua", "title": "Ebb", "ended_ms": [T + 200_000], "played_ms": 200_000})
    scrobble = (Source.LASTFM, {"artist": joined, "title": "Ebb", "ended_ms": [T]})
    for source, rows in (status, scrobble) if status_first else (scrobble, status):
        await report(source, rows)
    ctx = await context.on_discord(app, ANA, GUILD)
    assert await play_count(app.db) == 1
    assert (await listening.top(app, ctx, Ranked.ARTISTS, ALL_TIME, 5)).entries == [("Ivo", 1), ("Rua", 1)]
    assert (await who_knows.fans_of_artist(app, ctx, "rua")).plays == {ANA: 1}


async def test_plays_and_likes_follow_when_a_joined_name_proves_to_be_a_known_song(app, report):
    await report(Source.LASTFM, {"artist": "Ivo, Rua", "title": "Ebb", "ended_ms": [T]})
    await report(Source.APPLE_MUSIC, {"artist": "Ivo & Rua", "title": "Ebb", "ended_ms": [T + 9000], "played_ms": 9000})
    assert await play_count(app.db) == 1
    ctx = await context.on_discord(app, ANA, GUILD)
    [(before, _)] = await listening.recent(app, ctx, 5)
    await feedback.set_verdict(app, ctx, [before.id], feedback.Verdict.LIKED)

    await report(Source.SPOTIFY_EXTENDED, {"artist": "Ivo", "title": "Ebb", "ended_ms": [T + 9000], "played_ms": 9000})
    [(after, _)] = await listening.recent(app, ctx, 5)
    assert (before.artists, after.artists) == (("Ivo, Rua",), ("Ivo", "Rua"))
    assert await feedback.likes(app, ctx) == [after]
    await feedback.block_artist(app, ctx, "Rua")
    assert await listening.recent(app, ctx, 5) == []


async def test_an_artists_youtube_channel_is_that_artist(app, report):
    await report(Source.PLAYER, {"artist": "Ivo - Topic", "title": "Ebb", "ended_ms": [T]})
    assert (await report(Source.YOUTUBE_MUSIC, {"artist": "Ivo", "title": "Ebb", "ended_ms": [T]})).added == 0
    ctx = await context.on_discord(app, ANA, GUILD)
    assert (await listening.top(app, ctx, Ranked.ARTISTS, ALL_TIME, 5)).entries == [("Ivo", 1)]


async def test_various_artists_is_no_artist(app, report):
    """https://github.com/Yooooomi/your_spotify/issues/447"""
    artists = ["VARIOUS ARTISTS", "[Unknown Artist]", "Ivo"]
    await report(Source.LASTFM, {"artist": artists, "title": list("ABC"), "ended_ms": [T, T + 10**6, T + 10**7]})
    ctx = await context.on_discord(app, ANA, GUILD)
    assert (await listening.top(app, ctx, Ranked.ARTISTS, ALL_TIME, 5)).entries == [("Ivo", 1)]
    assert len(await listening.recent(app, ctx, 5)) == 3


@pytest.mark.parametrize("timed", [True, False])
async def test_no_source_fills_a_pause(app, clock, report, timed):
    since = clock()
    for paused in (True, False, True):
        await consent.set_paused(app, ANA, paused)
        clock.advance(hours=1)
    starts = [to_ms(since + timedelta(minutes=minute)) for minute in (-10, -2, 30, 59, 61, 90, 119, 170)]
    rows = {"artist": "Ivo", "title": list("ABCDEFGH"), "ended_ms": [start + 200_000 * timed for start in starts]}
    stored = await report(Source.TABLE, rows | {"played_ms": 200_000} if timed else rows)
    assert (stored.added, stored.paused) == (3, 5)
    ctx = await context.on_discord(app, ANA, GUILD)
    assert [song.title for song, _ in await listening.recent(app, ctx, 9)] == list("FEA")


async def test_the_longest_names_are_stored_on_any_database(app, report):
    artist, title, album = ("".join(chr(0x4E00 + (n * step) % 20_000) for n in range(950)) for step in (7, 11, 13))
    await report(Source.LASTFM, {"artist": artist, "title": title, "album": album, "ended_ms": [T]})
    ctx = await context.on_discord(app, ANA, GUILD)
    [(song, _)] = await listening.recent(app, ctx, 1)
    assert (song.artist, song.title, song.album) == (artist, title, album)
    await feedback.block_artist(app, ctx, artist)
    assert (await feedback.blocks(app, ctx)).artists == [artist]


async def test_credits_covers_and_the_times_of_likes_outlast_an_export_and_an_erasure(app, clock, report, tmp_path):
    details = {"artists": [["Ivo", "Rua"]], "album": "Tides", "year": 1999, "cover": "spotify:ab67"}
    await report(Source.LISTENBRAINZ, {"artist": "Ivo & Rua", "title": "Ebb", "ended_ms": T, **details})
    ctx = await context.on_discord(app, ANA, GUILD)
    [(before, _)] = await listening.recent(app, ctx, 1)
    await feedback.set_verdict(app, ctx, [before.id], feedback.Verdict.LIKED)
    (file := tmp_path / "export.json").write_bytes(await exporting.document(app, ANA))
    await consent.erase(app, ANA)
    clock.advance(days=1)

    await importing.import_paths(app, ANA, [file], lambda _: None)
    [(after, _)] = await listening.recent(app, ctx, 1)
    assert (after.artists, after.album, after.year, after.cover) == (("Ivo", "Rua"), "Tides", 1999, "spotify:ab67")
    assert await feedback.likes(app, ctx) == [after]
    [liked] = json.loads(await exporting.document(app, ANA))["records"]["opinions"]
    assert liked["chosen_at"] == "2026-06-01T18:00:00Z"
