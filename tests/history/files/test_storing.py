import asyncio

import pytest

from bot.db import batching, bulk
from bot.db.tables import music
from bot.db.tables.music import songs
from bot.errors import UserError
from bot.history.files import importing, storing
from bot.history.files.parts import File
from bot.history.files.reading import read_file
from bot.members import consent
from bot.members.sql import members, opinions
from bot.stats.sql import play_counts
from tests.support import exports
from tests.support.exports import Heard, as_csv, as_zip

PLAYS = exports.listening(900)
HISTORY = exports.spotify_extended(PLAYS)


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(batching, "FIRST_SIZE", 300)
    monkeypatch.setattr(batching, "SIZES", (300, 300))


def die(progress):
    if progress.done:
        raise MemoryError


def typed(*titles):
    return exports.typed([Heard("Ivo", title) for title in titles])


async def test_a_large_batch_is_stored_as_a_small_one_is(importer, monkeypatch, small_batches):
    async def stored(member):
        await importer(HISTORY, member=member)
        await importer(exports.lastfm(PLAYS), member=member)
        credited = await importer.rows(music.credits.c.song, music.credits.c.member, music.credits.c.artist)
        return (await importer.export(member))["plays"], [(song, key) for song, who, key in credited if who == member]

    plays, credits = await stored(1)
    monkeypatch.setattr(bulk, "VALUES_PER_STATEMENT", (700, 70))
    monkeypatch.setattr(bulk, "STAGED_FROM_ROWS", 100)
    assert await stored(2) == (plays, credits)
    assert len(plays) == 900 and len(credits) == len({play.title for play in PLAYS})


async def test_an_import_that_dies_is_completed_by_a_retry(importer, app, small_batches):
    """https://github.com/Yooooomi/your_spotify/issues/640"""

    with pytest.raises(MemoryError):
        await importer(HISTORY, progress=die)
    assert [(one.rows, one.finished) for one in await importing.imports(app, 1)] == [(300, False)]
    assert (await importer(HISTORY)).added == 600
    assert [(one.rows, one.finished) for one in await importing.imports(app, 1)] == [(900, True)]
    assert await importer.plays("title") == [(play.title,) for play in PLAYS]


@pytest.mark.parametrize("stop", [consent.erase, lambda app, member: importing.undo(app, member, 1)])
async def test_an_import_stops_and_leaves_nothing_when_erased_or_undone(importer, app, monkeypatch, stop):
    monkeypatch.setattr(batching, "FIRST_SIZE", 30)
    monkeypatch.setattr(batching, "SIZES", (30, 30))
    stopping = []

    def interrupt(progress):
        if progress.done and not stopping:
            monkeypatch.setattr(batching, "FIRST_SIZE", len(PLAYS))  # for the undoing
            stopping.append(asyncio.create_task(stop(app, 1)))

    with pytest.raises(UserError, match="undone or erased"):
        await importer(HISTORY, progress=interrupt)
    await stopping[0]
    assert [await importer.count(table) for table in (music.plays, music.origins, songs)] == [0, 0, 0]


@pytest.mark.parametrize("starts_again", [False, True])
async def test_an_erasure_while_the_file_is_read_is_final(importer, app, clock, starts_again):
    await consent.start(app, 1, guild=5)
    async with app.db.read() as conn:
        owner = storing.Owner.of(1, await members.get(conn, 1))
    await consent.erase(app, 1)
    if starts_again:
        clock.advance(minutes=1)
        await consent.start(app, 1, guild=5)
    with pytest.raises(storing.Stopped):
        await storing.store(app.db, owner, file := File("file", HISTORY), read_file(file), clock(), print)
    assert await importer.count(music.plays) == 0


async def test_a_blocked_artist_stays_out_after_an_import(importer, app):
    """https://github.com/Yooooomi/your_spotify/issues/333"""
    async with app.db.write() as conn:
        await members.ensure(conn, 1)
        await opinions.block_artist(conn, 1, "Rain Loop Studio")
    await importer(
        exports.spotify_extended(
            [PLAYS[0], *(p._replace(artist="RAIN LOOP STUDIO", spotify_id=None) for p in PLAYS[1:81])]
        )
    )
    async with app.db.read() as conn:
        assert len(await play_counts.recent(conn, 1, 100)) == 1


