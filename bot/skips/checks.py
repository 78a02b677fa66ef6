"""The skip risks of a whole playlist, and a copy without the likely skips."""

import asyncio
from dataclasses import dataclass

import polars as pl

from bot.app import App
from bot.catalog import search
from bot.catalog.sql.songs import Song
from bot.errors import UserError
from bot.members.context import RequestContext
from bot.members.feedback import blocked_by
from bot.playlists.numbering import Numbered
from bot.playlists.song_lists import SongList
from bot.skips import risks
from bot.skips.risks import SkipRisk, assess


@dataclass(frozen=True)
class SkipCheck:
    """The risks of a list, played from its start in a session yet to begin."""

    name: str
    risks: list[SkipRisk]  # of each song once, the highest first
    copy: list[Song]  # the list in its order, without likely skips and blocked songs
    blocked: int

    @property
    def likely(self) -> list[SkipRisk]:
        return [risk for risk in self.risks if risk.warn]

    @property
    def thin(self) -> int:
        return sum(risk.thin for risk in self.risks)


async def check_list(app: App, ctx: RequestContext, given: SongList) -> SkipCheck:
    listed = await asyncio.to_thread(Numbered.of, given.rows, given.songs, await blocked_by(app, ctx))
    assessed = await assess(app, ctx, listed.songs, ahead=True, unstored=listed.rows.filter(pl.col("song") < 0))
    ranked = sorted(assessed.values(), key=lambda risk: (risk.thin, -(risk.chance or 0)))
    copy = [listed.songs[song] for song in listed.order if not assessed[song].warn]
    return SkipCheck(given.name, ranked, copy, blocked=len(given.songs) - len(listed.order))


def require_one_subject(song: object, playlist: object) -> None:
    if bool(song) == bool(playlist):
        raise UserError("Give one thing to check: a song, a playlist or a file.")


async def check_song(app: App, ctx: RequestContext, text: str) -> SkipRisk:
    """The risk of the song that the member typed."""
    return await risks.check_song(app, ctx, await search.one_song(app, ctx, text))
