import io

import polars as pl
import pytest

from bot.errors import UserError
from bot.history.files.parts import File
from bot.history.files.reading import read_songs
from tests.support import exports
from tests.support.exports import as_csv, as_json, as_zip

SONGS = exports.listening(12)
TABLE = [
    ("Artist", "Title", "Duration (ms)", "Energy", "Tempo"),
    ("Pia, the Builder", "Café Noël – Won’t Wait", "231640", "0.5", "120.5"),
    ("Moss & the Lanterns", "Señorita del Río", "95000", "0.25", "0"),
]
MEANT = [
    ("Pia, the Builder", "Café Noël – Won’t Wait", 231_640, 0.5, 120.5),
    ("Moss & the Lanterns", "Señorita del Río", 95_000, 0.25, None),
]


def read(data, *columns):
    return read_songs(File("Mix.csv", data)).select(columns or ("artist", "title")).rows()


def as_parquet(rows):
    file = io.BytesIO()
    table = pl.DataFrame(rows[1:], schema=list(rows[0]), orient="row")
    table.cast({"Energy": pl.Float32, "Duration (ms)": pl.Int64}).write_parquet(file)
    return file.getvalue()


@pytest.mark.parametrize("writer", exports.PLAYLISTS)
def test_each_playlist_is_known_by_its_content(writer):
    guest = "; A Guest" if writer is exports.exportify else ""
    assert read(writer(SONGS)) == [(song.artist + guest, song.title) for song in SONGS]


@pytest.mark.parametrize(
    "data",
    [
        as_csv(TABLE),
        as_parquet(TABLE),
        as_csv(TABLE, "\t").decode().encode("utf-16"),
        as_csv(TABLE).decode().encode("cp1252"),
        as_csv(TABLE).decode().encode("utf-8-sig").replace(b"\r\n", b"\r"),
        b"sep=;\n"
        + as_csv([[cell.replace(".", ",") for cell in row] for row in TABLE], ";").replace(b"1640", b"1.640"),
        as_csv([("My songs, 2024",), (), [cell.upper() for cell in TABLE[0]], TABLE[1], ("",) * 5, TABLE[2]]),
        as_csv([(*reversed(row), "") for row in TABLE], "|"),
    ],
    ids=["clean", "parquet", "utf-16 tabs", "windows", "old mac", "european", "titled", "reordered"],
)
def test_a_table_reads_the_same_however_it_was_saved(data):
    assert read(data, "artist", "title", "duration_ms", "energy", "tempo") == MEANT


def test_percentages_seconds_and_lists_of_artists_are_understood():
    rows = [
        ("name", "artists", "nrgy", "dur", "top genre", "release_date"),
        ("A", "['Ivo', 'Rua']", 89, 217, "Pop", 32454),
    ]
    assert read(as_csv(rows), "artist", "energy", "duration_ms", "genres", "year") == [
        ("Ivo; Rua", 0.89, 217_000, ["pop"], 1988)
    ]


@pytest.mark.parametrize("genres", [[], ["dream pop,shoegaze"]])
def test_translated_exportify_goes_by_position(genres):
    header = [*(f"Colonna {n}" for n in range(19)), *["Generi dell'artista"] * len(genres), *"ABCDEFGHIJKL", ""]
    fixed = [
        "spotify:track:" + "a" * 22,
        "Low Tide",
        "spotify:artist:a, spotify:artist:b",
        r"Pia\, the Builder, Rua",
        "",
        "Album",
        "",
        "",
        "1975",
    ]
    features = [0.1, 0.2, 9, -10.5, 1, 0.3, 0.4, 0.5, 0.6, 0.7, 120, 4]
    data = as_csv([header, [*fixed, "", 1, 1, 185640, "", "false", 14, "", "", "", *genres, *features, ""]])
    assert read(data, "artist", "year", "popularity", "loudness", "tempo", "genres") == [
        ("Pia, the Builder; Rua", 1975, 0.14, -10.5, 120, ["dream pop", "shoegaze"] if genres else None)
    ]


