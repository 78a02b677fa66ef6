"""Which songs come first."""

import asyncio

import polars as pl

from bot.app import App
from bot.catalog.enrichment.steps import Scope
from bot.catalog.sql import lookups

FAVOURITE_SONGS = 300  # of each member get similar songs, which bounds how many of those are stored
FAVOURITE_ARTISTS = 50


async def survey(app: App) -> dict[Scope, list[int]]:
    async with app.db.read() as conn:
        held, suggested = await lookups.held(conn), await lookups.suggested(conn)
    return await asyncio.to_thread(_ordered, held, suggested)


def _ordered(held: pl.DataFrame, suggested: list[int]) -> dict[Scope, list[int]]:
    """Everyone's most played song, then everyone's second: a newcomer does not wait behind long histories."""
    held = held.sort("plays", "song", descending=True).unique(["member", "song"], keep="first", maintain_order=True)
    artists = (
        held.group_by("member", "artist", maintain_order=True)
        .agg(pl.col("song").first(), pl.col("plays").sum())
        .sort("plays", descending=True, maintain_order=True)
    )
    favourites = _in_turns(held, FAVOURITE_SONGS)
    return {
        Scope.EVERY_SONG: list(dict.fromkeys([*favourites, *suggested, *_in_turns(held, held.height)])),
        Scope.FAVOURITES: favourites,
        Scope.ONE_AN_ARTIST: _in_turns(artists, FAVOURITE_ARTISTS),
    }


def _in_turns(most_played_first: pl.DataFrame, each: int) -> list[int]:
    placed = most_played_first.with_columns(place=pl.int_range(pl.len()).over("member")).filter(pl.col("place") < each)
    return placed.sort("place", maintain_order=True)["song"].unique(maintain_order=True).to_list()
