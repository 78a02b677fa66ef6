"""The running bot: its parts started together, and stopped in an order that loses nothing."""

import asyncio
import logging
import signal
import time
from contextlib import AsyncExitStack, suppress
from functools import partial

import spotipy  # noqa: F401  # now, or its first use would stall the event loop

from bot.app import open_app
from bot.chat.client import Auxcord
from bot.chat.connection import log_in, stay_connected, token_of
from bot.db.database import database_url
from bot.db.locks import single_instance
from bot.history.files import uploads
from bot.history.presence.recorder import FLUSH_EVERY_S
from bot.ops import health, maintenance, metrics
from bot.settings import Settings
from bot.web import monitoring, uploading
from bot.web.server import listen, serving_web

log = logging.getLogger(__name__)

REFRESH_EVERY_S = 5
PULSE_S = 0.1
ALREADY_RUNNING = (
    "Another `auxcord run` is already using this database for the same servers. Stop it first. "
    "Several processes need PostgreSQL, and a different AUXCORD_SHARDS for each."
)


async def serve(settings: Settings) -> None:
    """Run until SIGTERM or Ctrl-C, which are heeded during start-up too."""
    serving = asyncio.create_task(_serve(settings))

    def stop() -> None:
        if not serving.cancelling():  # a second signal must not cut the last write short
            serving.cancel()

    for number in (signal.SIGINT, signal.SIGTERM):
        with suppress(NotImplementedError):  # Windows has only Ctrl-C, which cancels this task
            asyncio.get_running_loop().add_signal_handler(number, stop)
    with suppress(asyncio.CancelledError):
        await serving
    log.info("Auxcord has stopped")


async def _serve(settings: Settings) -> None:
    token_of(settings)
    shards = settings.shard_ids
    settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    async with AsyncExitStack() as parts:
        retake = await parts.enter_async_context(single_instance(database_url(settings), ALREADY_RUNNING, shards))
        listener = parts.enter_context(listen(settings))
        settings = settings.model_copy(update={"web_port": listener.getsockname()[1]})
        app = await parts.enter_async_context(open_app(settings, serving=True))
        bot = await parts.enter_async_context(Auxcord(app, settings.shard_count, shards))
        bot.background.every(REFRESH_EVERY_S, "shard locks", retake)
        uploads.clear_leftovers(settings)
        routes = [*monitoring.routes(partial(_examine, bot)), *uploading.routes(app)]
        await parts.enter_async_context(serving_web(listener, routes))
        print(f"Invite Auxcord to a server: {await log_in(bot)}", flush=True)
        await _work(bot)


async def _work(bot: Auxcord) -> None:
    bot.background.every(FLUSH_EVERY_S, health.RECORDING, bot.recorder.flush)
    bot.background.every(REFRESH_EVERY_S, "taste model", bot.app.models.taste.refresh)
    bot.background.every(REFRESH_EVERY_S, "name index", bot.app.models.names.refresh)
    maintenance.keep_up(bot.app, bot.background)
    tasks = [asyncio.create_task(part) for part in (stay_connected(bot), bot.background.run(), _watch(bot))]
    try:
        ended, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        ended.pop().result()
    finally:
        bot.look_away()
        try:
            await bot.recorder.flush()
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)


async def _examine(bot: Auxcord) -> health.Health:
    return await health.examine(bot.app, bot.live_shards, bot.recorder.backlog, bot.background.failing)


async def _watch(bot: Auxcord) -> None:
    """Say when recording has begun, then keep measuring how long the event loop makes its work wait."""
    while not bot.live_shards.issuperset(bot.app.settings.shard_ids):
        await asyncio.sleep(PULSE_S)
    log.info("Auxcord is ready. Servers: %d", len(bot.guilds))
    while True:
        due = time.monotonic() + PULSE_S
        await asyncio.sleep(PULSE_S)
        metrics.LOOP_DELAY.observe(time.monotonic() - due)
