"""A member's plays as ListenBrainz would list them, which clients read to show a history or to avoid duplicates."""

from bot.app import App
from bot.catalog.sql import songs
from bot.catalog.sql.songs import Song
from bot.history.sql import players


async def between(
    app: App, member: int, after_s: int | None, before_s: int | None, count: int
) -> list[tuple[int, Song]]:
    """Each play's start in Unix seconds and its song, newest first, without skips. Both bounds are exclusive."""
    async with app.db.read() as conn:
        found = await players.listens(conn, member, after_s, before_s, count)
        known = await songs.get(conn, {song for _, song in found}, songs.Viewer.alone(member))
    return [(started, known[song]) for started, song in found if song in known]
