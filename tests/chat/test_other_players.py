"""Statuses of players other than Spotify, through the real client."""

import random

import pytest

from bot.clock import to_ms
from bot.members.sql import members
from tests.chat.test_recording import stored
from tests.support.listeners import every_row
from tests.support.server import spotify_status
from tests.support.statuses import SHAPES, player_status


@pytest.fixture
async def member(server):
    return await server.join()


@pytest.fixture
async def early_member(server, member):
    """Opted in when only Spotify was recorded."""
    async with server.app.db.write() as conn:
        await members.change(conn, member.id, other_players=None)
    return member


def playing(clock, player, title, position=0, **changes):
    start = to_ms(clock()) - position * 1000
    if player == "Spotify":
        return spotify_status("Foxglen", title, start, **changes)
    return player_status(player, "Foxglen", title, start, **changes)


async def test_every_player_gives_plays_skips_and_pauses(server, member, clock):
    for player in SHAPES:
        for status, seconds in (("A", 200), ("B", 20), ("C", 70), ("paused", 500), ("resumed", 130)):
            changes = {"paused": {"timestamps": {}}, "resumed": {"position": 70}}.get(status, {})
            await member.shows(playing(clock, player, "C" if changes else status, **changes))
            clock.advance(seconds=seconds)
        await member.shows()
        await server.bot.recorder.flush()
    assert await stored(server) == [("A", 200, False), ("B", 20, True), ("C", 200, False)] * len(SHAPES)


async def test_a_player_that_gives_no_length_still_gives_repeats_and_skips(server, member, clock):
    for title, seconds in (("A", 180), ("A", 180), ("B", 20), ("Podcast", 3000), ("C", 100)):
        await member.shows(playing(clock, "YouTube Music (PreMiD)", title, timestamps={"start": to_ms(clock())}))
        clock.advance(seconds=seconds)
    assert "1:40 ·" in (await member.run("now")).text
    await member.shows()
    assert await stored(server) == [("A", 180, False), ("A", 180, False), ("B", 20, True), ("C", 100, False)]


@pytest.mark.parametrize("seed", range(4))
async def test_two_players_that_show_one_song_make_one_play(server, member, clock, seed):
    """The second lags, has another idea of the length, and may come late or leave early."""
    rng, truth = random.Random(seed), []
    first, second = rng.sample(["Spotify", *SHAPES], 2)
    mirrored = []
    for number in range(8):
        title, seconds, lag = f"Song {number}", rng.choice([20, 120, 200]), rng.randint(1, 5)
        status = playing(clock, first, title)
        await member.shows(status, *mirrored)
        clock.advance(seconds=lag)
        mirrored = [playing(clock, second, title, position=lag - 1, seconds=201)] * (rng.random() < 0.8)
        await member.shows(*mirrored, status)
        clock.advance(seconds=10)
        mirrored *= rng.random() < 0.6
        await member.shows(status, *mirrored)
        clock.advance(seconds=seconds - lag - 10)
        if rng.random() < 0.5:
            await server.bot.recorder.flush()
        truth.append((title, seconds, seconds < 60))
    await member.shows(playing(clock, first, "Last"), playing(clock, second, "Last"))
    found = sorted(await stored(server))
    assert [(title, skipped) for title, _, skipped in found] == [(title, skipped) for title, _, skipped in truth]
    assert all(abs(one[1] - other[1]) <= 5 for one, other in zip(found, truth, strict=True))


async def test_starting_another_player_is_no_skip(server, member, clock):
    await member.shows(playing(clock, "Spotify", "A"))
    clock.advance(seconds=20)
    await member.shows(playing(clock, "Plex", "B"))
    clock.advance(seconds=200)
    await member.shows()
    assert await stored(server) == [("A", 20, None), ("B", 200, False)]


async def test_help_names_the_player_and_whether_it_counts(server, member, clock):
    for changes, verdict in (
        ({}, "Your Plex status is showing, and being recorded"),
        ({"seconds": 3600}, "Your Plex status is showing, but is not recorded"),
        ({"application_id": "77", "name": "**Pod**casts"}, r"Your \*\*Pod\*\*casts status is not recorded"),
        ({"type": 3}, "No music status"),
    ):
        await member.shows(playing(clock, "Plex", "A", **changes))
        assert verdict in (await member.run("help")).text


async def test_a_member_who_opted_in_for_spotify_alone_is_asked_once_and_first(server, early_member, clock):
    assert "Record your other players?" not in (await early_member.run("settings")).text
    for title in ("Secret 1", "Secret 2"):
        await early_member.shows(playing(clock, "Plex", title), playing(clock, "Spotify", "A"))
        reply = await early_member.run("start")
        assert reply.private and ("Record your other players?" in reply.text) == (title == "Secret 1")
        clock.advance(seconds=200)
    await early_member.shows(playing(clock, "Plex", "B"))
    offer = await early_member.run("help")
    assert "Plex status is showing, but is not recorded" in offer.text
    assert "Secret" not in str(await every_row(server.app.db))

    await early_member.press(offer, "other players")
    clock.advance(seconds=200)
    await early_member.shows()
    assert [title for title, _, _ in await stored(server)] == ["A", "A", "B"]


async def test_other_players_can_be_switched_off_in_mid_song(server, member, clock):
    await member.shows(playing(clock, "Plex", "Secret"))
    clock.advance(seconds=100)
    await member.run("privacy players", record=False)
    await member.listens(("Foxglen", "A"))
    assert await stored(server) == [("A", 200, False)]
    assert "Secret" not in str(await every_row(server.app.db))
