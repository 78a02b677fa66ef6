"""A server's weekly posts: the digest, and Friday's new releases. Each is a job whose key is the server."""

from collections.abc import Awaitable, Callable
from datetime import datetime, timedelta
from enum import StrEnum

from bot.app import App
from bot.catalog import world
from bot.groups import voting
from bot.groups.voting import Ballot
from bot.members.context import RequestContext
from bot.ops.sql import jobs
from bot.ops.sql.jobs import Job
from bot.playlists import schedules
from bot.playlists.recipes import Every, Timing, Weekday
from bot.recommend import releases
from bot.recommend.releases import Releases
from bot.servers import digest, public
from bot.servers.digest import Digest
from bot.servers.sql import posts as sql
from bot.servers.sql.posts import WeeklyPost

DIGEST_HOUR, RELEASES_HOUR = 18, 12
FRIDAY_ARTISTS = 150
RETRY_AFTER, WAIT_FOR_SERVICES = timedelta(minutes=20), timedelta(hours=3)

# Each takes the channel first.
SendDigest = Callable[[int, Digest, Ballot], Awaitable[None]]
SendReleases = Callable[[int, Releases], Awaitable[None]]


class Post(StrEnum):
    DIGEST = "digest"
    RELEASES = "releases"


async def switch_on(app: App, guild: int, post: Post, channel: int, manager: int, day: Weekday, hour: int) -> Timing:
    """The hour is in the manager's time zone. The first post comes when that time next does."""
    timing = Timing(Every.WEEK, hour, day, await schedules.zone_of(app, manager))
    async with app.db.write() as conn:
        await sql.save(conn, guild, post, WeeklyPost(channel, timing))
        await jobs.schedule(conn, post, str(guild), _next(app, timing))
    return timing


async def switch_off(app: App, guild: int, post: Post) -> None:
    async with app.db.write() as conn:
        await sql.save(conn, guild, post, WeeklyPost(None, Timing(Every.WEEK)))
        await jobs.cancel(conn, post, str(guild))


async def setting(app: App, guild: int, post: Post) -> WeeklyPost | None:
    """None if it is off."""
    async with app.db.read() as conn:
        stored = await sql.get(conn, guild, post)
    return stored if stored and stored.channel else None


async def post_digest(app: App, send: SendDigest, job: Job) -> datetime | None:
    """Post the week that has just ended, unless it was silent. Returns when to run again."""
    guild = int(job.key)
    if (post := await setting(app, guild, Post.DIGEST)) is None:
        return None
    everyone, ctx = await _contexts(app, guild)
    async with app.db.read() as conn:
        last_mix = await sql.last_mix(conn, guild, Post.DIGEST)
    if everyone and ctx and (week := await digest.week_before(app, everyone, _latest(app, post.timing), last_mix)):
        ballot = await voting.open_ballot(app, ctx, week.mix, for_everyone=False)
        if await _contexts(app, guild) != (everyone, ctx) or await setting(app, guild, Post.DIGEST) != post:
            return app.clock()  # someone has withdrawn meanwhile, or the post was changed
        assert post.channel
        await send(post.channel, week, ballot)
        async with app.db.write() as conn:
            await sql.set_last_mix(conn, guild, Post.DIGEST, [song.id for song in week.mix.songs])
    return _next(app, post.timing)


async def post_releases(app: App, send: SendReleases, job: Job) -> datetime | None:
    """Post the releases of the week up to Friday, if there are any. Returns when to run again."""
    guild = int(job.key)
    if (post := await setting(app, guild, Post.RELEASES)) is None:
        return None
    everyone, ctx = await _contexts(app, guild)
    if ctx:
        friday = post.timing.period(app.clock())
        async with world.fetching(app, seconds=None) as fetcher:
            found = await releases.listed(fetcher, ctx, ctx.audience, friday, 7, FRIDAY_ARTISTS)
        if found.silent and app.clock() < _latest(app, post.timing) + WAIT_FOR_SERVICES:
            return app.clock() + RETRY_AFTER
        if await _contexts(app, guild) != (everyone, ctx) or await setting(app, guild, Post.RELEASES) != post:
            return app.clock()
        if found.releases:
            assert post.channel
            await send(post.channel, found)
    return _next(app, post.timing)


async def _contexts(app: App, guild: int) -> tuple[RequestContext | None, RequestContext | None]:
    """For everyone who is visible on the server, and for those of them whose answers are public."""
    if (everyone := await schedules.anyone_on(app, guild)) is None:
        return None, None
    async with app.db.read() as conn:
        everyone = everyone.linking_to(await sql.usual_service(conn, everyone.audience) or everyone.service)
    return everyone, await public.narrowed(app, everyone)


def _latest(app: App, timing: Timing) -> datetime:
    return timing.start(timing.period(app.clock()))


def _next(app: App, timing: Timing) -> datetime:
    return timing.after(timing.period(app.clock()))
