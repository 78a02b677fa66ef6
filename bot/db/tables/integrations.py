"""Outside services: how each has answered, what was asked of them, and members' linked accounts."""

from sqlalchemy import BigInteger, Column, Integer, Table, Text

from bot.db.tables import Instant, belongs_to, metadata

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

# A history is read in passes, each from its start time backwards. These times are seconds since 1970.
links = Table(
    "links",
    metadata,
    belongs_to("member", "members", primary_key=True),
    Column("source", Text, primary_key=True),
    belongs_to("origin", "origins", index=True),
    Column("account", Text, nullable=False),
    Column("read_to", BigInteger),  # the start of the last finished pass
    Column("pass_start", BigInteger),  # null between passes
    Column("before", BigInteger),
    Column("page", Integer, nullable=False),
    Column("fault", Text),  # why the account cannot be read
)

# When recording was paused, so that no link brings those hours in afterwards.
pauses = Table(
    "pauses",
    metadata,
    belongs_to("member", "members", primary_key=True),
    Column("since", Instant, primary_key=True),
    Column("until", Instant),  # null while it lasts
)
