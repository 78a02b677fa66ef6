"""Requests that members made, kept for the controls that repeat them."""

from sqlalchemy import Column, Table, Text

from bot.db.tables import Instant, Serial, belongs_to, metadata

requests = Table(
    "requests",
    metadata,
    Column("id", Serial, primary_key=True),
    belongs_to("member", "members", index=True),
    belongs_to("mix", "mixes", nullable=True, index=True),  # the posted group mix that it was for
    Column("request", Text, nullable=False),  # from `Request.to_json`
    Column("made_at", Instant, nullable=False, index=True),
    sqlite_autoincrement=True,
)
