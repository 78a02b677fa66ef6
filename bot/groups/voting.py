"""A group mix that its listeners can vote songs out of, lengthen and reshuffle."""

import math
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, replace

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
LONGEST = 25  # songs, which is what a menu holds
SONGS_ADDED = 5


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
        left = [song for song in stored.songs if song not in out]
        await sql.revise(conn, number, replace(stored, songs=left, voted_out=stored.voted_out + out))

    async def refill(stored: StoredMix) -> tuple[StoredMix, Mix]:
        return stored, await _filled(app, ctx, number, stored)

    return await _revised(app, ctx, number, refill)


async def lengthen(app: App, ctx: RequestContext, number: int) -> Ballot:
    """Add the next songs to the end of the mix."""

    async def add_songs(stored: StoredMix) -> tuple[StoredMix, Mix]:
        longer = replace(stored, size=min(LONGEST, stored.size + SONGS_ADDED))
        mix = await _filled(app, ctx, number, longer)
        if all(song.id in stored.songs for song in mix.songs):
            raise UserError(f"No more songs fit this mix. It holds up to {LONGEST}, and two by one artist.")
        return longer, mix

    return await _revised(app, ctx, number, add_songs)


async def reshuffle(app: App, ctx: RequestContext, number: int) -> Ballot:
    """Replace the songs with others for the same group and request. Those that were voted out stay out."""

    async def start_over(stored: StoredMix) -> tuple[StoredMix, Mix]:
        emptied = replace(stored, songs=[], reshuffled=stored.reshuffled + stored.songs)
        mix = await _filled(app, ctx, number, emptied)
        if not mix.songs:  # all have had their turn, so the first come round again
            emptied = replace(emptied, reshuffled=stored.songs)
            mix = await _filled(app, ctx, number, emptied)
        if not mix.songs:
            raise UserError("No other songs fit this mix. Try /group with a genre or an artist.")
        return emptied, mix

    return await _revised(app, ctx, number, start_over)


async def with_spares(app: App, ctx: RequestContext, number: int) -> tuple[list[Song], list[Song]]:
    """The mix as it stands, and the songs that its listeners would get next. Anyone on the server may ask."""
    async with app.db.read() as conn:
        stored = await sql.get(conn, number, app.clock())
        if stored is None or stored.guild != ctx.guild:
            raise UserError("That mix has expired. Run /group for a new one.")
        songs = await entries.unpack(conn, stored.songs, ctx)
    longer = await _filled(app, ctx, number, replace(stored, size=stored.size + SPARES))
    return songs, [song for song in longer.songs if song.id not in stored.songs]


async def _revised(
    app: App, ctx: RequestContext, number: int, change: Callable[[StoredMix], Awaitable[tuple[StoredMix, Mix]]]
) -> Ballot:
    """Store a change to the mix, with the songs that it led to. Retries if someone else changed the mix meanwhile."""
    while True:
        async with app.db.read() as conn:
            stored, listeners = _open_to(ctx, await sql.get(conn, number, app.clock()))
        changed, mix = await change(stored)
        async with app.db.write() as conn:
            if await sql.get(conn, number, app.clock()) == stored:
                await sql.revise(conn, number, replace(changed, songs=[song.id for song in mix.songs]))
                votes = await sql.votes(conn, number, listeners)
                return Ballot(number, mix, stored.listeners is None, votes, len(stored.voted_out))


async def _filled(app: App, ctx: RequestContext, number: int, stored: StoredMix) -> Mix:
    """The stored songs, and as many more as make up its size. Reshuffled songs return only to fill a short mix."""
    async with app.db.read() as conn:
        request = await requests_sql.of_mix(conn, number, ctx.audience) or Request()

    async def continued(begun: list[int], rested: list[int]) -> Mix:
        left_out = set(rested).difference(begun)
        return await mixing.mix(
            app, ctx, stored.size, stored.listeners, request, fresh=stored.fresh, rested=left_out, begun=begun
        )

    mix = await continued(stored.songs, stored.voted_out + stored.reshuffled)
    if stored.reshuffled and 0 < len(mix.songs) < stored.size:
        return await continued([song.id for song in mix.songs], stored.voted_out)
    return mix


def _open_to(ctx: RequestContext, stored: StoredMix | None) -> tuple[StoredMix, frozenset[int]]:
    """The mix and its visible listeners, of whom the member must be one."""
    if stored is None or stored.guild != ctx.guild:
        raise UserError("Voting on that mix has closed. Run /group for a new one.")
    listeners = ctx.audience if stored.listeners is None else stored.listeners & ctx.audience
    if ctx.id not in listeners:
        raise UserError(
            "Only the people whom this mix is for can vote on it or change it. /group makes one of your own."
        )
    return stored, listeners