async def test_one_zip_is_one_import_and_only_its_owner_can_undo_it(importer, app, small_batches):
    await importer(exports.lastfm(PLAYS[:10]))
    before = await importer.export()
    await importer(as_zip({"a": exports.spotify_account(PLAYS), "b": exports.spotify_library(PLAYS)}), "mine.zip")
    assert [one.name for one in await importing.imports(app, 1)] == ["mine.zip", "file"]
    for stranger in (2, None):
        with pytest.raises(UserError, match="no import"):
            await importing.undo(app, stranger, importer.last)
    await importing.undo(app, 1, importer.last)
    assert (await importer.export())["plays"] == before["plays"]
    assert await importer.playlists() == []
    assert await importer.count(songs) == len({play.title for play in PLAYS[:10]})


async def test_a_newer_copy_replaces_a_playlist_until_it_is_undone(importer, app):
    numbers = []
    for titles, added in [("AAB", 2), ("AAB", 0), ("ABC", 1), ("ABCD", 1)]:
        assert (await importer(typed(*titles), "Mix.txt")).added == added
        numbers.append(importer.last)
    assert (await importer(typed(*"XY"), "Mix.txt")).added == 2
    assert await importer.playlists() == [("Mix", list("ABCD")), ("Mix", list("XY"))]
    for undone, left in [(2, "ABCD"), (3, "AB")]:
        await importing.undo(app, 1, numbers[undone])
        assert await importer.playlists() == [("Mix", list(left)), ("Mix", list("XY"))]


async def test_a_long_playlist_holds_each_song_once_and_survives_a_retry(importer, small_batches):
    with pytest.raises(MemoryError):
        await importer(exports.typed(PLAYS), progress=die)
    await importer(exports.typed(PLAYS))
    assert await importer.playlists() == [("file", list(dict.fromkeys(play.title for play in PLAYS)))]


async def test_a_members_features_are_theirs_and_only_the_operators_are_shared(importer, app):
    def table(energy, tempo):
        return as_csv([("artist", "title", "energy", "tempo"), ("Ivo", "A", energy, tempo)])

    facts = (songs.c.public, songs.c.energy, songs.c.tempo)
    await importer(table(0.5, ""))
    await importer(table(0.9, 100), member=2)
    assert await importer.rows(*facts) == [(False, None, None)]
    own = [(await importer.export(member))["records"]["song_facts"] for member in (1, 2)]
    assert [(row["energy"], row["tempo"]) for [row] in own] == [(0.5, None), (0.9, 100)]
    assert [(await importer(table(0.7, ""), member=None)).added for _ in range(2)] == [1, 0]
    assert await importer.rows(*facts) == [(True, 0.7, None)]
    await importing.undo(app, None, importer.last)
    assert await importer.rows(songs.c.public) == [(False,)]


async def test_artists_genres_reach_their_songs_now_and_later(importer):
    await importer(typed("A"))
    await importer(as_csv([("artist", "genres"), ("IVO", "['dream pop', 'shoegaze']")]), member=None)
    await importer(typed("B"))
    await importer(as_csv([("artist", "title", "genre"), ("Ivo", "C", "folk"), ("Ivo", "C", "blues")]), member=None)
    inherited = ["dream pop", "shoegaze"]
    assert [genres for _, genres in await importer.rows(songs.c.id, songs.c.genres)] == [
        inherited,
        inherited,
        ["folk", "blues"],
    ]


async def test_public_playlists_belong_to_nobody_and_go_with_their_songs(importer, app, small_batches):
    await importer(exports.dataset_slice(PLAYS), member=None)
    assert await importer.rows(music.playlists.c.member) == [(None,)] * 15
    assert set(await importer.rows(songs.c.public)) == {(True,)}
    await importing.undo(app, None, importer.last)
    assert await importer.count(songs) == 0
    with pytest.raises(UserError, match="not a catalog"):
        await importer(HISTORY, member=None)
