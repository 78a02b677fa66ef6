import json
from dataclasses import replace

import pytest
from sqlalchemy import select

from bot.catalog import enrichment
from bot.db.tables.music import aliases, found_facts, songs
from bot.errors import UserError
from tests.support.services import SCENES, Scrobble, answer

FOLK = [songs[0] for songs in SCENES["folk"][:10]]
DOOM = [songs[0] for songs in SCENES["doom metal"][:3]]

pytestmark = pytest.mark.usefixtures("online")


def pairs(known):
    return [(song.artist, song.title) for song in known]


@pytest.fixture
def scrobbled(online, services, server):
    """Gives a new member a history that has names and nothing else."""

    async def join(name, heard):
        now = int(server.app.clock().timestamp())
        services.scrobbles[name] = [Scrobble(now - 300 * n, *song) for n, song in enumerate(heard)]
        member = await server.join(name)
        await member.run("link listenbrainz", username=name)
        await server.background.run_due("link")
        services.calls.clear()
        return member

    return join


async def stored(app):
    async with app.db.read() as conn:
        named = select(songs, aliases.c.title, found_facts.c.spotify_id).join_from(songs, aliases)
        rows = await conn.execute(named.outerjoin(found_facts, found_facts.c.song == songs.c.id))
        return {row.title: row for row in rows}


async def test_names_alone_gain_ids_features_and_genres_and_nothing_is_asked_twice(scrobbled, services, app, clock):
    member = await scrobbled("wren", [*pairs(FOLK[:2]), ("Garage Band", "Take 4")])
    await enrichment.enrich(app)
    known = await stored(app)
    for song in FOLK[:2]:
        row = known[song.title]
        assert (row.spotify_id, row.tempo, row.genres) == (song.spotify_id, song.tempo, ["folk"])
    assert known["Take 4"].spotify_id is known["Take 4"].genres is None
    sent = json.dumps([(call.query, call.body, dict(call.headers)) for call in services.calls])
    assert "wren" not in sent and str(member.id) not in sent and "api_key" not in sent

    services.calls.clear()
    clock.advance(days=13)
    await enrichment.enrich(app)
    assert not services.calls
    clock.advance(days=77)
    await enrichment.enrich(app)
    assert "Take 4" in json.dumps([call.body for call in services.called("spotify_id_from_metadata")])


async def test_a_remaster_with_a_guest_is_found_by_its_plain_title(scrobbled, app):
    title = f"{FOLK[0].title} (feat. Rua) - 2011 Remaster"
    await scrobbled("wren", [(FOLK[0].artist, title)])
    await enrichment.enrich(app)
    assert (await stored(app))[title].genres == ["folk"]


async def test_impossible_features_stay_missing(scrobbled, services, app):
    await scrobbled("wren", pairs(FOLK[:1]))
    row = {"href": f"https://open.spotify.com/track/{FOLK[0].spotify_id}", "tempo": 0, "energy": "high", "valence": 1}
    services.always["features"] = answer({"content": [row | {"key": 7}, {"href": None}]})
    await enrichment.enrich(app)
    song = (await stored(app))[FOLK[0].title]
    assert (song.tempo, song.energy, song.valence) == (None, None, 1)


async def test_lastfm_gives_genres_once_an_artist(lastfm_key, scrobbled, services, app):
    await scrobbled("wren", [(FOLK[0].artist, f"Unreleased {n}") for n in range(3)] + [("Garage Band", "Take 4")])
    await enrichment.enrich(app)
    known = await stored(app)
    assert [known[f"Unreleased {n}"].genres for n in range(3)] == [["folk"]] * 3
    artists = [call.query["artist"] for call in services.called("tags")]
    assert sorted(artists) == ["Garage Band", FOLK[0].artist]


async def test_an_outage_is_not_remembered_as_a_miss(scrobbled, services, app, clock):
    await scrobbled("wren", pairs(FOLK[:1]))
    services.always["*"] = answer(b"<html>")
    assert not (await enrichment.enrich(app)).asked
    services.always.clear()
    clock.advance(seconds=30)
    assert not (await enrichment.enrich(app)).refusals and (await stored(app))[FOLK[0].title].tempo


async def test_chosen_songs_can_get_their_spotify_ids_at_once(scrobbled, app):
    member = await scrobbled("wren", pairs(FOLK[:2]))
    await enrichment.find_spotify_ids(app, member.id, [(await stored(app))[FOLK[1].title].id])
    assert [(await stored(app))[song.title].spotify_id for song in FOLK[:2]] == [None, FOLK[1].spotify_id]


async def test_offline_asks_nothing(scrobbled, services, app):
    member = await scrobbled("wren", pairs(FOLK[:2]))
    offline = replace(app, settings=app.settings.model_copy(update={"offline": True}))
    await enrichment.Enrichment(offline).keep_up()
    await enrichment.find_spotify_ids(offline, member.id, [song.id for song in (await stored(app)).values()])
    with pytest.raises(UserError, match="AUXCORD_OFFLINE"):
        await enrichment.enrich(offline)
    assert not services.calls
