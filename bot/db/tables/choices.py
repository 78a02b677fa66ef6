"""When members last changed what they allow. See `bot.ops.sql.carry_over`."""

from sqlalchemy import Column, Table, Text

from bot.db.tables import Instant, belongs_to, metadata

choices = Table(
    "choices",
    metadata,
    belongs_to("member", "members", primary_key=True),
    Column("topic", Text, primary_key=True),
    Column("made_at", Instant, nullable=False),
)
