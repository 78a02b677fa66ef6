import contextlib
from functools import reduce

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.db.tables import music
from bot.db.tables.members import members
from bot.errors import UserError
from bot.history.files import contents, parts
from bot.history.files.parts import File
from bot.history.files.reading import read_file
from tests.support import exports
from tests.support.exports import as_csv, as_json, as_zip, stream

PLAYS = exports.listening(6)
WHOLE = {writer: writer(PLAYS) for writer in exports.HISTORIES + exports.PLAYLISTS}
STRUCTURED = [data for data in WHOLE.values() if data.startswith((b"[", b"{", b"PK"))]
HISTORY = exports.spotify_extended(PLAYS)


def dated(*stamps):
    return as_csv([("artist", "track", "date"), *(("Ivo", "A", stamp) for stamp in stamps)])


REFUSALS = {
    "it is empty": b"",
    "no listening history": as_zip({"ReadMe.pdf": "%PDF", "Identity.json": '{"name": "x"}'}),
    r"\(2.json\): it is damaged or cut short": as_zip({"1.json": HISTORY, "2.json": HISTORY[:-40]}),
    "the zip is damaged": as_zip({"1.json": HISTORY})[:-30],
    "entry 2 is not as expected.*ms_played": as_json([stream(PLAYS[0]), stream(PLAYS[1], ms_played="long")]),
    "the day or the month could come first": dated("01/02/2020 10:00", "03/02/2020 10:00"),
    "“soon” is not a date": dated("2020-01-02 10:00", "soon"),
    "no time of day": dated("2020-01-02", "2020-01-03"),
    "a spreadsheet has rounded its times": dated("1.70579E+12", "1.70579E+12"),
    "no header": b"Ivo,Low Tide - Remastered\nRua,Ember - Live\nRua,Salt\n",
    "rich text": b"{\\rtf1\\ansi\n\\f0 Ivo - Low Tide\\\nRua - Ember}",
    "Word document": as_zip({"word/document.xml": "<w:t>Ivo - Low Tide</w:t>"}),
    "no listening history or playlist": b"<ul>\n<li>Ivo - Low Tide</li>\n<li>Rua - Ember</li>\n</ul>",
    "no title column": b"Artist,Album\nIvo,Tides\n",
    "more cells than the header": b"artist,title\nIvo,A\nRua,B\nIvo,C\nPia, the Builder,Low Tide\n",
    "inside a quoted cell": b'artist,title\nIvo,A\nRua,B\nIvo,"Low Tide\nRua,Ember\n',
    "no plays or songs": b"artist,title\n",
    "spreadsheet": as_zip({"xl/workbook.xml": "<workbook/>"}),
    "Parquet file is damaged": b"PAR1 and no more",
    "nested more than 5 deep": reduce(lambda inner, name: as_zip({name: inner}), "123456", HISTORY),
    "names no artists by itself": exports.apple([play._replace(artist="") for play in PLAYS]),
    "nested far too deeply": b"[" * 1_000_000,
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
        (parts, "MAX_FILE_BYTES", 3_000),
        (parts, "MAX_UNPACKED_BYTES", 3_000),
        (parts, "MAX_PARTS", 1),
        (contents, "MAX_ROWS", 11),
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
