"""What belongs to a server: its options, its weekly posts, and the group mixes posted there."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Integer, Table, Text

from bot.db.tables import Instant, Serial, belongs_to, metadata

servers = Table(
    "servers",
    metadata,
    Column("guild", BigInteger, primary_key=True, autoincrement=False),
    Column("announcement_channel", BigInteger),
)

# A post that was switched off keeps its row, so that a restore does not switch it on again.
weekly_posts = Table(
    "weekly_posts",
    metadata,
    Column("guild", BigInteger, primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("channel", BigInteger),  # null when it is off
    Column("weekday", Integer, nullable=False),
    Column("hour", Integer, nullable=False),
    Column("zone", Text, nullable=False),
    Column("last_mix", JSON(none_as_null=True)),  # the songs of the latest digest's mix
)

# Whom each song suits is not stored: it is worked out anew, from those still visible, whenever a mix is drawn.
mixes = Table(
    "mixes",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("guild", BigInteger, nullable=False),
    Column("for_everyone", Boolean, nullable=False),  # otherwise it is for its `mix_listeners`
    Column("fresh", Boolean, nullable=False),
    Column("size", Integer, nullable=False),
    Column("songs", JSON, nullable=False),
    Column("voted_out", JSON, nullable=False),
    Column("made_at", Instant, nullable=False, index=True),
    Column("reshuffled", JSON(none_as_null=True)),  # the songs that Reshuffle has replaced
    sqlite_autoincrement=True,
)

mix_listeners = Table(
    "mix_listeners",
    metadata,
    belongs_to("mix", "mixes", primary_key=True),
    belongs_to("member", "members", primary_key=True, index=True),
)

mix_votes = Table(
    "mix_votes",
    metadata,
    belongs_to("mix", "mixes", primary_key=True),
    belongs_to("song", "songs", primary_key=True, index=True),
    belongs_to("member", "members", primary_key=True, index=True),
)
