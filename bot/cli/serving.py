"""The running bot: its parts started together, and stopped in an order that loses nothing."""

import asyncio
import logging
import signal
from contextlib import suppress

from bot.chat.client import Auxcord
from bot.chat.connection import log_in, stay_connected, token_of
from bot.features.app import open_app
from bot.listening.recorder import FLUSH_EVERY_S
from bot.settings import Settings

log = logging.getLogger(__name__)

REFRESH_EVERY_S = 5


async def serve(settings: Settings) -> None:
    token_of(settings)
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        with suppress(NotImplementedError):  # Windows has only Ctrl-C, which cancels this task
            asyncio.get_running_loop().add_signal_handler(number, stop.set)

    async with open_app(settings, serving=True) as app, Auxcord(app) as bot:
        print(f"Invite Auxcord to a server: {await log_in(bot)}", flush=True)
        bot.background.every(FLUSH_EVERY_S, "recording", bot.recorder.flush)
        bot.background.every(REFRESH_EVERY_S, "taste model", app.models.taste.refresh)
        bot.background.every(REFRESH_EVERY_S, "name index", app.models.names.refresh)
        announcing = asyncio.create_task(_announce(bot))
        parts = [asyncio.create_task(part) for part in (stay_connected(bot), bot.background.run(), stop.wait())]
        try:
            ended, _ = await asyncio.wait(parts, return_when=asyncio.FIRST_COMPLETED)
            ended.pop().result()
        finally:
            bot.look_away()
            try:
                await bot.recorder.flush()
            finally:
                for part in (announcing, *parts):
                    part.cancel()
                await asyncio.wait(parts)


async def _announce(bot: Auxcord) -> None:
    while bot.live_shards != set(bot.shard_ids or ()):
        await asyncio.sleep(0.05)
    log.info("Auxcord is ready, on %d servers", len(bot.guilds))
