import asyncio
import json
from dataclasses import replace

import pytest
from sqlalchemy import func, select

from bot.catalog import enrichment
from bot.db import state
from bot.db.tables.integrations import lookups
from bot.db.tables.music import related_songs, songs
from bot.errors import UserError
from bot.members import consent
from tests.support.services import GENRE, SCENES, Held, Scrobble, answer, similar_to, tempo_of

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
        return {row.title: row for row in await conn.execute(select(songs))}


async def rows_in(app, table):
    async with app.db.read() as conn:
        return await conn.scalar(select(func.count()).select_from(table))


async def refits(app):
    async with app.db.read() as conn:
        return (await state.counts(conn))[state.Counter.CATALOG]


async def test_ten_plays_on_an_empty_server_lead_to_music_that_nobody_there_has_played(server, app):
    member = await server.join()
    await member.listens(*pairs(FOLK))
    assert not (await member.run("discover")).titles

    background = asyncio.create_task(server.background.run())
    async with asyncio.timeout(60):
        while not await refits(app):
            await asyncio.sleep(0.05)
    background.cancel()
    await asyncio.wait([background])

    reply = await member.run("discover")
    unheard = {song.title for song in GENRE if GENRE[song] == "folk" and song not in FOLK}
    assert len(reply.titles) == 10 and set(reply.titles) <= unheard
    await member.choose(reply, "Like", reply.titles[0])


async def test_one_servers_listening_shows_on_no_other(server, app):
    other = await server.another()
    folk, doom = await server.join("Folk"), await other.join("Doom")
    await folk.listens(*pairs(FOLK[:3]))
    await doom.listens(*pairs(DOOM))
    await enrichment.enrich(app)
    assert not any(song.public for song in (await stored(app)).values())
    for member, own, foreign in ((folk, "Moss", "Slate"), (doom, "Slate", "Moss")):
        for command in ("discover", "recommend"):
            reply = await member.run(command, count=25)
            assert own in reply.text and foreign not in reply.text
        assert not any(foreign in name for name in await member.complete("recommend", "song", f"{foreign} Tune"))


async def test_names_alone_gain_ids_features_and_genres_and_nothing_is_asked_twice(scrobbled, services, app, clock):
    member = await scrobbled("wren", [*pairs(FOLK[:2]), ("Garage Band", "Take 4")])
    await enrichment.enrich(app)
    known = await stored(app)
    for song in (*FOLK[:2], *similar_to(FOLK[0])):
        row = known[song.title]
        assert (row.spotify_id, row.tempo, row.genres) == (song.spotify_id, tempo_of(song), ["folk"])
    assert known["Take 4"].spotify_id is known["Take 4"].genres is None
    assert await refits(app) == 1
    sent = json.dumps([(call.query, call.body, dict(call.headers)) for call in services.calls])
    assert "wren" not in sent and str(member.id) not in sent and "api_key" not in sent

    services.calls.clear()
    clock.advance(days=89)
    await enrichment.enrich(app)
    assert not services.calls and await refits(app) == 1
    clock.advance(days=2)
    await enrichment.enrich(app)
    assert [[row["track_name"] for row in call.body] for call in services.called("spotify_id_from_metadata")] == [
        ["Take 4"]
    ]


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


async def test_the_most_played_come_first_and_a_newcomer_does_not_wait(scrobbled, services, app):
    first, second, third = pairs(FOLK[:3])
    await scrobbled("wren", [third] * 2 + [first] * 9 + [second] * 5)
    await scrobbled("finch", pairs(DOOM[:1]))
    await enrichment.run_round(app, enrichment.EnrichmentProgress())
    asked = [call.body[0]["recording_mbids"][0] for call in services.called("similar_recordings")]
    assert asked == [song.mbid for song in (FOLK[0], DOOM[0], FOLK[1], FOLK[2])]


