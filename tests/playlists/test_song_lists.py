import csv
import io

import polars as pl
import pytest
from sqlalchemy import func, select

from bot.catalog.sql import resolver
from bot.catalog.sql.songs import UNSTORED, Song
from bot.db.tables.music import aliases, playlists, songs
from bot.errors import UserError
from bot.history.files.parts import File
from bot.playlists import song_lists
from bot.playlists.from_files import from_file
from bot.playlists.song_files import as_csv, as_m3u
from tests.support.playlists import member_of, numbered, stored

ODD_SONGS = [
    Song(1, "=cmd|' /C calc'!A0", '+1, "2";=3', "1" * 22, 200_000),
    Song(2, "@home", "-\n#EXTINF:1,x", None, None),
    Song(3, "Björk & 東京", "Won’t Wait", "3" * 22, 181_000),
]


async def row_counts(app):
    async with app.db.read() as conn:
        return [await conn.scalar(select(func.count()).select_from(table)) for table in (songs, aliases, playlists)]


@pytest.mark.parametrize(
    "form",
    [
        "https://open.spotify.com/playlist/{}?si=abc",
        "<https://open.spotify.com/intl-de/playlist/{}>",
        "open.spotify.com/user/some.one/playlist/{}",
        "spotify:playlist:{}",
    ],
)
async def test_a_link_is_matched_to_stored_songs_and_nothing_is_stored(app, house, form):
    known = await stored(app, numbered(70))
    house.stock(known)
    others = [
        house.add_track("Newcomer; Guest", "Unheard"),
        None,  # https://github.com/spotipy-dev/spotipy/issues/562
        {"type": "episode", "id": "e" * 22, "name": "A talk"},
        {"type": "track", "id": None, "is_local": True, "name": "garage take 4", "artists": []},
    ]
    link = form.format(house.add_playlist("Road trip", [song.spotify_id for song in known] + others))
    before = await row_counts(app)
    given = await song_lists.given(app, await member_of(app), link)
    assert given.name == "Road trip" and given.stored == known
    assert given.songs[70:] == [Song(UNSTORED, "Newcomer", "Unheard", others[0], 200_000)]
    assert given.rows["song"].to_list() == [song.id for song in known] + [None]
    assert await row_counts(app) == before


async def test_a_link_that_cannot_be_read_says_why_and_harms_nobody_else(app, house):
    ctx, track = await member_of(app), house.add_track("Pia", "Tide")
    causes = {
        f"spotify:playlist:{house.add_playlist('Secret', [track], public=False)}": "private",
        f"spotify:playlist:{'0' * 22}": "deleted",
        f"spotify:playlist:{house.add_playlist('Empty', [])}": "no songs",
        f"spotify:playlist:{house.add_playlist('Huge', [track] * 2_001)}": "2,001 songs",
        f"https://open.spotify.com/album/{track}": "not to a Spotify playlist",
        "Road trip": "imported playlist of that name",
    }
    for text, cause in causes.items():
        with pytest.raises(UserError, match=cause):
            await song_lists.given(app, ctx, text)
    assert house.calls.count("GET playlists/items") == 2


async def test_a_link_without_spotify_points_to_files(app):
    with pytest.raises(UserError, match=r"not set up.*as a file"):
        await song_lists.given(app, await member_of(app), f"spotify:playlist:{'0' * 22}")


async def test_a_song_known_only_outside_the_audience_counts_as_unknown(app):
    async with app.db.write() as conn:
        await resolver.resolve(conn, pl.DataFrame({"artist": ["Pia"], "title": ["Tide"], "spotify_id": ["1" * 22]}))
    given = await song_lists.given(app, await member_of(app), None, File("mix.txt", b"Pia - Tide\nIvo - Ebb\n"))
    assert given.songs == [Song(UNSTORED, "Pia", "Tide"), Song(UNSTORED, "Ivo", "Ebb")]


def test_a_file_of_several_playlists_needs_a_name():
    table = File("all.csv", b"Track name,Artist name,Playlist name\nTide,Pia,Sea\nEbb,Ivo,Sea\nDust,Nel,Desert\n")
    with pytest.raises(UserError, match="Sea, Desert"):
        from_file(table)
    name, rows = from_file(table, "desert")
    assert (name, rows["title"].to_list()) == ("Desert", ["Dust"])


def test_no_cell_is_a_formula_and_no_name_a_line():
    rows = list(csv.reader(io.StringIO(as_csv(ODD_SONGS).decode("utf-8-sig"))))
    assert len(rows) == 4 and not any(cell.startswith(tuple("=+-@\t\r")) for row in rows for cell in row)
    assert len(as_m3u("Two\nlines", ODD_SONGS).splitlines()) == 2 + 2 * 3


@pytest.mark.parametrize("upload", [File("a.csv", as_csv(ODD_SONGS)), File("a.m3u", as_m3u("Odd", ODD_SONGS))])
def test_the_files_are_read_back(upload):
    _, rows = from_file(upload)
    expected = [(song.artist, " ".join(song.title.split()), song.spotify_id) for song in ODD_SONGS]
    assert rows.select("artist", "title", "spotify_id").rows() == expected
