"""Stores an invented server through the code that stores a real one."""

import json
import random
from collections.abc import Sequence

import polars as pl

from bot.app import App
from bot.catalog.sql import facts, resolver
from bot.clock import to_ms
from bot.demo.listeners import Listener
from bot.demo.music import InventedSong, invent_albums
from bot.history.ingest import ingest
from bot.history.sql import origins
from bot.members import consent

GUILD = 1
MEMBERS = (1, 2, 3, 4, 5, 6, 7, 8)


async def populate(
    app: App, guild: int = GUILD, members: Sequence[int] = MEMBERS, days: int = 120, seed: int = 0
) -> list[InventedSong]:
    """Opt the members in and give each a history that runs up to now. Returns the catalog."""
    rng = random.Random(seed)
    albums = invent_albums(rng)
    invented = [song for album in albums for song in album]
    described = pl.DataFrame(
        _described(s) | {"year": s.year, "genres": [s.genre], "popularity": s.appeal, **s.sound} for s in invented
    )
    async with app.db.write() as conn:
        ids = await resolver.resolve(conn, described, public=True)
        await facts.describe(conn, described.with_columns(song=ids))

    for number, member in enumerate(members):
        await consent.start(app, member, guild)
        history = pl.DataFrame(
            _described(p.song) | {"ended_ms": to_ms(p.ended_at), "played_ms": p.played_ms, "skipped": p.skipped}
            for p in Listener(rng, albums, number).plays(days, app.clock())
        )
        async with app.db.write() as conn:
            origin = await origins.create(conn, member, "demo", "Invented listening", app.clock())
            await ingest(conn, history.with_columns(origin=pl.lit(origin)))
    return invented


def _described(song: InventedSong) -> dict[str, object]:
    return {"artist": song.artist, "title": song.title, "album": song.album, "duration_ms": song.duration_ms}


def spotify_history(album: Sequence[InventedSong]) -> str:
    """A file as Spotify exports it: a song a day, one of them in a private session, and a podcast."""
    rows: list[dict[str, object]] = [
        {
            "ts": f"2024-03-{day:02}T18:00:00Z",
            "ms_played": song.duration_ms,
            "master_metadata_album_artist_name": song.artist,
            "master_metadata_track_name": song.title,
            "reason_end": "trackdone",
            "incognito_mode": day == 1,
        }
        for day, song in enumerate(album, 1)
    ]
    return json.dumps([*rows, {"ts": "2024-04-01T08:00:00Z", "ms_played": 900_000, "episode_name": "An invented talk"}])
