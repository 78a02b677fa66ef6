"""Songs are shared between members, so one member's file must not have the last word on them."""

import polars as pl
import pytest

from bot.catalog import correcting
from bot.catalog.sql import resolver, songs
from bot.db.tables import music
from bot.errors import UserError
from bot.members.sql import members
from tests.support.exports import as_csv

FIRST, SECOND = "a" * 22, "b" * 22


def table(*rows):
    return as_csv([("artist", "title", "uri"), *rows])


async def heard(app, artist, title, spotify_id):
    status = pl.DataFrame({"artist": [artist], "title": [title], "spotify_id": [spotify_id], "duration_ms": [90_000]})
    async with app.db.write() as conn:
        [song] = (await resolver.identify(conn, status, live=True))["song"]
        return (await songs.get(conn, [song]))[song]


async def test_the_first_status_corrects_a_files_name_link_and_length(importer, app):
    await importer(table(("buy", "my mixtape", FIRST), ("ivo", "ember (feat. call me)", "c" * 22)))
    assert await heard(app, "Rua; Ivo", "Low Tide", FIRST) == songs.Song(1, "Rua", "Low Tide", FIRST, 90_000)
    assert await heard(app, "Ivo", "Ember", SECOND) == songs.Song(2, "Ivo", "Ember", SECOND, 90_000)

    await importer(table(("other", "words", FIRST)))
    assert (await heard(app, "Rua", "Low Tide - Remastered", FIRST)).title == "Low Tide"


async def test_a_file_cannot_send_another_tracks_plays_to_a_song(importer, app):
    await importer(table(("Rua", "Low Tide", FIRST), ("Rua", "Low Tide", SECOND)))
    ember = await heard(app, "Ivo", "Ember", SECOND)
    assert (ember.title, ember.spotify_id) == ("Ember", SECOND)
    assert await importer.rows(music.songs.c.title) == [("Ember",), ("Low Tide",)]
    assert await heard(app, "Ivo", "Ember", SECOND) == ember


async def test_a_status_leaves_the_operators_merge_alone(importer, app):
    await importer(table(("Rua", "Low Tide", FIRST), ("Rua", "Lo Tide", SECOND)))
    merged = await correcting.merge(app, "Rua - Lo Tide", "Rua - Low Tide")
    song = await heard(app, "Rua", "Lo Tide", SECOND)
    assert (song.id, song.title) == (merged.song.id, "Low Tide")


async def test_a_members_home_made_genres_reach_nobody(importer, app, clock):
    async with app.db.write() as conn:
        await members.ensure(conn, 1)
        await members.change(conn, 1, started_at=clock())
    await importer(as_csv([("artist", "title", "genre", "energy"), ("Ivo", "A", "songs for my ex", 0.5)]))
    assert await importer.rows(music.songs.c.energy, music.songs.c.genres) == [(0.5, None)]


async def test_the_operator_renames_a_song_that_a_file_misnamed(importer, app):
    await importer(table(("buy", "my mixtape", FIRST)))
    await importer(table(("Rua", "Low Tide", FIRST)), member=2)
    with pytest.raises(UserError, match="by its number"):
        await correcting.rename(app, "Rua - Low Tide", 99)
    right = next(one.id for one, _ in (await correcting.look_up(app, FIRST)).spellings if one.artist == "Rua")
    assert (await correcting.rename(app, FIRST, right)).song.title_by_artist == "Low Tide by Rua"
    assert (await heard(app, "buy", "my mixtape", FIRST)).title == "Low Tide"
