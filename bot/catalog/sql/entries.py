"""Lists of songs as they are kept inside a row. A list from a file may hold songs that are not stored."""

from collections.abc import Iterable, Sequence

from bot.catalog.sql import visibility
from bot.catalog.sql.songs import UNSTORED, Song, Viewing
from bot.catalog.sql.viewer import service_of
from bot.db.database import Connection

Entry = int | tuple[str, str, str | None, int | None]  # a song's id, or its artist, title, Spotify id and length


def pack(listed: Iterable[Song]) -> list[Entry]:
    return [song.id or (song.artist, song.title, song.spotify_id, song.duration_ms) for song in listed]


async def unpack(conn: Connection, entries: Sequence[Entry], viewer: Viewing) -> list[Song]:
    """Without the stored songs that have since gone, or that the viewer may no longer see."""
    ids = [entry for entry in entries if isinstance(entry, int)]
    known = await visibility.known_songs(conn, viewer, ids)
    service = await service_of(conn, viewer)
    found = (
        known.get(entry) if isinstance(entry, int) else Song(UNSTORED, *entry, service=service) for entry in entries
    )
    return [song for song in found if song]
