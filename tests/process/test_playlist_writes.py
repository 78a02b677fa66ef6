import pytest

from bot.clock import wall_clock
from bot.demo.server import populate
from tests.support.playlists import run_jobs
from tests.support.process import eventually, started


@pytest.mark.parametrize("route", ["POST me/playlists", "PUT playlists/items"])
async def test_sigkill_in_mid_write_doubles_nothing(app, clock, spotify, route):
    clock.now = wall_clock()
    spotify.stock(await populate(app, members=(1,), days=5))
    await spotify.sign_in(app)
    stall = spotify.stall(route)
    async with started("playlist", "create", "top", "-n", 8, "--member", 1) as process:
        await eventually(lambda: stall.reached.is_set() or not process.running)
        assert process.running, process.output
        await process.kill()

    clock.now = wall_clock()
    clock.advance(minutes=3)
    await run_jobs(app)
    (playlist,) = spotify.made
    assert len(playlist["tracks"]) == len(set(playlist["tracks"])) == 8
    assert spotify.calls.count("POST me/playlists") == 1
