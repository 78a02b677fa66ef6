"""`auxcord link player` and `auxcord serve`, as real processes."""

import json
import re
import time

import aiohttp

from tests.support.process import READY, started
from tests.support.scrobblers import Scrobbler, listen_of


async def output_of(*arguments):
    async with started(*arguments, "--json") as command:
        assert await command.exit_code() == 0, command.output
        return json.loads(command.output)


async def test_an_acknowledged_listen_survives_a_kill(settings):
    made = await output_of("link", "player")
    assert made["url"] == "http://127.0.0.1:8737"
    async with started("serve", environment={"AUXCORD_WEB_PORT": "0"}) as serving, aiohttp.ClientSession() as session:
        await serving.says(READY)
        port = re.search(r"served on .*, port (\d+)", serving.output)[1]
        player = Scrobbler(session, f"http://127.0.0.1:{port}", made["token"])
        assert (await player.submit("single", listen_of("Saltwater", int(time.time())))).status == 200
        await serving.kill()
        assert made["token"] not in serving.output
    assert [play["title"] for play in await output_of("recent")] == ["Saltwater"]
