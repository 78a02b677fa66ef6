"""Choosing songs of one's own that a friend would probably keep, and sending them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import timedelta

from bot.app import App
from bot.catalog.sql import songs
from bot.catalog.sql.songs import Song
from bot.db.database import Connection
from bot.errors import BRING_HISTORY, UserError
from bot.gifts import sql
from bot.members.context import RequestContext
from bot.members.sql import members, opinions
from bot.recommend.suggestions import options_for
from bot.stats.sql import by_member, play_counts

MOST_A_WEEK = 10  # songs from one member to another
WEEK = timedelta(days=7)
# The same words whether someone refuses gifts, is hidden, has left or never opted in.
NOT_TAKING = "That member is not taking gifts here. People can once they have run /start, unless they refuse them."


@dataclass(frozen=True)
class Idea:
    song: Song
    plays: int  # the giver's
    knows_artist: bool  # the friend has played something else by them


async def ideas(app: App, ctx: RequestContext, friend: int, count: int) -> list[Idea]:
    """The member's songs that the friend has not played, liked or been given, the likeliest to be kept first."""
    async with app.db.read() as conn:
        await _check_recipient(conn, ctx, friend)
        given, theirs = await sql.given(conn, ctx.id, friend), await opinions.of(conn, [friend])
    options = replace(await options_for(app, ctx, [ctx.id, friend]), rested=theirs.liked.union(given))
    found = await app.models.ask(ctx.member, lambda model: model.to_give(ctx.id, friend, app.clock(), count, options))
    async with app.db.read() as conn:
        known = await songs.in_order(conn, found, ctx)
        plays = await by_member.song_totals(conn, ctx.id, found)
        familiar = await by_member.songs_of_familiar_artists(conn, ctx.id, found, friend)
        if not known and not await play_counts.recent(conn, ctx.id, 1):
            raise UserError("You have no songs to give yet. Play a few.", BRING_HISTORY)
    if not known:
        raise UserError("You have nothing new for them yet. /discover finds you more to pass on.")
    return [Idea(song, plays.get(song.id, 0), song.id in familiar) for song in known]


async def send(app: App, ctx: RequestContext, friend: int, chosen: Iterable[int]) -> list[Song]:
    """Give those of the songs that the member has played and has not given to this friend before."""
    now, chosen = app.clock(), list(dict.fromkeys(chosen))
    async with app.db.write() as conn:
        await _check_recipient(conn, ctx, friend)
        given, own = await sql.given(conn, ctx.id, friend), await play_counts.played_by(conn, ctx.id, chosen)
        new = [song for song in chosen if song in own and song not in given]
        if not new:
            raise UserError("You have given them that already, or it is no longer among your plays.")
        left = MOST_A_WEEK - sum(now - sent_at < WEEK for sent_at in given.values())
        if len(new) > left:
            raise UserError(f"You can give one friend {MOST_A_WEEK} songs in a week, and have {left} left.")
        await sql.add(conn, ctx.id, friend, new, now)
        return await songs.in_order(conn, new, ctx)


async def _check_recipient(conn: Connection, ctx: RequestContext, friend: int) -> None:
    if friend == ctx.id:
        raise UserError("A gift is for someone else. /rediscover has songs from your earlier self.")
    if not (
        friend in ctx.audience and await members.get(conn, friend) and (await sql.settings_of(conn, friend)).accept
    ):
        raise UserError(NOT_TAKING)
