"""Songs that members give one another. Each side has a row of its own, which is what their export holds."""

from sqlalchemy import Boolean, Column, Table

from bot.db.tables import Instant, Serial, belongs_to, metadata

gifts = Table(
    "gifts",
    metadata,
    Column("id", Serial, primary_key=True),
    belongs_to("member", "members", index=True),  # the giver
    belongs_to("recipient", "members", index=True),
    belongs_to("song", "songs", index=True),
    Column("sent_at", Instant, nullable=False),
    sqlite_autoincrement=True,
)

received_gifts = Table(
    "received_gifts",
    metadata,
    belongs_to("gift", "gifts", primary_key=True, autoincrement=False),
    belongs_to("member", "members", index=True),
    belongs_to("song", "songs", index=True),
    Column("seen", Boolean, nullable=False),
)

# A member with no row accepts gifts, and tells givers nothing.
gift_settings = Table(
    "gift_settings",
    metadata,
    belongs_to("member", "members", primary_key=True, autoincrement=False),
    Column("accept", Boolean, nullable=False),
    Column("tell_givers", Boolean, nullable=False),
)
