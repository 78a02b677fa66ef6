import pytest

from bot.members import consent
from bot.servers.crowns import holder
from tests.support.past import played


@pytest.mark.parametrize(
    ("plays", "expected"), [({}, None), ({1: 19}, None), ({1: 20}, 1), ({1: 30, 2: 30}, None), ({1: 30, 2: 31}, 2)]
)
def test_a_crown_takes_twenty_plays_and_a_clear_lead(plays, expected):
    assert holder(plays) == expected


async def test_crowns_follow_the_plays_of_those_who_are_here(server, app):
    ana, ben, stranger = await server.join("Ana"), await server.join("Ben"), await server.join("Cai", start=False)
    await played(app, ana.id, "Foxglen", "Saltwater", range(1, 16))
    await played(app, ana.id, "Foxglen", "Kiln", range(20, 30))
    await played(app, ben.id, "Foxglen", "Kiln", range(1, 4))
    await played(app, ben.id, "Foxglen", "Ember", range(40, 80), skipped=True)
    await played(app, stranger.id, "Foxglen", "Kiln", range(1, 90))
    await played(app, ana.id, "Gorran", "Tide", range(40, 62))
    await played(app, ben.id, "Gorran", "Tide", range(10, 40))

    text = (await ana.run("crowns")).text
    assert "holds 1 crown." in text and f"**Foxglen** · 25 plays\n-# 22 ahead of <@{ben.id}>" in text
    assert f"**Gorran** · 9 more plays to pass <@{ben.id}>" in text
    assert "**Gorran** · 30 plays" in (await ana.run("crowns", member=ben.actor)).text
    await consent.set_public_answers(app, ben.id, False)
    assert "Gorran" not in (await ana.run("crowns", member=ben.actor)).text
    await ben.run("privacy hide")
    assert "holds 2 crowns." in (await ana.run("crowns")).text
