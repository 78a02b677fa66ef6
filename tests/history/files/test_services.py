"""What is particular to each service's export. The other tests read every format's plain case."""

import json
import plistlib
from datetime import UTC, datetime, timedelta

import pytest

from bot.clock import to_ms
from bot.history.files.formats import youtube
from bot.history.files.parts import File
from bot.history.files.reading import read_file, read_songs
from tests.support import exports
from tests.support.exports import START, Heard, as_csv, as_json, as_workbook, as_zip, watched

EBB, NEAP = Heard("Ivo", "Ebb"), Heard("Rua", "Neap", START + timedelta(minutes=10))


def read(data, *columns, timezone="UTC"):
    [contents] = read_file(File("file", data), timezone)
    return contents.rows.select(columns or ("artist", "title")).rows()


def playlists(data):
    return read_songs(File("Mix.xml", data)).select("playlist_name", "artist", "title").rows()


@pytest.mark.parametrize(
    ("title", "channel", "names"),
    [
        ("Night Bus - Slowed", "Ivo - Topic", [("Ivo", "Night Bus - Slowed")]),
        ("Ivo Marsh - Ebb (Official Video)", "IvoMarshVEVO", [("Ivo Marsh", "Ebb")]),
        ("Ivo - Ebb [Official Audio]", "Reed Records", [("Ivo", "Ebb")]),
        ("Ebb - Ivo", "Ivo Official", [("Ivo", "Ebb")]),
        ("Rua - Ebb", "some uploader", [("Rua", "Ebb")]),
        ("Ebb ", "Ivo\xa0-\xa0Topic", [("Ivo", "Ebb")]),
        ("Ebb", "Rua", [("Rua", "Ebb")]),
        ("Ebb", "some uploader", []),
        ("Episode 4 - Nets", "Harbour Talk", []),
        ("Ebb", "Release - Topic", []),
        ("https://www.youtube.com/watch?v=abcdefghijk", None, []),
    ],
)
def test_a_channel_is_the_artist_only_on_evidence(title, channel, names):
    videos = [watched(title, channel, NEAP.ended), watched("Neap", "Rua - Topic")]
    assert read(as_json(videos)) == [("Rua", "Neap"), *names]


@pytest.mark.parametrize(
    ("sentence", "count"), [("{} angesehen", 1), ("Vous avez regardé {}", 1), ("Katsoit ”{}”", 12)]
)
def test_a_title_is_taken_out_of_its_sentence_in_any_language(sentence, count):
    titles = [f"{letter} Watched {letter}" for letter in "ABCDEFGHIJKL"[:count]]
    videos = [watched(title, "Ivo - Topic", sentence=sentence) for title in titles]
    assert sorted(read(as_json(videos), "title")) == [(title,) for title in titles]


@pytest.mark.parametrize(
    ("time", "timezone"),
    [
        ("Mar 13, 2014, 1:00:00\u202fPM EST", "UTC"),
        ("13 Mar 2014, 23:30:00 GMT+05:30", "UTC"),
        ("13 Mar 2014, 23:30:00 IST", "Asia/Kolkata"),
        ("13 Mar 2014, 19:00:00 IST", "Europe/Dublin"),
        ("13.03.2014, 19:00:00 MEZ", "UTC"),
        ("2014/03/14 3:00:00 JST", "UTC"),
    ],
)
def test_takeouts_page_gives_times_in_a_named_zone(time, timezone):
    page = exports.takeout_page([("Ebb & <Flow>", "Ivo - Topic", time)])
    assert read(page, "title", "ended_ms", timezone=timezone) == [("Ebb & <Flow>", to_ms(START))]


