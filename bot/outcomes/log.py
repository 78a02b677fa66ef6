"""Logging the songs that a member was shown."""

from collections.abc import Sequence
from enum import StrEnum

from bot.app import App
from bot.catalog.sql import artists
from bot.members.context import RequestContext
from bot.members.sql import members
from bot.outcomes import sql
from bot.recommend.suggestions import Suggestion
from recommender import Method

EXPIRE_EVERY_S = 6 * 3600


class ListKind(StrEnum):
    """Where a song was suggested: the log's `source`."""

    RECOMMEND = "recommend"
    DISCOVER = "discover"
    REQUEST = "request"
    DAILY_MIX = "daily mix"
    PLAYLIST = "playlist"
    GROUP = "group"


async def record(
    app: App, ctx: RequestContext, shown: Sequence[Suggestion], source: ListKind, method: Method = Method.RANKER
) -> None:
    """Nothing is logged while the member has paused recording, since their plays could not answer it."""
    keys = {each.song.id: artists.key(next(iter(each.song.artists), each.song.artist)) for each in shown}
    if not keys:
        return
    async with app.db.write() as conn:
        if (member := await members.get(conn, ctx.id)) is None or member.paused:
            return
        known = await sql.played_artists(conn, ctx.id, keys.values())
        rows = [
            {"song": song, "source": source, "method": method, "reason": each.pick.reason.kind}
            | {"new_song": each.pick.new, "new_artist": each.pick.new and keys[song] not in known}
            for each in shown
            for song in [each.song.id]
        ]
        await sql.add(conn, ctx.id, rows, app.clock())


async def expire(app: App) -> None:
    async with app.db.write() as conn:
        await sql.expire(conn, app.clock())
