import json
from pathlib import Path

from PIL import Image

from bot.covers import fetching
from tests.support.services import MUSIC


def test_a_recap_a_chart_and_an_artist(auxcord):
    names = {"master_metadata_album_artist_name": "Ivo", "master_metadata_album_album_name": "Shore"}
    rows = [
        names | {"ts": f"2024-0{month}-01T12:00:00Z", "ms_played": 180_000, "master_metadata_track_name": "Kiln"}
        for month in (2, 3, 4)
    ]
    Path("Streaming_History_Audio.json").write_text(json.dumps(rows))
    assert auxcord("import", "Streaming_History_Audio.json").code == 0

    albums = auxcord("top", "--of", "albums", "--period", "2024-03", "--json").json
    assert albums == [{"artist": "Ivo", "album": "Shore", "plays": 1}]
    recap = auxcord("recap", "--period", "2024-03", "--json").json
    assert (recap["plays"], recap["minutes"], recap["albums"]) == (1, 3, albums)
    assert auxcord("artist", "ivo", "--json").json["first_play"]["ended_at"].startswith("2024-02-01")
    for command, name, kind in (("recap", "a.png", "PNG"), ("chart", "b.jpg", "JPEG"), ("artist", "c.png", "PNG")):
        assert auxcord(command, "--picture", name).code == 0 and Image.open(name).format == kind
    assert ".png" in auxcord("chart", "--picture", "notes.txt").err
    assert "No plays in 2019" in auxcord("recap", "--period", "2019").err


def test_a_chart_is_saved_again_with_the_covers_that_came_late(online, auxcord, monkeypatch):
    song = MUSIC.search(next(iter(MUSIC.artist_number)))[0]
    names = {"album_artist_name": song.artist, "album_album_name": song.title, "track_name": song.title}
    row = {f"master_metadata_{field}": name for field, name in names.items()}
    Path("Streaming_History_Audio.json").write_text(
        json.dumps([row | {"ts": "2024-02-01T12:00:00Z", "ms_played": 180_000}])
    )
    assert auxcord("import", "Streaming_History_Audio.json").code == 0
    monkeypatch.setattr(fetching, "PICTURE_WAIT_S", 0)
    notes = auxcord("chart", "--picture", "a.png").err
    assert "Fetching 1 more cover" in notes and notes.count("Saved") == 2 and "did not arrive" not in notes
