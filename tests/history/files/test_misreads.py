"""Files that invite a wrong name, time or count."""

import json
import unicodedata
from datetime import timedelta

import pytest

from bot.clock import to_ms
from bot.history.files.parts import File
from bot.history.files.reading import read_file
from tests.support import exports
from tests.support.exports import START, Heard, as_csv, as_json, as_zip, stream

EBB, LATER = Heard("Ivo", "Ebb"), START + timedelta(hours=8)
BEGAN_MS = to_ms(EBB.started)


def contents(data):
    [found] = read_file(File("file", data.encode() if isinstance(data, str) else data))
    return found


def read(data, *columns):
    return contents(data).rows.select(columns or ("artist", "title")).rows()


def test_undated_scrobbles_that_count_up_from_one_are_no_spreadsheet_days():
    """https://github.com/dbeley/lastfm-scraper/issues/19"""
    rows = [("Ivo", "Ebb", stamp) for stamp in (7, 40_001, 46_000, to_ms(START) // 1000)]
    assert read(as_csv([("Artist", "Title", "Timestamp"), *rows]), "ended_ms") == [(to_ms(START),)]


@pytest.mark.parametrize(
    ("offline", "start", "ended"),
    [
        (True, BEGAN_MS, START),
        (True, BEGAN_MS // 1000, START),
        (True, 0, LATER),
        (True, 1, LATER),
        (True, None, LATER),
        (True, to_ms(LATER) + 5_000, LATER),
        (False, BEGAN_MS, LATER),
    ],
)
def test_an_offline_play_has_the_time_of_playing_and_not_of_upload(offline, start, ended):
    row = stream(EBB._replace(ended=LATER), offline=offline, offline_timestamp=start)
    assert read(as_json([row]), "ended_ms") == read(as_csv([row, row.values()]), "ended_ms") == [(to_ms(ended),)]


async def test_the_years_history_brings_back_no_private_session_and_no_late_upload(importer):
    private, late = Heard("Rua", "Secret", START + timedelta(seconds=1_234)), EBB._replace(ended=LATER)
    extended = [stream(private, incognito_mode=True), stream(late, offline=True, offline_timestamp=BEGAN_MS)]
    public = private._replace(ended=LATER + timedelta(days=1))
    tally = await importer(as_zip({"a": exports.spotify_account([private, late, public]), "b": as_json(extended)}))
    assert tally.left_out == {"private session": 2}
    assert await importer.plays("title", "ended_at") == [
        ("Ebb", "2014-03-13T18:00:00Z"),
        ("Secret", "2014-03-15T02:00:00Z"),
    ]


@pytest.mark.parametrize(
    ("length_s", "apart_s", "plays"), [(200, 2, 1), (200, 90, 1), (200, 200, 2), (None, 2, 1), (None, 45, 2)]
)
def test_two_scrobblers_report_one_play(length_s, apart_s, plays):
    """https://github.com/web-scrobbler/web-scrobbler/issues/5665"""
    first = {"artist_name": "Ivo", "track_name": "Ebb", "additional_info": {"duration": length_s}}
    second = {"artist_name": "Ivo, Rua", "track_name": "ebb"}
    listens = [
        {"listened_at": 1_394_733_607 + at, "track_metadata": track} for at, track in ((0, first), (apart_s, second))
    ]
    assert len(read(as_json(listens))) == plays


@pytest.mark.parametrize(
    "names",
    [("E\u0301la", "Marée"), ("Éla", "Mare\u0301e"), ("Éｌａ", "Marée")],
)
def test_two_scrobblers_may_write_the_same_letters_differently(names):
    table = f"uts,artist,track\n1394733607,Éla,Marée\n1394733609,{','.join(names)}"
    assert len(read(table)) == 1


def test_a_tables_skips_and_its_header_with_an_account_name_are_understood():
    table = f"Artist;Track;Date#ana;Skipped\nIvo;Ebb;{BEGAN_MS};TRUE\nIvo;Neap;{BEGAN_MS + 5_000};FALSE"
    assert read(table, "ended_ms", "skipped") == [(BEGAN_MS, True), (BEGAN_MS + 5_000, None)]


def test_overlapping_exports_in_one_zip_count_once():
    plays = [EBB._replace(ended=START + timedelta(seconds=200 * n + 7)) for n in range(20)]
    assert len(read(as_zip({"a": exports.lastfm(plays[:15]), "b": exports.lastfm_without_header(plays[5:])}))) == 20


@pytest.mark.parametrize(
    ("row", "names"),
    [
        ('Ivo,"12" Mix",Tides', [("Ivo", '12" Mix')]),
        ('Ivo,"Heroes" - Live,Tides', [("Ivo", '"Heroes" - Live')]),
        ('"Weird Ivo,Ebb,Tides', [('"Weird Ivo', "Ebb")]),
        ('Ivo,"Two\nLines",Tides', [("Ivo", "Two Lines")]),
        ('"Ivo,Rua 6\'2",Gorran",Ebb,Tides', []),
        ("Pia, the Builder,Ebb,Tides", []),
        ("Pia, the Builder,Ebb,", []),
        ("[unknown],Ebb,", []),
        ("Unbekannter Künstler,Ebb,", []),
        ("Ivo - Topic,Ebb,", [("Ivo", "Ebb")]),
    ],
)
def test_an_odd_row_is_read_right_or_left_out_and_spoils_no_other(row, names):
    """https://github.com/pavelkomarov/exportify/issues/71"""
    table = f'artist,title,album\nRua,Neap,A\n{row}\nRua,Salt,A\n"Rua","Fern","A"\n'
    assert read(table) == [("Rua", "Neap"), *names, ("Rua", "Salt"), ("Rua", "Fern")]
    assert contents(table).read == 4


@pytest.mark.parametrize(
    ("data", "reason", "note"),
    [
        (as_json([stream(EBB, ms_played="long"), stream(EBB)]), "damaged", "entry 1 has the wrong kind of value"),
        (as_json([stream(EBB), None]), "damaged", "entry 2 is not laid out"),
        (exports.pano([EBB]) + b'{"timeMs": 13', "damaged", "entry 2 is damaged or cut short"),
        ("artist,track,date\nIvo,Neap,soon\nIvo,Ebb,2014-03-13 18:00", "unreadable time", "“soon” is not a date"),
    ],
)
def test_one_bad_row_is_left_out_and_named(data, reason, note):
    found = contents(data)
    assert (read(data), found.left_out) == ([("Ivo", "Ebb")], {reason: 1})
    assert note in found.notes[0]


@pytest.mark.parametrize(
    ("header", "credit", "artist"),
    [
        ("Artist URI(s)", "Pia, the Builder", "Pia, the Builder"),
        ("Record Label", "10,000 Moths,Pia, the Builder", "10,000 Moths; Pia, the Builder"),
    ],
)
def test_a_name_is_not_cut_at_its_own_comma(header, credit, artist):
    assert read(as_csv([("Track Name", "Artist Name(s)", header), ("Ebb", credit, "x")])) == [(artist, "Ebb")]


def test_tunemymusics_videos_have_their_artists_in_the_title():
    titles = ["Ivo - Ebb (Official Video)", "Ivo · Rua - Night Bus - Slowed", "Salt - 2011 Remaster"]
    table = as_csv(
        [("Track name", "Artist name", "Playlist name", "Type"), *((t, "", "Mix", "Playlist") for t in titles)]
    )
    assert read(table) == [("Ivo", "Ebb"), ("Ivo; Rua", "Night Bus - Slowed")]


@pytest.mark.parametrize(
    ("label", "path", "names"),
    [
        ("Marée - Hélène", "/Music/Hélène/Côtes/06 Marée.m4a", ("Hélène", "Marée")),
        ("Ebb - AB/CD", "/Music/AB_CD/Tides/01 Ebb.m4a", ("AB/CD", "Ebb")),
        ("Ebb - Live - Ivo & Rua", "/Music/Compilations/Tides/1-01 Ebb - Live.m4a", ("Ivo & Rua", "Ebb - Live")),
        ("Ivo - Ebb", "/Music/Rua/Guests/01 Ebb.mp3", ("Ivo", "Ebb")),
        ("Ebb - Live", "/Music/Ivo/Tides/01 Ebb - Live.mp3", ("Ivo", "Ebb - Live")),
        ("", r"E:\Stuff\Ivo\Tides\CD2 The Remixes\02. Ebb.mp3", ("Ivo", "Ebb")),
        ("", "Ivo/1999 - Tides/02 Ebb - 2011 Remaster.mp3", ("Ivo", "Ebb - 2011 Remaster")),
        ("", "Various Artists/Tides/12 - Ivo - Ebb.mp3", ("Ivo", "Ebb")),
        ("", "Various Artists/Tides/02 Ebb.mp3", None),
        ("", "Rock/Ivo - Tides/02 Ebb.mp3", None),
        ("", "/home/ana/Road trip/02 Ebb.mp3", None),
    ],
)
def test_an_m3u_entry_is_named_by_what_its_label_and_path_agree_on(label, path, names):
    """https://github.com/navidrome/navidrome/issues/3332, https://github.com/navidrome/navidrome/issues/469"""
    assert read(f"#EXTM3U\n#EXTINF:9,{label}\n{unicodedata.normalize('NFD', path)}") == ([names] if names else [])


def test_an_m3u_label_that_no_path_confirms_follows_the_others():
    text = "#EXTINF:9,Ebb - Ivo\n/Ivo/A/01 Ebb.m4a\n" * 2 + "#EXTINF:9,Neap - Rua\n/Downloads/track7.m4a"
    assert read(text) == [("Ivo", "Ebb"), ("Ivo", "Ebb"), ("Rua", "Neap")]


def test_apples_library_names_an_artist_by_album_or_length_and_never_by_title_alone():
    """https://github.com/nerveband/Apple-Music-Play-History-Converter/issues/13"""
    header = "Song Name,Album Name,Media Duration In Milliseconds,Container Artist Name,Container Type,"
    header += "Event End Timestamp,Play Duration Milliseconds,End Reason Type"
    plays = ["Home,Kites,1,,", "Home,Porch,2,,", "Home,,200123,,", "Salt,Coals,3,Pia,ALBUM", "Fern,B,4,Pia,RADIO"]
    rows = [f"{play},2014-03-13T18:0{n}:00Z,9,NATURAL_END_OF_TRACK" for n, play in enumerate(plays)]
    library = json.dumps([{"Title": "Home", "Artist": "Gorran", "Album": "Kites", "Track Duration": 200_123}])
    export = as_zip({"a.csv": "\n".join([header, *rows]), "b.json": library})
    assert read(export, "artist", "album") == [("Gorran", "Kites"), ("Gorran", ""), ("Pia", "Coals")]


def test_a_name_loses_its_terminal_colours_and_extra_spaces():
    assert read(exports.pano([Heard("Ivo  Marsh", "\x1b[32mLow \t Tide\x1b[0m")])) == [("Ivo Marsh", "Low Tide")]


def test_text_from_an_old_mac_keeps_its_accents():
    rows = [("Hélène Roux", "Marée d’été"), ("Björn Sjö", "Över ängen"), ("Señora Paz", "Corazón")]
    assert read(as_csv([("Artist", "Title"), *rows]).decode().encode("mac-roman")) == rows


def test_a_rockbox_clock_that_was_reset_dates_no_play():
    log = "Ivo\tA\tEbb\t1\t200\tL\t978307500\nIvo\tA\tNeap\t1\t200\tL\t1394733600\n"
    assert read(log) == [("Ivo", "Neap")]


def test_a_videos_version_note_is_not_taken_for_its_title():
    videos = [("Ebb - Slowed + Reverb (Official Audio)", "vibes"), ("Ivo - Neap (Official Audio)", "vibes")]
    page = exports.takeout_page([(*video, "13 Mar 2014, 18:00:00 UTC") for video in videos])
    assert read(page) == [("Ivo", "Neap")]


def test_takeouts_page_may_write_the_afternoon_with_dots():
    page = exports.takeout_page([("Ebb", "Ivo - Topic", "13 mar 2014, 1:00:00 p.\xa0m. GMT-05:00")])
    assert read(page, "ended_ms") == [(to_ms(START),)]


def test_a_table_of_seconds_played_has_skips():
    table = "artist,title,time,seconds played\nIvo,Ebb,2014-03-13 18:00,4.125\nIvo,Neap,2014-03-13 18:04,200"
    assert read(table, "played_ms", "skipped") == [(4_125, True), (200_000, False)]


def test_a_blank_is_no_artist():
    assert read("artist,title\n-,Ebb\n(null),Salt\nIvo,Neap") == [("Ivo", "Neap")]
    track = {"artist_name": "Ivo", "track_name": "Ebb", "additional_info": {"artist_names": ["Ivo", " "]}}
    assert read(as_json([{"listened_at": 1_394_733_600, "track_metadata": track}])) == [("Ivo", "Ebb")]


def test_a_fans_lyric_video_and_an_advert_name_no_artist():
    advert = exports.watched("Soap - New Scent (Official Video)", "Soap") | {"details": [{"name": "From Google Ads"}]}
    videos = [exports.watched("Neap - Rua (Lyrics)", "vibes"), advert, exports.watched("Ebb", "Ivo - Topic")]
    assert read(as_json(videos)) == [("Ivo", "Ebb")]


def test_a_radio_stream_is_no_song():
    entries = {
        "-1,Harbour FM - Jazz": "http://radio.example/jazz.mp3",
        "200,Ivo - Ebb": "https://music.example/rest/stream?id=7",
        "-1,Ivo - Neap": "https://open.spotify.com/search/Ivo%20Neap",
    }
    playlist = "".join(f"#EXTINF:{label}\n{address}\n" for label, address in entries.items())
    assert read(playlist) == [("Ivo", "Ebb"), ("Ivo", "Neap")]
