"""A playlist's background job: choose new songs each period, finish a write, and announce the edition."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from datetime import datetime, timedelta

from bot.app import App
from bot.catalog.sql import entries
from bot.clock import to_ms
from bot.db.database import Connection
from bot.errors import UserError
from bot.members.context import RequestContext
from bot.playlists import selecting
from bot.playlists.delivery import Delivery, deliver, in_order, stage
from bot.playlists.house.writing import sweep
from bot.playlists.schedules import current_timing, listener
from bot.playlists.selecting import Selection
from bot.playlists.sql import house_playlists
from bot.playlists.sql.house_playlists import HousePlaylist
from bot.servers import options

Announce = Callable[[HousePlaylist, Delivery, int | None], Awaitable[None]]  # the last is the channel, if there is one

CHECK_EVERY = timedelta(minutes=30)  # so that a new time zone, or a member's return, is noticed
WORTH_WAITING = timedelta(minutes=15)  # for Spotify, before announcing links and files instead
WAIT_FOR_SERVICES = timedelta(hours=3)


async def run_due(app: App, announce: Announce | None, playlist_id: int) -> datetime | None:
    """Do whatever is due, and say when to look again. Safe to repeat.

    With no `announce`, an edition stays unannounced until a later call that has one.
    """
    async with app.db.read() as conn:
        playlist = await house_playlists.get(conn, playlist_id)
    if playlist is None:
        return None
    if (ctx := await listener(app, playlist)) is None:
        return app.clock() + CHECK_EVERY if playlist.schedule else None
    now = app.clock()
    playlist = await _refreshed(app, ctx, playlist)
    if (playlist := playlist and await _pruned(app, ctx, playlist)) is None:
        return app.clock()  # its owner has just changed it

    retry_at = None
    if playlist.pending or playlist.unannounced:
        delivery = await deliver(app, ctx, playlist)
        retry_at = delivery.retry_at
        if announce and playlist.unannounced and not (retry_at and retry_at < playlist.made_at + WORTH_WAITING):
            await _announce_once(app, announce, playlist, delivery)
    if playlist.schedule is None:
        return retry_at
    timing = await current_timing(app, playlist)
    next_period = timing.after(max(playlist.schedule.period, timing.period(now)))
    return min(filter(None, [next_period, retry_at, app.clock() + CHECK_EVERY]))


async def catch_up(app: App) -> list[Delivery]:
    """Without Discord: do what is due for the playlists made at the command line, and empty the abandoned."""
    refreshed = []

    async def collect(_playlist: HousePlaylist, delivery: Delivery, _channel: int | None) -> None:
        refreshed.append(delivery)

    async with app.db.read() as conn:
        playlists = await house_playlists.without_server(conn)
    for playlist in playlists:
        if playlist.schedule or playlist.pending:
            await run_due(app, collect, playlist.id)
    await sweep(app)
    return refreshed


async def _refreshed(app: App, ctx: RequestContext, playlist: HousePlaylist) -> HousePlaylist | None:
    """The playlist with new songs if a new period has begun. Several missed periods make one edition.

    A period for which no songs can be chosen stays open, so its edition comes late and is not lost. So does one
    that is short of songs while a music service is down, for `WAIT_FOR_SERVICES`.
    """
    if playlist.schedule is None:
        return playlist
    timing = await current_timing(app, playlist)
    period = timing.period(app.clock())
    if period <= playlist.schedule.period:
        return playlist
    schedule = replace(playlist.schedule, period=period)
    last_time = frozenset(song for song in playlist.contents.songs if isinstance(song, int))
    try:
        selection = await in_order(app, ctx, await selecting.select_for_schedule(app, ctx, schedule.recipe, last_time))
    except UserError:  # too little history is left for this recipe, or nobody at all
        return playlist
    notes = selection.notes
    outage = notes and notes.shortfall and (notes.down or notes.slow)
    if not selection.songs or (outage and app.clock() < timing.start(period) + WAIT_FOR_SERVICES):
        return playlist
    async with app.db.write() as conn:
        return await stage(conn, playlist, selection, app.clock(), schedule=schedule, unannounced=True)


async def _pruned(app: App, ctx: RequestContext, playlist: HousePlaylist) -> HousePlaylist | None:
    """The playlist without the songs known only from members who have since hidden, left or been erased."""
    listed = playlist.contents.songs
    async with app.db.read() as conn:
        visible = await entries.unpack(conn, listed, ctx) if ctx.audience else []
    if len(visible) == len(listed) or playlist.schedule is None:
        return playlist
    async with app.db.write() as conn:
        unannounced = playlist.unannounced and bool(visible)
        return await stage(
            conn, playlist, Selection(visible, fair=playlist.contents.fair), app.clock(), unannounced=unannounced
        )


async def _announce_once(app: App, announce: Announce, playlist: HousePlaylist, delivery: Delivery) -> None:
    """It is noted as done only afterwards, so an announcement that fails is tried again with its job."""
    async with app.db.read() as conn:
        latest = await _still_unannounced(conn, playlist)
    if latest is None or latest.schedule is None:
        return
    channel = latest.schedule.channel
    if latest.member is None and latest.guild:
        channel = await options.announcement_channel(app, latest.guild)
        if channel is None:
            return  # until the server chooses one
    if await listener(app, latest):  # its owner may have hidden while it was being written
        await announce(latest, delivery, channel)
    async with app.db.write() as conn:
        if latest := await _still_unannounced(conn, playlist):
            await house_playlists.change(conn, latest, unannounced=False)


async def _still_unannounced(conn: Connection, edition: HousePlaylist) -> HousePlaylist | None:
    latest = await house_playlists.get(conn, edition.id)
    return latest if latest and latest.unannounced and to_ms(latest.made_at) == to_ms(edition.made_at) else None
