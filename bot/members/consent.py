"""Opting in, pausing, withdrawing from a server, and erasure."""

import asyncio
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import timedelta

from bot.app import App
from bot.catalog import enrichment
from bot.covers import cache as cover_cache
from bot.errors import UserError
from bot.history.sql import links, listening, pauses, players
from bot.members.sql import choices, erasures, favourites, members
from bot.members.sql.erasures import SCRUB_JOB
from bot.ops.sql import jobs
from bot.ops.sql.jobs import Job
from bot.stats.sql import play_counts

ENOUGH_PLAYS = 30
SCRUB_RETRY = timedelta(minutes=5)  # in case this process dies before it has scrubbed
NOTHING_STORED = "Auxcord has nothing of yours stored."
NOT_RECORDING = "Auxcord is not recording you. It only does so after /start."


@dataclass(frozen=True)
class ConsentStatus:
    """Where a member stands with the bot."""

    stored: bool
    visible_here: bool
    visible_anywhere: bool
    paused: bool
    plays: int
    other_players: bool
    public_answers: bool
    linked: bool  # an account or a player
    has_favourites: bool

    @property
    def has_taste(self) -> bool:
        """Whether there is enough for picks, so that asking for three artists would add little."""
        return self.has_favourites or self.plays >= ENOUGH_PLAYS


async def status(app: App, member: int, guild: int | None) -> ConsentStatus:
    async with app.db.read() as conn:
        stored, guilds = await members.get(conn, member), await members.guilds(conn, member)
        plays = await play_counts.count(conn, member)
        linked = bool(await links.of(conn, member) or await players.tokens_of(conn, member))
        has_favourites = bool(await favourites.songs_of(conn, [member]))
    paused, other_players = (stored.paused, bool(stored.other_players)) if stored else (False, False)
    public = stored is not None and stored.public_answers
    return ConsentStatus(
        stored is not None, guild in guilds, bool(guilds), paused, plays, other_players, public, linked, has_favourites
    )


async def start(app: App, member: int, guild: int) -> None:
    async with app.db.write() as conn:
        stored = await members.get(conn, member)
        if stored is None or stored.started_at is None:
            await members.ensure(conn, member)
            await members.change(conn, member, started_at=app.clock(), other_players=True, public_answers=True)
            await members.touch(conn, member)
        await members.show(conn, member, guild)
        await choices.note(conn, [member], f"server {guild}", app.clock())


async def set_paused(app: App, member: int, paused: bool) -> None:
    async with app.db.write() as conn:
        if await members.get(conn, member) is None:
            raise UserError(NOT_RECORDING)
        await members.change(conn, member, paused=paused)
        await pauses.mark(conn, member, paused, app.clock())
        await choices.note(conn, [member], "pause", app.clock())
        if paused:
            await listening.clear(conn, [member])


async def is_unasked(app: App, member: int, guild: int) -> bool:
    """Whether the member opted in here when only Spotify was recorded, and has not been asked about other players."""
    async with app.db.read() as conn:
        stored = await members.get(conn, member)
        return stored is not None and stored.other_players is None and guild in await members.guilds(conn, member)


async def set_other_players(app: App, member: int, allowed: bool) -> None:
    """Whether statuses other than Spotify's are recorded."""
    async with app.db.write() as conn:
        if await members.get(conn, member) is None:
            raise UserError(NOT_RECORDING)
        await members.change(conn, member, other_players=allowed)
        await choices.note(conn, [member], "other players", app.clock())


async def set_public_answers(app: App, member: int, public: bool) -> None:
    """Whether the member's /now, /chart and the like answer in the channel, and others may ask for them."""
    async with app.db.write() as conn:
        if await members.get(conn, member) is None:
            raise UserError(NOT_RECORDING)
        await members.change(conn, member, public_answers=public)
        await choices.note(conn, [member], "public answers", app.clock())


async def hide(app: App, guild: int, hidden: Collection[int]) -> None:
    """Withdraw members from a server. Recording stops for those who are then visible nowhere."""
    async with app.db.write() as conn:
        recorded = await listening.recorded(conn, hidden)
        await members.hide(conn, guild, hidden)
        await choices.note(conn, hidden, f"server {guild}", app.clock())
        await listening.clear(conn, recorded.keys() - (await listening.recorded(conn, hidden)).keys())


async def reconcile(app: App, guild: int, present: Iterable[int] | None) -> frozenset[int]:
    """Hide whoever has left a server unseen, if it is known who is `present`. Returns who is still visible."""
    async with app.db.read() as conn:
        visible = await members.visible(conn, guild)
    gone = frozenset() if present is None else visible.difference(present)
    if gone:
        await hide(app, guild, gone)
    return visible - gone


async def servers(app: App) -> frozenset[int]:
    async with app.db.read() as conn:
        return await members.guilds(conn)


async def erase(app: App, member: int) -> None:
    async with app.db.write() as conn:
        if await members.get(conn, member) is None:
            raise UserError(NOTHING_STORED)
        await erasures.erase(conn, app.settings.data_dir, member, scrub_at=app.clock() + SCRUB_RETRY)
    await scrub_now(app)


async def scrub_now(app: App) -> None:
    async with app.db.read() as conn:
        job = await jobs.get(conn, SCRUB_JOB, "")
    await scrub(app, job)
    if job:
        async with app.db.write() as conn:
            await jobs.finish(conn, job, again_at=None)


async def scrub(app: App, _job: Job | None) -> None:
    """Remove what erased rows leave behind on disk."""
    app.models.purge()
    await asyncio.to_thread(cover_cache.clear, app.settings.data_dir)
    await app.db.scrub()
    await enrichment.sweep_soon(app)