def test_a_typed_list_is_cut_only_at_the_first_spaced_dash():
    """https://github.com/web-scrobbler/web-scrobbler/issues/2261"""
    text = "Road trip\n\n1. Zig-Zag - Night Bus - Slowed\n- Ivo – Zig-Zag\n50 Moths—Lamp\nsomething by Rua\n"
    assert read(text.encode()) == [("Zig-Zag", "Night Bus - Slowed"), ("Ivo", "Zig-Zag"), ("50 Moths", "Lamp")]


@pytest.mark.parametrize(
    "text",
    [
        '"Pia, the Builder - Salt";;\r\n;;\r\n50 Moths - 4:44;;\r\n',
        "1 - Pia, the Builder - Salt\n2 - 50 Moths - 4:44",
        "01 Pia, the Builder - Salt\n02 50 Moths - 4:44",
        "1.Pia, the Builder - Salt\n2\t50 Moths - 4:44",
        "00:00 Pia, the Builder - Salt (3:45)\n[1:03:45] 50 Moths - 4:44 2:59",
        "## Mix\n- [ ] **Pia, the Builder** - Salt\n- [x] 50 Moths - 4:44",
        "| Artist | Title |\n|---|:---:|\n| Pia, the Builder | Salt |\n| 50 Moths | 4:44 |",
        "Interpret;Titel\nPia, the Builder;Salt\nInterpret;Titel\n50 Moths;4:44",
        "Track;Name;Artist\n1;Salt;Pia, the Builder\n2;4:44;50 Moths",
        "Artist;Title;Date;Time\nPia, the Builder;Salt;1999;3:45\n50 Moths;4:44;;1:02:11",
        "/Music/Pia, the Builder - Tides/01 Salt.mp3\n/Users/me/Music/02 Fern.mp3\n50 Moths/Lamps/CD1/03 4:44.mp3",
        '#EXTINF:9,Salt - Pia, the Builder\n/Pia, the Builder/A/01 Salt.m4a\n#EXTINF:9 a="b,c",50 Moths - 4:44\nx.mp3',
    ],
)
def test_a_list_reads_the_same_however_it_was_written(text):
    assert read(text.encode()) == [("Pia, the Builder", "Salt"), ("50 Moths", "4:44")]


def test_a_zip_of_playlists_keeps_its_typed_lists_and_a_services_export_does_not():
    assert len(read(as_zip({"a.txt": "Ivo - Salt", "b.csv": exports.exportify(SONGS[:1])}))) == 2
    with pytest.raises(UserError, match="holds no playlist"):
        read(as_zip({"ReadMe.txt": "ts - when it ended", "b.json": exports.spotify_extended(SONGS)}))


def test_an_m3u_gives_an_artist_only_where_its_paths_do():
    paths = [
        "C:\\Music\\Ivo\\Album\\01 Low Tide.mp3",
        "Downloads/Night Bus - Slowed.mp3",
        "file:///Rua/B/02%20Ember.flac",
    ]
    assert read("\n".join(paths).encode()) == [("Ivo", "Low Tide"), ("Rua", "Ember")]
    assert read(b"a/03 - Ivo - Low Tide.mp3\nRua - Ember.ogg") == [("Ivo", "Low Tide"), ("Rua", "Ember")]


def test_a_playlists_local_files_are_songs_and_its_episodes_are_not():
    items = [{"localTrack": {"uri": "spotify:local:Home+Band:Tapes:Take+4%3F:198"}}, {"episode": {"episodeName": "E"}}]
    assert read(as_json({"playlists": [{"name": "Mix", "items": items}]})) == [("Home Band", "Take 4?")]


def test_playlists_stay_apart_within_a_table_and_across_a_zip():
    table = as_csv([("Track name", "Artist name", "Playlist name"), ("A", "Ivo", "One"), ("B", "Ivo", "Two")])
    data = as_zip({"a.csv": table, "Three.csv": exports.exportify(SONGS[:1])})
    assert read(data, "playlist", "playlist_name") == [(1, "One"), (2, "Two"), (3, "Three")]


def test_a_history_is_no_playlist():
    with pytest.raises(UserError, match="holds no playlist"):
        read(exports.lastfm(SONGS))
