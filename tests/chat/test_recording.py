"""Presence events in, through the real client, and stored plays out."""

import re

import pytest
from sqlalchemy import func, select

from bot.clock import to_ms
from bot.db.tables import complete_schema
from bot.db.tables.music import aliases, artists, plays
from bot.members import context
from bot.stats import listening
from tests.support.listeners import every_row
from tests.support.server import spotify_status


async def stored(server):
    await server.bot.recorder.flush()
    query = select(aliases.c.title, plays.c.played_ms // 1000, plays.c.skipped).join_from(
        plays, aliases, aliases.c.id == plays.c.alias
    )
    async with server.app.db.read() as conn:
        return [tuple(row) for row in await conn.execute(query.order_by(plays.c.id))]


@pytest.fixture
async def member(server):
    return await server.join()


async def test_a_song_left_early_is_a_skip_and_its_neighbours_are_not(server, member, clock):
    for title, seconds in (("A", 200), ("B", 40), ("C", 200)):
        await member.starts("Foxglen", title)
        clock.advance(seconds=seconds)
    await member.shows()
    assert await stored(server) == [("A", 200, False), ("B", 40, True), ("C", 200, False)]


async def test_nothing_is_stored_of_someone_who_has_not_started(server):
    bystander = await server.join(start=False)
    await bystander.listens(("Foxglen", "A"), ("Foxglen", "B"))
    assert "/start" in (await bystander.run("recent")).text
    async with server.app.db.read() as conn:
        filled = {
            n for n, t in complete_schema().tables.items() if await conn.scalar(select(func.count()).select_from(t))
        }
    assert filled <= {"state", "counters", "jobs"}


async def test_what_was_seen_just_before_start_is_not_recorded_after_it(server, clock):
    member = await server.join(start=False)
    for title in "AB":
        await member.starts("Foxglen", title)
        clock.advance(seconds=200)
    await member.run("start")
    await member.listens(("Foxglen", "C"))
    assert await stored(server) == [("C", 200, False)]


async def test_changes_while_the_servers_are_still_loading_are_timed_like_any_other(server, member, clock):
    await server.bot.on_shard_disconnect(0)
    await server.bot.on_shard_connect(0)
    for title, seconds in (("A", 100), ("B", 40), ("C", 200)):
        await member.starts("Foxglen", title)
        clock.advance(seconds=seconds)
    await server.bot.on_shard_ready(0)
    await member.shows()
    assert await stored(server) == [("A", 100, False), ("B", 40, True), ("C", 200, False)]


async def test_a_looped_song_is_a_play_each_time(server, member):
    await member.listens(*[("Foxglen", "Tin Orchard")] * 3, seconds=150)
    assert await stored(server) == [("Tin Orchard", 150, False)] * 3


async def test_a_pause_that_is_repeated_for_half_an_hour_is_one_listen(server, member, clock):
    await member.starts("Foxglen", "A", seconds=240)
    clock.advance(seconds=150)
    for _ in range(6):
        await member.shows()
        await server.bot.recorder.flush()
        clock.advance(minutes=5)
    assert await stored(server) == [("A", 150, False)]


async def test_a_skip_after_a_pause_reaches_the_model_at_once(server, member, clock):
    def outcomes(taste):
        return taste.recommender.corpus.histories[member.id].skipped.tolist()

    await member.listens(*[("Foxglen", f"Song {n}") for n in range(30)])
    await member.starts("Foxglen", "A")
    clock.advance(seconds=10)
    await member.shows()
    await member.run("recommend")
    await member.starts("Foxglen", "A", position=10)
    await member.starts("Foxglen", "B")
    await server.bot.recorder.flush()
    assert await server.app.models.taste.ask(outcomes) == [0] * 30 + [1]


async def test_resuming_hours_later_after_a_restart_completes_the_same_play(server, member, clock):
    await member.starts("Foxglen", "Long", seconds=600)
    clock.advance(seconds=300)
    await member.shows()
    assert await stored(server) == [("Long", 300, False)]
    await server.restart()
    clock.advance(hours=2)
    await member.starts("Foxglen", "Long", position=300, seconds=600)
    clock.advance(seconds=300)
    await member.shows()
    assert await stored(server) == [("Long", 600, False)]


async def test_a_stop_in_mid_song_writes_the_play_and_the_restart_carries_it_on(server, member, clock):
    status = spotify_status("Foxglen", "A", to_ms(clock()))
    await member.shows(status)
    clock.advance(seconds=30)
    server.bot.close_plays()
    assert await stored(server) == [("A", 30, None)]
    await server.restart()
    clock.advance(seconds=20)
    await member.shows(status)
    clock.advance(seconds=150)
    await member.starts("Foxglen", "B")
    assert await stored(server) == [("A", 200, False)]


async def test_events_replayed_after_a_dropped_connection_invent_no_skips(server, member, clock):
    began = to_ms(clock())
    await member.shows(spotify_status("Foxglen", "A", began))
    await server.bot.on_shard_disconnect(0)
    clock.advance(seconds=450)
    for title, offset in (("B", 200_000), ("C", 400_000), ("D", 410_000)):
        await member.shows(spotify_status("Foxglen", title, began + offset))
    await server.bot.on_shard_resumed(0)
    assert await stored(server) == [("A", 200, False), ("B", 200, False), ("C", 10, None)]


