"""What happens in Discord and to players while the database cannot be reached."""

from contextlib import contextmanager

import pytest
from sqlalchemy import event

from bot.db import faults
from bot.members import consent
from tests.support.scrobblers import listen_of, serving_players


@contextmanager
def outage(server):
    def refuse(*_):
        raise faults.Unreachable

    server.expects_faults, engine = True, server.app.db.engine.sync_engine
    event.listen(engine, "before_execute", refuse)
    yield
    event.remove(engine, "before_execute", refuse)


async def is_visible(server, person):
    return (await consent.status(server.app, person.id, server.id)).visible_here


async def test_a_member_who_leaves_during_an_outage_is_hidden_after_it(server):
    stays, leaves = await server.join("Stays"), await server.join("Leaves")
    with outage(server):
        server.guild.remove_member(leaves.actor)
        await server.env.settle()
        with pytest.raises(faults.Unreachable):
            await server.bot.check_departures()
    assert await is_visible(server, leaves)
    await server.bot.check_departures()
    assert await is_visible(server, stays) and not await is_visible(server, leaves)


async def test_a_command_names_the_outage_and_logs_no_traceback(server, caplog):
    member = await server.join()
    with outage(server):
        assert "PostgreSQL cannot be reached" in (await member.run("recent")).text
    assert faults.UNREACHABLE in caplog.text and "Traceback" not in caplog.text


async def test_each_outage_is_logged_once_however_often_players_try(server, clock, caplog):
    async with serving_players(server.app) as link:
        player, now = await link(await server.join()), int(clock().timestamp())
        for outages in (1, 2):
            with outage(server):
                assert [(await player.submit("single", listen_of("A", now))).status for _ in range(3)] == [503] * 3
            await player.scrobbles("A", now)
            assert caplog.text.count(faults.UNREACHABLE) == outages
