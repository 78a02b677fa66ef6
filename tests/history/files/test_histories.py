from datetime import timedelta

import polars as pl
import pytest

from bot.clock import to_ms
from bot.history.files import documents
from bot.history.files.parts import File
from bot.history.files.reading import read_file
from bot.history.ingest import ingest
from bot.history.sql import origins
from bot.members.sql import members
from tests.support import exports
from tests.support.exports import START, Heard, as_csv, as_json, as_zip, stream

# Scrobblers send no song twice within seconds, as one that is skipped and played again would be.
PLAYS = [play._replace(title=f"{play.title} {n % 3}", spotify_id=None) for n, play in enumerate(exports.listening(40))]


def read(data, name="file"):
    [contents] = [found for found in read_file(File(name, data)) if found.read]
    return contents


def after(seconds):
    return START + timedelta(seconds=seconds)


@pytest.mark.parametrize("writer", exports.HISTORIES)
def test_each_history_is_known_by_its_content(writer):
    """https://github.com/krateng/maloja/issues/228"""
    rows = read(writer(PLAYS), "old-stuff.json").rows
    assert rows.select("artist", "title").rows() == [(play.artist, play.title) for play in PLAYS]
    timed = writer in exports.TIMED_HISTORIES
    for play, row in zip(PLAYS, rows.iter_rows(named=True), strict=True):
        assert abs(row["ended_ms"] / 1000 - (play.ended if timed else play.started).timestamp()) < 60
        assert (row["played_ms"], row["skipped"]) == (
            (play.played_ms, play.reason == "fwdbtn") if timed else (None,) * 2
        )


@pytest.mark.parametrize("order", [1, -1])
async def test_the_same_listening_from_every_source_is_stored_once_at_its_richest(importer, order):
    added = [(await importer(writer(PLAYS), writer.__name__)).added for writer in exports.HISTORIES[::order]]
    assert added == [len(PLAYS)] + [0] * (len(added) - 1)
    assert await importer.plays("ended_at", "skipped", "source") == [
        (f"{play.ended:%Y-%m-%dT%H:%M:%SZ}", play.reason == "fwdbtn", "spotify-extended") for play in PLAYS
    ]


@pytest.mark.parametrize(
    ("played_s", "reason", "next_title", "next_after_s", "skipped"),
    [
        (59, "fwdbtn", "B", 0, True),
        (60, "fwdbtn", "B", 0, False),
        (20, "trackdone", "B", 0, False),
        (20, "logout", "B", 0, None),
        (90, "logout", "B", 0, False),
        (20, "endplay", "B", 0, True),
        (20, "endplay", "B", 7200, None),
        (20, "backbtn", "A", 0, None),
        (20, None, "B", 0, None),
    ],
)
def test_a_skip_is_a_move_to_another_song_before_the_mark(played_s, reason, next_title, next_after_s, skipped):
    rows = [Heard("Ivo", next_title, after(200 + next_after_s)), Heard("Ivo", "A", START, played_s * 1000, reason)]
    assert read(exports.spotify_extended(rows)).rows["skipped"][0] is skipped


def test_a_skip_that_is_logged_twice_is_still_one_skip():
    left = Heard("Ivo", "A", START, 20_000, "endplay")
    rows = read(exports.spotify_extended([left, left, Heard("Ivo", "B", after(200))])).rows
    assert rows["skipped"].to_list() == [True, False]


def test_the_mark_of_a_short_song_is_half_of_it():
    heard = [(80, "trackdone"), (80, "trackdone"), (45, "fwdbtn"), (35, "fwdbtn")]
    rows = [Heard("Ivo", "A", after(100 * n), seconds * 1000, reason) for n, (seconds, reason) in enumerate(heard)]
    assert read(exports.spotify_extended(rows)).rows["skipped"].to_list() == [False, False, False, True]


async def test_every_row_is_accounted_for_and_private_details_are_not_stored(importer, settings):
    """https://github.com/Yooooomi/your_spotify/issues/622"""
    play, nameless = Heard("Ivo", "A"), Heard(None, None)
    rows = [stream(play), stream(play), stream(play._replace(ended=after(3))), stream(nameless)]
    rows += [stream(nameless, episode_name="Talk"), stream(nameless, audiobook_title="Book")]
    rows += [stream(Heard("Ivo", "Secret Song"), incognito_mode=True), stream(play, ts="2099-01-01T00:00:00Z")]
    rows += [stream(play, ts="1970-01-01T00:00:00Z"), stream(play, ts=None), stream(Heard("Ivo", "x" * 2000))]
    files = {"a/Audio.json": as_json(rows), "a/Streaming_History_Video_2020.json": as_json(rows[:1]), "a.pdf": "%PDF"}
    tally = await importer(as_zip(files))
    assert (tally.read, tally.added, tally.duplicates) == (12, 1, 2)
    once = ["no title", "podcast", "audiobook", "private session", "no time", "name too long", "video"]
    assert tally.left_out == dict.fromkeys(once, 1) | {"impossible time": 2}
    stored = b"".join(path.read_bytes() for path in settings.data_dir.glob("auxcord.db*"))
    assert not [trace for trace in (b"192.0.2.", b"Invented OS", b"Secret Song") if trace in stored]


