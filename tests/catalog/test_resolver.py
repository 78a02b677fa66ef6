"""Which of one member's rows are the same song, and where members meet."""

from itertools import permutations

import polars as pl
import pytest

from bot.catalog.sql import resolver, songs
from bot.catalog.sql.songs import Song, Viewer
from bot.clock import EPOCH
from bot.history.sources import Source
from bot.history.sql import origins
from bot.members.sql import members

COLUMNS = ["artist", "title", "spotify_id", "duration_ms", "album", "track_number"]


@pytest.fixture
async def conn(db):
    async with db.write() as connection:
        yield connection


def described(*rows):
    return pl.DataFrame([(*row, *[None] * 4)[:6] for row in rows], schema=COLUMNS, orient="row")


async def resolve(conn, *rows, member=1, source=Source.TABLE):
    if member is not None:
        await members.ensure(conn, member)
    origin = await origins.create(conn, member, source, "file", EPOCH)
    return (await resolver.identify(conn, described(*rows).with_columns(origin=origin)))["song"].to_list()


async def seen(conn, song, member=1):
    return (await songs.get(conn, [song], Viewer.alone(member))).get(song)


async def test_a_single_and_its_album_track_are_one_song_with_both_ids(conn):
    """https://github.com/gabehf/Koito/issues/217"""
    rows = ("Rua", "Low Tide", "a", 200_000), ("RUA", "Low Tide - Remastered", "b", 201_000)
    single, album = await resolve(conn, *rows, source=Source.SPOTIFY_EXTENDED)
    assert single == album
    renamed = ("Renamed", "Renamed", "a"), ("Other", "Other", "b")
    assert await resolve(conn, *renamed, source=Source.PRESENCE) == [single, single]


async def test_an_id_that_slipped_by_a_row_moves_no_song(conn):
    right = await resolve(conn, *(("Ivo", title, title) for title in "ABCDEF"), source=Source.PRESENCE)
    assert await resolve(conn, *(("Ivo", title, id_) for title, id_ in zip("BCDEF", "ABCDE", strict=True))) == right[1:]
    assert await resolve(conn, *(("Ivo", title, title) for title in "ABCDEF"), source=Source.PRESENCE) == right


async def test_versions_namesakes_and_similar_artists_stay_apart(conn):
    """https://github.com/fmbot-discord/fmbot/issues/233"""
    rows = [("Gorran", "Intro", None, 60_000), ("Gorran", "Intro", None, 95_000)]
    rows += [("Jorran", "Intro"), ("Gorran", "Intro - Live"), ("Various Artists", "Intro", "a")]
    rows += [("Various Artists", "Intro", "b"), ("Ivo & Rua", "Intro"), ("Ivo & Wren", "Intro")]
    first = await resolve(conn, *rows)
    assert len(set(first)) == len(rows)
    assert await resolve(conn, *reversed(rows)) == first[::-1]
    assert await resolve(conn, *rows, member=2) == first


async def test_two_tracks_of_one_album_are_two_songs_and_a_reissue_is_not(conn):
    """https://github.com/music-assistant/server/pull/6425"""
    tracks = [("a", 812_000, "Concertos"), ("b", 795_000, "Concertos"), ("c", 812_500, "Concertos")]
    first, second, reissue = await resolve(conn, *(("Verle", "Allegro", *track) for track in tracks))
    assert first == reissue != second
    numbered = await resolve(conn, *(("Verle", "Andante", None, None, "Concertos", number) for number in (2, 5, 2)))
    assert numbered[0] == numbered[2] != numbered[1]


async def test_a_joined_name_is_cut_only_on_evidence(conn):
    """https://github.com/krateng/maloja/issues/154"""
    credits = ["Moss & the Lanterns", "Pia, the Builder", "Ivo; Rua", "Wren feat. Ivo", "Various Artists"]
    ids = await resolve(conn, *((credit, "A") for credit in credits))
    assert [(await seen(conn, song)).artists for song in ids] == [
        ("Moss & the Lanterns",),
        ("Pia, the Builder",),
        ("Ivo", "Rua"),
        ("Wren", "Ivo"),
        (),
    ]


@pytest.mark.parametrize("credits", list(permutations(["Ivo", "Ivo, Rua & Moss & the Lanterns", "IVO x Rua"])))
async def test_a_joined_name_is_split_whenever_the_song_is_known_under_its_first_artist(conn, credits):
    await resolve(conn, ("Moss & the Lanterns", "Another"))
    for credit in credits:
        await resolve(conn, (credit, "Low Tide"))
    [song] = set(await resolver.find(conn, described(*((credit, "Low Tide") for credit in credits)), 1))
    assert (await seen(conn, song)).artists == ("Ivo", "Rua", "Moss & the Lanterns")
    assert await resolve(conn, ("Ivo", "Low Tide"), member=2) == [song]
    assert (await seen(conn, song, member=2)).artists == ("Ivo",)


async def test_a_compilations_track_becomes_its_artists_when_a_status_names_them(conn):
    await resolve(conn, ("Various Artists", "Ebb", "a"), source=Source.SPOTIFY_EXTENDED)
    [song] = await resolve(conn, ("Rua", "Ebb", "a"), source=Source.PRESENCE)
    assert await resolve(conn, ("Various Artists", "Ebb", "a"), ("Rua", "Ebb")) == [song, song]
    assert await resolve(conn, ("Rua", "Ebb"), member=2) == [song]
    assert (await seen(conn, song)).artist == "Rua"


@pytest.mark.parametrize(
    "title", ["Hey Hey (prod. & feat. Wren)", "Hey Hey [Prod. by Wren]", "Hey Hey (produced by W)"]
)
async def test_a_producers_credit_makes_no_other_song(conn, title):
    """https://github.com/krateng/maloja/issues/246"""
    assert len(set(await resolve(conn, ("Ivo", title), ("Ivo", "Hey Hey")))) == 1


async def test_a_song_learns_its_id_length_and_album_from_the_members_own_rows_alone(conn):
    [song] = await resolve(conn, ("ivo", "Night/Bus"))
    assert await resolve(conn, ("Ivo", "NIGHT BUS", "theirs", 9_000, "Theirs"), member=2) == [song]
    alone = (await songs.get(conn, [song], Viewer(1, frozenset([1, 2]))))[song]
    assert alone == Song(song, "ivo", "Night/Bus", artists=("ivo",))
    assert alone.url == "https://open.spotify.com/search/ivo%20Night%2FBus"
    await resolve(conn, ("Ivo", "Night/Bus", "abc", 1000, "Routes"), source=Source.PRESENCE)
    assert await seen(conn, song) == Song(song, "Ivo", "Night/Bus", "abc", 1000, ("Ivo",), "Routes")
    assert await seen(conn, song, member=3) is None


async def test_the_catalog_tells_namesakes_apart_for_everyone(conn):
    short, long = await resolve(conn, ("Ivo", "Intro", None, 60_000), ("Ivo", "Intro", None, 420_000), member=None)
    assert await resolve(conn, ("Ivo", "Intro", None, 421_000)) == [long]
    assert await resolve(conn, ("Ivo", "Intro", None, 61_000), member=2) == [short]


async def test_finding_stores_nothing(conn):
    [song] = await resolve(conn, ("Ivo", "Won’t Wait"))
    assert (await resolver.find(conn, described(("ivo", "wont wait"), ("Ivo", "New")), 1)).to_list() == [song, None]
    assert await resolve(conn) == []
