"""Extending a playlist that a member points to."""

from dataclasses import dataclass

from bot.app import App
from bot.catalog.sql.songs import Song
from bot.members.context import RequestContext
from bot.playlists import making
from bot.playlists.continuing import continuation
from bot.playlists.delivery import Delivery, in_order
from bot.playlists.selecting import Selection
from bot.playlists.song_lists import SongList
from bot.recommend.answering import Notes
from bot.recommend.requests import NOTHING, TypedRequest
from bot.recommend.suggestions import Suggestion

NAME = "Extended playlist"  # the original's name may identify its maker


@dataclass(frozen=True)
class Extension:
    given: SongList
    suggestions: list[Suggestion]
    notes: Notes
    whole: list[Song]  # the original as it is, and then the suggestions, ordered to flow from its last song


async def extend(
    app: App, ctx: RequestContext, given: SongList, count: int, asked: TypedRequest = NOTHING
) -> Extension:
    suggestions, notes = await continuation(app, ctx, given.songs, count, asked)
    last = given.songs[-1]
    flowing = await in_order(app, ctx, Selection([last, *(each.song for each in suggestions)]))
    return Extension(given, suggestions, notes, [*given.songs, *(song for song in flowing.songs if song != last)])


async def save(app: App, ctx: RequestContext, extension: Extension) -> Delivery:
    return await making.save(
        app, ctx, NAME, extension.whole, keep_order=True, as_is=bool(extension.notes.understood.request)
    )
