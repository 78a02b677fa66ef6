"""/now, from statuses and linked accounts."""

import pytest

from bot.history import now_playing
from tests.support.services import answer

ROUTES = {"lastfm": "recent", "listenbrainz": "playing_now"}


@pytest.fixture
async def member(services, lastfm_key, server):
    services.scrobbles["wren"] = []
    return await server.join()


@pytest.mark.parametrize("service", ROUTES)
async def test_a_linked_account_is_asked_only_when_nothing_else_plays_and_recording_is_on(service, member, services):
    await member.run(f"link {service}", username="wren")
    assert "Nothing is playing" in (await member.run("now")).text
    services.playing["wren"] = "Ivo", "Low Tide"
    assert "**Low Tide** · Ivo" in (await member.run("now")).text

    services.calls.clear()
    await member.starts("Foxglen", "Saltwater")
    assert "Saltwater" in (await member.run("now")).text
    await member.run("privacy pause")
    assert "Nothing is playing" in (await member.run("now")).text
    assert not services.calls


@pytest.mark.parametrize("service", ROUTES)
async def test_a_service_that_fails_or_is_slow_holds_up_no_answer(service, member, services, monkeypatch):
    await member.run(f"link {service}", username="wren")
    services.playing["wren"] = "Ivo", "Low Tide"
    with monkeypatch.context() as patch:
        patch.setattr(now_playing, "ACCOUNT_PATIENCE_S", 0)
        assert "Nothing is playing" in (await member.run("now")).text
    services.always[ROUTES[service]] = answer(status=500)
    assert "Nothing is playing" in (await member.run("now")).text


async def test_a_repeat_counts_the_play_before_it_and_a_resume_does_not_count_itself(member, server, clock):
    await member.starts("Foxglen", "A")
    clock.advance(seconds=100)
    await member.shows()
    clock.advance(hours=1)
    await member.starts("Foxglen", "A", position=100)
    assert "your first play" in (await member.run("now")).text
    clock.advance(seconds=100)
    await member.starts("Foxglen", "A")
    assert "your 2nd play" in (await member.run("now")).text
