"""What a member is playing, has played, and plays most."""

from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum

import polars as pl

from bot.app import App
from bot.catalog.aliases import Trust
from bot.catalog.sql import artists, resolver, songs, visibility
from bot.catalog.sql.songs import Song
from bot.clock import EPOCH
from bot.history.now_playing import NowPlaying, now_playing
from bot.members.context import RequestContext
from bot.stats.sql import play_counts
from bot.stats.sql.play_counts import StoredPlay


class Period(StrEnum):
    WEEK = "week"
    MONTH = "month"
    YEAR = "year"
    ALL = "all time"


class Ranked(StrEnum):
    SONGS = "songs"
    ARTISTS = "artists"


DAYS = {Period.WEEK: 7, Period.MONTH: 30, Period.YEAR: 365}


@dataclass(frozen=True)
class Playing:
    track: NowPlaying
    song: Song | None  # none for a local file, or a song that nobody has finished playing yet
    plays: int


@dataclass(frozen=True)
class Top:
    period: Period
    entries: list[tuple[Song | str, int]]  # a song or an artist, and the plays that were not skipped


async def playing_now(app: App, ctx: RequestContext) -> Playing | None:
    if (track := await now_playing(app, ctx.id)) is None:
        return None
    async with app.db.read() as conn:
        row = (track.artist, track.title, track.album, track.spotify_id, track.duration_ms)
        found = await resolver.find(conn, pl.DataFrame([row], songs.DESCRIPTION, orient="row"), ctx.id, Trust.SPOTIFY)
        song = next(iter((await visibility.known_songs(conn, ctx, found.drop_nulls())).values()), None)
        plays = await play_counts.times_played(conn, ctx.id, song.id, track.since_ms) if song else 0
    return Playing(track, song, plays)


async def recent(app: App, ctx: RequestContext, count: int) -> list[tuple[Song, StoredPlay]]:
    async with app.db.read() as conn:
        plays = await play_counts.recent(conn, ctx.id, count)
        known = await songs.get(conn, [play.song for play in plays], ctx)
    return [(known[play.song], play) for play in plays]


async def top(
    app: App, ctx: RequestContext, of: Ranked, period: Period | None, count: int, *, everyone: bool = False
) -> Top:
    """The most played songs or artists. The default period is the past month, or all time if that has no plays."""
    if period is None:
        month = await top(app, ctx, of, Period.MONTH, count, everyone=everyone)
        return month if month.entries else await top(app, ctx, of, Period.ALL, count, everyone=everyone)
    members = ctx.audience if everyone else [ctx.id]
    since = app.clock() - timedelta(days=DAYS[period]) if period in DAYS else EPOCH
    async with app.db.read() as conn:
        if of is Ranked.ARTISTS:
            by_artist = await play_counts.top_artists(conn, members, since, count, ctx.guild)
            named = await artists.names(conn, [artist for artist, _ in by_artist], ctx)
            return Top(period, [(named[artist], plays) for artist, plays in by_artist])
        counted = await play_counts.top_songs(conn, members, since, count, ctx.guild)
        known = await songs.get(conn, [song for song, _ in counted], ctx)
    return Top(period, [(known[song], plays) for song, plays in counted])
