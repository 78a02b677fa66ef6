"""What a member is playing, has played, and plays most."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

import polars as pl

from bot.app import App
from bot.catalog.aliases import Trust
from bot.catalog.sql import albums, artists, resolver, songs, visibility
from bot.catalog.sql.albums import Album
from bot.catalog.sql.songs import UNSTORED, Song
from bot.db.database import Connection
from bot.history.now_playing import NowPlaying, now_playing
from bot.members.context import RequestContext
from bot.members.feedback import blocked_by
from bot.stats import periods
from bot.stats.periods import ALL_TIME, MONTH, Period
from bot.stats.sql import play_counts, rankings
from bot.stats.sql.play_counts import StoredPlay
from bot.stats.sql.rankings import Ranked as Ranked
from bot.stats.sql.scopes import Scope

Item = Song | Album | str  # the last is an artist


@dataclass(frozen=True)
class Playing:
    track: NowPlaying
    song: Song | None  # none for a local file, or a song that nobody has finished playing yet
    plays: int | None  # before this one; none if the member has blocked it


@dataclass(frozen=True)
class Top:
    period: Period
    entries: list[tuple[Item, int]]  # with the plays that were not skipped
    listeners: list[int]  # of each entry


async def playing_now(app: App, ctx: RequestContext) -> Playing | None:
    if (track := await now_playing(app, ctx.id)) is None:
        return None
    async with app.db.read() as conn:
        row = (track.artist, track.title, track.album, track.spotify_id, track.duration_ms)
        found = await resolver.find(conn, pl.DataFrame([row], songs.DESCRIPTION, orient="row"), ctx.id, Trust.SPOTIFY)
        song = next(iter((await visibility.known_songs(conn, ctx, found.drop_nulls())).values()), None)
        plays = await play_counts.times_played(conn, ctx.id, song.id, track.since_ms) if song else 0
    blocked = await blocked_by(app, ctx)
    return Playing(track, song, None if song and blocked(song.id, song.artist) else plays)


async def recent(app: App, ctx: RequestContext, count: int) -> list[tuple[Song, StoredPlay]]:
    async with app.db.read() as conn:
        plays = await play_counts.recent(conn, ctx.id, count)
        known = await songs.get(conn, [play.song for play in plays], ctx)
    return [(known[play.song], play) for play in plays]


async def top(
    app: App, ctx: RequestContext, of: Ranked, period: Period | None, count: int, *, everyone: bool = False
) -> Top:
    """The member's most played, or what `everyone` shares most. The default is the past month, or else all time."""
    if period is None:
        month = await top(app, ctx, of, MONTH, count, everyone=everyone)
        return month if month.entries else await top(app, ctx, of, ALL_TIME, count, everyone=everyone)
    async with app.db.read() as conn:
        return await top_within(conn, ctx, of, period, scope_of(app, ctx, period, everyone=everyone), count)


async def top_within(
    conn: Connection, ctx: RequestContext, of: Ranked, period: Period, scope: Scope, count: int
) -> Top:
    counted = await rankings.top(conn, of, scope, count)
    keys = [each.key for each in counted]
    named: Mapping[int, Item]
    if of is Ranked.SONGS:
        named = await songs.get(conn, keys, ctx)
    else:
        named = await (albums.get if of is Ranked.ALBUMS else artists.names)(conn, keys, ctx)
    counted = [each for each in counted if each.key in named]
    return Top(period, [(named[each.key], each.plays) for each in counted], [each.listeners for each in counted])


def as_song(ctx: RequestContext, item: Song | Album) -> Song:
    """For its link and cover. An album's link is a search for its name, like that of a song with no id."""
    if isinstance(item, Song):
        return item
    return Song(UNSTORED, item.artist, item.title, cover=item.cover, service=ctx.service)


def scope_of(app: App, ctx: RequestContext, period: Period, *, everyone: bool = False) -> Scope:
    return Scope(ctx.audience if everyone else [ctx.id], ctx.guild, period.span(local_now(app, ctx)))


def period_typed(app: App, ctx: RequestContext, text: str | None) -> Period | None:
    return periods.parse(text, local_now(app, ctx)) if text else None


def local_now(app: App, ctx: RequestContext) -> datetime:
    return app.clock().astimezone(ctx.zone)
