"""A period of a member's or a server's listening, summed up."""

import asyncio
from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple

import polars as pl

from bot.app import App
from bot.catalog.sql import artists, songs
from bot.catalog.sql.songs import Song
from bot.clock import MINUTE_MS
from bot.db.database import Connection
from bot.members.context import RequestContext
from bot.stats import listening, timeline
from bot.stats.listening import Ranked, Top
from bot.stats.periods import Period, Span, Unit
from bot.stats.sql import by_member, timelines
from bot.stats.sql.scopes import Scope
from bot.stats.timeline import Timeline

FEWEST_REPEATS = 2  # for an obsession, and for a song to be much skipped
FEWEST_FOR_A_SHIFT, LEAST_SHIFT = 20, 0.03  # plays in each half, and the change of share
DISCOVERIES = 5
OBSESSIONS_SHOWN = 12  # the latest, on a card or a picture


class Obsession(NamedTuple):
    start: datetime  # of the month or year
    song: Song
    plays: int


class NeverGivenUp(NamedTuple):
    song: Song
    skips: int
    plays: int


class Shift(NamedTuple):
    """A genre's or an artist's share of the plays before the period's midpoint, and after it."""

    name: str
    before: float
    after: float


@dataclass(frozen=True)
class Recap:
    period: Period
    everyone: bool
    plays: int
    minutes: int
    song_count: int
    artist_count: int
    songs: Top
    artists: Top
    albums: Top
    timeline: Timeline
    new_artists: int | None  # none if nothing was played earlier, when every artist would be new
    discoveries: list[tuple[str, int]]  # the most played of the new artists
    obsessions: list[Obsession]
    never_given_up: NeverGivenUp | None
    shifts: list[Shift]  # the greatest rise, then the greatest fall


async def recap(
    app: App, ctx: RequestContext, period: Period | None, count: int = 10, *, everyone: bool = False
) -> Recap:
    """The default period is that of `listening.top`."""
    top_songs = await listening.top(app, ctx, Ranked.SONGS, period, count, everyone=everyone)
    period = top_songs.period
    scope = listening.scope_of(app, ctx, period, everyone=everyone)
    top_artists, top_albums = await asyncio.gather(
        *(listening.top(app, ctx, of, period, count, everyone=everyone) for of in (Ranked.ARTISTS, Ranked.ALBUMS))
    )
    async with app.db.read() as conn:
        steps = await timeline.of(conn, scope, listening.local_now(app, ctx))
        credited = await timelines.tallies(conn, scope, steps.middle)
        tallies, by_artist = credited.filter(position=0), credited.drop_nulls("artist").filter(pl.col("plays") > 0)
        kept = tallies.filter(pl.col("plays") > 0)
        return Recap(
            period,
            everyone,
            int(kept["plays"].sum()),
            round(await timelines.time_played(conn, scope) / MINUTE_MS),
            kept["song"].n_unique(),
            by_artist["artist"].n_unique(),
            top_songs,
            top_artists,
            top_albums,
            steps,
            *await _discoveries(conn, ctx, scope, by_artist),
            await _obsessions(conn, ctx, scope, steps),
            await _never_given_up(conn, ctx, tallies),
            await _shifts(conn, ctx, kept, by_artist),
        )


async def _discoveries(
    conn: Connection, ctx: RequestContext, scope: Scope, by_artist: pl.DataFrame
) -> tuple[int | None, list[tuple[str, int]]]:
    start = scope.span.start
    if start is None or not await timelines.edge(conn, replace(scope, span=Span(end=start))):
        return None, []
    known = await timelines.heard_before(conn, scope.members, by_artist["artist"].unique(), start)
    new = by_artist.filter(~pl.col("artist").is_in(list(known))).group_by("artist").agg(pl.min("first"))
    heard = await by_member.artist_totals(conn, scope.members, scope.guild, new["artist"].to_list(), scope.span)
    totals = heard.group_by("artist").agg(pl.sum("plays"), listeners=pl.len()).join(new, on="artist")
    ranked = totals.sort("listeners", "plays", "first", "artist", descending=[True, True, False, False])
    best = ranked.head(DISCOVERIES).select("artist", "plays")
    named = await artists.names(conn, best["artist"], ctx)
    return ranked.height, [(named[artist], plays) for artist, plays in best.iter_rows() if artist in named]


async def _obsessions(conn: Connection, ctx: RequestContext, scope: Scope, steps: Timeline) -> list[Obsession]:
    """The top song of each month or year. A shorter period has only its own."""
    if steps.unit is Unit.DAY:
        return []
    found = await timelines.obsessions(conn, scope, steps.spans(scope.span), FEWEST_REPEATS)
    best = {start: row for start, row in zip(steps.starts, found, strict=True) if row}
    named = await songs.get(conn, [song for song, _ in best.values()], ctx)
    return [Obsession(start, named[song], plays) for start, (song, plays) in best.items()]


async def _never_given_up(conn: Connection, ctx: RequestContext, tallies: pl.DataFrame) -> NeverGivenUp | None:
    """The most skipped of the songs that were heard through again after their last skip."""
    totals = tallies.group_by("song").agg(pl.sum("skips", "plays"), pl.max("last_kept", "last_skip"), pl.min("first"))
    came_back = totals.filter(pl.col("skips") >= FEWEST_REPEATS, pl.col("last_kept") > pl.col("last_skip"))
    best = came_back.sort("skips", "plays", "first", descending=[True, True, False]).head(1)
    found = await songs.in_order(conn, best["song"].to_list(), ctx)
    return NeverGivenUp(found[0], best["skips"][0], best["plays"][0]) if found else None


async def _shifts(conn: Connection, ctx: RequestContext, kept: pl.DataFrame, by_artist: pl.DataFrame) -> list[Shift]:
    """By genre if most plays have one, and else by artist."""
    total = kept["plays"].sum()
    alike = kept.drop_nulls("genres").group_by("genres").agg(pl.sum("plays", "early"))
    tagged = alike.with_columns(pl.col("genres").str.json_decode(pl.List(pl.String)))
    if 2 * tagged["plays"].sum() > total and (moved := _moved(tagged.explode("genres"), "genres", tagged)):
        return [Shift(*row) for row in moved]
    moved = _moved(by_artist, "artist", kept)
    named = await artists.names(conn, [int(artist) for artist, _, _ in moved], ctx)
    return [Shift(named[int(artist)], before, after) for artist, before, after in moved if int(artist) in named]


def _moved(rows: pl.DataFrame, key: str, whole: pl.DataFrame) -> list[tuple[str, float, float]]:
    """The `key` whose share of the `whole` rose most after the early plays, and the one whose share fell most."""
    before, after = pl.sum("early"), pl.sum("plays") - pl.sum("early")
    totals = whole.select(before=before, after=after).row(0)
    if min(totals) < FEWEST_FOR_A_SHIFT:
        return []
    shares = rows.drop_nulls(key).group_by(pl.col(key).cast(pl.String))
    change = pl.col("after") - pl.col("before")
    ranked = shares.agg(before=before / totals[0], after=after / totals[1]).sort(change, key)
    return [*ranked.filter(change >= LEAST_SHIFT).tail(1).rows(), *ranked.filter(change <= -LEAST_SHIFT).head(1).rows()]