async def test_one_change_seen_on_two_servers_and_again_on_idling_is_one_listen(server, member, clock):
    twin = await (await server.another()).join(member)
    for title in "AB":
        status = spotify_status("Foxglen", title, to_ms(clock()))
        for state in ("online", "idle"):
            for person in (member, twin):
                await person.shows(status, status=state)
                await server.bot.recorder.flush()
            clock.advance(seconds=100)
    assert await stored(server) == [("A", 200, False)]


async def test_a_local_file_closes_the_song_before_it_and_is_not_stored(server, member, clock):
    await member.starts("Foxglen", "A")
    clock.advance(seconds=20)
    local = spotify_status("", "garage take 4", to_ms(clock()))
    await member.shows({key: value for key, value in local.items() if key not in ("sync_id", "state", "assets")})
    assert "local file" in (await member.run("now")).text
    clock.advance(seconds=200)
    await member.shows()
    assert await stored(server) == [("A", 20, True)]


@pytest.mark.parametrize(
    "oddity",
    [
        {"details": None},
        {"timestamps": {}},
        {"timestamps": {"start": "soon"}},
        {"timestamps": {"start": 2**70, "end": 2**70 + 1}},
        {"type": 3},
    ],
)
async def test_a_status_that_names_no_timed_song_is_no_play_and_recording_goes_on(server, member, clock, oddity):
    await member.starts("Foxglen", "Odd", **oddity)
    clock.advance(seconds=100)
    await member.listens(("Foxglen", "After\0 \ud800"))
    assert await stored(server) == [("After ?", 200, False)]


async def test_only_a_semicolon_separates_artists(server, member):
    await member.listens(("Moss & the Lanterns", "A"), ("Pia, the Builder", "B"), ("Ivo; Rua", "C"))
    async with server.app.db.read() as conn:
        assert set(await conn.scalars(select(artists.c.name))) == {
            "Moss & the Lanterns",
            "Pia, the Builder",
            "Ivo",
            "Rua",
        }


async def test_a_song_already_playing_at_start_is_recorded(server, clock):
    member = await server.join(start=False)
    await member.starts("Foxglen", "A")
    clock.advance(seconds=100)
    assert "being recorded" in (await member.run("start")).text
    clock.advance(seconds=100)
    await member.shows()
    assert await stored(server) == [("A", 200, False)]


async def test_nothing_from_a_pause_in_recording_is_kept(server, member, clock):
    await member.run("privacy pause")
    await member.listens(("Foxglen", "Secret"))
    await member.starts("Foxglen", "Still playing")
    clock.advance(seconds=100)
    await member.run("privacy resume")
    await member.listens(("Foxglen", "Open"))
    assert await stored(server) == [("Open", 200, False)]


@pytest.mark.parametrize("restart", [False, True])
async def test_a_song_from_a_pause_leaves_no_trace_when_its_status_is_sent_again(server, member, clock, restart):
    await member.run("privacy pause")
    status = spotify_status("Foxglen", "Secret", to_ms(clock()))
    await member.shows(status)
    clock.advance(seconds=100)
    await member.run("privacy resume")
    if restart:
        await server.restart()
    await member.shows(status, status="idle")
    assert "Secret" not in (await member.run("now")).text
    assert "Secret" not in str(await every_row(server.app.db))
    clock.advance(seconds=100)
    await member.listens(("Foxglen", "Open"))
    assert await stored(server) == [("Open", 200, False)]


async def test_recording_goes_on_after_our_clock_ran_two_hours_ahead(server, member, clock):
    status = spotify_status("Foxglen", "Odd", to_ms(clock()))
    clock.advance(hours=2)
    await member.shows(status)
    await server.bot.recorder.flush()
    clock.advance(hours=-2, seconds=200)
    await member.listens(*[("Foxglen", f"Song {number}") for number in range(30)])
    assert await stored(server) == [(title, 200, False) for title in ["Odd", *(f"Song {n}" for n in range(30))]]


async def test_no_control_character_of_a_status_is_stored_or_shown(server, member, clock):
    controls = "".join(char for char in map(chr, range(0xA0)) if not char.isprintable() and char not in "\t\n\r")
    await member.starts(f"Fox{controls}glen", f"Low\r\nTide{controls}", assets={"large_text": controls})
    assert "**Low Tide** · Foxglen" in (await member.run("now")).text
    clock.advance(seconds=200)
    await member.shows()
    assert await stored(server) == [("Low Tide", 200, False)]
    assert not re.search(r"\\x[019][0-9a-f]|\\u00[019]", str(await every_row(server.app.db)))


async def test_a_status_keeps_its_album_and_cover(server, member, clock):
    await member.starts("Foxglen", "A", assets={"large_text": "Harbour", "large_image": "spotify:ab67616d"})
    clock.advance(seconds=200)
    await member.shows()
    await server.bot.recorder.flush()
    ((song, _),) = await listening.recent(server.app, await context.on_discord(server.app, member.id, server.id), 5)
    assert (song.album, song.cover) == ("Harbour", "spotify:ab67616d")
