"""Feedback on a song or an artist that the member typed. A name that could mean several raises an `Ambiguous` error."""

from dataclasses import dataclass

from bot.app import App
from bot.catalog import search, world
from bot.catalog.sql.songs import Song
from bot.errors import UserError
from bot.members import feedback
from bot.members.context import RequestContext
from bot.members.sql.opinions import Verdict
from bot.recommend import naming
from recommender.names import artist_key


class AmbiguousArtist(UserError):
    """The name is nearly that of a known artist."""

    def __init__(self, typed: str, nearest: str) -> None:
        super().__init__(f"No known artist is called {typed}. Do you mean {nearest}?")
        self.typed, self.nearest = typed, nearest


@dataclass(frozen=True)
class BlockedArtist:
    name: str
    known: bool  # someone in the audience has played them


async def judge_song(app: App, ctx: RequestContext, text: str, verdict: Verdict) -> dict[Song, Verdict | None]:
    """Returns the song, with the verdict that this one replaced."""
    async with world.fetching(app, world.REQUEST_S) as fetcher:
        song = await naming.song(app, ctx, fetcher, text)
    return await feedback.set_verdict(app, ctx, [song.id], verdict)


async def take_back_song(app: App, ctx: RequestContext, text: str, *verdicts: Verdict) -> Song:
    song = await search.judged_song(app, ctx, text, *verdicts)
    await feedback.take_back(app, ctx, [song.id], *verdicts)
    return song


async def block_artist(app: App, ctx: RequestContext, text: str, *, exact: bool = False) -> BlockedArtist:
    """`exact` blocks the name as typed, even if it looks like a known artist's, mistyped."""
    nearest = await search.nearest_artist(app, ctx, text) if text.strip() else None
    if nearest and artist_key(nearest) == artist_key(text):
        blocked = BlockedArtist(nearest, known=True)
    elif nearest and not exact:
        raise AmbiguousArtist(text, nearest)
    else:
        blocked = BlockedArtist(text.strip(), known=False)
    await feedback.block_artist(app, ctx, blocked.name)
    return blocked
