"""The service's own bookkeeping."""

from sqlalchemy import JSON, BigInteger, Column, Index, Integer, Table, Text

from bot.db.tables import Instant, belongs_to, metadata

counters = Table(
    "counters",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", BigInteger, nullable=False),
)

# Small named values that must outlast a restart. Nothing about a member belongs here: erasure does not look.
state = Table(
    "state",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", JSON, nullable=False),
)

jobs = Table(
    "jobs",
    metadata,
    Column("kind", Text, primary_key=True),
    Column("key", Text, primary_key=True),
    belongs_to("member", "members", nullable=True, index=True),
    Column("due_at", Instant, nullable=False),
    Column("failures", Integer, nullable=False, server_default="0"),
    Index(None, "kind", "due_at"),
)
