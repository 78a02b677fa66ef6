import asyncio

import pytest
from sqlalchemy import select

from bot.db.tables.music import aliases, plays
from bot.history.accounts import linking, notices, sync
from bot.history.sources import Source
from bot.members import consent, context
from tests.support.services import DAY_S, Held, Scrobble, answer

both = pytest.mark.parametrize("service", ["lastfm", "listenbrainz"])
ROUTE = {"lastfm": "recent", "listenbrainz": "listens"}


@pytest.fixture
async def member(services, lastfm_key, server):
    services.scrobbles["wren"] = []
    return await server.join()


def second(clock):
    return int(clock().timestamp())


def history(clock, count, gap=300):
    return [Scrobble(second(clock) - gap * (n + 2), f"Artist {n % 7}", f"Song {n % 40}") for n in range(count)]


async def stored(app):
    async with app.db.read() as conn:
        query = (
            select(aliases.c.title, plays.c.skipped, plays.c.ended_ms)
            .join_from(plays, aliases, aliases.c.id == plays.c.alias)
            .order_by(plays.c.ended_ms)
        )
        return (await conn.execute(query)).all()


async def titles(app):
    async with app.db.read() as conn:
        return set(await conn.scalars(select(aliases.c.title)))


async def work(server, turns=1, **later):
    server.app.clock.advance(**later)
    for _ in range(turns):
        await server.background.run_due(sync.JOB)
        await server.background.run_due(notices.JOB)


@both
async def test_a_whole_history_arrives_across_a_restart_and_is_then_polled(
    service, member, server, services, clock, monkeypatch
):
    monkeypatch.setattr(sync, "PAGES_A_TURN", 1)
    services.scrobbles["wren"] = history(clock, 1100)
    services.playing["wren"] = ("Artist", "Still playing")
    reply = await member.run(f"link {service}", username="wren")
    assert reply.private and "being read" in reply.text and not await stored(server.app)

    await work(server)
    first = len(await stored(server.app))
    assert first in (200, 1000) and f"{first:,} plays so far" in (await member.press(reply, "progress")).text
    await server.restart()
    services.calls.clear()
    await work(server, turns=8)
    assert [play.ended_ms for play in await stored(server.app)] == sorted(
        s.at * 1000 for s in services.scrobbles["wren"]
    )
    assert len(services.calls) == {"lastfm": 5, "listenbrainz": 3}[service]
    assert "The whole history is in: 1,100 plays" in (await member.run("link status")).text

    services.scrobbles["wren"].append(Scrobble(second(clock) + 10, "Artist", "New"))
    await work(server, minutes=4)
    assert len(await stored(server.app)) == 1100
    await work(server, turns=3, minutes=1)
    assert len(await stored(server.app)) == 1101 and "Still playing" not in await titles(server.app)


@both
async def test_a_scrobble_sent_days_late_is_found(service, member, server, services, clock):
    await member.run(f"link {service}", username="wren")
    await work(server)
    services.scrobbles["wren"].append(Scrobble(second(clock) - 5 * DAY_S, "Artist", "On a flight"))
    await work(server, turns=2, days=1)
    assert await titles(server.app) == {"On a flight"}


@both
async def test_a_play_also_seen_on_discord_counts_once_and_keeps_its_skip(service, member, server, services, clock):
    services.scrobbles["wren"] = [Scrobble(second(clock), "Foxglen", "Saltwater")]
    await member.starts("Foxglen", "Saltwater")
    clock.advance(seconds=45)
    await member.listens(("Foxglen", "Low Tide"))
    services.scrobbles["wren"].append(Scrobble(second(clock) + 60, "Foxglen", "On the phone"))
    clock.advance(minutes=10)
    await member.run(f"link {service}", username="wren")
    await work(server)
    seen = [("Saltwater", True), ("Low Tide", False)]
    assert [play[:2] for play in await stored(server.app)] == [*seen, ("On the phone", None)]

    assert "2 plays went too" in (await member.run("unlink", remove=True)).text
    assert [play[:2] for play in await stored(server.app)] == seen
    assert "On the phone" not in await titles(server.app)


async def test_unlinking_keeps_plays_until_asked_and_linking_again_adds_none_twice(member, server, services, clock):
    services.scrobbles["wren"] = history(clock, 30)
    for _ in range(2):
        await member.run("link lastfm", username="wren")
        await work(server)
        reply = await member.run("unlink")
        assert "stays: 30 plays" in reply.text and len(await stored(server.app)) == 30
    services.calls.clear()
    await work(server, hours=1)
    assert not services.calls and "No account is linked" in (await member.run("unlink")).text
    await member.press(reply, "Delete")
    assert not await titles(server.app)


async def test_two_services_with_one_history_count_each_play_once(member, server, services, clock):
    services.scrobbles["wren"] = history(clock, 30)
    await member.run("link lastfm", username="wren")
    await member.run("link listenbrainz", username="wren")
    await work(server)
    assert "Say which" in (await member.run("unlink")).text
    assert len(await stored(server.app)) == 30
    await member.run("unlink", service="lastfm", remove=True)
    assert len(await stored(server.app)) == 30


