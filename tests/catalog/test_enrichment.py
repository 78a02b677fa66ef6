import asyncio
import json
import sqlite3
import zlib
from contextlib import closing
from dataclasses import replace

import pytest
from sqlalchemy import select

from bot.catalog import enrichment, world
from bot.catalog.enrichment.schedule import WEEK_MS, FetchSchedule
from bot.catalog.sql import songs as songs_sql
from bot.clock import to_ms
from bot.db.tables.music import aliases, found_facts, songs
from bot.errors import UserError
from bot.members import consent
from tests.support.services import SCENES, Held, Scrobble, answer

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


def cached(app):
    with closing(sqlite3.connect(app.settings.data_dir / "world.db")) as conn:
        return [answer for (answer,) in conn.execute("SELECT answer FROM answers")]


def words_in(answers):
    return b"".join(map(zlib.decompress, answers))


async def test_a_song_played_live_soon_has_its_year_cover_and_popularity(server, app):
    member, song, work = await server.join(), FOLK[1], enrichment.Enrichment(app)
    await work.keep_up()
    await member.listens((song.artist, song.title))
    await work.keep_up()
    row = (await stored(app))[song.title]
    async with app.db.read() as conn:
        (seen,) = await songs_sql.in_order(conn, [row.id], songs_sql.Viewer.alone(member.id))
    assert row.year == seen.year == song.year and 0 < row.popularity < 1 and seen.cover


@pytest.mark.parametrize(("claimed", "tempo"), [(FOLK[0], FOLK[0].tempo), (DOOM[0], None)])
async def test_a_members_spotify_id_gives_features_only_if_it_is_that_songs(claimed, tempo, scrobbled, services, app):
    await scrobbled("wren", [(FOLK[0].artist, FOLK[0].title, {"spotify_id": claimed.spotify_id})])
    services.always["spotify_id_from_metadata"] = answer([])
    await enrichment.enrich(app)
    assert (await stored(app))[FOLK[0].title].tempo == tempo


async def test_everyones_first_discoveries_come_before_anyones_facts(scrobbled, services, app):
    await scrobbled("wren", pairs(FOLK[:2]))
    await scrobbled("finch", pairs(DOOM[:1]))
    work = enrichment.Enrichment(app)
    assert await work.step() and await work.step()
    assert b"Moss Tune 5.0" in words_in(cached(app)) and b"Slate Tune 5.0" in words_in(cached(app))
    assert not services.called("features")


async def test_a_song_that_a_service_always_fails_on_does_not_hold_up_the_rest(scrobbled, services, app, clock):
    async def fail_on_the_first(usual):
        return await answer({}, 500)(usual) if FOLK[0].artist in services.called("search")[-1].query["q"] else usual()

    await scrobbled("wren", pairs([FOLK[0]] * 5 + FOLK[1:4]))
    services.always["search"] = fail_on_the_first
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("bot.integrations.gate.CALLS_AT_ONCE", 1)  # as at the real pace
        for _ in range(4):
            await enrichment.enrich(app)
            clock.advance(hours=1)
    assert all(song.artist in json.dumps([call.query for call in services.called("search")]) for song in FOLK[1:4])


@pytest.mark.parametrize("erasing", [True, False])
async def test_an_erasure_or_undo_sweeps_the_cache_and_costs_others_nothing(erasing, scrobbled, services, app):
    await scrobbled("finch", pairs(DOOM[:2]))
    goes = await scrobbled("wren", pairs(FOLK[:3]))
    await enrichment.enrich(app)
    async with world.fetching(app, 60) as fetcher:
        assert (await world.find_songs(fetcher, "Neon Tune 1.1")).clear
    theirs = [one for one in cached(app) if b"Moss" in words_in([one]) or b"Neon" in words_in([one])]
    file = app.settings.data_dir / "world.db"
    assert any(one[:40] in file.read_bytes() for one in theirs)

    services.calls.clear()
    await (consent.erase(app, goes.id) if erasing else goes.run("unlink", remove=True))
    left = words_in(cached(app))
    assert b"Slate" in left and b"Moss" not in left and b"Neon" not in left
    assert not any(one[:40] in file.read_bytes() for one in theirs)
    await enrichment.enrich(app)
    assert not services.calls


async def test_an_erasure_stops_the_asking_and_what_was_under_way_is_not_kept(scrobbled, services, app):
    goes = await scrobbled("wren", pairs(FOLK[:3]))
    services.always["*"] = held = Held()
    working = asyncio.create_task(enrichment.enrich(app))
    await held.reached()
    await consent.erase(app, goes.id)
    services.calls.clear()
    held.release()
    await working
    assert not services.calls and not (app.settings.data_dir / "world.db").exists()


@pytest.fixture
def stages_run(monkeypatch):
    """The stage of each run, in order. The stages still do their work."""
    noted, ran = [], FetchSchedule.ran
    monkeypatch.setattr(FetchSchedule, "ran", lambda self, stage, *rest: (noted.append(stage), ran(self, stage, *rest)))
    return noted


async def test_a_restart_repeats_only_what_is_unfinished(scrobbled, stages_run, services, app, clock):
    async def after_a_restart():
        stages_run.clear()
        await enrichment.Enrichment(app).keep_up()
        return len(stages_run)

    await scrobbled("wren", pairs(FOLK[:1]))
    services.faults["features"] = [answer(b"", 503)]
    assert await after_a_restart() == 4
    clock.advance(minutes=1)
    assert await after_a_restart() == 4 and await after_a_restart() == 0
    await scrobbled("finch", pairs(DOOM[:1]))
    assert await after_a_restart() == 4
    (app.settings.data_dir / "world.db").unlink()
    assert await after_a_restart() == 8


async def test_a_few_scrobbles_start_no_stage_and_the_routine_is_daily_only_for_discoveries(
    scrobbled, stages_run, services, server, app, clock
):
    async def after_scrobbling(count, **later):
        clock.advance(**later)
        now = int(clock().timestamp())
        services.scrobbles["wren"][:0] = [Scrobble(now - 300 * n, *pairs(FOLK)[0]) for n in range(count)]
        await server.background.run_due("link")
        stages_run.clear()
        await work.keep_up()
        return list(stages_run)

    member, work = await scrobbled("wren", pairs(FOLK[:2]) * 100), enrichment.Enrichment(app)
    clock.advance(milliseconds=-(to_ms(clock()) + member.id) % WEEK_MS)  # to the start of the member's week
    await work.keep_up()
    assert await after_scrobbling(1, hours=1) == []
    assert await after_scrobbling(1, days=1) == [2]
    assert await after_scrobbling(0, days=2) == []
    assert await after_scrobbling(200, days=1) == [0, 1, 2, 3]
    assert await after_scrobbling(0, days=3) == [0, 1, 2, 3]
