import contextlib
from functools import reduce

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.db.tables import music
from bot.db.tables.members import members
from bot.errors import UserError
from bot.history.files import limits
from bot.history.files.parts import File
from bot.history.files.reading import read_file
from tests.support import exports
from tests.support.exports import as_csv, as_json, as_zip, stream

PLAYS = exports.listening(6)
WHOLE = {writer: writer(PLAYS) for writer in exports.HISTORIES + exports.PLAYLISTS}
STRUCTURED = [data for data in WHOLE.values() if data.startswith((b"[", b"{\n", b"PK"))]
HISTORY = exports.spotify_extended(PLAYS)


def dated(*stamps):
    return as_csv([("artist", "track", "date"), *(("Ivo", "A", stamp) for stamp in stamps)])


REFUSALS = {
    "it is empty": b"",
    "no listening history": as_zip({"ReadMe.pdf": "%PDF", "Identity.json": '{"name": "x"}'}),
    r"\(2.json\): it is damaged or cut short": as_zip({"1.json": HISTORY, "2.json": HISTORY[:-40]}),
    "the zip is damaged": as_zip({"1.json": HISTORY})[:-30],
    "entry 1 has the wrong kind of value for “ms_played”": as_json([stream(PLAYS[1], ms_played="long")]),
    "the day or the month could come first": dated("01/02/2020 10:00", "03/02/2020 10:00"),
    "“soon” is not a date": dated("2020-01-02 10:00", "soon", "later"),
    "no time of day": dated("2020-01-02", "2020-01-03"),
    "a spreadsheet has rounded its times": dated("1.70579E+12", "1.70579E+12"),
    "no header": b"Ivo,Low Tide - Remastered\nRua,Ember - Live\nRua,Salt\n",
    "rich text": b"{\\rtf1\\ansi\n\\f0 Ivo - Low Tide\\\nRua - Ember}",
    "Word document": as_zip({"word/document.xml": "<w:t>Ivo - Low Tide</w:t>"}),
    "no listening history or playlist": b"<ul>\n<li>Ivo - Low Tide</li>\n<li>Rua - Ember</li>\n</ul>",
    "no title column": b"Artist,Album\nIvo,Tides\n",
    "more cells than the header": b"artist,title\nPia, the Builder,Low Tide\n",
    "inside a quoted cell": b'artist,title\nIvo,A\nRua,B\nIvo,"Low Ti',
    "no plays or songs": b"artist,title\n",
    "spreadsheet": as_zip({"xl/workbook.xml": "<workbook/>"}),
    "Parquet file is damaged": b"PAR1 and no more",
    "nested more than 5 deep": reduce(lambda inner, name: as_zip({name: inner}), "123456", HISTORY),
    "names no artists by itself": exports.apple([play._replace(artist="") for play in PLAYS]),
    "nested far too deeply": b"[" * 1_000_000,
    "every row was left out .video: 6.*Streaming_History_Audio": as_zip({"Streaming_History_Video_1.json": HISTORY}),
    "every row was left out .no artist: 2": b"#EXTM3U\nMix/Salt.mp3\nMix/Ember.mp3",
    "every row was left out .impossible time: 2": dated("40001", "40002"),
    "no title column.": b"Track URI,Album Name,Artist Name(s)"
    + b",x" * 20
    + b"\nspotify:track:a,Tides,Ivo"
    + b",1" * 20,
    "could be several zones": exports.takeout_page([("Ebb", "Ivo - Topic", "Mar 13, 2014, 6:00:00 PM IST")]),
    "order the history as JSON": exports.takeout_page([("Ebb", "Ivo - Topic", "2014年3月13日 18:00:00 JST")]),
    "cannot be told from the words": as_json([exports.watched("Ebb", "Ivo - Topic", sentence="Katsoit {}")]),
    "cut short at line": exports.xspf(PLAYS)[:-30],
    "Export the library again": exports.itunes(PLAYS)[:-30],
    "it is cut short": exports.youtube_html(PLAYS)[:-300],
    "no sheet": exports.as_workbook({"Budget": [("Rent", 900)]}),
    "tgz": b"\x1f\x8b\x08",
    "catalog import": b"artist,genres\nIvo,pop\n",
}


@pytest.mark.parametrize("cause", REFUSALS)
async def test_a_broken_file_is_named_with_its_cause_and_stores_nothing(importer, cause):
    """https://github.com/gabehf/Koito/issues/108"""
    with pytest.raises(UserError, match=f"^upload.*{cause}"):
        await importer(REFUSALS[cause], "upload")
    assert [await importer.count(table) for table in (members, music.origins, music.songs)] == [0, 0, 0]


@pytest.mark.parametrize(
    ("module", "limit", "value"),
    [
        (limits, "MAX_FILE_BYTES", 3_000),
        (limits, "MAX_UNPACKED_BYTES", 3_000),
        (limits, "MAX_PARTS", 1),
        (limits, "MAX_ROWS", 11),
        (limits, "MAX_JSON_OBJECTS", 5),
    ],
)
def test_an_archive_past_a_limit_is_refused(monkeypatch, module, limit, value):
    monkeypatch.setattr(module, limit, value)
    with pytest.raises(UserError, match="limit"):
        read_file(File("big.zip", as_zip({"1.json": HISTORY, "2.json": HISTORY})))


@given(st.sampled_from(STRUCTURED), st.floats(0, 1))
def test_a_json_or_zip_file_that_is_cut_short_is_refused(data, share):
    with pytest.raises(UserError, match=r"^upload"):
        read_file(File("upload", data[: int(share * (len(data) - 1))]))


@settings(max_examples=250)
@given(
    st.sampled_from(list(WHOLE.values())),
    st.lists(
        st.tuples(st.floats(0, 1), st.integers(0, 9), st.binary(max_size=3) | st.text('",;\n9e-[{').map(str.encode))
    ),
)
def test_any_damage_gives_a_message_or_sound_rows(data, changes):
    for share, length, patch in changes[:4]:
        place = int(share * len(data))
        data = data[:place] + patch + data[place + length :]
    with contextlib.suppress(UserError):
        for found in read_file(File("upload", data)):
            assert found.holds_artists or all(all(names) for names in found.rows.select("artist", "title").rows())
            assert not found.holds_plays or found.rows["ended_ms"].null_count() == 0
