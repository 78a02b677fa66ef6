"""A member's data as one JSON document, which `formats.own` reads back."""

import msgspec
import polars as pl

from bot.catalog.sql.songs import DESCRIPTION, DETAILS
from bot.db.database import Connection
from bot.members.sql import export

VERSION = 1


async def document(conn: Connection, member: int) -> bytes:
    plays = await export.plays(conn, member)
    ended_at = pl.from_epoch("ended_ms", "ms").dt.to_string("%Y-%m-%dT%H:%M:%S%.fZ").alias("ended_at")
    plays = plays.select("artist", "title", ended_at, pl.exclude("artist", "title", "ended_ms"))

    rows = await export.playlist_rows(conn, member)
    lists = (
        rows.group_by("playlist", "name", maintain_order=True)
        .agg(songs=pl.struct(*DESCRIPTION, *DETAILS))
        .drop("playlist")
    )
    return msgspec.json.encode(
        {
            "auxcord_export": VERSION,
            "plays": msgspec.Raw(plays.write_json()),
            "playlists": msgspec.Raw(lists.write_json()),
            "records": await export.other_rows(conn, member),
        }
    )
