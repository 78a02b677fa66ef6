"""Keeping what a member has blocked out of a list that came from elsewhere."""

from collections.abc import Callable

from bot.features.app import App
from bot.features.askers import Asker
from bot.store import opinions
from recommender.names import artist_key


async def blocked_by(app: App, asker: Asker) -> Callable[[int, str], bool]:
    """A test of a song's id and artist. The song need not be stored."""
    async with app.db.read() as conn:
        said = await opinions.of(conn, [asker.id])
    artists = set(map(artist_key, said.blocked_artists))
    return lambda song, artist: song in said.blocked_songs or (bool(artists) and artist_key(artist) in artists)
