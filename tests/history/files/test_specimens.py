"""Real exports give the counts that were worked out for them."""

import json
from collections import Counter
from datetime import UTC, datetime

from bot.history.files import importing
from bot.history.sql import origins
from bot.members import exporting


def within(value, bounds):
    return bounds[0] <= value <= bounds[1]


async def test_every_specimen_gives_its_counts(real_data, app, clock, subtests):
    clock.now = datetime(2027, 1, 1, tzinfo=UTC)
    folder = real_data / "exports"
    for member, (name, expected) in enumerate(json.loads((folder / "expected.json").read_text())["files"].items()):
        with subtests.test(name):
            owner = None if expected["kind"] == "catalog" else member
            first, again = [await importing.import_paths(app, owner, [folder / name], print) for _ in range(2)]
            tally = first.tally
            assert bool(first.refusals) == (tally.added == 0)
            assert within(tally.read, [expected["rows"], expected["rows"] + expected["other_rows"]])
            assert tally.read == tally.added + tally.duplicates + tally.left_out.total()
            assert tally.left_out.total() >= sum(expected["left_out"].values())
            assert within(tally.added, expected["added"])
            assert (again.tally.added, again.tally.read) == (0, tally.read)
            if owner is not None and "first" in expected:
                check_export(json.loads(await exporting.document(app, member)), expected, tally.added)
            stored = b"".join(file.read_bytes() for file in app.settings.data_dir.glob("auxcord.db*"))
            assert not [value for value in expected.get("never_stored", []) if value.encode() in stored]
            if owner is None:
                await origins.undo_in_batches(app.db, first.imported[0].id)


def check_export(export, expected, added):
    rows = export["plays"] or [song for playlist in export["playlists"] for song in playlist["songs"]]
    assert len(rows) == added
    assert len(export["playlists"]) == expected.get("playlists", 0)
    for outcome, count in Counter(play["skipped"] for play in export["plays"]).items():
        assert within(count, expected["skipped"][{True: "true", False: "false", None: "unknown"}[outcome]]), outcome
    for end, nearest in (("first", rows[:5]), ("last", rows[:-6:-1])):
        wanted = expected[end]
        candidates = nearest if wanted.get("inner") else nearest[:1]
        if expected["kind"] == "playlists" and end == "last":
            candidates = rows  # a song that is there twice keeps its first place
        names = [(row["artist"].split(";")[0], row["title"]) for row in candidates]
        assert (wanted["artist"], wanted["title"]) in names
        if "time" in wanted:
            ended = candidates[names.index((wanted["artist"], wanted["title"]))]["ended_at"]
            apart = datetime.fromisoformat(ended) - datetime.fromisoformat(wanted["time"])
            assert abs(apart.total_seconds()) <= expected["time_slack_s"]