@pytest.mark.parametrize("working", [{"acr_lookup", "similar_recordings"}, {"search", "related", "top"}, {"alike"}])
async def test_any_one_source_of_similar_songs_is_enough(working, lastfm_key, scrobbled, services, app):
    await scrobbled("wren", pairs(FOLK[:2]))
    services.always["*"] = answer(b"Down for maintenance", 503)
    services.faults.update({route: [None] * 100 for route in working})
    done = await enrichment.enrich(app)
    assert done.refusals and len(await stored(app)) > 12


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
    assert not (await enrichment.enrich(app)).asked and not await rows_in(app, lookups)
    services.always.clear()
    clock.advance(seconds=30)
    assert not (await enrichment.enrich(app)).refusals and (await stored(app))[FOLK[0].title].tempo


async def test_a_song_that_a_service_always_fails_on_does_not_hold_up_the_rest(scrobbled, services, app, clock):
    await scrobbled("wren", pairs([FOLK[0], FOLK[0], FOLK[1]]))
    services.faults["similar_recordings"] = [answer({}, 500)] * 3
    for _ in range(4):
        await enrichment.run_round(app, enrichment.EnrichmentProgress())
        clock.advance(minutes=5)
    asked = [call.body[0]["recording_mbids"][0] for call in services.called("similar_recordings")]
    assert asked == [FOLK[0].mbid] * 3 + [FOLK[1].mbid]


async def test_a_played_song_under_another_credit_is_not_offered_as_new(server, services, app):
    member, song = await server.join(), FOLK[0]
    await member.starts(song.artist, song.title, sync_id=song.spotify_id)
    app.clock.advance(seconds=200)
    await member.listens()
    credit = f"{song.artist} & Friend"
    services.always["similar_recordings"] = answer(
        [{"recording_name": song.title, "artist_credit_name": credit, "score": 9}]
    )
    found = {"artist_name": credit, "track_name": song.title, "spotify_track_ids": [song.spotify_id]}
    services.always["spotify_id_from_metadata"] = answer([found])
    await enrichment.enrich(app)
    async with app.db.read() as conn:
        offered = set(
            await conn.scalars(select(songs.c.artist).join(related_songs, related_songs.c.other == songs.c.id))
        )
    assert offered and credit not in offered


async def test_erasure_takes_what_was_fetched_and_stops_the_asking(scrobbled, services, app):
    stays, goes = await scrobbled("finch", pairs(DOOM[:1])), await scrobbled("wren", pairs(FOLK[:1] * 3 + FOLK[1:4]))
    services.faults["similar_recordings"] = [None, None, held := Held()]
    working = asyncio.create_task(enrichment.enrich(app))
    await held.reached()
    assert len(await stored(app)) > 15
    await consent.erase(app, goes.id)
    services.calls.clear()
    held.release()
    await working
    sent = json.dumps([(call.query, call.body) for call in services.calls])
    assert "Moss" not in sent and not any(song.mbid in sent for song in FOLK)
    assert all("Slate" in title for title in await stored(app))
    assert {song.title for song in similar_to(DOOM[0])} <= set(await stored(app))
    await consent.erase(app, stays.id)
    assert not await stored(app) and not await rows_in(app, lookups)


async def test_chosen_songs_can_get_their_spotify_ids_at_once(scrobbled, app):
    await scrobbled("wren", pairs(FOLK[:2]))
    await enrichment.find_spotify_ids(app, [(await stored(app))[FOLK[1].title].id])
    assert [(await stored(app))[song.title].spotify_id for song in FOLK[:2]] == [None, FOLK[1].spotify_id]


async def test_offline_asks_nothing(scrobbled, services, app):
    await scrobbled("wren", pairs(FOLK[:2]))
    offline = replace(app, settings=app.settings.model_copy(update={"offline": True}))
    await enrichment.keep_up(offline)
    await enrichment.find_spotify_ids(offline, [song.id for song in (await stored(app)).values()])
    with pytest.raises(UserError, match="AUXCORD_OFFLINE"):
        await enrichment.enrich(offline)
    assert not services.calls
