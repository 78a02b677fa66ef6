import json
from pathlib import Path

from tests.support import exports

PLAYS = exports.listening(30)


def test_import_list_export_and_undo(auxcord):
    Path("history.json").write_bytes(exports.spotify_extended(PLAYS))
    Path("scrobbles.csv").write_bytes(exports.lastfm(PLAYS))
    counts = json.loads(auxcord("import", "history.json", "scrobbles.csv", "--json").out)
    assert [counts[name] for name in ("read", "added", "duplicates", "left_out")] == [60, 30, 30, {}]
    assert "scrobbles.csv" in auxcord("import", "list").out

    assert auxcord("export", "mine.zip").code == 0
    assert "exists already" in auxcord("export", "mine.zip").err
    assert "30 added" in auxcord("import", "file", "mine.zip", "--member", 7).out

    assert "mine.zip" in auxcord("import", "--member", 7, "list").out

    for file in counts["files"]:
        assert auxcord("import", "undo", file["id"]).code == 0
    assert json.loads(auxcord("export", "--json").out)["plays"] == []
    exported = json.loads(auxcord("export", "--json", "--member", 7).out)["plays"]
    assert [play["title"] for play in exported] == [play.title for play in PLAYS]


def test_a_bad_file_fails_the_command_but_not_the_other_files(auxcord):
    Path("good.txt").write_text("Ivo - Low Tide")
    outcome = auxcord("import", "absent.json", "good.txt", "--json")
    assert outcome.code == 1 and "absent.json: there is no such file" in outcome.err
    assert json.loads(outcome.out)["added"] == 1


def test_the_catalog_is_imported_corrected_and_undone(auxcord):
    Path("songs.csv").write_text("artist,title,tempo\nIvo,Low Tide,90\nIvo,Lo Tide,91\n")
    assert "2 added" in auxcord("catalog", "import", "songs.csv").out
    merged = json.loads(auxcord("catalog", "merge", "Ivo - Lo Tide", "Ivo - Low Tide", "--json").out)
    assert [spelling["title"] for spelling in merged["spellings"]] == ["Low Tide", "Lo Tide"]
    assert "Ivo - Lo Tide" in auxcord("catalog", "split", "Ivo - Low Tide", merged["spellings"][1]["id"]).out
    [file] = json.loads(auxcord("catalog", "list", "--json").out)
    assert auxcord("catalog", "undo", file["id"]).code == 0
    assert auxcord("catalog", "show", "Ivo - Lo Tide").code == 1


def test_an_export_to_a_json_file_is_json(auxcord, tmp_path):
    auxcord("export", str(tmp_path / "mine.json"))
    assert json.loads((tmp_path / "mine.json").read_text())["plays"] == []


def test_a_guessed_code_page_is_named(auxcord):
    text = "Ivo - Low Tide\nRua - Canción del mar"
    for encoding, named in (("cp1252", True), ("utf-8", False), ("utf-16", False)):
        Path("mix.txt").write_text(text, encoding)
        assert ("taken for Windows-1252" in auxcord("import", "mix.txt").out) is named


def test_a_first_file_with_local_times_is_read_in_the_members_zone(auxcord):
    Path(".scrobbler.log").write_bytes(exports.rockbox(PLAYS, "UNKNOWN"))
    assert auxcord("settings", "--timezone", "Asia/Tokyo").code == 0
    outcome = auxcord("import", ".scrobbler.log")
    assert "30 added" in outcome.out and "yours was used: Asia/Tokyo" in outcome.out
