"""Songs that continue a playlist."""

from dataclasses import dataclass

from bot.app import App
from bot.catalog.sql import artists
from bot.catalog.sql.songs import Song
from bot.errors import UserError
from bot.members.context import RequestContext
from bot.playlists import making, selecting
from bot.playlists.delivery import Delivery, in_order
from bot.playlists.selecting import Selection
from bot.playlists.song_lists import SongList
from bot.recommend.suggestions import Suggestion, describe
from bot.stats.sql import listeners

NAME = "Extended playlist"  # the original's name may identify its maker


@dataclass(frozen=True)
class Extension:
    given: SongList
    suggestions: list[Suggestion]
    whole: list[Song]  # the original as it is, and then the suggestions, ordered to flow from its last song


async def extend(app: App, ctx: RequestContext, given: SongList, count: int) -> Extension:
    """If none of the list's songs is known here, known songs by its artists are the seeds."""
    if not (seeds := [song.id for song in given.stored]):
        async with app.db.read() as conn:
            seeds = await listeners.one_song_of_each(
                conn, ctx.audience, {artists.key(song.artist) for song in given.songs}
            )
    if not seeds:
        raise UserError("Nobody here has played that playlist's artists yet. Play a few, or import it as a file.")
    if not (picks := await selecting.continuing(app, ctx, seeds, count)):
        raise UserError("No other song known here goes with that playlist. More listening or a catalog would help.")
    suggestions = await describe(app, ctx, picks, warn=True)
    last = given.songs[-1]
    flowing = await in_order(app, ctx, Selection([last, *(each.song for each in suggestions)]))
    return Extension(given, suggestions, [*given.songs, *(song for song in flowing.songs if song != last)])


async def save(app: App, ctx: RequestContext, extension: Extension) -> Delivery:
    return await making.save(app, ctx, NAME, extension.whole, keep_order=True)
