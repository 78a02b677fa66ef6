"""Who on a server plays an artist or a song most."""

from dataclasses import dataclass

from bot.app import App
from bot.catalog import search
from bot.catalog.sql import artists, songs
from bot.catalog.sql.songs import Song
from bot.errors import UserError
from bot.members.context import RequestContext
from bot.stats import listening
from bot.stats.sql import listeners


@dataclass(frozen=True)
class Fans:
    of: Song | str  # a song or an artist
    plays: dict[int, int]  # by member, the most first; skips do not count


async def fans(app: App, ctx: RequestContext, artist: str | None = None, song: str | None = None) -> Fans:
    """Of the song if one is typed, or else of the artist. Given both, the artist narrows the search for the song."""
    if not song:
        return await fans_of_artist(app, ctx, artist)
    text = f"{artist} {song}" if artist and not search.REFERENCE.fullmatch(song) else song
    return await fans_of_song(app, ctx, await search.one_song(app, ctx, text))


async def fans_of_song(app: App, ctx: RequestContext, song: Song) -> Fans:
    async with app.db.read() as conn:
        counted = await listeners.of_song(conn, ctx.audience, song.id, ctx.guild)
    return Fans(song, counted)


async def fans_of_artist(app: App, ctx: RequestContext, text: str | None = None) -> Fans:
    """Listeners of the artist nearest to `text`, or by default of the one that the member last played."""
    artist = text.strip() if text else await _current_artist(app, ctx)
    found = await _fans_of_exactly(app, ctx, artist)
    if not found.plays and (known := await search.nearest_artist(app, ctx, artist)):
        return await _fans_of_exactly(app, ctx, known)
    return found


async def _fans_of_exactly(app: App, ctx: RequestContext, artist: str) -> Fans:
    async with app.db.read() as conn:
        counted = await listeners.of_artist(conn, ctx.audience, artists.key(artist), ctx.guild)
        spelled = (await artists.respell(conn, [artist], ctx)).get(artist, artist)
    return Fans(spelled, counted)


async def _current_artist(app: App, ctx: RequestContext) -> str:
    playing = await listening.playing_now(app, ctx)
    if playing and playing.track.artist:
        return playing.song.artist if playing.song else songs.first_artist(playing.track.artist)
    for song, _ in await listening.recent(app, ctx, 1):
        return song.artist
    raise UserError("Name an artist or a song. You have no plays yet to take one from.")