async def test_a_song_left_paused_for_hours_meets_its_live_play_and_its_scrobble(importer, app):
    first, paused = Heard("Ivo", "A"), Heard("Ivo", "B", after(90), 90_000, "logout")
    async with app.db.write() as conn:
        await members.ensure(conn, 1)
        live = await origins.create(conn, 1, "presence", "Spotify", START)
        said = {"ended_ms": to_ms(paused.ended), "played_ms": 91_000, "ref": to_ms(START)}
        await ingest(conn, pl.DataFrame({"artist": "Ivo", "title": "B", "origin": live, **said}))
    history = exports.spotify_extended([first, paused._replace(ended=after(3 * 3600))])
    assert (await importer(history)).added == 1
    assert (await importer(exports.lastfm([first, paused]), member=2)).added == 2
    assert (await importer(history, member=2)).added == 0


def test_apples_pauses_and_seeks_are_parts_of_one_listen():
    parts = [(30, "PLAYBACK_MANUALLY_PAUSED"), (10, "SCRUB_BEGIN"), (100, "SCRUB_END"), (25, "fwdbtn"), (5, "fwdbtn")]
    rows = [Heard("Ivo", "A", after(100 * n), seconds * 1000, reason) for n, (seconds, reason) in enumerate(parts)]
    contents = read(as_zip({"Apple_Media_Services.zip": as_zip({"a.csv": exports.apple(rows), "b.txt": "A - B"})}))
    assert contents.rows.select("played_ms", "skipped").rows() == [(65_000, False), (5_000, True)]
    assert contents.duplicates == 3


def test_apples_other_files_name_the_artists_where_they_leave_no_doubt():
    heard = [("Ember", 0), ("Low Tide - Live", 1), ("Home", 2), ("Home", 3), ("Home", 9)]
    activity = exports.apple([Heard("", title, START + timedelta(days=day)) for title, day in heard])
    daily = [("Ivo - Low Tide - Live", 20140313), ("Ivo - Home", 20140315), ("Rua - Home", 20140316)]
    library = as_json([{"Title": "Ember", "Artist": "Pia", "Album": "Coals"}])
    files = {"a": activity, "b": as_csv([("Track Description", "Date Played"), *daily]), "c": as_zip({"d": library})}
    contents = read(as_zip(files))
    assert contents.rows["artist"].to_list() == ["Ivo", "Ivo", "Rua"]  # a title alone, such as Ember, is not enough
    assert (contents.read, contents.left_out) == (5, {"no artist": 2})


@pytest.mark.parametrize(
    "stamp",
    [
        "2014-03-13 18:00",
        "2014-03-13T23:30:00+05:30",
        "2014/03/13 18:00:00 UTC",
        "13/03/2014 18:00",
        "3/13/14 6:00 PM",
        "13.03.2014 18:00",
        "13 Mar 2014, 18:00",
        "13 Mar 14 18:00",
        "Thu, 13 Mar 2014 18:00:00 GMT",
        "March 13, 2014 at 6:00 pm",
        "1394733600",
        "1,394,733,600",
        "1394733600000",
        "41711,75",
        "13 mars 2014, 18:00:00",
        "13 de mar. de 2014, 18:00:00",
        "13 мар. 2014 г., 18:00:00",
        "13. März 2014 um 18:00",
    ],
)
def test_a_time_is_read_however_it_is_spelled(stamp):
    rows = read(as_csv([("Artist", "Track", "Date"), ("Ivo", "A", stamp)], ";")).rows
    assert rows["ended_ms"].to_list() == [START.timestamp() * 1000]


def test_a_date_and_a_time_may_have_a_column_each():
    rows = read(as_csv([("Artist", "Track", "Date", "Time"), ("Ivo", "A", "2014-03-13", "18:00")])).rows
    assert rows["ended_ms"].to_list() == [START.timestamp() * 1000]


def test_rounded_times_yield_to_another_column_of_times():
    rows = [("uts", "utc_time", "artist", "track"), ("1.70579E+09", "20 Jan 2024, 23:30", "Ivo", "A")]
    assert read(as_csv(rows)).rows["ended_ms"].to_list() == [1_705_793_400_000]


def test_an_extended_history_made_into_a_table_keeps_its_skips_and_its_private_sessions_out():
    streams = [stream(play, incognito_mode=number == 3) for number, play in enumerate(PLAYS)]
    table, original = read(as_csv([list(streams[0]), *(row.values() for row in streams)])), read(as_json(streams))
    fields = ["artist", "title", "spotify_id", "ended_ms", "played_ms", "skipped"]
    assert table.rows.select(fields).rows() == original.rows.select(fields).rows()
    assert table.left_out == {"private session": 1}


async def test_an_export_is_read_back_as_it_was(importer):
    await importer(exports.lastfm(PLAYS[:20]))
    await importer(exports.spotify_extended(PLAYS[10:]))
    await importer(exports.spotify_playlists(PLAYS))
    export = await importer.export()
    await importer(as_json(export), member=2)
    copy = await importer.export(2)
    assert copy["playlists"] == export["playlists"] != []
    assert [play | {"source": ""} for play in copy["plays"]] == [play | {"source": ""} for play in export["plays"]]
    assert (await importer(as_json(export))).added == 0
    assert [row["member"] for row in export["records"]["origins"]] == [1, 1, 1]


def test_a_spotify_file_large_enough_for_polars_to_split_is_read(monkeypatch):
    monkeypatch.setattr(documents, "ROWS_AT_ONCE", 20_000)
    assert read(exports.spotify_extended(exports.listening(20_000))).read == 20_000
