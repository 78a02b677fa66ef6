"""Lists that were shown, playlists that Auxcord makes, and their counterparts on the house account."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Integer, Table, Text

from bot.db.tables import Instant, Serial, belongs_to, metadata

# Lists of songs that were shown, for the controls under them.
shown_lists = Table(
    "shown_lists",
    metadata,
    Column("id", Serial, primary_key=True),
    belongs_to("member", "members", index=True),
    Column("name", Text, nullable=False),
    Column("songs", JSON, nullable=False),
    Column("shown_at", Instant, nullable=False, index=True),
    sqlite_autoincrement=True,
)

house_playlists = Table(
    "house_playlists",
    metadata,
    Column("id", Serial, primary_key=True),
    belongs_to("member", "members", nullable=True, index=True),  # null for a server's mix
    Column("guild", BigInteger, index=True),  # null when made at the command line
    Column("key", Text, nullable=False),  # asking for the same thing again finds this row
    Column("mark", Text, nullable=False, unique=True),  # its row in `spotify_playlists`
    Column("name", Text, nullable=False),
    Column("contents", JSON, nullable=False),
    Column("made_at", Instant, nullable=False),  # when the contents were chosen
    Column("pending", Boolean, nullable=False),  # they have yet to reach Spotify
    Column("unannounced", Boolean, nullable=False),
    Column("schedule", JSON(none_as_null=True)),
    Column("revision", Integer, nullable=False),
    sqlite_autoincrement=True,
)

# This names no member, so it may outlive one: a row that no house playlist refers to is waiting to be emptied.
spotify_playlists = Table(
    "spotify_playlists",
    metadata,
    Column("mark", Text, primary_key=True),  # random, and in the description: it finds a playlist whose id was lost
    Column("account", Text),  # set before Spotify is asked to create it
    Column("spotify_id", Text),
    Column("busy_until", Instant),  # a request is under way, or went unanswered and may still take effect
)

# Each member's share of the daily quota.
spotify_usage = Table(
    "spotify_usage",
    metadata,
    belongs_to("member", "members", primary_key=True),
    Column("until", Instant, nullable=False),  # a day after the first of these calls
    Column("calls", Integer, nullable=False),
)

# What a search found, kept for a while to spare the quota. No model reads it.
spotify_searches = Table(
    "spotify_searches",
    metadata,
    belongs_to("song", "songs", primary_key=True),
    Column("spotify_id", Text),
    Column("searched_at", Instant, nullable=False, index=True),
    Column("query", BigInteger),  # a hash of the name and length that were sought, which may be one member's own
)
