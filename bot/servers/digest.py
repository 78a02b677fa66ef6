"""A server's week: what spread between friends, the rising artists, new crowns, and a mix.

It is posted unasked, so it names and counts only the members who have chosen public answers.
"""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

import polars as pl

from bot.app import App
from bot.catalog.sql import artists, songs
from bot.catalog.sql.songs import Song
from bot.clock import from_ms, to_ms
from bot.db.database import Connection
from bot.groups import mixing
from bot.groups.mixing import Mix
from bot.members.context import RequestContext
from bot.servers import crowns, public
from bot.stats.sql import by_member

WEEK = timedelta(days=7)
MOST_LINES = 4  # of each kind
MIX_SIZE = 8
PLAYS_TO_TAKE_UP = 2  # one play may be chance
FEWEST_TO_RISE, RISE = 5, 2  # plays this week, and how many times last week's


@dataclass(frozen=True)
class Spread:
    song: Song
    finder: int
    found_at: datetime
    followers: list[int]  # who took it up this week, in that order


@dataclass(frozen=True)
class Riser:
    artist: str
    plays: int
    listeners: int
    plays_before: int


@dataclass(frozen=True)
class NewCrown:
    artist: str
    holder: int
    plays: int
    previous: int | None  # none if nobody held it, or if they keep their answers private


@dataclass(frozen=True)
class Digest:
    since: datetime
    until: datetime
    plays: int
    listeners: int
    spread: list[Spread]
    risers: list[Riser]
    crowns: list[NewCrown]
    mix: Mix


async def week_before(
    app: App, everyone: RequestContext, until: datetime, last_mix: Sequence[int] = ()
) -> Digest | None:
    """The digest of those in the audience whose answers are public, or None if they played nothing."""
    if (ctx := await public.narrowed(app, everyone)) is None:
        return None
    since = until - WEEK
    async with app.db.read() as conn:
        week = await by_member.songs_between(conn, ctx.audience, ctx.guild, since, until)
        if week.is_empty():
            return None
        before = await by_member.songs_between(conn, ctx.audience, ctx.guild, since - WEEK, since)
        by_song = await asyncio.to_thread(week.unique, ["member", "song"], keep="first", maintain_order=True)
        spread, risers = await _spread(conn, ctx, by_song, since), await _risers(conn, ctx, week, before)
        changed = await crowns.handovers(conn, everyone, week["artist"].unique().to_list(), since, until)
        changed = [each for each in changed if each.holder in ctx.audience][:MOST_LINES]
        names = await artists.names(conn, [each.artist for each in changed], ctx)
    new_crowns = [
        NewCrown(names[each.artist], each.holder, each.plays, each.previous if each.previous in ctx.audience else None)
        for each in changed
    ]
    plays, listeners = int(by_song["plays"].sum()), by_song["member"].n_unique()
    mix = await mixing.mix(app, ctx, MIX_SIZE, rested=last_mix)
    return Digest(since, until, plays, listeners, spread, risers, new_crowns, mix)


async def _spread(conn: Connection, ctx: RequestContext, week: pl.DataFrame, since: datetime) -> list[Spread]:
    repeated = week.filter(pl.col("plays") >= PLAYS_TO_TAKE_UP)
    firsts = await by_member.first_plays(conn, ctx.audience, ctx.guild, repeated["song"].unique())
    leading = await asyncio.to_thread(_taken_up, repeated, firsts, since)
    known = await songs.get(conn, leading["song"], ctx)
    rows = leading.select("song", "finder", "found_ms", "member").rows()
    return [Spread(known[song], finder, from_ms(found_ms), followers) for song, finder, found_ms, followers in rows]


def _taken_up(repeated: pl.DataFrame, firsts: pl.DataFrame, since: datetime) -> pl.DataFrame:
    """Songs that members took up after someone else had played them: the most followers first, one by an artist."""
    firsts = firsts.sort("first_ms", "member").with_columns(
        finder=pl.col("member").first().over("song"), found_ms=pl.col("first_ms").first().over("song")
    )
    followed = firsts.filter(pl.col("first_ms") >= to_ms(since), pl.col("first_ms") > pl.col("found_ms"))
    return (
        followed.join(repeated, on=["member", "song"], maintain_order="left")
        .group_by("song", "finder", "found_ms", maintain_order=True)
        .agg("member", pl.col("artist").first(), pl.col("plays").sum())
        .sort(pl.col("member").list.len(), "plays", descending=True, maintain_order=True)
        .unique("artist", keep="first", maintain_order=True)
        .head(MOST_LINES)
    )


async def _risers(conn: Connection, ctx: RequestContext, week: pl.DataFrame, before: pl.DataFrame) -> list[Riser]:
    rising = await asyncio.to_thread(_rising, week, before)
    names = await artists.names(conn, rising["artist"], ctx)
    rows = rising.select("artist", "plays", "listeners", "plays_before").rows()
    return [Riser(names[artist], *counts) for artist, *counts in rows]


def _rising(week: pl.DataFrame, before: pl.DataFrame) -> pl.DataFrame:
    """A member weighs as the square root of their plays, so that several people outweigh one person's repeats."""

    def by_artist(played: pl.DataFrame) -> pl.DataFrame:
        each = played.group_by("artist", "member").agg(pl.col("plays").sum()).sort("member")
        return each.group_by("artist").agg(
            pl.col("plays").sum(), listeners=pl.len(), weight=pl.col("plays").sqrt().sum()
        )

    return (
        by_artist(week)
        .join(by_artist(before), on="artist", how="left", suffix="_before")
        .fill_null(0)
        .filter(pl.col("plays") >= FEWEST_TO_RISE, pl.col("plays") >= RISE * pl.col("plays_before"))
        .sort(pl.col("weight") - pl.col("weight_before"), "artist", descending=True)
        .head(MOST_LINES)
    )
