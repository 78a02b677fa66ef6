"""Players that send their listens to Auxcord, and linked accounts that several members claim."""

from sqlalchemy import BigInteger, Column, Table, Text

from bot.db.tables import Instant, belongs_to, metadata

player_tokens = Table(
    "player_tokens",
    metadata,
    Column("token_hash", Text, primary_key=True),
    belongs_to("member", "members", index=True),
    Column("created_at", Instant, nullable=False),
    Column("client", Text),  # the last to use it
    Column("used_at", Instant),
)

# The latest `playing_now` from each client of a member.
announced_songs = Table(
    "announced_songs",
    metadata,
    belongs_to("origin", "origins", primary_key=True),
    Column("state", Text, nullable=False),
)

# Whose link counts on a server, where a manager has chosen among several links to one account.
account_owners = Table(
    "account_owners",
    metadata,
    Column("guild", BigInteger, primary_key=True),
    belongs_to("origin", "origins", primary_key=True, index=True),
)
