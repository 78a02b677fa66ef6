"""Outside services: how each has answered, what was asked of them, and members' linked accounts."""

from sqlalchemy import Column, Integer, Table, Text

from bot.store.tables import Instant, metadata

service_states = Table(
    "service_states",
    metadata,
    Column("name", Text, primary_key=True),
    Column("blocked_until", Instant),
    Column("fault", Text),  # why it was last blocked, until it answers again
    Column("failures", Integer, nullable=False, server_default="0"),  # in a row
    Column("answered_at", Instant),
    Column("next_turn", Instant),  # spaces out the calls of every process
)