@pytest.mark.parametrize("linked_first", [True, False])
async def test_nothing_from_a_pause_is_ever_stored(linked_first, member, server, services, clock):
    def scrobble(title, minutes):
        services.scrobbles["wren"].append(Scrobble(second(clock), "Artist", title))
        clock.advance(minutes=minutes)

    if linked_first:
        await member.run("link lastfm", username="wren")
    scrobble("Before", 6)
    scrobble("Why I paused", 1)
    await member.run("privacy pause")
    scrobble("During", 20)
    await member.run("privacy pause")
    services.calls.clear()
    await work(server)
    assert not services.calls
    await member.run("privacy resume")
    scrobble("After", 6)
    await member.run("link lastfm", username="wren")
    await member.run("link listenbrainz", username="wren")
    await work(server, turns=2)
    assert await titles(server.app) == {"Before", "After"}


@pytest.mark.parametrize("ending", ["erase", "unlink", "pause", "hide"])
async def test_a_page_on_its_way_is_dropped_when_consent_ends(ending, member, server, services, clock):
    services.scrobbles["wren"] = history(clock, 30)
    await member.run("link listenbrainz", username="wren")
    services.faults["listens"] = [held := Held()]
    reading = asyncio.create_task(work(server))
    await held.reached()
    match ending:
        case "erase":
            await consent.erase(server.app, member.id)
        case "unlink":
            await linking.unlink(server.app, member.id, None, remove=False)
        case "pause":
            await consent.set_paused(server.app, member.id, True)
        case "hide":
            await consent.hide(server.app, server.id, [member.id])
    held.release()
    await reading
    services.calls.clear()
    await work(server, days=1)
    assert not await titles(server.app) and not services.calls
    if ending == "erase" and server.app.db.file:
        assert b"wren" not in server.app.db.file.read_bytes()


@pytest.mark.parametrize(
    ("service", "typed", "words"),
    [
        ("lastfm", "nobody", "no user of that name"),
        ("listenbrainz", "who/is this?", "no user of that name"),
        ("lastfm", "shy", "Hide recent listening"),
        ("listenbrainz", "..", "not a user name"),
        ("lastfm", "x" * 500, "not a user name"),
    ],
)
async def test_an_account_that_cannot_be_read_is_not_linked(service, typed, words, member, services):
    services.private.add("shy")
    assert words in (await member.run(f"link {service}", username=typed)).text
    assert "No account is linked" in (await member.run("link status")).text


async def test_refusals_say_what_to_do(member, server, services, monkeypatch):
    services.scrobbles["finch"] = []
    await member.run("link lastfm", username="wren")
    assert "already linked, as wren" in (await member.run("link lastfm", username="finch")).text
    stranger = await server.join("Stranger", start=False)
    services.calls.clear()
    assert "/start" in (await stranger.run("link lastfm", username="finch")).text and not services.calls
    monkeypatch.delenv("AUXCORD_LASTFM_API_KEY")
    assert "needs a key" in (await member.run("link lastfm", username="wren")).text


@pytest.mark.parametrize(
    "typed",
    [" wren b ", "@wren b", "https://www.last.fm/de/user/wren%20b/library?page=2", "listenbrainz.org/user/wren%20b/"],
)
def test_a_name_may_be_typed_or_pasted(typed):
    assert linking.account_in(typed) == "wren b"


async def test_a_profile_made_private_later_tells_its_owner_once_and_recovers(member, server, services, clock):
    await member.run("link lastfm", username="wren")
    services.private.add("wren")
    for _ in range(3):
        await work(server, hours=1)
    (notice,) = member.actor.user.dm_channel.history()
    assert "cannot be read" in notice.embeds[0].title
    assert "hides its listening" in (await member.run("link status")).text
    services.private.clear()
    await work(server, hours=1)
    assert "whole history is in" in (await member.run("link status")).text


@both
async def test_a_long_rate_limit_is_kept_across_a_restart_and_delays_nothing(service, member, server, services, clock):
    services.scrobbles["wren"] = history(clock, 3)
    services.faults[ROUTE[service]] = [answer({}, 429, Retry_After=60_000)]
    reply = await member.run(f"link {service}", username="wren")
    assert "is linked" in reply.text and f"asked again <t:{second(clock) + 60_000}:R>" in reply.text
    await server.restart()
    await work(server, seconds=59_999)
    await member.run(f"link {service}", username="wren")
    assert len(services.calls) == 1
    await work(server, seconds=1)
    assert len(await stored(server.app)) == 3


async def test_a_service_that_hangs_does_not_hold_up_linking(member, server, services, monkeypatch):
    monkeypatch.setattr(linking, "CHECK_S", 0.2)
    services.faults["listens"] = [Held()]
    ctx = await context.on_discord(server.app, member.id, server.id)
    linked = await linking.link(server.app, ctx, Source.LISTENBRAINZ, "wren")
    assert linked.account == "wren" and linked.problem is None
