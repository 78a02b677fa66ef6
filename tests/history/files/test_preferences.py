"""Likes, blocks and settings come back from Auxcord's own export."""

import json

import pytest

from bot.catalog.sql import songs
from bot.errors import UserError
from bot.members import by_name, consent, context, exporting, feedback
from bot.members.preferences import configure
from bot.members.sql import members, opinions
from bot.members.sql.opinions import Verdict
from tests.support.listeners import every_row

LIST = b"Ivo - Low Tide\nRua - Ember\nPia - Salt"

# As version 0.1.0 wrote it.
FIRST_RELEASE = {
    "auxcord_export": 1,
    "plays": [],
    "playlists": [],
    "records": {
        "members": [
            {"id": 5, "started_at": None, "paused": True, "timezone": "Asia/Tokyo", "mood_weights": None, "revision": 3}
        ],
        "blocked_artists": [{"member": 5, "artist_key": "moss", "artist": "Moss"}],
        "opinions": [{"member": 5, "song": 77, "verdict": "liked", "artist": "Ivo", "title": "Low Tide"}],
    },
}


def with_records(**records):
    return json.dumps(FIRST_RELEASE | {"records": FIRST_RELEASE["records"] | records}).encode()


async def chosen(app, member=1):
    async with app.db.read() as conn:
        said, stored = await opinions.of(conn, [member]), await members.get(conn, member)
        judged = [
            await songs.get(conn, ids, songs.Viewer.alone(member))
            for ids in (said.liked, said.disliked, said.blocked_songs)
        ]
    titles = [[song.title for song in each.values()] for each in judged]
    return titles, set(said.blocked_artists), stored.timezone, (stored.mood_weights or {}).get("tempo")


async def test_they_outlast_an_erasure(importer, app):
    await importer(LIST)
    ctx = await context.on_command_line(app, 1)
    for song, verdict in enumerate(Verdict, 1):
        await feedback.set_verdict(app, ctx, [song], verdict)
    await feedback.block_artist(app, ctx, "Moss")
    await configure(app, ctx, "Lisbon", {"tempo": 0.9})
    exported = await exporting.document(app, 1)
    await consent.erase(app, 1)

    assert (await importer(exported)).read == 3
    assert await chosen(app) == ([["Low Tide"], ["Ember"], ["Salt"]], {"Moss"}, "Europe/Lisbon", 0.9)


async def test_the_first_releases_export_is_read_even_with_no_plays(importer, app):
    await importer(with_records())
    assert await chosen(app) == ([["Low Tide"], [], []], {"Moss"}, "Asia/Tokyo", None)


async def test_an_artists_block_keeps_its_time(importer, app):
    await importer(with_records(blocked_artists=[{"artist": "Moss", "chosen_at": "2025-03-04T05:06:07Z"}]))
    [block] = json.loads(await exporting.document(app, 1))["records"]["blocked_artists"]
    assert block["chosen_at"] == "2025-03-04T05:06:07Z"


async def test_a_restored_like_takes_its_names_along_when_it_is_taken_back(importer, app):
    liked = [{"verdict": "liked", "artist": name, "title": name, "album": name} for name in ("Zyzzyva", "Quokka")]
    await importer(with_records(opinions=liked))
    ctx = await context.on_command_line(app, 1)
    assert (await by_name.take_back_song(app, ctx, "Zyzzyva", Verdict.LIKED)).title == "Zyzzyva"
    assert [song.title for song in await feedback.likes(app, ctx)] == ["Quokka"]
    assert "Zyzzyva" not in repr(await every_row(app.db))


async def test_what_was_chosen_since_stands(importer, app):
    await importer(LIST)
    ctx = await context.on_command_line(app, 1)
    await feedback.set_verdict(app, ctx, [1], Verdict.BLOCKED)
    await configure(app, ctx, "Lisbon", {})
    await importer(with_records())
    assert await chosen(app) == ([[], [], ["Low Tide"]], {"Moss"}, "Europe/Lisbon", 0.2)


async def test_an_unknown_time_zone_is_passed_over(importer, app):
    await importer(with_records(members=[{"timezone": "../Atlantis"}]))
    assert (await chosen(app))[2] == "UTC"


@pytest.mark.parametrize(
    "records",
    [
        {"members": [{"mood_weights": {"tempo": 7}}]},
        {"opinions": [{"verdict": "adored", "artist": "Ivo", "title": "Salt"}]},
        {"blocked_artists": [{"artist": "\0"}]},
    ],
)
async def test_impossible_choices_are_refused(importer, records):
    with pytest.raises(UserError, match="wrong kind of value"):
        await importer(with_records(**records))
