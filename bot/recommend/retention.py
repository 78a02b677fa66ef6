"""Keeping what requests leave behind within bounds: the requests, their answers, and the songs picked."""

from bot.app import App
from bot.catalog.sql import found
from bot.groups import sql as mixes
from bot.history.sql import origins
from bot.members.sql import favourites
from bot.playlists.sql import house_playlists, shown_lists, spotify_playlists
from bot.recommend import sql

TRIM_EVERY_S = 3600
MOST_FOUND = 10_000  # songs for one member. Half then go at once, because removing songs costs a refit


async def trim(app: App) -> None:
    async with app.db.write() as conn:
        for expire in (sql.expire, shown_lists.expire, mixes.expire, spotify_playlists.expire_searches):
            await expire(conn, app.clock())
        over = await found.holding_over(conn, MOST_FOUND)
    for member, origin in over:
        async with app.db.write() as conn:
            listed = (song for playlist in await house_playlists.of(conn, member) for song in playlist.contents.songs)
            spared = {song for song in listed if isinstance(song, int)}
            spared.update(await favourites.songs_of(conn, [member]))
            await found.forget_oldest(conn, member, origin, MOST_FOUND // 2, spared)
            await origins.remove_unused_songs(conn)
