"""Draws the README's pictures, by running Auxcord's commands on the demo's invented server.

Usage: python -m docs.pictures
It needs the development dependencies and Chromium, and looks best with the Inter font.
"""

import asyncio
import os
import shlex
import subprocess
import sys
import tempfile
from datetime import date
from pathlib import Path

from PIL import Image

from bot.app import open_app
from bot.chat.client import Auxcord
from bot.chat.connection import log_in
from bot.covers import cache, fetching
from bot.demo.server import GUILD, MEMBERS, populate
from bot.members.context import on_discord
from bot.settings import Settings
from bot.stats import listening
from bot.stats.periods import YEAR
from docs.pictures import messages
from docs.pictures.covers import cover
from tests.support.gateway import loopback_discord

FOLDER, MEMBER = Path(__file__).parent, MEMBERS[0]
PICTURES = {
    "recap.png": "recap --period 'last year' --picture",
    "collage.png": "chart --size 4 --period year --picture",
}
MESSAGES = {
    "recommend.png": ("recommend", {"count": 6}),
    "group.png": ("group", {"count": 6}),
}


async def paint_covers(app):
    top = await listening.top(app, await on_discord(app, MEMBER, GUILD), listening.Ranked.ALBUMS, YEAR, 16)
    covers = {fetching.cache_key(album): cover(number) for number, (album, _) in enumerate(top.entries)}
    cache.write(app.settings.data_dir, covers, 10**8)


async def draw_messages():
    async with loopback_discord({GUILD: MEMBERS}) as server:
        os.environ.update(server.environment)
        async with open_app(Settings.load(), serving=True) as app, Auxcord(app) as bot:
            today = app.clock().date()
            await populate(app, days=(today - date(today.year - 1, 1, 1)).days)
            await paint_covers(app)
            await asyncio.gather(app.models.taste.refresh(), app.models.names.refresh())
            await log_in(bot)
            connection = asyncio.create_task(bot.connect())
            await bot.wait_until_ready()
            for name, (command, options) in MESSAGES.items():
                exchange = await (await server.send(GUILD, MEMBER, command, **options)).answer(holding="1.")
                await messages.draw(FOLDER / name, command, options, exchange.messages[-1])
            connection.cancel()


def draw_pictures():
    for name, command in PICTURES.items():
        line = [sys.executable, "-m", "bot", *shlex.split(command), FOLDER / name, "--member", str(MEMBER)]
        subprocess.run(line, check=True, stdout=subprocess.DEVNULL)
        with Image.open(FOLDER / name) as picture:
            picture.thumbnail((900, 1200))
            picture.save(FOLDER / name, optimize=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as data:
        os.environ.update(AUXCORD_DATA_DIR=data, AUXCORD_DATABASE_URL=f"sqlite:///{data}/demo.db", AUXCORD_OFFLINE="1")
        asyncio.run(draw_messages())
        draw_pictures()