async def test_takeouts_zip_gives_its_music_once_and_its_library(importer):
    search = {"header": "YouTube Music", "title": "Searched for ebb", "time": "2014-03-13T17:00:00Z"}
    files = {
        "history/watch-history.json": as_json(
            [*json.loads(exports.youtube_json([EBB])), watched("Nets", "TV", header="YouTube")]
        ),
        "history/search-history.json": as_json(
            [search | {"titleUrl": "https://www.youtube.com/results?search_query=ebb"}]
        ),
        "My Activity/YouTube/MyActivity.html": exports.youtube_html([EBB]),
        "music/music library songs.csv": exports.youtube_library([NEAP]),
        "comments/comments.csv": "Comment ID,Channel ID,Price,Comment Create Timestamp\na,b,0,2014-03-13T17:00:00Z\n",
        "playlists/Mix-videos.csv": "Video ID,Playlist Video Creation Timestamp\nabcdefghijk,2014-03-13T17:00:00Z\n",
        "archive_browser.html": "<html><body>Takeout - YouTube</body></html>",
        "videos/holiday.mp4": b"\0" * 100,
    }
    tally = await importer(as_zip(files))
    assert (tally.added, tally.duplicates, tally.left_out) == (2, 1, {"video": 1})
    assert await importer.plays("artist", "title") == [("Ivo", "Ebb")]
    assert await importer.playlists() == [("music library songs", ["Neap"])]


@pytest.mark.parametrize(
    "side_table",
    [
        'Favorite Type,Item Reference,Item Description,Last Modified\nSong,1,"A - B",2014-01-26T13:50:17Z',
        "Title,Artist,Date\nHome,Gorran,2014-01-26 13:50\n",
        "Title,Artist,Date\nHome,Gorran,2014-01-26\nKites,Gorran,2014-01-27\n",
        'Title,Artist\nHome,Gorran,and more\n"Cut',
    ],
)
@pytest.mark.parametrize("writer", [exports.apple, exports.youtube_json, exports.deezer])
def test_a_side_table_is_no_history_and_refuses_nothing(writer, side_table):
    assert read(as_zip({"a.csv": side_table, "b": writer([EBB]), "c.csv": side_table})) == [("Ivo", "Ebb")]


def test_a_broken_table_beside_any_export_is_named_and_passed_over():
    files = {"a.json": exports.spotify_extended([EBB]), "b.csv": "Title,Artist,Date\nA,B,2014-01-26\nC,D,2014-01-27"}
    [contents] = read_file(File("all.zip", as_zip(files)))
    assert contents.rows.height == 1
    assert contents.notes[0].startswith("all.zip (b.csv) was not read: its dates")


def test_takeouts_page_reads_the_same_in_pieces(monkeypatch):
    page = exports.youtube_html([EBB, NEAP])
    for length in (7, 500):
        monkeypatch.setattr(youtube, "CHUNK_LENGTH", length)
        assert read(page) == [("Ivo", "Ebb"), ("Rua", "Neap")]


def test_deezers_workbook_gives_plays_skips_and_favourites():
    history = exports.deezer_rows([EBB, NEAP._replace(played_ms=3_000)])
    history.append((1979, "Pia", "Coals", "192.0.2.77", -1, "2014-03-14 09:00:00"))
    sheets = {
        "5_favoriteAlbum": [("Title", "Artist", "Date"), ("Tides", "Ivo", "2014-03-01 10:00:00")],
        "8_favoriteSong": [("Song Title", "Artist", "Date"), ("Salt", "Ivo", "2014-03-01 10:00:00")],
        "9_empty": [],
        "10_listeningHistory": history,
    }
    plays, favourites = read_file(File("deezer.zip", as_zip({"deezer-data_1.xlsx": as_workbook(sheets)})))
    assert plays.rows.select("title", "ended_ms", "played_ms", "skipped").rows() == [
        ("Ebb", to_ms(START), 200_000, False),
        ("Neap", to_ms(NEAP.ended), 3_000, True),
        ("1979", to_ms(datetime(2014, 3, 14, 9, tzinfo=UTC)), None, None),
    ]
    assert favourites.rows.select("playlist_name", "title").rows() == [("Favourite tracks", "Salt")]


def test_any_workbook_with_artists_and_titles_is_a_playlist():
    assert playlists(as_workbook({"Sheet1": [("Artist", "Title"), ("Ivo", "Ebb")]})) == [("Mix", "Ivo", "Ebb")]


