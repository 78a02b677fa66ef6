"""A machine with room for one worker draws its pictures in that worker."""

import io

import pytest
from PIL import Image

from bot.app import open_app
from bot.charts import canvas, posters
from bot.settings import Settings


@pytest.fixture
async def app(own_environment, clock, monkeypatch):
    monkeypatch.setenv("AUXCORD_WORKERS", "1")
    monkeypatch.delattr(canvas, "png")  # so that no picture can be made in this process
    monkeypatch.delattr(posters, "encoded")
    async with open_app(Settings.load(), clock) as opened:
        yield opened


async def test_every_picture_is_drawn_in_the_worker(server):
    (member,) = await server.crowd(1)
    for command in ("taste", "skips report", "recap", "chart", "artist"):
        reply = await member.run(command)
        assert Image.open(io.BytesIO(await reply.files[0].read())).width > 700
