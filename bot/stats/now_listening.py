"""What is playing on a server."""

from bot.app import App
from bot.catalog.sql.songs import UNSTORED, Song
from bot.history.now_playing import NowPlaying, now_playing
from bot.members.context import RequestContext
from bot.stats.sql import listeners

MOST_SHOWN, MOST_CHECKED = 15, 100


async def everyone(app: App, ctx: RequestContext) -> dict[int, Song]:
    """By member: the asker and those with public answers. Linked accounts are not asked."""
    async with app.db.read() as conn:
        public = await listeners.latest_public(conn, ctx.audience, MOST_CHECKED)
    found: dict[int, Song] = {}
    for member in dict.fromkeys([ctx.id, *public]):
        if len(found) < MOST_SHOWN and (track := await now_playing(app, member, ask_accounts=False)) and track.artist:
            found[member] = as_song(track, ctx)
    return found


def as_song(track: NowPlaying, ctx: RequestContext, stored: Song | None = None) -> Song:
    """The track in its player's words. The stored song gives an album or a cover that they lack."""
    album, cover = (track.album or stored.album, track.cover or stored.cover) if stored else (track.album, track.cover)
    named = track.artist.replace("; ", ", "), track.title, track.spotify_id, track.duration_ms
    return Song(UNSTORED, *named, album=album, cover=cover, service=ctx.service)
