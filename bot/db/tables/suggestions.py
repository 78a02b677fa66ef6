"""The log of what was suggested to each member. Outcomes are read from their plays and opinions."""

from sqlalchemy import BigInteger, Boolean, Column, Index, Table, Text

from bot.db.tables import Instant, belongs_to, metadata

suggestions = Table(
    "suggestions",
    metadata,
    belongs_to("member", "members", primary_key=True),
    belongs_to("song", "songs", primary_key=True, index=True),
    Column("day", BigInteger, primary_key=True),  # since 1970, in UTC: a song is logged once a day for each source
    Column("source", Text, primary_key=True),
    Column("suggested_at", Instant, nullable=False),
    Column("method", Text, nullable=False),
    Column("reason", Text, nullable=False),  # its kind alone, which names nobody
    Column("new_song", Boolean, nullable=False),
    Column("new_artist", Boolean, nullable=False),
    Index(None, "day"),
)
