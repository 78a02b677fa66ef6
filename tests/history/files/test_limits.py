"""No file takes much time or memory, and no member much room."""

import io
import subprocess
import sys

import polars as pl
import pytest

from bot.db.tables import music
from bot.errors import UserError
from bot.history.files import capped, totals
from bot.history.files.parts import File
from bot.history.files.reading import read_file
from bot.history.sql.totals import Totals
from bot.members import context
from bot.playlists import song_lists
from bot.taste import unique
from tests.support import exports
from tests.support.exports import Heard, as_zip

PLAYS = [play._replace(title=f"Song {n}", spotify_id=None) for n, play in enumerate(exports.listening(12))]


def long_titles():
    file = io.BytesIO()
    titles = pl.repeat("x" * 300_000, 10_000, dtype=pl.Categorical, eager=True)
    pl.DataFrame({"artist": "Ivo", "title": titles}).write_parquet(file)
    return file.getvalue()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: as_zip({"a.json": b"[" + b"{}," * 11_000_000 + b"{}]"}), "no listening history"),
        (lambda: as_zip({"a.json": exports.spotify_extended(PLAYS)[:-1] + b",{}" * 11_000_000 + b"]"}), "JSON objects"),
        (long_titles, "unpacks to over the limit"),
        (lambda: b"a,b\nhttp://" + b"a." * 14_900 + b"!", "no listening history"),
    ],
    ids=["empty objects", "empty objects after plays", "long titles", "a slow dialect"],
)
def test_a_small_file_that_would_cost_much_is_refused_before_it_does(make, cause):
    with pytest.raises(UserError, match=cause):
        read_file(File("upload", make()))


@pytest.mark.capped_reading
@pytest.mark.parametrize(("cap", "value", "words"), [("SECONDS", 0.01, "seconds"), ("MEMORY_MB", 1, "MB of memory")])
async def test_every_way_of_sending_a_file_is_capped(app, importer, tmp_path, monkeypatch, cap, value, words):
    monkeypatch.setattr(capped, cap, (value, 0, value))
    ctx, path = await context.on_command_line(app, None), tmp_path / "mix.txt"
    for attempt in (
        lambda: importer(exports.typed(PLAYS), path.name),
        lambda: song_lists.given(app, ctx, None, File(path.name, path.read_bytes())),
        lambda: song_lists.named(app, ctx, str(path)),
        lambda: unique.of_file(path, None, 5),
        lambda: unique.of_file(path, "mix", 5),
    ):
        with pytest.raises(UserError, match=f"Reading mix.txt .* {words}, which is the limit"):
            await attempt()


@pytest.mark.capped_reading
async def test_a_worker_hands_back_what_it_read_or_why_it_could_not(importer):
    assert (await importer(exports.spotify_zip(PLAYS))).added == len(PLAYS)
    with pytest.raises(UserError, match="cut short"):
        await importer(exports.spotify_extended(PLAYS)[:-9])


@pytest.mark.parametrize(
    ("most", "writer", "unit"),
    [
        (Totals(8, 99, 99), exports.lastfm, "plays"),
        (Totals(99, 8, 99), exports.lastfm, "different songs"),
        (Totals(99, 8, 99), exports.typed, "different songs"),
        (Totals(99, 99, 8), exports.typed, "songs in playlists"),
    ],
)
async def test_no_import_takes_a_member_past_their_total(importer, monkeypatch, most, writer, unit):
    monkeypatch.setattr(totals, "MOST", most)
    await importer(writer(PLAYS[:6]), "a")
    before = await importer.export()
    for plays in (PLAYS, PLAYS[6:]):  # too many by themselves, and too many with those stored
        with pytest.raises(UserError, match=f"to 12 {unit}, and the limit for one member is 8"):
            await importer(writer(plays), "b")
        after = await importer.export()
        assert (after["plays"], after["playlists"]) == (before["plays"], before["playlists"])
        assert await importer.count(music.origins) == 1
    assert (await importer(writer(PLAYS[6:]), "b", member=2)).added == 6


async def test_a_member_who_is_over_the_limit_can_import_what_adds_nothing(importer, monkeypatch):
    await importer(exports.lastfm(PLAYS))
    monkeypatch.setattr(totals, "MOST", Totals(8, 8, 8))
    assert (await importer(exports.spotify_extended(PLAYS))).duplicates == len(PLAYS)
    with pytest.raises(UserError, match="limit"):
        await importer(exports.lastfm([Heard("Ivo", "One more")]))


def test_the_worker_starts_without_the_database_or_the_recommender():
    code = "import sys, bot.ops.worker, bot.history.files.reading, bot.playlists.from_files; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "polars" in loaded and not {"sqlalchemy", "recommender"} & set(loaded)