def test_a_rockbox_log_has_skips_local_times_and_no_quoting():
    """https://github.com/khejit/logScrobbler/issues/9, https://github.com/khejit/logScrobbler/issues/13"""
    noon = to_ms(datetime(2014, 7, 1, 12, tzinfo=UTC)) // 1000
    log = exports.rockbox([], "UNKNOWN").decode() + (
        f'#1 Moths\tA\t"Ebb\t1\t200\tS\t{noon}\t\n#1 Moths\tA\t"Ebb\t1\t200\tL\t{noon + 5}\n'
        f"<Untagged>\t\tx.mp3\t\t9\tL\t{noon}\nIvo\tA\tcut sh\n#TZ/UTC\nIvo\tA\tNeap\t2\t200\tL\t{noon}\t\n"
    )
    assert read(log.encode(), "title", "ended_ms", "skipped", timezone="Europe/Berlin") == [
        ('"Ebb', (noon - 7200) * 1000, True),
        ('"Ebb', (noon - 7195) * 1000, None),
        ("Neap", noon * 1000, None),
    ]


def test_panos_loves_are_no_plays():
    events = [*exports.pano_events([EBB]), exports.pano_events([NEAP])[0] | {"event": "love"}]
    assert read("\n".join(map(json.dumps, events)).encode()) == [("Ivo", "Ebb")]
    assert read(as_csv([list(events[0]), *(event.values() for event in events)])) == [("Ivo", "Ebb")]


def test_listed_artists_are_kept_apart():
    """https://github.com/FoxxMD/multi-scrobbler/issues/90"""
    names, time = ["Pia, the Builder", "Rua"], 1_394_733_600
    track = {"artist_name": "Pia, the Builder, Rua", "track_name": "Ebb", "additional_info": {"artist_names": names}}
    for data in (
        as_json([{"listened_at": time, "track_metadata": track}]),
        as_json({"scrobbles": [{"time": time, "track": {"artists": names, "title": "Ebb", "album": None}}]}),
        as_csv([("Video ID", "Song Title", "Artist Name 1", "Artist Name 2"), ("a", "Ebb", *names)]),
    ):
        assert read(data) == [("Pia, the Builder; Rua", "Ebb")]


def test_an_itunes_library_gives_its_songs_and_the_members_own_playlists():
    tracks = {
        "1": {"Name": "Ebb", "Artist": "Ivo"},
        "2": {"Name": "Neap", "Artist": "Rua"},
        "3": {"Name": "Nets", "Artist": "Harbour Talk", "Podcast": True},
        "4": {"Name": "Digital Booklet", "Artist": "Ivo", "Kind": "PDF document"},
        "5": {"Name": "Holiday", "Artist": "Ana", "Has Video": True},
    }
    items = [{"Track ID": 2}]
    mine = {"Name": "Road", "Playlist Items": items}
    built_in = [
        {"Name": "Library", "Master": True},
        {"Name": "Music", "Distinguished Kind": 4, "Playlist Items": items},
    ]
    assert playlists(plistlib.dumps({"Tracks": tracks, "Playlists": [*built_in, mine]}, sort_keys=False)) == [
        ("Library", "Ivo", "Ebb"),
        ("Library", "Rua", "Neap"),
        ("Road", "Rua", "Neap"),
    ]
    assert playlists(plistlib.dumps({"Tracks": tracks, "Playlists": [mine]})) == [("Road", "Rua", "Neap")]


def test_an_xspf_track_without_tags_is_named_by_its_path():
    tracks = "<track><location>file:///Music/Ivo/Tides/01%20Ebb.flac</location></track>"
    tracks += "<track><title>Neap</title><creator>Rua</creator></track>"
    data = f'<playlist xmlns="http://xspf.org/ns/0/"><title>Road</title><trackList>{tracks}</trackList></playlist>'
    assert playlists(data.encode()) == [("Road", "Ivo", "Ebb"), ("Road", "Rua", "Neap")]


def test_xml_cannot_pull_in_a_file(tmp_path):
    (tmp_path / "private").write_text("private words")
    start = f'<?xml version="1.0"?><!DOCTYPE playlist [<!ENTITY x SYSTEM "{(tmp_path / "private").as_uri()}">]>'
    assert playlists(start.encode() + exports.xspf([EBB]).replace(b"Ebb", b"Ebb&x;")) == [("Mix", "Ivo", "Ebb")]
