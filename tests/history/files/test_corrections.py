from datetime import timedelta

import pytest

from bot.catalog import correcting
from bot.db.tables import music
from bot.errors import UserError
from bot.history.files import importing
from bot.members.sql import opinions
from tests.support import exports
from tests.support.exports import START, Heard, as_csv


def heard(title, hour=0, **changes):
    return Heard("Ivo", title, START + timedelta(hours=hour), **changes)


async def plays_by_song(importer):
    played = await importer.rows(music.plays.c.ended_ms, music.plays.c.song)
    return [song for _, song in played]


async def test_a_merge_leaves_one_of_two_plays_at_the_same_moment_and_lasts(importer, app):
    """https://github.com/gabehf/Koito/issues/190"""
    await importer(exports.spotify_extended([heard("X", spotify_id="x" * 22), heard("Y"), heard("X", 1)]))
    await importer(exports.typed([heard("X"), heard("Y")]), "Mix")
    async with app.db.write() as conn:
        await opinions.set_verdict(conn, 1, [1, 2], opinions.Verdict.LIKED)
    song = (await correcting.merge(app, "ivo - x", "Ivo - Y")).song
    assert (song.title, song.spotify_id) == ("Y", "x" * 22)
    await importer(exports.spotify_extended([heard("X", 2), heard("Renamed", 3, spotify_id="x" * 22)]))
    assert await plays_by_song(importer) == [song.id] * 4
    assert await importer.playlists() == [("Mix", ["Y"])]
    assert await importer.count(music.songs) == 1


async def test_a_merge_joins_two_sources_of_one_play_and_undo_still_parts_them(importer, app):
    await importer(exports.lastfm([heard("Lo Tide")]))
    await importer(exports.spotify_extended([heard("Low Tide")]))
    await correcting.merge(app, "Ivo - Low Tide", "Ivo - Lo Tide")
    assert await importer.plays("source") == [("spotify-extended",)]
    await importing.undo(app, 1, importer.last)
    assert await importer.plays("source") == [("lastfm",)]


async def test_a_split_takes_its_plays_along_and_lasts(importer, app):
    first, second = {"album": "First", "spotify_id": "a" * 22}, {"album": "Second", "spotify_id": "b" * 22}
    await importer(exports.spotify_extended([heard("Intro", 0, **first), heard("Intro", 1, **second)]))
    entry = await correcting.look_up(app, "https://open.spotify.com/track/" + "b" * 22)
    numbers = [spelling.first.id for spelling in entry.spellings]
    with pytest.raises(UserError, match="leave nothing"):
        await correcting.split(app, "Ivo - Intro", numbers)
    old, new = entry.song.id, (await correcting.split(app, "Ivo - Intro", numbers[1:])).song.id
    await importer(exports.spotify_extended([heard("Intro", 2, **second), heard("Intro", 3, **first)]))
    await importer(exports.lastfm([heard("Intro", 4, album="Second"), heard("Intro", 5, album="First")]))
    assert await plays_by_song(importer) == [old, new, new, old, new, old]
    with pytest.raises(UserError, match=f"song#{new} is Ivo - Intro"):
        await correcting.look_up(app, "Ivo - Intro")


async def test_a_correction_does_not_guess(importer, app):
    await importer(exports.typed([heard("Saltwater"), heard("Ember")]))
    with pytest.raises(UserError, match="song#1 is Ivo - Saltwater"):
        await correcting.merge(app, "Ivo - Saltwatr", "Ivo - Ember")
    with pytest.raises(UserError, match="one song already"):
        await correcting.merge(app, "song#1", "Ivo - Saltwater")


async def test_a_split_undoes_a_mistaken_merge_with_no_play_lost_or_doubled(importer, app):
    exact = as_csv(
        [
            ("ts", "ms_played", "artist", "title", "uri", "reason_end"),
            ("2020-01-01 09:00:05", 200_000, "Ivo", "Ember", "a" * 22, "trackdone"),
            ("2020-01-01 09:00:50", 45_000, "Ivo", "Salt", "b" * 22, "fwdbtn"),
        ]
    )
    rough = as_csv([("artist", "title", "date"), *(("Ivo", title, "2020-01-01 09:00") for title in ("Ember", "Salt"))])
    assert [(await importer(data)).added for data in (exact, rough)] == [2, 0]

    merged = await correcting.merge(app, "Ivo – Salt", "Ivo - Ember")
    assert await importer.plays("title") == [("Ember",), ("Salt",)]
    with_id = [one.first.id for one in merged.spellings if one.first.spotify_id == "b" * 22]
    assert len((await correcting.split(app, "Ivo - Salt", with_id)).spellings) == 2
    assert (await importer(rough)).added == 0
