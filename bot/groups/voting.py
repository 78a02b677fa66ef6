"""A group mix that its listeners can vote songs out of."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from bot.app import App
from bot.catalog.sql import entries, visibility
from bot.catalog.sql.songs import Song
from bot.errors import UserError
from bot.groups import mixing, sql
from bot.groups.mixing import Mix
from bot.groups.sql import StoredMix
from bot.members.context import RequestContext
from bot.recommend import sql as requests_sql
from bot.recommend import stored_requests
from recommender import Request

MOST_VOTES_NEEDED = 3
SPARES = 25


@dataclass(frozen=True)
class Ballot:
    number: int
    mix: Mix
    for_everyone: bool
    votes: dict[int, int]  # against each song
    voted_out: int

    @property
    def needed(self) -> int:
        return votes_needed(len(self.mix.listeners))


def votes_needed(listeners: int) -> int:
    """The votes that remove a song: a third of the group, up to `MOST_VOTES_NEEDED`."""
    return min(MOST_VOTES_NEEDED, math.ceil(listeners / 3))


async def open_ballot(app: App, ctx: RequestContext, mix: Mix, *, for_everyone: bool) -> Ballot:
    assert ctx.guild is not None
    songs = [song.id for song in mix.songs]
    stored = StoredMix(ctx.guild, None if for_everyone else mix.listeners, mix.fresh, len(songs), songs, [])
    async with app.db.write() as conn:
        number = await sql.add(conn, stored, app.clock())
    await stored_requests.remember(app, ctx, mix.notes.understood.request, number)
    return Ballot(number, mix, for_everyone, {}, 0)


async def vote(app: App, ctx: RequestContext, number: int, against: Iterable[int]) -> Ballot:
    """Count the votes, take out the songs that have enough, and refill the mix for those who are still visible."""
    async with app.db.write() as conn:
        stored, listeners = _open_to(ctx, await sql.get(conn, number, app.clock()))
        listed = await visibility.known_to(conn, ctx.audience, set(against).intersection(stored.songs))
        await sql.vote(conn, number, ctx.id, listed)
        votes = await sql.votes(conn, number, listeners)
        out = [song for song in stored.songs if votes.get(song, 0) >= votes_needed(len(listeners))]
        await sql.revise(conn, number, [song for song in stored.songs if song not in out], stored.voted_out + out)
    return await _refilled(app, ctx, number)


async def with_spares(app: App, ctx: RequestContext, number: int) -> tuple[list[Song], list[Song]]:
    """The mix as it stands, and the songs that its listeners would get next. Anyone on the server may ask."""
    async with app.db.read() as conn:
        stored = await sql.get(conn, number, app.clock())
        if stored is None or stored.guild != ctx.guild:
            raise UserError("That mix has expired. Run /group for a new one.")
        songs = await entries.unpack(conn, stored.songs, ctx)
    longer = await _continued(app, ctx, number, stored, stored.size + SPARES)
    return songs, [song for song in longer.songs if song.id not in stored.songs]


async def _refilled(app: App, ctx: RequestContext, number: int) -> Ballot:
    """Fill the mix to its size again. Retries if another vote changed it meanwhile."""
    while True:
        async with app.db.read() as conn:
            stored, listeners = _open_to(ctx, await sql.get(conn, number, app.clock()))
        mix = await _continued(app, ctx, number, stored, stored.size)
        async with app.db.write() as conn:
            if await sql.get(conn, number, app.clock()) == stored:
                await sql.revise(conn, number, [song.id for song in mix.songs], stored.voted_out)
                votes = await sql.votes(conn, number, listeners)
                return Ballot(number, mix, stored.listeners is None, votes, len(stored.voted_out))


async def _continued(app: App, ctx: RequestContext, number: int, stored: StoredMix, count: int) -> Mix:
    async with app.db.read() as conn:
        request = await requests_sql.of_mix(conn, number, ctx.audience) or Request()
    return await mixing.mix(
        app, ctx, count, stored.listeners, request, fresh=stored.fresh, rested=stored.voted_out, begun=stored.songs
    )


def _open_to(ctx: RequestContext, stored: StoredMix | None) -> tuple[StoredMix, frozenset[int]]:
    """The mix and its visible listeners, of whom the member must be one."""
    if stored is None or stored.guild != ctx.guild:
        raise UserError("Voting on that mix has closed. Run /group for a new one.")
    listeners = ctx.audience if stored.listeners is None else stored.listeners & ctx.audience
    if ctx.id not in listeners:
        raise UserError("Only the people whom this mix is for can vote on it. /group makes one of your own.")
    return stored, listeners
