import polars as pl
import pytest

from bot.catalog.sql import resolver, songs
from bot.db import state


@pytest.fixture
async def conn(db):
    async with db.write() as connection:
        yield connection


def described(*rows):
    padded = [(*row, None, None)[:4] for row in rows]
    return pl.DataFrame(padded, schema=["artist", "title", "spotify_id", "duration_ms"], orient="row")


async def resolve(conn, *rows, **options):
    return (await resolver.resolve(conn, described(*rows), **options)).to_list()


async def test_a_single_and_its_album_track_are_one_song_with_both_ids(conn):
    """https://github.com/gabehf/Koito/issues/217"""
    single, album = await resolve(
        conn, ("Rua", "Low Tide", "a", 200_000), ("RUA", "Low Tide - Remastered", "b", 201_000)
    )
    assert single == album
    assert await resolve(conn, ("Renamed", "Renamed", "a"), ("Other", "Other", "b")) == [single, single]


async def test_versions_namesakes_and_similar_artists_stay_apart(conn):
    """https://github.com/fmbot-discord/fmbot/issues/233"""
    rows = [("Gorran", "Intro", None, 60_000), ("Gorran", "Intro", None, 95_000)]
    rows += [("Jorran", "Intro"), ("Gorran", "Intro - Live"), ("Various Artists", "Intro", "a")]
    rows += [("Various Artists", "Intro", "b")]
    first = await resolve(conn, *rows)
    assert len(set(first)) == len(rows)
    assert await resolve(conn, *reversed(rows)) == first[::-1]


async def test_only_a_presence_credit_is_cut(conn):
    """https://github.com/krateng/maloja/issues/154"""
    ids = await resolve(conn, ("Moss & the Lanterns", "A"), ("Pia, the Builder", "A"), ("Ivo; Rua", "A"))
    found = await songs.get(conn, ids)
    assert [found[song].artist for song in ids] == ["Moss & the Lanterns", "Pia, the Builder", "Ivo"]


async def test_a_song_learns_its_id_and_length_and_only_changes_are_counted(conn):
    [song] = await resolve(conn, ("Ivo", "Night/Bus"))
    assert (await songs.get(conn, [song]))[song].url == "https://open.spotify.com/search/Ivo%20Night%2FBus"
    for public, revision in [(False, 2), (False, 2), (True, 3), (True, 3)]:
        assert await resolve(conn, ("Ivo", "Night/Bus", "abc", 1000), public=public) == [song]
        assert (await state.counts(conn))[state.Counter.SONGS] == revision
    assert (await songs.get(conn, [song]))[song] == songs.Song(song, "Ivo", "Night/Bus", "abc", 1000)


async def test_finding_stores_nothing(conn):
    [song] = await resolve(conn, ("Ivo", "Won’t Wait"))
    assert (await resolver.find(conn, described(("ivo", "wont wait"), ("Ivo", "New")))).to_list() == [song, None]
    assert await resolve(conn) == []
