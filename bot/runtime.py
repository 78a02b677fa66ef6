"""The running service: its background jobs, its web routes and, given a token, the Discord bot."""

import asyncio
import importlib
import logging
import signal
import time
from contextlib import AsyncExitStack, suppress
from functools import partial

from aiohttp import web

from bot.app import App, open_app
from bot.catalog import enrichment
from bot.chat import notifications, weekly_posts
from bot.chat.client import Auxcord
from bot.chat.connection import log_in, stay_connected, token_of
from bot.covers import fetching as cover_fetching
from bot.db.database import database_url
from bot.db.locks import single_instance
from bot.history.accounts import notices as link_notices
from bot.history.accounts import sync
from bot.history.files import uploads
from bot.history.presence.recorder import FLUSH_EVERY_S
from bot.integrations.settings import ServiceSettings
from bot.integrations.spotify import SpotifySettings
from bot.members import consent
from bot.members.sql.erasures import SCRUB_JOB
from bot.ops import health, maintenance, metrics
from bot.ops.background import Background
from bot.ops.heap import share_one_heap
from bot.outcomes import log as suggestion_log
from bot.playlists import delivery, editions
from bot.playlists.house import health as house_health
from bot.playlists.house import writing
from bot.recommend import retention
from bot.servers import posts
from bot.settings import Settings
from bot.skips import notices as skip_notices
from bot.web import listenbrainz, monitoring, uploading
from bot.web.server import listen, serving_web

log = logging.getLogger(__name__)

REFRESH_EVERY_S = 5
SWEEP_EVERY_S = 15
CHECK_EVERY_S = 60
LOOP_PROBE_S = 0.1
ALREADY_RUNNING = (
    "Another `auxcord run` or `auxcord serve` is already using this database for the same servers. Stop it first. "
    "Several processes need PostgreSQL, and a different AUXCORD_SHARDS for each."
)


def background_jobs(app: App, bot: Auxcord | None) -> Background:
    """All background work. Without a `bot`, what must be sent to Discord stays due until there is one."""
    background = Background(app)
    maintenance.keep_up(app, background)
    background.every(REFRESH_EVERY_S, "taste model", app.models.taste.refresh)
    background.every(REFRESH_EVERY_S, "name index", app.models.names.refresh)
    background.every(enrichment.LOOK_EVERY_S, "enrichment", enrichment.Enrichment(app).keep_up)
    background.every(cover_fetching.FINISH_EVERY_S, "covers", partial(cover_fetching.finish, app))
    background.every(SWEEP_EVERY_S, "emptying playlists", partial(writing.sweep, app))
    background.every(retention.TRIM_EVERY_S, "old requests", partial(retention.trim, app))
    background.every(suggestion_log.EXPIRE_EVERY_S, "old suggestions", partial(suggestion_log.expire, app))
    background.handle(SCRUB_JOB, partial(consent.scrub, app))
    background.handle(sync.JOB, partial(sync.read_some, app, partial(link_notices.schedule, app)))
    announce = partial(notifications.new_edition, bot) if bot else None
    background.handle(delivery.JOB, lambda job: editions.run_due(app, announce, int(job.key)))
    if bot:
        background.every(FLUSH_EVERY_S, health.RECORDING, bot.recorder.flush)
        background.every(CHECK_EVERY_S, "departures", bot.check_departures)
        tell_operator = partial(notifications.spotify_trouble, bot)
        background.every(CHECK_EVERY_S, "Spotify sign-in", partial(house_health.warn_operator, app, tell_operator))
        background.handle(skip_notices.JOB, partial(skip_notices.send, app, partial(notifications.tired_songs, bot)))
        background.handle(link_notices.JOB, partial(link_notices.send, app, partial(notifications.broken_link, bot)))
        background.handle(posts.Post.DIGEST, partial(posts.post_digest, app, partial(weekly_posts.digest, bot)))
        background.handle(posts.Post.RELEASES, partial(posts.post_releases, app, partial(weekly_posts.releases, bot)))
    return background


def web_routes(app: App, examine: monitoring.Examine) -> list[web.AbstractRouteDef]:
    return [
        *monitoring.routes(examine),
        *uploading.routes(app),
        *listenbrainz.routes(app),
    ]


async def run(settings: Settings, *, with_discord: bool) -> None:
    """Run until SIGTERM or Ctrl-C, which also work during start-up."""
    share_one_heap()
    running = asyncio.create_task(_run(settings, with_discord))

    def stop() -> None:
        if not running.cancelling():  # a second signal must not cut the last write short
            running.cancel()

    for number in (signal.SIGINT, signal.SIGTERM):
        with suppress(NotImplementedError):  # Windows has only Ctrl-C, which cancels this task
            asyncio.get_running_loop().add_signal_handler(number, stop)
    with suppress(asyncio.CancelledError):
        await running
    log.info("Auxcord has stopped")


async def _run(settings: Settings, with_discord: bool) -> None:
    if with_discord:
        token_of(settings)
    ServiceSettings.load()  # a mistake in them should stop the start, not a member's command
    if SpotifySettings.load().configured:
        importlib.import_module("spotipy")  # now, or its first use would stall the event loop
    shards = settings.shard_ids if with_discord else range(0)
    settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    async with AsyncExitStack() as parts:
        retake = await parts.enter_async_context(single_instance(database_url(settings), ALREADY_RUNNING, shards))
        listener = parts.enter_context(listen(settings))
        settings = settings.model_copy(update={"web_port": listener.getsockname()[1]})
        app = await parts.enter_async_context(open_app(settings, serving=True))
        bot = await parts.enter_async_context(Auxcord(app, settings.shard_count, shards)) if with_discord else None
        background = background_jobs(app, bot)
        background.every(REFRESH_EVERY_S, "shard locks", retake)
        uploads.clear_leftovers(settings)
        await parts.enter_async_context(serving_web(listener, web_routes(app, partial(_examine, app, bot, background))))
        if bot:
            print(f"Invite Auxcord to a server: {await log_in(bot)}", flush=True)
        await _work(background, bot)


async def _work(background: Background, bot: Auxcord | None) -> None:
    """Run until a part fails or this is cancelled. The plays under way are written before the parts stop."""
    parts = [background.run(), _measure_loop_delay(bot), *([stay_connected(bot)] if bot else [])]
    tasks = [asyncio.create_task(part) for part in parts]
    try:
        ended, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        ended.pop().result()
    finally:
        try:
            if bot:
                bot.close_plays()
                await bot.recorder.flush()
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)


async def _examine(app: App, bot: Auxcord | None, background: Background) -> health.Health:
    if bot is None:  # no shard is expected, so none is down
        return await health.examine(app, app.settings.shard_ids, 0, background.failing)
    return await health.examine(app, bot.live_shards, bot.recorder.backlog, background.failing)


async def _measure_loop_delay(bot: Auxcord | None) -> None:
    """Log when start-up is over, then keep measuring how late the event loop runs a timer."""
    while bot and not bot.live_shards.issuperset(bot.app.settings.shard_ids):
        await asyncio.sleep(LOOP_PROBE_S)
    log.info("Auxcord is ready. %s", f"Servers: {len(bot.guilds)}" if bot else "It is not connected to Discord")
    while True:
        due = time.monotonic() + LOOP_PROBE_S
        await asyncio.sleep(LOOP_PROBE_S)
        metrics.LOOP_DELAY.observe(time.monotonic() - due)
