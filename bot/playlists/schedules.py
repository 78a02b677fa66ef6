"""Putting a playlist on a schedule, and whom and when a schedule is for. `editions` carries it out."""

from dataclasses import dataclass, replace

from bot.app import App
from bot.errors import UserError
from bot.groups import mixing
from bot.members import context
from bot.members.context import RequestContext
from bot.members.sql import members
from bot.members.sql.members import Member
from bot.playlists import making, selecting
from bot.playlists.delivery import Delivery, deliver, in_order, schedule_job, stage
from bot.playlists.house.writing import SETTLE
from bot.playlists.options import PlaylistOptions, ScheduleOptions, recipe_for
from bot.playlists.recipes import Every, PlaylistKind, Schedule, Timing
from bot.playlists.sql import house_playlists
from bot.playlists.sql.house_playlists import HousePlaylist
from bot.servers import options

MOST_SCHEDULES = 5
SERVER_MIX = "server mix"


@dataclass(frozen=True)
class Scheduled:
    playlist: HousePlaylist
    timing: Timing
    delivery: Delivery  # its first edition


async def start(app: App, ctx: RequestContext, chosen: PlaylistOptions, when: ScheduleOptions) -> Scheduled:
    """Schedule a member's playlist and fill it now. Starting one on the same subject changes it, and keeps its link."""
    timing = when.timing(ctx.member.timezone)
    recipe, subject = await recipe_for(app, ctx, chosen)
    key = " ".join(filter(None, ["auto", subject, recipe.request]))
    running = [each for each in await making.mine(app, ctx.id) if each.schedule]
    if len(running) >= MOST_SCHEDULES and not any((each.guild, each.key) == (ctx.guild, key) for each in running):
        raise UserError(f"You have {MOST_SCHEDULES} automatic playlists, which is the limit. Stop one first.")
    schedule = Schedule(recipe, timing, timing.period(app.clock()), when.channel)
    return await _start(app, ctx, ctx.id, key, subject, chosen.name, schedule)


async def start_server_mix(
    app: App, guild: int, manager: int, chosen: PlaylistOptions, when: ScheduleOptions
) -> Scheduled:
    """Schedule the server's mix, in the manager's time zone. The front checks the Manage Server permission."""
    timing = when.timing(await zone_of(app, manager))
    if (anyone := await anyone_on(app, guild)) is None:
        raise UserError(mixing.NOBODY)
    recipe, _ = await recipe_for(app, anyone, replace(chosen, of=PlaylistKind.GROUP))
    schedule = Schedule(recipe, timing, timing.period(app.clock()))
    scheduled = await _start(app, anyone, None, SERVER_MIX, SERVER_MIX, chosen.name, schedule)
    if when.channel:
        await announce_server_mix_in(app, guild, when.channel)
    return scheduled


async def server_mix(app: App, guild: int) -> HousePlaylist | None:
    """Its `schedule` is None once it has been stopped."""
    async with app.db.read() as conn:
        return await house_playlists.find(conn, None, guild, SERVER_MIX)


async def stop_server_mix(app: App, guild: int) -> None:
    playlist = await server_mix(app, guild)
    if playlist is None or playlist.schedule is None:
        raise UserError("This server has no scheduled mix.")
    await making.stop(app, playlist)


async def announce_server_mix_in(app: App, guild: int, channel: int) -> None:
    """An edition that has had nowhere to be announced goes there at once."""
    await options.announce_in(app, guild, channel)
    async with app.db.write() as conn:
        if playlist := await house_playlists.find(conn, None, guild, SERVER_MIX):
            await schedule_job(conn, playlist, app.clock())


async def zone_of(app: App, member: int) -> str:
    async with app.db.read() as conn:
        return (await members.get(conn, member) or Member(member)).timezone


async def current_timing(app: App, playlist: HousePlaylist) -> Timing:
    """A member's playlist follows their time zone. A server's keeps that of whoever set it."""
    assert playlist.schedule
    timing = playlist.schedule.timing
    return timing if playlist.member is None else replace(timing, zone=await zone_of(app, playlist.member))


async def _start(
    app: App, ctx: RequestContext, owner: int | None, key: str, subject: str, name: str | None, schedule: Schedule
) -> Scheduled:
    selection = await in_order(app, ctx, await selecting.select_for_schedule(app, ctx, schedule.recipe, frozenset()))
    if not selection.songs:
        raise selecting.nothing_for(schedule.recipe)
    subject = making.settled_name(schedule.recipe, selection, subject) if owner is not None else subject
    now, usual = app.clock(), {every: _usual_name(schedule.recipe.of, subject, every) for every in Every}
    async with app.db.write() as conn:
        playlist = await house_playlists.find(conn, owner, ctx.guild, key)
        if name is None:
            chosen_earlier = playlist and playlist.name not in usual.values() and playlist.name
            name = chosen_earlier or usual[schedule.timing.every]
        name = making.tidy_name(name)
        playlist = playlist or await house_playlists.add(conn, owner, ctx.guild, key, name, now)
        public = owner is None or schedule.channel is not None
        playlist = await stage(conn, playlist, selection, now, name=name, schedule=schedule, unannounced=public)
        assert playlist
        await schedule_job(conn, playlist, now + SETTLE)
    delivery = await deliver(app, ctx, playlist)
    async with app.db.write() as conn:
        if await house_playlists.get(conn, playlist.id):
            await schedule_job(conn, playlist, app.clock())
    return Scheduled(playlist, schedule.timing, replace(delivery, notes=selection.notes))


def _usual_name(of: PlaylistKind, subject: str, every: Every) -> str:
    if subject.casefold() == PlaylistKind.RECOMMENDATIONS:
        subject = "mix"
    elif of is not PlaylistKind.CLUSTER:  # a cluster's name may begin with an artist's
        subject = subject[0].lower() + subject[1:]
    return f"{'Daily' if every is Every.DAY else 'Weekly'} {subject}"


async def listener(app: App, playlist: HousePlaylist) -> RequestContext | None:
    """The context in which the playlist's songs are chosen, or None while its owner is hidden or has left."""
    if playlist.guild is None:
        return await context.on_command_line(app, playlist.member)
    if playlist.member is None:
        nobody = RequestContext(Member(members.LOCAL_LISTENER), playlist.guild, frozenset())
        return await anyone_on(app, playlist.guild) or nobody
    try:
        return await context.on_discord(app, playlist.member, playlist.guild)
    except UserError:
        return None


async def anyone_on(app: App, guild: int) -> RequestContext | None:
    """A context for the whole server, seen as one of its members. None if nobody is visible there."""
    async with app.db.read() as conn:
        visible = await members.visible(conn, guild)
    return await context.on_discord(app, min(visible), guild) if visible else None
